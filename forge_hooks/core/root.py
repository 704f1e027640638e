"""Finding the top of the work tree, without the cost of starting git."""

from __future__ import annotations

import os

from forge_hooks.core.paths import slashed


def find_root(start: str = ".") -> str | None:
    """The nearest folder at or above `start` that holds a `.git`."""
    folder = os.path.realpath(start)
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def main_checkout(root: str) -> str | None:
    """For a linked worktree, the checkout that it was made from."""
    link = os.path.join(root, ".git")
    if not os.path.isfile(link):
        return None
    with open(link, "rb") as file:
        own = os.fsdecode(file.read()).removeprefix("gitdir:").strip()
    main, is_linked, _ = own.rpartition("/.git/worktrees/")
    return os.path.realpath(os.path.join(root, main)) if is_linked else None


def relative_to(root: str, path: str) -> str | None:
    """`path` as git names it, or None when it lies outside the work tree."""
    folder, name = os.path.split(os.path.abspath(path))
    try:
        inside = os.path.relpath(os.path.join(os.path.realpath(folder), name), root)
    except ValueError:  # on another drive
        return None
    return None if inside.split(os.sep)[0] == ".." else slashed(inside)


def is_behind_link(path: str) -> bool:
    """Whether a symbolic link, or a `..`, is on the way to this absolute path."""
    return slashed(os.path.realpath(path)).rstrip("/") != slashed(path).rstrip("/")
