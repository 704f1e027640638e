"""Scratch copies of a snapshot, complete enough to run its tests."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.git import Repository, foreign_environment
from forge_hooks.core.snapshot import SUBMODULE, Commit, Snapshot
from forge_hooks.verify import borrowed, confine, temporary
from forge_hooks.verify.workspace import Workspace


def reopened(snapshot: Snapshot) -> Snapshot:
    """The same snapshot with a git reader of its own, which threads cannot share."""
    repo = Repository(snapshot.repo.root, snapshot.repo.env)
    return Commit(repo, snapshot.rev) if isinstance(snapshot, Commit) else type(snapshot)(repo)


@contextmanager
def copy_of(space: Workspace, *, faulty: bool = False) -> Iterator[Workspace]:
    """The only maker of scratch copies. One whose code will be made `faulty` is isolated."""
    snapshot = reopened(space.snapshot)
    snapshot.entries = space.snapshot.entries
    with temporary.folder() as own, closing(snapshot.repo):
        root = os.path.join(own, "copy", os.path.basename(space.origin))
        _clone(snapshot, root)
        _copy_files(snapshot, root)
        borrowed.add_ignored(snapshot.repo, root)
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


def _clone(snapshot: Snapshot, root: str) -> None:
    """Tests and build tools ask git for a version or a list of files. They get their own."""
    origin = Repository(snapshot.repo.root, foreign_environment())
    origin.git("clone", "-q", "--shared", "--no-checkout", "--template=", ".", root)
    copy = Repository(root, origin.env)
    copy.git("config", "--remove-section", "remote.origin", ok=(0, 128))
    if isinstance(snapshot, Commit):
        copy.git("update-ref", "--no-deref", "HEAD", snapshot.rev, ok=(0, 128))
    rows = (f"{mode} {blob}\t{path}\0" for path, (mode, blob) in snapshot.entries.items())
    copy.git("update-index", "-z", "--index-info", feed=os.fsencode("".join(rows)))


def _copy_files(snapshot: Snapshot, root: str) -> None:
    """As a checkout has them. Those that are the same on disk keep their times, for builds."""
    differing, exported = set(snapshot.differing_on_disk()), []
    for path, (mode, _) in snapshot.entries.items():
        source = snapshot.repo.path(path)
        if os.path.lexists(source) and (path not in differing or mode == SUBMODULE):
            borrowed.copy(source, os.path.join(root, path))
        else:
            exported.append(path)
    # The filters, such as LFS, are set up in the user's repository, and the index is the copy's.
    origin = Repository(
        snapshot.repo.root, foreign_environment() | {"GIT_INDEX_FILE": f"{root}/.git/index"}
    )
    checkout = ("-c", "core.sparseCheckout=false", "checkout-index", f"--prefix={root}/")
    origin.git(*checkout, "-z", "--stdin", feed=os.fsencode("\0".join(exported)))
