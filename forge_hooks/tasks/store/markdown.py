"""The little structure that task files have: `key: value` lines, markers and `##` sections.

Nothing inside a code fence counts as any of them, and an edit keeps every other line.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from forge_hooks.core.markdown import heading, lines

MOST_DIGITS = 18
BULLETS = ("- ", "* ", "+ ")


class Section:
    """A `##` heading as it was typed, and the text under it."""

    def __init__(self, opening: str, body: str = "") -> None:
        self.opening = opening
        self.body = body
        self.title = heading(opening)[1]

    def is_called(self, words: str) -> bool:
        return self.title.lower().startswith(words.lower())

    def __str__(self) -> str:
        return f"{self.opening}\n{self.body}".rstrip() + "\n"


def split(text: str) -> tuple[str, list[Section]]:
    """The text above the first section, and the sections."""
    parts: list[list[str]] = [[]]
    for _, line, fenced in lines(text):
        if not fenced and heading(line)[0] == 2:
            parts.append([])
        parts[-1].append(line)
    head, *rest = parts
    return "\n".join(head), [Section(part[0], "\n".join(part[1:]).rstrip()) for part in rest]


def join(head: str, sections: Iterable[Section]) -> str:
    return "\n".join([head.rstrip() + "\n", *map(str, sections)]).lstrip("\n")


def section(text: str, words: str) -> str:
    """All the text under the headings that begin with these words."""
    return "\n".join(part.body for part in split(text)[1] if part.is_called(words))


def prose(text: str) -> Iterator[str]:
    """The lines outside code fences, so that an example of a check is not read as a check."""
    return (line for _, line, fenced in lines(text) if not fenced)


def title(text: str) -> str:
    headings = (heading(line.strip()) for line in prose(text))
    return next((" ".join(words.split()) for level, words in headings if level == 1), "")


def fields(text: str) -> dict[str, str]:
    """Every `key: value` line, by its key in lower case. The first of each key counts."""
    return _first_of_each(map(_field, prose(text)))


def with_fields(text: str, values: Mapping[str, object]) -> str:
    """Set these keys. New ones go above the first section or code fence."""
    unset = dict(values)
    kept = list[str]()
    end = None
    for _, line, fenced in lines(text.rstrip()) if text.strip() else ():
        if end is None and (fenced or heading(line)[0] == 2):
            end = len(kept)
        key = "" if fenced else _field(line)[0]
        kept.append(f"{key}: {unset.pop(key)}" if key in unset else line)
    end = len(kept) if end is None else end
    while end and not kept[end - 1].strip():
        end -= 1
    kept[end:end] = [f"{key}: {value}" for key, value in unset.items()]
    return "\n".join([*kept, ""])


def markers(text: str) -> dict[str, str]:
    """Every `<!-- key: value -->` that stands on a line of its own."""
    return _first_of_each(map(_marker, prose(text)))


def with_marker(text: str, key: str, value: object, at: int | None = None) -> str:
    """Replace the marker. A new one goes after `at` lines, or else after the markers at the top."""
    rows = list(lines(text))
    marker = f"<!-- {key}: {value} -->"
    kept = [line for _, line, _ in rows]
    for number, line, fenced in rows:
        if not fenced and _marker(line)[0] == key:
            kept[number - 1] = marker
            return "\n".join(kept)
    if at is None:
        at = next((index for index, line in enumerate(kept) if not _marker(line)[0]), len(kept))
    kept.insert(at, marker)
    return "\n".join(kept)


def without_marker(text: str, *keys: str) -> str:
    return "\n".join(line for _, line, code in lines(text) if code or _marker(line)[0] not in keys)


def first_word(value: str) -> str:
    """The first word in lower case, without markup: `yes` for `**Yes** (tests pass)`."""
    words = value.lower().replace("(", " ").split()
    return words[0].strip("*`\"'.,;:") if words else ""


def count(value: str) -> int:
    """The number that a value begins with, or 0."""
    digits = value.removesuffix(value.lstrip("0123456789"))
    return int(digits[:MOST_DIGITS] or 0)


def bullets(items: Iterable[str]) -> str:
    return "".join(f"- {item}\n" for item in items)


def entries(body: str) -> list[str]:
    """The lines of a section without their bullets. A bare "none" is no entry."""
    bare = (line.strip() for line in body.split("\n"))
    items = (line[2:].lstrip() if line[:2] in BULLETS else line for line in bare)
    return [item for item in items if item.lower().strip("().-*+_") not in ("", "none", "n/a")]


def _field(line: str) -> tuple[str, str]:
    """The key and value of a line such as `- **Status**: done`. Both are empty for other lines."""
    key, colon, value = line.partition(":")
    if not colon:
        return "", ""
    return " ".join(key.strip("-*+ \t").lower().split()), value.strip(" \t*\xa0")


def _marker(line: str) -> tuple[str, str]:
    bare = line.strip()
    return _field(bare[4:-3]) if bare.startswith("<!--") and bare.endswith("-->") else ("", "")


def _first_of_each(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    found: dict[str, str] = {}
    for key, value in pairs:
        if key:
            found.setdefault(key, value)
    return found
