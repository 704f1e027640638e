"""The git commands that fill a scratch repository. None is ever run on the user's own.

They stay off GitPython, which would pass on a hook's `GIT_DIR`.
"""

from __future__ import annotations

import os
from collections.abc import Iterable

from forge_hooks.core.git import Repository, foreign_environment
from forge_hooks.core.snapshot import Commit, Snapshot

ALONE = ("-c", f"core.hooksPath={os.devnull}", "-c", "submodule.recurse=false")


def create(repo: Repository) -> None:
    repo.git("init", "-q", "--template=")


def clone(snapshot: Snapshot, root: str) -> None:
    """Make a repository whose index holds the snapshot, for tools that ask git for files."""
    origin = Repository(snapshot.repo.root, foreign_environment())
    origin.git("clone", "-q", "--shared", "--no-checkout", "--template=", ".", root)
    copy = Repository(root, origin.env)
    copy.git("config", "--remove-section", "remote.origin", ok=(0, 128))
    if isinstance(snapshot, Commit):
        copy.git("update-ref", "--no-deref", "HEAD", snapshot.rev, ok=(0, 128))
    rows = (f"{mode} {blob}\t{path}\0" for path, (mode, blob) in snapshot.entries.items())
    copy.git("update-index", "-z", "--index-info", feed=os.fsencode("".join(rows)))


def export(origin: Repository, root: str, paths: Iterable[str]) -> None:
    """Write these files of a clone's index to its folder, as a checkout would."""
    # The filters, such as LFS, are set up in the user's repository, and the index is the clone's.
    env = foreign_environment() | {"GIT_INDEX_FILE": f"{root}/.git/index"}
    checkout = ("-c", "core.sparseCheckout=false", "checkout-index", f"--prefix={root}/")
    listing = os.fsencode("\0".join(paths))
    Repository(origin.root, env).git(*checkout, "-z", "--stdin", feed=listing)


def refresh(repo: Repository) -> None:
    """Note the files' times in the index, or each diff would read every file."""
    repo.git(*ALONE, "update-index", "-q", "--refresh")


def stage(repo: Repository, path: str) -> None:
    repo.git(*ALONE, "update-index", "--add", "--", path)


def stage_commit(repo: Repository, commit: str) -> None:
    """Return to the moment before this commit was made."""
    repo.git(*ALONE, "read-tree", "--reset", "-u", commit)
    repo.git(*ALONE, "update-ref", "--no-deref", "HEAD", f"{commit}^")
