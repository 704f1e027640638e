"""Making a file or folder appear in a second place."""

from __future__ import annotations

import os
import sys


def make_link(source: str, target: str) -> None:
    """A symbolic link, or the nearest thing where the user may not make one, as on Windows."""
    try:
        os.symlink(source, target, target_is_directory=os.path.isdir(source))
    except FileExistsError:
        raise
    except OSError:
        _imitate_link(source, target)


def _imitate_link(source: str, target: str) -> None:
    import shutil

    if os.path.isfile(source):
        shutil.copy2(source, target)
    elif sys.platform == "win32":
        from _winapi import CreateJunction

        CreateJunction(source, target)
    elif os.path.isdir(source):
        shutil.copytree(source, target, ignore_dangling_symlinks=True)
