"""Temporary folders that do not outlive a kill: the next run sweeps away what one left."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from glob import glob

PREFIX = "forge-"
MARK = ".forge-scratch"  # tells our folders from a user's `forge-notes`
FOR_PROGRAMS = "tmp"  # a folder inside, for the temporary files of what runs there


@contextmanager
def folder() -> Iterator[str]:
    """A new folder that only this user can read. It is locked for as long as it is in use."""
    _sweep()
    path = os.path.realpath(tempfile.mkdtemp(prefix=PREFIX))
    with ExitStack() as stack:
        # With no lock it gets no mark, so it is never swept. NFS cannot lock a folder.
        with suppress(OSError):
            stack.enter_context(_locked(path))
            os.mkdir(os.path.join(path, MARK))
        stack.callback(_remove, path)
        os.mkdir(os.path.join(path, FOR_PROGRAMS))
        yield path


def _sweep() -> None:
    top = tempfile.gettempdir()
    for mark in glob(os.path.join(f"{PREFIX}*", MARK), root_dir=top):
        path = os.path.join(top, os.path.dirname(mark))
        with suppress(OSError), _locked(path):
            if os.lstat(path).st_uid == os.geteuid():
                _remove(path)


@contextmanager
def _locked(path: str) -> Iterator[None]:
    """Raises `OSError` if a live run holds it. The system frees a lock when its holder dies."""
    if sys.platform == "win32":
        raise OSError("Windows cannot lock a folder")
    import fcntl

    handle = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(handle)


def _remove(path: str) -> None:
    """The mark goes last, so that a removal which is cut short is taken up again."""
    for above, folders, _ in os.walk(path):
        for inner in (os.path.join(above, name) for name in folders):
            if not os.path.islink(inner):
                with suppress(OSError):
                    os.chmod(inner, 0o700)  # Go's module cache is read-only
    with suppress(OSError):
        for name in set(os.listdir(path)) - {MARK}:
            shutil.rmtree(os.path.join(path, name), ignore_errors=True)
    shutil.rmtree(path, ignore_errors=True)
