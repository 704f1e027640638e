"""Private folders for ty. Importing `tempfile` and `shutil` would cost more than a Python start."""

from __future__ import annotations

import os
from collections.abc import Mapping

from forge_hooks.core.paths import upward


class Scratch:
    def __init__(self) -> None:
        choices = (os.environ.get("TMPDIR", ""), os.environ.get("TEMP", ""))
        parent = os.path.realpath(next(filter(os.path.isdir, choices), "/tmp"))
        self.path = os.path.join(parent, f"forge-{os.urandom(8).hex()}")
        os.mkdir(self.path, 0o700)

    def write(self, name: str, content: bytes) -> str:
        os.makedirs(os.path.dirname(path := os.path.join(self.path, name)), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
        return path

    def mirror(self, root: str, replaced: Mapping[str, bytes | None]) -> None:
        """Link to all that `root` holds, but for the replaced files. None means an absent one."""
        opened = {folder for path in replaced for folder in upward(os.path.dirname(path))}
        for folder in opened:
            real = os.path.join(root, folder)
            for name in os.listdir(real) if os.path.isdir(real) else ():
                path = f"{folder}/{name}".lstrip("/")
                if path not in opened and path not in replaced and name != "__pycache__":
                    os.makedirs(os.path.join(self.path, folder), exist_ok=True)
                    os.symlink(os.path.join(root, path), os.path.join(self.path, path))
        for path, content in replaced.items():
            if content is not None:
                self.write(path, content)

    def remove(self) -> None:
        """The walk follows no link, so what a mirror points to is left alone."""
        for folder, folders, files in os.walk(self.path, topdown=False):
            links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
            for name in files + links:
                os.remove(os.path.join(folder, name))
            os.rmdir(folder)
