"""Tokens in a provider's own format, which need no name beside them. The formats are data."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache, cached_property

from forge_hooks.core.secrets import values
from forge_hooks.core.secrets.hit import (
    CERTAIN,
    POSSIBLE,
    SHORTEST_WORD,
    Hit,
    long_words,
    occurrences,
    shape_of,
)

TABLE = os.path.join(os.path.dirname(__file__), "providers.txt")
FIELD = r"\{(\w+):(\d+)(-?)(\d*)\}"
ALPHABETS = {
    "digit": "0-9", "hex": "0-9a-fA-F", "uuid": "0-9a-f-", "base32": "A-Z2-7", "upper": "A-Z0-9",
    "lower": "a-z0-9", "alnum": "A-Za-z0-9", "url": "A-Za-z0-9_-", "dotted": "A-Za-z0-9_.-",
    "tilde": "A-Za-z0-9_.~-", "base64": "A-Za-z0-9+/=",
    "django": "a-z0-9!@#$%^&*()_=+-",
}  # fmt: skip
LONGEST_FIELD = 4000
LONGEST_NAME = 255
# A token of a shape that starts no word lies in such a run. Wrapped base64 counts as one.
RUN_SHAPE = shape_of(b"_.-+/=~:\n")
SHORTEST_RUN = 32
JOINTS = b"-_."  # between the parts of a name


class Shape:
    """One spelling of a format. `literal` is its first fixed text, `lead` characters in."""

    def __init__(self, rule: str, what: str, template: str) -> None:
        self.rule = rule
        self.what = what
        self.template = template
        self.lead = 0
        if template[0] == "{":
            field, _, template = template.partition("}")
            self.lead = int(field.partition(":")[2])
        self.literal = template.partition("{")[0].encode()

    @property
    def starts_a_word(self) -> bool:
        """Whether the literal always begins a long word, which a `/` or a `~` would break."""
        head = self.template[:SHORTEST_WORD]
        return not (self.lead or "/" in head or "~" in head or "{base64" in head)

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        """The shape as a regular expression, with a group for each field."""

        def field(found: re.Match[str]) -> str:
            alphabet, least, is_range, most = found.groups()
            most = most or (LONGEST_FIELD if is_range else least)
            return f"([{ALPHABETS[alphabet]}]{{{least},{most}}}+)"

        body = re.sub(FIELD, field, self.template.replace(".", r"\."))
        start = "(?<![+/])" if not self.lead and self.literal.isalnum() else ""  # not mid-base64
        end = "(?![A-Za-z0-9+/])" if start else "(?![A-Za-z0-9])"
        return re.compile(f"{start}{body}{end}".encode())

    def hit_at(self, text: bytes, start: int) -> Hit | None:
        match = self.pattern.match(text, start)
        if not match or not values.is_generated(b"".join(match.groups()), values.SURELY_WORDLIKE):
            return None
        confidence = POSSIBLE if self.rule.endswith("?") else CERTAIN
        end = start + len(match[0].rstrip(b"."))
        return Hit(self.rule.rstrip("?"), self.what, start, end, confidence)


@cache
def shapes() -> list[Shape]:
    with open(TABLE, encoding="utf-8") as table:
        rows = table.read().replace("\n    ", " ").splitlines()
    cells = (row.split(" | ") for row in rows if row and row[0] != "#")
    return [Shape(rule, what, shape) for rule, what, listed in cells for shape in listed.split()]


class Family:
    """The shapes whose literals start with the same two characters."""

    def __init__(self) -> None:
        self.literals: tuple[bytes, ...] = ()
        self.shapes: list[Shape] = []

    def add(self, shape: Shape) -> None:
        self.literals += (shape.literal,)
        self.shapes.append(shape)

    def hit_at(self, text: bytes, start: int) -> Hit | None:
        if text.startswith(self.literals, start):
            for shape in self.shapes:
                hit = shape.hit_at(text, start) if text.startswith(shape.literal, start) else None
                if hit:
                    return hit
        return None


def find(text: bytes) -> Iterator[Hit]:
    """The tokens of known formats. Most start a word, so each long word is looked up once."""
    families, inner_shapes = _indexes()
    for start, _ in long_words(text):
        if text[start - 1] in b"\\%" or text[start] in JOINTS:
            start = _past_escape(text, start)
        family = families.get(text[start : start + 2])
        hit = family.hit_at(text, start) if family else None
        if hit:
            yield hit
    runs = b" ".join(text[start:end] for start, end in long_words(text, RUN_SHAPE, SHORTEST_RUN))
    for shape in (shape for shape in inner_shapes if shape.literal in runs):
        for at in occurrences(text, shape.literal):
            hit = shape.hit_at(text, at - shape.lead) if at >= shape.lead else None
            if hit:
                yield hit


def within_names(text: bytes) -> Iterator[tuple[int, int]]:
    """Where a token is only a part of a name, as in `keys/old_TOKEN.txt`.

    An identifier may look like that by chance, so these are masked and never reported.
    """
    families, _ = _indexes()
    for first, end in long_words(text):
        word = text[first : min(end, first + LONGEST_NAME)]
        covered = 0
        for start in (0, *(at + 1 for at, byte in enumerate(word) if byte in JOINTS)):
            family = families.get(word[start : start + 2])
            hit = family.hit_at(word, start) if family and start >= covered else None
            if hit:
                covered = hit.end
                yield first + hit.start, first + hit.end


def _past_escape(text: bytes, start: int) -> int:
    """The offset after any `\\n` of a string, `%3D` of a URL or `:-` of a shell default."""
    escape = {b"\\": 1, b"%": 2}.get(text[start - 1 : start])
    if escape:
        return start + escape
    head = text[start : start + 4]
    return start + len(head) - len(head.lstrip(JOINTS))


@cache
def _indexes() -> tuple[dict[bytes, Family], list[Shape]]:
    """The shapes that start a word, by their first two characters, and the others."""
    families: dict[bytes, Family] = {}
    for shape in shapes():
        if shape.starts_a_word:
            families.setdefault(shape.literal[:2], Family()).add(shape)
    return families, [shape for shape in shapes() if not shape.starts_a_word]
