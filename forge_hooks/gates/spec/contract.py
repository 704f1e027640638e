"""The requirements in `openspec/specs/`, read as OpenSpec reads them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from unicodedata import normalize

from forge_hooks.core import markdown
from forge_hooks.core.errors import BadInput
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode

SPECS = "openspec/specs/"
REQUIREMENT_LEVEL, SCENARIO_LEVEL = 3, 4


class Requirement:
    def __init__(self, path: str, name: str, line: int) -> None:
        self.path, self.name, self.line = path, name, line
        self.capability = path.removeprefix(SPECS).rpartition("/")[0]
        self.key = f"{self.capability}: {name}"
        self.scenarios: dict[str, int] = {}  # each title, with its line
        self.words: list[str] = []
        self.quoted: list[str] = []  # what it sets in backticks, outside code blocks

    def add_scenario(self, title: str, line: int) -> None:
        self.scenarios.setdefault(title, line)
        self.add_line(f"#### {title}", fenced=False)

    def add_line(self, line: str, *, fenced: bool) -> None:
        self.words += re.sub(r"^\s*[*+]\s", "- ", line).split()
        if not fenced:
            self.quoted += re.findall(r"`([^`]+)`", line)

    @property
    def text(self) -> str:
        """Its body and scenarios. Wrapping the lines anew leaves this as it is."""
        return " ".join(self.words)


def is_spec(path: str) -> bool:
    return path.startswith(SPECS) and path.removeprefix(SPECS).lower().endswith("/spec.md")


def read(snapshot: Snapshot, paths: Iterable[str]) -> dict[str, Requirement]:
    """The requirements of those paths that are specs, by key."""
    found: dict[str, Requirement] = {}
    for path in sorted(filter(is_spec, paths)):
        for requirement in parse(path, decode(snapshot.read(path) or b"")):
            if found.setdefault(requirement.key, requirement) is not requirement:
                place, name = f"{path}:{requirement.line}", requirement.name
                raise BadInput(f"{place}: a second requirement is named {name!r}; rename one")
    return found


def parse(path: str, text: str) -> list[Requirement]:
    """A requirement ends at the next heading of its own level or above."""
    requirements: list[Requirement] = []
    current: Requirement | None = None
    for number, line, fenced in markdown.lines(normalize("NFC", text)):
        level, title = (0, "") if fenced else markdown.heading(line)
        title = " ".join(title.split())
        if level == REQUIREMENT_LEVEL and (named := re.match(r"(?i)requirement ?: ?(.+)", title)):
            requirements.append(current := Requirement(path, named[1], number))
        elif 0 < level <= REQUIREMENT_LEVEL:
            current = None
        elif current and level == SCENARIO_LEVEL:
            current.add_scenario(re.sub(r"(?i)^scenario ?: ?", "", title), number)
        elif current:
            current.add_line(line, fenced=fenced)
    return requirements
