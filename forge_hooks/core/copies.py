"""Copies of the files that were dirty when a session began. Each content is stored once."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from forge_hooks.core import session, state
from forge_hooks.core.root import is_behind_link

FOLDER = "copies"
MOST_BYTES = 50_000_000  # for all sessions together
BLOCK = 4096  # what the smallest file takes on disk


def store(root: str, content: bytes) -> str:
    """Keep the content, and return its name under `local/`."""
    from hashlib import sha256

    name = f"{FOLDER}/{sha256(content).hexdigest()}"
    path = state.prepare_file(root, f"{state.LOCAL}/{name}")
    os.chmod(os.path.dirname(path), 0o700)  # an untracked file may be private
    try:
        os.utime(path)
    except FileNotFoundError:
        state.write_atomically(path, content, 0o600)
    return name


def prune(root: str) -> None:
    """Remove the copies that are too old, and the least recently stored of those over the limit."""
    room = MOST_BYTES
    oldest = time.time() - session.KEPT_SECONDS
    for stored, size, path in sorted(_all(root), reverse=True):
        room -= max(size, BLOCK)
        if room < 0 or stored < oldest:
            with suppress(OSError):
                os.remove(path)


def _all(root: str) -> list[tuple[float, int, str]]:
    """The time, size and path of each copy. Version 0.1.0 kept them in each session's folder."""
    folders = [FOLDER, *(each.file("dirt") for each in session.Session.all_in(root))]
    found = []
    for name in folders:
        folder = state.local_path(os.path.realpath(root), name)
        if is_behind_link(folder):  # a cloned link must not lead us to other files
            continue
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                facts = entry.stat(follow_symlinks=False)
                found.append((facts.st_mtime, facts.st_size, entry.path))
    return found
