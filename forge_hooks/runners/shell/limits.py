"""The limits in a recipe, by the reader for its kind."""

from __future__ import annotations

from forge_hooks.core.paths import suffix
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.runners.limits import Entries
from forge_hooks.runners.shell import ci, make, script

READERS = {".yml": ci, ".yaml": ci, ".sh": script}


def read(snapshot: Snapshot, path: str, content: bytes) -> Entries:
    entries: Entries = READERS.get(suffix(path), make).read(path, content)
    return entries
