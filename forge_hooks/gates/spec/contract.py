"""The requirements in `openspec/specs/`, read as OpenSpec reads them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import normalize

from forge_hooks.core import markdown
from forge_hooks.core.errors import BadInput
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode

SPECS = "openspec/specs/"
LABELLED_LEVEL = 3  # ### Requirement: NAME


class Requirement:
    def __init__(self, path: str, name: str, line: int, level: int, *, is_plain: bool) -> None:
        self.path = path
        self.name = name
        self.line = line
        self.level = level  # of its heading
        self.is_plain = is_plain  # `### Rounding`, and not `### Requirement: Rounding`
        self.capability = path.removeprefix(SPECS).rpartition("/")[0]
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
    def key(self) -> str:
        return f"{self.capability}: {self.name}"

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
                place = f"{path}:{requirement.line}"
                name = requirement.name
                raise BadInput(f"{place}: a second requirement is named {name!r}; rename one")
    return found


def parse(path: str, text: str) -> list[Requirement]:
    """Each `### Requirement: NAME`, and each other heading that stands right under Requirements.

    A requirement ends at the next heading of its own level or above.
    """
    requirements: list[Requirement] = []
    current: Requirement | None = None
    section = 0  # the level of the Requirements heading that we are under, if any
    for number, line, fenced in markdown.lines(normalize("NFC", text)):
        level, title = (0, "") if fenced else markdown.heading(line)
        title = " ".join(title.split())
        if 0 < level <= section:
            section = 0
        if current and 0 < level <= current.level:
            current = None
        labelled = re.match(r"(?i)requirement ?: ?(.+)", title)
        if labelled and level == LABELLED_LEVEL:
            current = Requirement(path, labelled[1], number, level, is_plain=False)
            requirements.append(current)
        elif current and level == current.level + 1:
            current.add_scenario(re.sub(r"(?i)^scenario ?: ?", "", title), number)
        elif current:
            current.add_line(line, fenced=fenced)
        elif section and title:
            current = Requirement(path, title, number, level, is_plain=True)
            requirements.append(current)
        elif title.lower() == "requirements":
            section = level
    _number_repeats(requirements)
    return requirements


def _number_repeats(requirements: list[Requirement]) -> None:
    """Tell plain headings apart: a second `### Notes` is named `Notes (2)`."""
    uses = Counter(each.name for each in requirements if not each.is_plain)
    for requirement in requirements:
        if requirement.is_plain:
            uses[requirement.name] += 1
            if uses[requirement.name] > 1:
                requirement.name += f" ({uses[requirement.name]})"
