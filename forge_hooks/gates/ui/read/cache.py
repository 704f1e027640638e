"""The stylesheets that the last check read for context. Loading one is far quicker than parsing."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Any

from forge_hooks import __version__
from forge_hooks.core import state
from forge_hooks.core.errors import BadInput
from forge_hooks.gates.ui.model import Declaration, Place, StyleRule, StyleSource
from forge_hooks.gates.ui.read import readable

NAME = "ui/stylesheets.json"
VERSION = 1


def read_stylesheets(root: str, files: Mapping[str, bytes]) -> list[StyleSource]:
    """What `readable` gives for these files, which have no elements."""
    stored = (state.load_record(root, NAME, VERSION) or {}).get("sheets", {})
    sheets = {}
    for path, content in files.items():
        key = sha256(ascii((__version__, path)).encode() + content).hexdigest()
        sheets[key] = stored[key] if key in stored else [*map(_pack, readable([(path, content)]))]
    if sheets.keys() - stored.keys():
        with suppress(OSError, BadInput):  # a read-only checkout is only slower
            state.save_record(root, NAME, VERSION, {"sheets": sheets})
    return [_unpack(*packed) for found in sheets.values() for packed in found]


def _pack(source: StyleSource) -> tuple[object, ...]:
    def declarations(rule: StyleRule) -> list[tuple[object, ...]]:
        return [(d.name, d.value, d.place.line, d.important) for d in rule.declarations]

    rules = [(r.selectors, r.scheme, r.conditions, declarations(r)) for r in source.rules]
    return source.path, source.tailwind, rules


def _unpack(path: str, tailwind: int, rules: list[Any]) -> StyleSource:
    source = StyleSource(path, tailwind=tailwind)
    for selectors, scheme, conditions, rows in rules:
        declarations = [
            Declaration(name, value, Place(path, line), important)
            for name, value, line, important in rows
        ]
        source.rules.append(StyleRule(tuple(selectors), scheme, tuple(conditions), declarations))
    return source
