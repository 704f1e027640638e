"""Files that tend to change together, from recent commits."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from forge_hooks.core import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from forge_hooks.core.git import Repository

RECORD = "atlas-history.json"
VERSION = 1
COMMITS = 500
WIDEST_COMMIT = 20  # a reformat or a release couples nothing
LEAST_TIMES = 3


def co_changes(repo: Repository, paths: Collection[str]) -> dict[str, float]:
    """Other files, each with the share of these files' commits that it was in, highest first."""
    commits = [files for files in _commits(repo) if any(path in paths for path in files)]
    times = Counter(path for files in commits for path in files if path not in paths)
    return {path: n / len(commits) for path, n in times.most_common() if n >= LEAST_TIMES}


def _commits(repo: Repository) -> list[list[str]]:
    head = repo.resolve("HEAD")
    if not head:
        return []
    record = state.load_record(repo.root, RECORD, VERSION)
    if not record or record.get("head") != head:
        record = {"head": head, "commits": _read(repo, head)}
        with suppress(OSError):  # a read-only checkout asks git each time
            state.save_record(repo.root, RECORD, VERSION, record)
    commits: list[list[str]] = record["commits"]
    return commits


def _read(repo: Repository, head: str) -> list[list[str]]:
    from forge_hooks.core.history import files_by_commit

    return [files for files in files_by_commit(repo, head, COMMITS) if len(files) <= WIDEST_COMMIT]
