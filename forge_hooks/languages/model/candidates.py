"""The rules that every language reports under, and the repair that names a likely spelling."""

from __future__ import annotations

from collections.abc import Iterable

from forge_hooks.core.text import nearest

UNDEFINED_NAME = "undefined-name"
MISSING_MODULE = "missing-module"
MISSING_IMPORT = "missing-import"
MISSING_ATTRIBUTE = "missing-attribute"
UNKNOWN_KEYWORD = "unknown-keyword"
UNDECLARED_PACKAGE = "undeclared-package"


def suggest(name: str, options: Iterable[str], otherwise: str) -> str:
    """A repair that offers the real name most like this one, if any is like it."""
    matches = nearest(name, options)
    return f"did you mean {matches[0]}?" if matches else otherwise
