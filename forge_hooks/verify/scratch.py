"""Scratch copies of a snapshot, complete enough to run its tests."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import replace

from forge_hooks.core import scratch_git
from forge_hooks.core.change import STAGED, WORKTREE
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.git import Repository
from forge_hooks.core.snapshot import SUBMODULE, Commit, Snapshot, WorkTree
from forge_hooks.project import evidence
from forge_hooks.verify import borrowed, confine, temporary
from forge_hooks.verify.workspace import Workspace


def reopened(snapshot: Snapshot) -> Snapshot:
    """The same snapshot with a git reader of its own, which threads cannot share."""
    repo = Repository(snapshot.repo.root, snapshot.repo.env)
    return Commit(repo, snapshot.rev) if isinstance(snapshot, Commit) else type(snapshot)(repo)


def place_for(space: Workspace, scope: str) -> AbstractContextManager[Workspace]:
    """The user's own tree if it holds the code to test, and else a copy."""
    is_ready = _is_on_disk(space, scope) and not borrowed.main_packages(space)
    return nullcontext(space) if is_ready else copy_of(space)


def _is_on_disk(space: Workspace, scope: str) -> bool:
    """A clean checkout of a range is tested where it is: CI has built and installed it there."""
    code = evidence.covered(space.snapshot, space.config)
    if not all(os.path.lexists(space.path(path)) for path in code):  # as in a sparse checkout
        return False
    if scope in (WORKTREE, STAGED):
        return scope == WORKTREE
    repo = space.snapshot.repo
    is_same = evidence.covered(WorkTree(repo), space.config) == code
    return is_same and code.keys().isdisjoint(repo.unwatched())


@contextmanager
def copy_of(space: Workspace, *, faulty: bool = False) -> Iterator[Workspace]:
    """The only maker of scratch copies. One whose code will be made `faulty` is isolated."""
    snapshot = reopened(space.snapshot)
    snapshot.entries = space.snapshot.entries
    with temporary.folder() as own, closing(snapshot.repo):
        root = os.path.join(own, "copy", os.path.basename(space.origin))
        scratch_git.clone(snapshot, root)
        _copy_files(snapshot, root)
        borrowed.add_ignored(snapshot.repo, root)
        borrowed.add_main_packages(space, root)
        copy = replace(space, snapshot=snapshot, root=root)
        copy.confinement = _confinement(copy, own, faulty)
        yield copy


def _confinement(copy: Workspace, own: str, faulty: bool) -> confine.Confinement:
    shared = borrowed.places(copy)
    if not (faulty and copy.config["confine"]):
        return confine.protected(own, shared)
    try:
        return confine.isolated(own, shared)
    except Incomplete as error:
        raise Incomplete(f"no faulty code was run: {error}; {confine.LIFT}") from None


def _copy_files(snapshot: Snapshot, root: str) -> None:
    """As a checkout has them. Those that are the same on disk keep their times, for builds."""
    differing = set(snapshot.differing_on_disk())
    if not isinstance(snapshot, WorkTree):
        differing.update(snapshot.repo.unwatched())
    exported = []
    for path, (mode, _) in snapshot.entries.items():
        source = snapshot.repo.path(path)
        if os.path.lexists(source) and (path not in differing or mode == SUBMODULE):
            borrowed.copy(source, os.path.join(root, path))
        else:
            exported.append(path)
    scratch_git.export(snapshot.repo, root, exported)
