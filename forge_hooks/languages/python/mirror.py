"""A private folder for ty: its settings, or a view of a snapshot that the disk does not hold."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress

from forge_hooks.core.links import make_link
from forge_hooks.core.paths import upward

PREFIX = "forge-ty-"
UNREAD = ("__pycache__", ".git")


class Scratch:
    path = ""  # until the folder is made
    _has_links = False

    def __init__(self) -> None:
        self.path = os.path.realpath(_private_folder())

    def write(self, name: str, content: bytes) -> str:
        path = os.path.join(self.path, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
        return path

    def mirror(self, root: str, replaced: Mapping[str, bytes | None]) -> None:
        """Link to all that `root` holds, but for the replaced files. None means an absent one."""
        self._has_links = True
        opened = {folder for path in replaced for folder in upward(os.path.dirname(path))}
        for folder in opened:
            real = os.path.join(root, folder)
            for name in os.listdir(real) if os.path.isdir(real) else ():
                path = f"{folder}/{name}".lstrip("/")
                if path not in opened and path not in replaced and name not in UNREAD:
                    os.makedirs(os.path.join(self.path, folder), exist_ok=True)
                    make_link(os.path.join(root, path), os.path.join(self.path, path))
        for path, content in replaced.items():
            if content is not None:
                self.write(path, content)

    def remove(self) -> None:
        """No link is followed, so what a mirror points to is left alone."""
        if self._has_links and os.path.isdir(self.path):
            from shutil import rmtree  # it takes 3 ms to load, and knows a junction from a folder

            rmtree(self.path, ignore_errors=True)
            return
        with suppress(OSError):
            for folder, _, files in os.walk(self.path, topdown=False):
                for name in files:
                    os.remove(os.path.join(folder, name))
                os.rmdir(folder)

    __del__ = remove


def _private_folder() -> str:
    """The usual place is tried first, since ty would wait 5 ms for `tempfile` to load."""
    path = os.path.join(os.environ.get("TMPDIR") or "/tmp", PREFIX + os.urandom(8).hex())
    if os.name == "posix":
        with suppress(OSError):
            os.mkdir(path, 0o700)
            return path
    from tempfile import mkdtemp

    return mkdtemp(prefix=PREFIX)
