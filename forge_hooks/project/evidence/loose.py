"""The files that code seldom loads, and that a child process may read all the same."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from forge_hooks.core.paths import INSTALLED_FOLDERS
from forge_hooks.core.snapshot import Snapshot

MOST_FILES = 1000  # in one ignored folder


def rows(snapshot: Snapshot, is_loadable: Callable[[str], bool], litter: set[str]) -> Iterator[str]:
    """One for each page of documentation, and for each ignored file that is no tool's own."""
    for path, (_, blob) in snapshot.entries.items():
        if not is_loadable(path) and litter.isdisjoint(path.split("/")):
            yield f"{blob} {path}"
    skipped = litter.union(INSTALLED_FOLDERS)
    for name in snapshot.repo.ignored_files():
        if skipped.isdisjoint(name.split("/")):
            for path in islice(_files_at(snapshot.repo.path(name), skipped), MOST_FILES):
                with suppress(OSError):
                    status = os.stat(path)
                    yield f"{status.st_size} {status.st_mtime_ns} {path}"


def _files_at(path: str, skipped: set[str]) -> Iterator[str]:
    if os.path.isfile(path):
        yield path
    for folder, inner, names in os.walk(path):
        is_apart = "pyvenv.cfg" in names or "CACHEDIR.TAG" in names
        inner[:] = [] if is_apart else sorted(set(inner) - skipped)
        yield from () if is_apart else (os.path.join(folder, name) for name in sorted(names))
