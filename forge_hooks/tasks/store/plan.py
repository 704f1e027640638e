"""A plan: markers, a title, slices of work, and checks that are commands.

Headings may be in any language, so none is read.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from forge_hooks.core.errors import BadInput
from forge_hooks.core.markdown import code_span
from forge_hooks.core.text import did_you_mean
from forge_hooks.tasks.store import markdown, version

SLUG = "forge-slug"  # the marker on the first line
PRIORITIES = ("high", "medium", "low")
CHOICES = {"priority": PRIORITIES, "tdd": ("on", "off"), "playbook": ("bug-fix", "refactor")}
# How a list item opens: `- `, `* [x] ` or `- [ ] **`.
ITEM = r"\s*[-*+]\s+(?:\[[\sxX]\]\s+)?(?:\*\*)?"
LONGEST_SLUG = 60


class Plan:
    def __init__(self, text: str) -> None:
        self.text = text
        self.markers = markdown.markers(text)
        self.slug = self.markers.get(SLUG, "")
        self.title = markdown.title(text)
        self.number = markdown.count(self.markers.get("task", ""))

    @property
    def body(self) -> str:
        """The text without its slug, number and version markers."""
        return markdown.without_marker(self.text, SLUG, "task", version.MARKER)

    def choice(self, marker: str) -> str:
        return self.markers.get(marker, "").lower()

    @property
    def rank(self) -> tuple[int, int]:
        """Its sort key in the backlog: the priority, then the part number."""
        priority = self.choice("priority")
        urgency = PRIORITIES.index(priority if priority in PRIORITIES else "medium")
        return urgency, markdown.count(self.choice("part"))

    @property
    def checks(self) -> list[str]:
        """The checks that begin with a command. The rest are for a reader to judge."""
        return [text for _, text in checks_in(self.text) if text.startswith("`")]

    def faults(self) -> Iterator[str]:
        """A message for each thing that makes the plan invalid."""
        if not self.slug:
            yield "its first line must be <!-- forge-slug: a-short-name -->"
        elif not is_slug(self.slug):
            yield f"{self.slug!r} cannot be a slug"
        for marker, choices in CHOICES.items():
            value = self.choice(marker)
            if value and value not in choices:
                yield f"{marker} must be {' or '.join(choices)}" + did_you_mean(value, choices)
        if not self.markers.get("task", "1").isdecimal():
            yield "task must be a number"
        part, _, parts = self.markers.get("part", "1/1").partition("/")
        if not 1 <= markdown.count(part) <= markdown.count(parts.strip()):
            yield "part must be like 2/3"
        yield from self._slice_faults()

    def _slice_faults(self) -> Iterator[str]:
        slices = numbered(self.text, "S") or numbered(self.text, "S", r"#{2,4}\s+")
        names = Counter(name for name, _ in slices)
        if not slices:
            yield "it needs a slice, like `- [ ] S1. what to do`"
        yield from (f"{name} is used twice" for name in sorted(names) if names[name] > 1)
        wanted = re.findall(r"\(depends:([^()]*)\)", "\n".join(text for _, text in slices))
        playbook = self.choice("playbook")
        required = {
            "eval": "generated-by" in self.markers or playbook == "bug-fix",
            "pin": playbook == "refactor",
        }
        for marker, is_required in required.items():
            value = self.markers.get(marker, "")
            if re.match(r"S\d", value):
                wanted.append(value)
            elif (value or is_required) and not re.match(r"(?i)none\b\W*\w", value):
                yield f"it needs <!-- {marker}: S1 --> or <!-- {marker}: none — why -->"
        for name in sorted(set(re.findall(r"S\d+", " ".join(wanted))) - set(names)):
            yield f"it refers to {name}, which is not one of its slices"

    def require_valid(self, name: str) -> None:
        faults = list(self.faults())
        if faults:
            raise BadInput(f"{name}: {'; '.join(faults)}")


def numbered(text: str, letter: str, opening: str = ITEM) -> list[tuple[str, str]]:
    """The name and text of each item such as `- [ ] S1. text`."""
    pattern = re.compile(rf"(?i){opening}({letter}\d+)(?:[.:)]|\*\*|\s|$)[*.\s]*(.*)")
    found = filter(None, map(pattern.match, markdown.prose(text)))
    return [(match[1].upper(), match[2].strip()) for match in found]


def checks_in(text: str) -> list[tuple[str, str]]:
    """The name and text of each check. A check that is wrapped onto indented lines is joined."""
    unfenced = "\n".join(markdown.prose(text))
    return numbered(re.sub(r"\n[ \t]++(?![-*+]\s|\s)", " ", unfenced), "C")


def items(letter: str, texts: Sequence[str]) -> str:
    return markdown.bullets(f"[ ] {letter}{n}. {text}" for n, text in enumerate(texts, 1))


def as_check(command: str) -> str:
    if not command.strip() or len(command.splitlines()) > 1:
        raise BadInput("a check is one command on one line; put a longer one in a script")
    return code_span(command)


def compose(
    title: str, goal: str, criteria: Sequence[str], checks: Sequence[str], slices: Sequence[str]
) -> str:
    """The text of a new plan."""
    if not (criteria or checks):
        criteria = ["the goal is met, and the tests pass"]
    done = markdown.bullets(f"Criterion: {text}" for text in criteria) + items("C", checks)
    return (
        f"# {title}\n\n## Goal\n- Goal: {goal}\n\n## Definition of Done\n{done}\n"
        f"## Work slices\n{items('S', slices or [title])}"
    )


def is_slug(name: str) -> bool:
    """Whether it is safe as the name of one file."""
    fits = 0 < len(name.encode(errors="replace")) <= 200 and name.isprintable()
    return fits and name[0] not in ".-" and not any(s in name for s in ("/", "\\", "..", " "))


def slugify(title: str) -> str:
    words = re.findall(r"[^\W_]+", title.lower())
    slug = "-".join(words).encode()[:LONGEST_SLUG].decode(errors="ignore").strip("-")
    return f"task-{slug}" if slug.isdecimal() else slug or "task"  # a number names another task
