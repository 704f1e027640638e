"""Paths as git names them: their parts, and the globs that match them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from enum import StrEnum

TEST_FOLDERS = {"test", "tests", "__tests__", "testdata", "e2e"}
INSTALLED_FOLDERS = ("node_modules", "site-packages", ".venv")  # which package managers fill


class Kind(StrEnum):
    """What a file is for. `project.files` tells."""

    CODE = "code"
    TEST = "test"
    DOCS = "docs"
    CONFIG = "config"
    DATA = "data"
    INTERNAL = "internal"  # ours, in `.forge/`


CODE, TEST, DOCS, CONFIG, DATA, INTERNAL = Kind


def suffix(path: str) -> str:
    """The lower-case ending with its dot, or nothing."""
    _, dot, ending = path.rpartition("/")[2][1:].rpartition(".")
    return f".{ending.lower()}" if dot else ""


def upward(folder: str) -> Iterator[str]:
    """A folder and each one above it, ending with the root, whose name is empty."""
    while folder.strip("/"):
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def is_inside(path: str, folder: str) -> bool:
    """Whether the path is this folder or lies below it."""
    return not folder or f"{slashed(path)}/".startswith(f"{slashed(folder)}/")


def slashed(path: str) -> str:
    """A path that the system gave, with the forward slashes that git uses."""
    return path.replace(os.sep, "/")


def matches(path: str, patterns: Sequence[str]) -> bool:
    """Whether a glob names the path or a folder above it. One with no slash matches any part."""
    from fnmatch import fnmatchcase

    for pattern in patterns:
        glob = pattern.removeprefix("./").rstrip("/")
        glob = f"/{glob.lstrip('/')}" if "/" in glob else f"*/{glob}"
        if any(fnmatchcase(f"/{path}/", f"{g}/*") for g in (glob, glob.replace("/**/", "/"))):
            return True
    return False


def is_named(path: str, globs: Sequence[str]) -> bool:
    """Whether a file's name, without its suffix and in any letter case, fits one of the globs.

    A glob has a star at one end at most, as `test_*` and `*.spec` do, so none is compiled.
    """
    stem = path.rpartition("/")[2].lower().removesuffix(suffix(path))
    marked = f"/{stem}/"
    return any(f"/{glob}/".removeprefix("/*").removesuffix("*/") in marked for glob in globs)
