"""Replacing spans of a file, which is how both probes and faults are written into it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from tree_sitter import Node

from forge_hooks.core.secrets import mask
from forge_hooks.core.text import clip, decode


@dataclass(frozen=True)
class Edit:
    start: int  # in bytes
    end: int
    text: str

    @classmethod
    def inserting(cls, place: int, text: str) -> Edit:
        return cls(place, place, text)

    @classmethod
    def replacing(cls, node: Node, text: str) -> Edit:
        return cls(node.start_byte, node.end_byte, text)

    @classmethod
    def around(cls, node: Node, before: str, after: str = "") -> tuple[Edit, Edit]:
        return cls.inserting(node.start_byte, before), cls.inserting(node.end_byte, after)

    def shown(self, content: bytes, width: int) -> tuple[str, str]:
        """The text that it replaces and its own, each as one short line with secrets masked."""
        before = decode(content[self.start : self.end])
        return _short(before, width), _short(self.text, width)


def apply(content: bytes, edits: Iterable[Edit]) -> bytes:
    """The edits may not overlap. Those at one place keep their order."""
    pieces = []
    done = 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        pieces += [content[done : edit.start], edit.text.encode()]
        done = edit.end
    return b"".join([*pieces, content[done:]])


def _short(text: str, width: int) -> str:
    return clip(" ".join(mask(text).split()), width)
