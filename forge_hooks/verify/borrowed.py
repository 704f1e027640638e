"""What a scratch copy takes from the user's tree besides its code: the files that git ignores."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from glob import glob

from forge_hooks.core import state
from forge_hooks.core.git import Repository
from forge_hooks.core.links import make_link
from forge_hooks.core.paths import is_inside, upward
from forge_hooks.core.root import main_checkout
from forge_hooks.core.state import FOLDER
from forge_hooks.languages.javascript.manifest import LOCK_FILES, PACKAGE
from forge_hooks.runners.node import pnp
from forge_hooks.verify.workspace import Workspace

CACHES = (
    FOLDER, ".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis",
    ".tox", ".nox", ".cache", ".vite", ".vite-temp", ".gradle", "target", "coverage", "htmlcov",
    "lcov.info", "worktrees",
)  # fmt: skip
MOST_COPIED = 100_000_000  # bytes of ignored files in one copy; the rest is linked
BLOCK = 4096  # what a file costs besides its bytes


def add_ignored(repo: Repository, root: str) -> None:
    """Tests need what git ignores too: dependencies, built extensions, generated files."""
    sizes = {}
    for name in repo.ignored_files():
        path = name.rstrip("/")
        source = repo.path(path)
        target = os.path.join(root, path)
        is_taken = os.path.lexists(target) or any(above in sizes for above in upward(path))
        if is_taken or not set(CACHES).isdisjoint(path.split("/")):
            continue
        os.makedirs(os.path.dirname(target), exist_ok=True)
        if os.path.basename(path) == "node_modules":
            _link_packages(source, target, repo.root, root)
        elif any(os.path.exists(f"{source}/{mark}") for mark in ("pyvenv.cfg", "conda-meta")):
            make_link(source, target)
        elif os.path.basename(path) in pnp.MAPS:
            shutil.copy(source, target)
            pnp.relocate(target, os.path.dirname(source))
        elif os.path.islink(source) and not is_inside(os.path.realpath(source), repo.root):
            make_link(os.path.realpath(source), target)  # `../datasets` is not beside the copy
        else:
            with suppress(FileNotFoundError):  # a test that is running may remove its own files
                sizes[path] = _size(source)
    _copy_smallest(sizes, repo.root, root)


def main_packages(space: Workspace) -> list[str]:
    """The `node_modules` folders that a new worktree lacks, and may take from the main checkout.

    Its tests then run in a copy, where the workspace's own packages lead to the worktree's code.
    """
    main = main_checkout(space.origin)
    if not main:
        return []
    paths = space.snapshot.entries
    locks = (path for path in paths if os.path.basename(path) in LOCK_FILES)
    folders = (os.path.dirname(path) for path in paths if os.path.basename(path) == PACKAGE)
    wanted = [os.path.join(folder, "node_modules") for folder in folders]
    # Vite leaves its cache in a `node_modules` of its own making.
    installed = (glob("*", root_dir=os.path.join(space.origin, path)) for path in wanted)
    if any(installed) or any(state.read(main, p) != state.read(space.origin, p) for p in locks):
        return []
    return [path for path in wanted if os.path.isdir(os.path.join(main, path))]


def add_main_packages(space: Workspace, root: str) -> None:
    main = main_checkout(space.origin) or ""
    for path in main_packages(space):
        target = os.path.join(root, path)
        shutil.rmtree(target, ignore_errors=True)
        _link_packages(os.path.join(main, path), target, main, root)


def _copy_smallest(sizes: dict[str, int], origin: str, root: str) -> None:
    """The others are linked, since a test that missed one could fail, or skip itself."""
    total = 0
    for path in sorted(sizes, key=sizes.__getitem__):
        source = os.path.join(origin, path)
        target = os.path.join(root, path)
        total += sizes[path]
        with suppress(FileNotFoundError):
            if total <= MOST_COPIED:
                copy(source, target)
            else:
                make_link(source, target)


def _link_packages(source: str, target: str, origin: str, root: str) -> None:
    """Link each package, and point the workspace's own packages at the copy."""
    from forge_hooks.runners.node.run import is_workspace_package

    os.mkdir(target)
    for entry in os.scandir(source):
        link = os.path.join(target, entry.name)
        real = os.path.realpath(entry.path)
        if entry.name.startswith("@") or entry.name == ".bin":
            _link_packages(entry.path, link, origin, root)
        elif is_workspace_package(real, origin):
            make_link(root + real[len(origin) :], link)
        elif entry.name not in CACHES:
            make_link(entry.path, link)


def copy(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if os.path.islink(source) or os.path.isfile(source):
        shutil.copy2(source, target, follow_symlinks=False)
    elif os.path.isdir(source):
        os.makedirs(target, exist_ok=True)
        for name in set(os.listdir(source)) - {".git", "__pycache__"}:
            copy(os.path.join(source, name), os.path.join(target, name))


def _size(source: str) -> int:
    """In bytes, counted no further than the limit."""
    size = os.lstat(source).st_size + BLOCK
    for folder, _, files in () if os.path.islink(source) else os.walk(source):
        size += sum(os.lstat(os.path.join(folder, name)).st_size + BLOCK for name in files)
        if size > MOST_COPIED:
            break
    return size


def places(space: Workspace) -> list[str]:
    """What a copy shares with the user: its Python environments, and where its links lead."""
    folders = {"", *(suite.folder for suite in space.suites)}
    shared = {path for folder in folders for path in _python_places(space, folder)}
    shared.update(_whole(target, space.origin) for target in _link_targets(space.root))
    return sorted(path for path in map(os.path.realpath, shared) if os.path.exists(path))


def _python_places(space: Workspace, folder: str) -> list[str]:
    environment = space.python_environment(folder)
    if environment:
        return [environment.prefix]
    # With no environment, pip installs beside the interpreter or in the user's own site.
    # pyenv's `python3` is only a shim, which does not lead to its interpreter.
    scripts = os.path.dirname(space.python(folder))
    user_site = map(os.path.expanduser, ("~/.local/lib", "~/.local/bin", "~/.pyenv/versions"))
    return [*filter(None, [scripts]), *space.site_packages(folder), *user_site]


def _link_targets(root: str) -> Iterator[str]:
    for above, folders, files in os.walk(root):
        paths = (os.path.join(above, name) for name in folders + files)
        for target in map(os.path.realpath, filter(os.path.islink, paths)):
            is_data = os.path.isdir(target) or os.path.isfile(target)  # and not /dev/null
            if is_data and not is_inside(target, root):
                yield target


def _whole(target: str, origin: str) -> str:
    """The folder that stands for a link's target, so that a thousand links need one rule."""
    above, mark, _ = target.partition("/node_modules/")
    if mark:
        return f"{above}/node_modules"
    is_own_file = os.path.isfile(target) and is_inside(target, origin)
    return os.path.dirname(target) if is_own_file else target
