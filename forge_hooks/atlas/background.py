"""The detached build. Its checkout may be deleted under it, and must then stay deleted."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from forge_hooks.core import state, untracked
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository, foreign_environment
from forge_hooks.core.invocation import own_command
from forge_hooks.core.process import launch_detached

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

LOCK = f"{state.LOCAL}/locks/atlas"
DELAY = 3  # seconds; a checkout that is gone by then costs nothing


def launch(repo: Repository) -> None:
    """The lock file is made here, while the checkout is known to be in use."""
    with suppress(OSError, BadInput):  # where we cannot write, there is nothing to keep fresh
        lock = state.prepare(repo.root, LOCK)
        if not os.path.lexists(lock):
            os.close(os.open(lock, os.O_CREAT | os.O_EXCL, 0o666))
    if os.path.isfile(repo.path(LOCK)):
        launch_detached(own_command("atlas", "build", "--idle"), repo.root, foreign_environment())


def build(repo: Repository) -> None:
    """Do nothing if another build holds the lock, and stop as soon as the lock file is deleted."""
    with suppress(FileNotFoundError, BlockingIOError), open(repo.path(LOCK), "rb") as lock:

        def check_still_wanted() -> None:
            if not os.fstat(lock.fileno()).st_nlink:
                raise FileNotFoundError(LOCK)

        with suppress(ImportError):  # Windows; two builds at once are wasteful but safe
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.nice(19)
        time.sleep(DELAY)
        check_still_wanted()
        _catch_up(repo, check_still_wanted)


def _catch_up(repo: Repository, check_still_wanted: Callable[[], None]) -> None:
    from forge_hooks.atlas import built_atlas, export, impact
    from forge_hooks.core.snapshot import WorkTree

    tree = WorkTree(repo)
    tree.entries  # noqa: B018 - listing takes a while, so it comes before the check
    check_still_wanted()
    atlas = built_atlas(repo, tree)
    export.write(atlas, check_still_wanted)
    impact.link_ahead(atlas, check_still_wanted)
    check_still_wanted()
    untracked.keep_folders(repo)
