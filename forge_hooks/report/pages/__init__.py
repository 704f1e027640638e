"""A page as data: what it says, apart from how HTML, Markdown or a terminal shows it.

`change` and `calibration` each build one from a JSON report whose secrets are masked. Every string
here is plain text, which the renderer escapes.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from forge_hooks.core.text import plural
from forge_hooks.core.verdict import ERROR, FAIL, INCOMPLETE, NOT_CONFIGURED, PASS, WARNING

GOOD = "good"
BAD = "bad"
UNSURE = "unsure"
QUIET = "quiet"
TONES: dict[str, str] = {
    PASS: GOOD,
    FAIL: BAD,
    ERROR: BAD,
    WARNING: UNSURE,
    INCOMPLETE: UNSURE,
    NOT_CONFIGURED: UNSURE,
}


class Code(str):
    """A path, a name or a command."""


class Badge(str):
    """A status or a severity."""

    @property
    def words(self) -> str:
        return self.replace("_", " ")

    @property
    def tone(self) -> str:
        return TONES.get(self, QUIET)


@dataclass(frozen=True)
class Rate:
    count: int
    of: int
    rate: float
    interval: Sequence[float]

    def __str__(self) -> str:
        return f"{self.percent} ({self.basis})"

    @property
    def percent(self) -> str:
        return _percent(self.rate) + "%"

    @property
    def basis(self) -> str:
        low, high = map(_percent, self.interval)
        return f"{self.count:,} of {self.of:,}; {low}-{high}%"


Cell = str | Rate


@dataclass
class Figure:
    """One of the few numbers that head a page."""

    label: str
    value: str
    detail: str = ""
    tone: str = QUIET


@dataclass
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@dataclass
class Remark:
    """A finding."""

    severity: Badge
    place: str
    message: str
    rule: str
    fix: str = ""


@dataclass
class Note:
    """What is wrong at one line of a listing."""

    label: str
    text: str
    tone: str


@dataclass
class Line:
    number: int
    text: str
    added: bool
    covered: bool | None = None  # None where it was not measured
    notes: Sequence[Note] = ()


@dataclass
class Listing:
    path: str
    summary: str
    lines: Sequence[Line]

    @property
    def has_faults(self) -> bool:
        return any(line.notes or line.covered is False for line in self.lines)

    def hunks(self) -> list[list[Line]]:
        """The runs of lines that follow one another."""
        hunks: list[list[Line]] = []
        for line in self.lines:
            if not hunks or hunks[-1][-1].number != line.number - 1:
                hunks.append([])
            hunks[-1].append(line)
        return hunks


@dataclass
class RadiusDiagram:
    """Each of `files` has `path`, `distance`, `through`, `test` and `why`."""

    files: Sequence[Mapping[str, Any]]
    mermaid: str


Block = str | Table | Remark | Listing | RadiusDiagram  # a string is a paragraph


@dataclass
class PageSection:
    title: str
    blocks: Sequence[Block]


@dataclass
class Page:
    title: str
    subtitle: str
    status: Badge | None
    figures: Sequence[Figure]
    cautions: Sequence[str] = ()
    sections: list[PageSection] = field(default_factory=list)

    def add(self, title: str, blocks: Sequence[Block]) -> None:
        """A section with nothing to say is left out."""
        if blocks:
            self.sections.append(PageSection(title, blocks))


def pieces(sentence: str) -> list[str]:
    """Its words and its code in turn, with words at both ends."""
    parts = re.split(r"(?<!`)(`++)(.+?)(?<!`)\1(?!`)", sentence)
    parts[2::3] = [part.strip() if "`" in part else part for part in parts[2::3]]
    del parts[1::3]
    return parts


def place(item: Mapping[str, Any]) -> Code:
    return Code((item.get("path") or "") + (f":{item['line']}" if item.get("line") else ""))


def left_out(items: Sequence[object], most: int, noun: str) -> list[str]:
    """A paragraph about the items past the first `most`, if there are any."""
    more = len(items) - most
    return [f"`--json` lists {plural(more, f'more {noun}')}."] if more > 0 else []


def moment(when: str) -> str:
    """An ISO 8601 time in UTC, to the minute."""
    return f"{when[:16].replace('T', ' ')} UTC"


def _percent(share: float) -> str:
    """Only none is 0, and only all is 100."""
    digits = 1 if 0 < share <= 0.005 or 0.995 <= share < 1 else 0
    return f"{100 * share:.{digits}f}"
