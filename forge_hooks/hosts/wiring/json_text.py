"""Writing a changed JSON document so that what did not change keeps its text."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace

from forge_hooks.core.documents import JSON_STRING, dump_json

# What stands before a value: white space, then in an object `"key": `.
BEFORE_ITEM = re.compile(r"(\s*)()")
BEFORE_MEMBER = re.compile(rf"(\s*)({JSON_STRING}\s*:\s*)")


@dataclass
class Part:
    """The text of an object's member, or of a list's item."""

    space: str
    label: str  # `"key": `, or nothing in a list
    value: str

    @property
    def key(self) -> str:
        return str(json.loads(self.label.rstrip().removesuffix(":")))


def rewritten(text: str, document: object) -> str:
    """`text`, which is valid JSON or blank, changed to hold `document`."""
    first_indent = re.search(r"^[ \t]+", text, re.M)
    indent = first_indent[0] if first_indent else "  "
    source = text.strip()
    if not source:
        return dump_json(document, indent) + "\n"
    return text.replace(source, _edited(source, document, "\n", indent), 1)


def _edited(source: str, new: object, space: str, indent: str) -> str:
    """The text for `new` in the place of `source`, whose part starts with `space`."""
    old = json.loads(source)
    if old == new:
        return source
    if old and new and isinstance(old, dict) and isinstance(new, dict):
        parts = _split(source, BEFORE_MEMBER)
        wanted = _members(parts, new, indent)
    elif old and new and isinstance(old, list) and isinstance(new, list):
        parts = _split(source, BEFORE_ITEM)
        wanted = _items(parts, new, indent)
    else:
        return _fresh(new, space, indent)
    wanted[0] = replace(wanted[0], space=parts[0].space)
    closing = source.removeprefix(source[:-1].rstrip())
    return source[0] + ",".join(part.space + part.label + part.value for part in wanted) + closing


def _members(parts: list[Part], new: dict[str, object], indent: str) -> list[Part]:
    kept = [
        replace(part, value=_edited(part.value, new[part.key], part.space, indent))
        for part in parts
        if part.key in new
    ]
    known = {part.key for part in parts}
    space = parts[-1].space or " "
    added = [
        Part(space, f"{dump_json(key, None)}: ", _fresh(value, space, indent))
        for key, value in new.items()
        if key not in known
    ]
    return kept + added


def _items(parts: list[Part], new: list[object], indent: str) -> list[Part]:
    by_value = {json.dumps(json.loads(part.value)): part for part in parts}
    space = parts[-1].space or " "
    return [
        by_value.get(json.dumps(item)) or Part(space, "", _fresh(item, space, indent))
        for item in new
    ]


def _fresh(value: object, space: str, indent: str) -> str:
    """A new value: spread over lines where its part starts a line, and on one line otherwise."""
    _, line_break, margin = space.rpartition("\n")
    return dump_json(value, indent if line_break else None).replace("\n", f"\n{margin}")


def _split(source: str, before_value: re.Pattern[str]) -> list[Part]:
    """The parts of an object or a list that is not empty."""
    parts = []
    position = 1
    while position:  # until no comma follows a value
        before = before_value.match(source, position)
        assert before, "the text has been parsed already"
        _, end = json.JSONDecoder().raw_decode(source, before.end())
        parts.append(Part(before[1], before[2], source[before.end() : end]))
        position = source.find(",", end) + 1
    return parts
