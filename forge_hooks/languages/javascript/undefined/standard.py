"""What Node's modules and the built-in objects hold, by the table in `standard.txt`."""

from __future__ import annotations

import os
from functools import cache

CALLABLE = "(call)"


@cache
def members(title: str) -> frozenset[str]:
    """Those of `node:fs`, `Object` or `Array.prototype`. Empty for what the table does not list."""
    section = _table().partition(f"\n[{title}]\n")[2]
    return frozenset(section.partition("[")[0].split())


def module_members(specifier: str) -> frozenset[str]:
    return members(f"node:{specifier.removeprefix('node:')}")


def is_distinctive(method: str) -> bool:
    """Whether a name is unlikely to be a library's too: `loadPad`, not `save` or `getItem`."""
    is_compound = method.strip("_") != method.strip("_").lower()
    return is_compound and method not in members("methods")


@cache
def _table() -> str:
    with open(os.path.join(os.path.dirname(__file__), "standard.txt"), encoding="utf-8") as file:
        return file.read()
