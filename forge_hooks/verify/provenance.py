"""Proof that a result belongs to the code that it is recorded for."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime

from forge_hooks.core import actor
from forge_hooks.core.config import Config
from forge_hooks.core.git import Repository
from forge_hooks.core.paths import CONFIG, suffix
from forge_hooks.core.snapshot import SUBMODULE, Index, Snapshot, WorkTree
from forge_hooks.project import evidence
from forge_hooks.project.files import CODE_SUFFIXES, files_in


@dataclass
class Drift:
    """What differs on disk after a run."""

    # Code or settings that were there before. If there are any, the result is void.
    edited: list[str] = field(default_factory=list)
    leftovers: list[str] = field(default_factory=list)  # what the tests wrote
    # The fingerprints that differ from the tested one only by leftovers.
    same_code: set[str] = field(default_factory=set)


def drift(repo: Repository, config: Config, before: dict[str, str]) -> Drift:
    tree = WorkTree(repo)
    after = evidence.covered(tree, config)
    tracked = Index(repo).entries
    differing = sorted({path for path, _ in before.items() ^ after.items()})
    files = files_in(tree, config)

    def is_source(path: str) -> bool:
        return suffix(path) in CODE_SUFFIXES or (path in tracked and files.kind(path) == CONFIG)

    written = [path for path in differing if not is_source(path)]
    edited = [path for path in differing if is_source(path) and path in before]
    earlier = next(evidence.records(repo.root), None)
    known = {*written, *(earlier.leftovers if earlier else ())}
    leftovers = sorted(path for path in known if path in after and path not in tracked)
    # Code that appeared during the run may be a test's output, but nothing says that it was tested.
    tested = {path: blob for path, blob in after.items() if path in before or not is_source(path)}
    tidy = {path: tested[path] for path in tested.keys() - set(leftovers)}
    same_code = set() if edited else {evidence.digest(tested), evidence.digest(tidy)}
    return Drift(edited, leftovers, same_code)


def unseen(snapshot: Snapshot) -> list[str]:
    """A cause for each submodule that differs on disk, which a fingerprint knows only by its
    commit.
    """
    paths = [path for path, (mode, _) in snapshot.entries.items() if mode == SUBMODULE]
    edited, moved = snapshot.repo.submodule_changes(paths)
    causes = [f"the submodule {path} has changes of its own; commit them there" for path in edited]
    if not isinstance(snapshot, WorkTree):
        causes += [
            f"the submodule {path} is at another commit; stage it, or update it" for path in moved
        ]
    return causes


def signature(repo: Repository, tip: str = "HEAD") -> dict[str, object]:
    """Who, when and at which commit."""
    person = repo.setting("user.name") or "unknown"
    return {
        "by": f"an agent, for {person}" if actor.is_agent() else person,
        "when": datetime.now(UTC).isoformat(timespec="seconds"),
        "commit": repo.resolve(tip),
    }
