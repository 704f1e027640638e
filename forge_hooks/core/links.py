"""Making a file or folder appear in a second place."""

from __future__ import annotations

import os
import sys
from contextlib import suppress


def make_link(source: str, target: str) -> None:
    """A symbolic link, or the nearest thing where the user may not make one, as on Windows."""
    try:
        os.symlink(source, target, target_is_directory=os.path.isdir(source))
    except FileExistsError:
        raise
    except OSError:
        pass
    if not os.path.lexists(target):  # Wine makes none, and reports no error
        _imitate_link(source, target)


def _imitate_link(source: str, target: str) -> None:
    import shutil

    if os.path.isfile(source):
        shutil.copy2(source, target)
        return
    if sys.platform == "win32":
        from _winapi import CreateJunction

        with suppress(OSError):  # only NTFS has junctions
            CreateJunction(source, target)
            return
    if os.path.isdir(source):
        shutil.copytree(source, target, ignore_dangling_symlinks=True, dirs_exist_ok=True)
