"""`loop.md`: a goal, the checks that decide it, and how each has fared."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from forge_hooks.core.verdict import NOT_CONFIGURED
from forge_hooks.tasks.messages import Stopped, command
from forge_hooks.tasks.steps import CONTRACT
from forge_hooks.tasks.store import markdown, plan
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.files import Transaction
from forge_hooks.tasks.store.task import today

HEADINGS = ("Stop-condition checks", "Check progress", "Authorized replan scope", "Tasks")
CHECKS, PROGRESS, SCOPE, TASKS = HEADINGS
EXTERNAL = "evidence: external"
DEFAULT_CAP = 3
DEFAULT_SCOPE = "repairs that follow directly from a failing check, and nothing else"
PASSING = "pass"
FAILING = "fail"
WAITING = "waiting"
MEMBER = rf"{plan.ITEM}`?([^\s`]+)"
TIMES = "\N{MULTIPLICATION SIGN}"


@dataclass
class GoalProgress:
    state: str = ""
    times: int = 0  # runs in a row that gave this evidence while no planned work was left
    regressed: int = 0  # how often a repair has broken the check
    evidence: str = ""
    tried: list[str] = field(default_factory=list)  # the slugs of its repair tasks

    @classmethod
    def parse(cls, line: str) -> GoalProgress:
        """Read a line such as `fail x2 · regressed: x0 · last-evidence: "..." · tried: a, b`."""

        def part(pattern: str) -> str:
            match = re.search(pattern, line)
            return match[1] if match else ""

        return cls(
            markdown.first_word(line),
            markdown.count(part(rf"^\w+ [{TIMES}x](\d+)")),
            markdown.count(part(rf"regressed: [{TIMES}x]?(\d+)")),
            part(r'last-evidence: "?(.*?)"?(?: · tried: .*)?$'),
            re.findall(r"[^\s,]+", part(r" · tried: (.*)")),
        )

    def __str__(self) -> str:
        counts = f"{self.state} {TIMES}{self.times} · regressed: {TIMES}{self.regressed}"
        tried = f" · tried: {', '.join(self.tried)}" if self.tried else ""
        return f'{counts} · last-evidence: "{self.evidence}"{tried}'


class Contract:
    """Change `fields` or `progress`, then `save`. Every other line of the file is kept."""

    def __init__(self, board: Board, text: str) -> None:
        self.board = board
        self._head, self._sections = markdown.split(text)
        self.goal = markdown.title(text).removeprefix("LOOP").lstrip(" —-")
        self.fields: dict[str, object] = {}
        self._stored_fields = markdown.fields(self._head)
        self.checks = dict(plan.checks_in(self._body(CHECKS)))
        lines = dict(plan.numbered(self._body(PROGRESS), "C"))
        self.progress = {name: GoalProgress.parse(lines.get(name, "")) for name in self.checks}
        self.scope = markdown.entries(self._body(SCOPE))
        listed = (re.match(MEMBER, line) for line in markdown.prose(self._body(TASKS)))
        self.members = [match[1] for match in listed if match]

    @classmethod
    def read(cls, board: Board) -> Contract | None:
        return cls(board, board.folder.read(CONTRACT)) if board.folder.has(CONTRACT) else None

    @classmethod
    def require(cls, board: Board) -> Contract:
        contract = cls.read(board)
        if contract:
            return contract
        fix = f"set one with {command('loop', 'GOAL', '--check', 'COMMAND')}"
        raise Stopped("empty", "no goal is set", fix, NOT_CONFIGURED)

    @classmethod
    def draft(
        cls,
        board: Board,
        goal: str,
        checks: Sequence[str],
        external: Sequence[str],
        scope: Sequence[str],
    ) -> Contract:
        checks = [*checks, *(f"{check} {EXTERNAL}" for check in external)]
        values = {
            "started": today(),
            "replan-round": 0,
            "replan-cap": DEFAULT_CAP,
            "budget-tokens": "none",
            "budget-spent": 0,
            "wall": "none",
        }
        bodies = {
            CHECKS: plan.items("C", checks),
            SCOPE: markdown.bullets(scope or [DEFAULT_SCOPE]),
        }
        sections = [markdown.Section(f"## {name}", bodies.get(name, "")) for name in HEADINGS]
        return cls(board, markdown.join(markdown.with_fields(f"# LOOP — {goal}", values), sections))

    def __getitem__(self, key: str) -> str:
        return str(self.fields.get(key, self._stored_fields.get(key, "")))

    @property
    def wall(self) -> str:
        return "" if markdown.first_word(self["wall"]) in ("", "none") else self["wall"]

    @property
    def round(self) -> int:
        return markdown.count(self["replan-round"])

    @property
    def cap(self) -> int:
        return markdown.count(self["replan-cap"] or str(DEFAULT_CAP))

    def save(self, edit: Transaction, joining: Sequence[str] = (), ruling: str = "") -> None:
        """Write the file, adding the slugs `joining` to its tasks and `ruling` to its scope."""
        self._head = markdown.with_fields(self._head, self.fields)
        ran = {name: progress for name, progress in self.progress.items() if progress.state}
        self._section(PROGRESS).body = _with_lines(self._body(PROGRESS), ran)
        self._add(TASKS, joining)
        self._add(SCOPE, [ruling] if ruling else [])
        self.members += joining
        edit.write(CONTRACT, markdown.join(self._head, self._sections))

    def _find(self, wanted: str) -> markdown.Section | None:
        """The section with that heading or, if the headings are translated, at that position."""
        for section in self._sections:
            if section.is_called(wanted):
                return section
        if len(self._sections) < len(HEADINGS):
            return None
        placed = self._sections[HEADINGS.index(wanted)]
        return None if any(map(placed.is_called, HEADINGS)) else placed

    def _body(self, wanted: str) -> str:
        section = self._find(wanted)
        return section.body if section else ""

    def _section(self, wanted: str) -> markdown.Section:
        """The section with that heading, which is added if it is missing."""
        section = self._find(wanted)
        if not section:
            section = markdown.Section(f"## {wanted}")
            self._sections.append(section)
        return section

    def _add(self, wanted: str, items: Sequence[str]) -> None:
        section = self._section(wanted)
        above = f"{section.body}\n" if section.body else ""
        section.body = (above + markdown.bullets(items)).rstrip()


def _with_lines(body: str, progress: Mapping[str, GoalProgress]) -> str:
    """The body with each check's line replaced, or appended if it had none."""
    lines = body.split("\n") if body else []
    places = {name: i for i, line in enumerate(lines) for name, _ in plan.numbered(line, "C")}
    for name, state in progress.items():
        index = places.get(name, len(lines))
        lines[index : index + 1] = [f"- {name}: {state}"]
    return "\n".join(lines)
