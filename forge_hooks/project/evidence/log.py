"""What `forge verify` has seen: who ran what on which code, and how it ended.

Each run is one file, named by its time and by the code that it speaks for. So writers need no lock,
and a hook opens only the records of the code in front of it.
"""

from __future__ import annotations

import os

from forge_hooks.core import state
from forge_hooks.core.snapshot import PLAIN_MODE
from forge_hooks.core.verdict import FAIL, PASS
from forge_hooks.project.files import files_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any

    from forge_hooks.core.config import Config
    from forge_hooks.core.snapshot import Snapshot

FOLDER = "evidence"
VERSION = 1
KEPT = 200
EXACT = ("fingerprint", "commit", "leftovers")  # compared with the tree, and so never masked


class Record:
    """One run. `status` is that of the whole command, `tests_status` that of the suites alone."""

    def __init__(self, id: str, facts: Mapping[str, Any]) -> None:
        self.id = id
        self.facts = facts
        self.fingerprint: str = facts["fingerprint"]
        self.status: str = facts["status"]
        self.tests_status: str = facts["tests_status"]
        self.failing: list[str] = facts.get("failing", [])
        # passed, failed and skipped; None when a runner gave no report
        self.counts: dict[str, int] | None = facts.get("counts")
        self.command: str = facts.get("command", "")
        self.deep: bool = facts.get("deep", False)
        self.partial: bool = facts.get("partial", False)  # only some of the tests were run
        self.when: str = facts.get("when", "")  # ISO 8601, in UTC
        self.commit: str | None = facts.get("commit")
        self.by: str = facts.get("by", "")
        self.causes: list[str] = facts.get("causes", [])  # why it is not a pass, a line each
        # What a waiver would say of each finding, by its id, since only a run can find it again.
        self.findings: dict[str, dict[str, Any]] = facts.get("findings", {})
        self.leftovers: list[str] = facts.get("leftovers", [])  # files that the tests wrote
        self.details: dict[str, Any] = facts.get("details", {})  # as in the JSON report


def fingerprint(snapshot: Snapshot, config: Config) -> str:
    """The same for the same code, whether it is on disk, staged or committed."""
    return digest(covered(snapshot, config))


def covered(snapshot: Snapshot, config: Config) -> dict[str, str]:
    """Each file that can change a test's result, with its blob and any mode but the usual one."""
    files = files_in(snapshot, config)
    return {
        path: blob if mode == PLAIN_MODE else f"{blob} {mode}"
        for path, (mode, blob) in snapshot.entries.items()
        if files.affects_tests(path)
    }


def digest(blobs: Mapping[str, str]) -> str:
    from hashlib import sha256

    listing = "\0".join([f"{path}\0{blobs[path]}" for path in sorted(blobs)])
    return sha256(os.fsencode(listing)).hexdigest()[:32]


def has_records(root: str) -> bool:
    return os.path.isdir(state.local_path(root, FOLDER))


def records(root: str, fingerprint: str = "") -> Iterator[Record]:
    """Newest first: every run, or those on this code. A damaged record is passed over."""
    for name in _names(root):
        if fingerprint in name:
            facts = state.load_record(root, f"{FOLDER}/{name}", VERSION) or {}
            if facts.keys() >= {"fingerprint", "status", "tests_status"}:
                yield Record(name.partition("-")[0], facts)


def conclusive(root: str, fingerprint: str) -> Iterator[Record]:
    """The runs on this code, newest first. A run of only some tests counts only if one failed."""
    return (
        run for run in records(root, fingerprint) if not run.partial or run.tests_status == FAIL
    )


def latest(root: str, fingerprint: str) -> Record | None:
    """The run that speaks for this code: the newest, but a plain pass undoes no lens's failure."""
    runs = conclusive(root, fingerprint)
    newest = next(runs, None)
    if newest and not newest.deep and newest.tests_status != FAIL:
        deep = next((run for run in runs if run.deep and run.tests_status == PASS), None)
        if deep and deep.status == FAIL:
            return deep
    return newest


def save(root: str, facts: Mapping[str, Any], also: Iterable[str] = ()) -> Record:
    """Record a run. `also` are the fingerprints of the same code with or without test litter."""
    import time
    from contextlib import suppress

    from forge_hooks.core.secrets import redact

    # Again, since the secrets gate may have found a value after the tests printed it.
    facts = {key: value if key in EXACT else redact(value) for key, value in facts.items()}
    earlier = _names(root)
    # After the newest, even if the clock was set back.
    moment = max([time.time_ns(), *(int(name[:16], 16) + 1 for name in earlier[:1])])
    record = Record(f"{moment:016x}", facts)
    name = "-".join([record.id, *sorted({record.fingerprint, *also})])
    state.save_record(root, f"{FOLDER}/{name}.json", VERSION, facts)
    for old in earlier[KEPT - 1 :]:
        with suppress(FileNotFoundError):  # another run may be pruning too
            os.remove(state.local_path(root, f"{FOLDER}/{old}"))
    return record


def _names(root: str) -> list[str]:
    try:
        names = os.listdir(state.local_path(root, FOLDER))
    except OSError:
        return []
    ours = (n for n in names if n.endswith(".json") and not n[:16].strip("0123456789abcdef"))
    return sorted(ours, reverse=True)
