"""Scratch copies of a snapshot, complete enough to run its tests."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from forge_hooks.core.git import Repository, foreign_environment, names
from forge_hooks.core.snapshot import SUBMODULE, UNTRACKED, Commit, Snapshot
from forge_hooks.core.state import FOLDER
from forge_hooks.verify import pnp
from forge_hooks.verify.runners.javascript import is_workspace_package
from forge_hooks.verify.workspace import Workspace

CACHES = (
    FOLDER, ".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis",
    ".tox", ".nox", ".cache", ".vite", ".vite-temp", ".gradle", "target", "coverage", "htmlcov",
    "lcov.info", "worktrees",
)  # fmt: skip
LARGEST_EXTRA = 100_000_000  # an ignored file or folder over this size is left out
BLOCK = 4096  # what a file costs besides its bytes


def reopened(snapshot: Snapshot) -> Snapshot:
    """The same snapshot with a git reader of its own, which threads cannot share."""
    repo = Repository(snapshot.repo.root, snapshot.repo.env)
    return Commit(repo, snapshot.rev) if isinstance(snapshot, Commit) else type(snapshot)(repo)


@contextmanager
def copy_of(space: Workspace) -> Iterator[Workspace]:
    """The only maker of scratch copies: `--staged`, the lenses and `calibrate` all come here."""
    snapshot = reopened(space.snapshot)
    snapshot.entries = space.snapshot.entries
    with tempfile.TemporaryDirectory(prefix="forge-", ignore_cleanup_errors=True) as parent:
        root = os.path.join(os.path.realpath(parent), os.path.basename(space.origin))
        _clone(snapshot, root)
        _copy_files(snapshot, root)
        _add_ignored(snapshot.repo, root)
        with closing(snapshot.repo):
            yield replace(space, snapshot=snapshot, root=root)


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
            _copy(source, os.path.join(root, path))
        else:
            exported.append(path)
    # The filters, such as LFS, are set up in the user's repository, and the index is the copy's.
    origin = Repository(
        snapshot.repo.root, foreign_environment() | {"GIT_INDEX_FILE": f"{root}/.git/index"}
    )
    checkout = ("-c", "core.sparseCheckout=false", "checkout-index", f"--prefix={root}/")
    origin.git(*checkout, "-z", "--stdin", feed=os.fsencode("\0".join(exported)))


def _add_ignored(repo: Repository, root: str) -> None:
    """Tests need what git ignores too: dependencies, built extensions, generated files."""
    for name in names(repo.git(*UNTRACKED, "--ignored", "--directory")):
        path = name.rstrip("/")
        source, target = repo.path(path), os.path.join(root, path)
        if os.path.lexists(target) or not set(CACHES).isdisjoint(path.split("/")):
            continue
        os.makedirs(os.path.dirname(target), exist_ok=True)
        if os.path.basename(path) == "node_modules":
            _link_packages(source, target, repo.root, root)
        elif any(os.path.exists(f"{source}/{mark}") for mark in ("pyvenv.cfg", "conda-meta")):
            os.symlink(source, target)
        elif os.path.basename(path) in pnp.MAPS:
            shutil.copy(source, target)
            pnp.relocate(target, os.path.dirname(source))
        else:
            with suppress(FileNotFoundError):  # a test that is running may remove its own files
                if _is_small(source):
                    _copy(source, target)


def _link_packages(source: str, target: str, origin: str, root: str) -> None:
    """Link each package, and point the workspace's own packages at the copy."""
    os.mkdir(target)
    for entry in os.scandir(source):
        link, real = os.path.join(target, entry.name), os.path.realpath(entry.path)
        if entry.name.startswith("@") or entry.name == ".bin":
            _link_packages(entry.path, link, origin, root)
        elif is_workspace_package(real, origin):
            os.symlink(root + real[len(origin) :], link)
        elif entry.name not in CACHES:
            os.symlink(entry.path, link)


def _copy(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if os.path.islink(source) or os.path.isfile(source):
        shutil.copy2(source, target, follow_symlinks=False)
    elif os.path.isdir(source):
        os.makedirs(target, exist_ok=True)
        for name in set(os.listdir(source)) - {".git", "__pycache__"}:
            _copy(os.path.join(source, name), os.path.join(target, name))


def _is_small(source: str) -> bool:
    if os.path.islink(source):
        return True
    size = os.lstat(source).st_size
    for folder, _, files in os.walk(source):
        size += sum(os.lstat(os.path.join(folder, name)).st_size + BLOCK for name in files)
        if size > LARGEST_EXTRA:
            break
    return size <= LARGEST_EXTRA
