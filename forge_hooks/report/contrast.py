"""The answer of `forge uicheck contrast`, as JSON and as text."""

from __future__ import annotations

from typing import Any

from forge_hooks.core.verdict import FAIL, PASS, Status
from forge_hooks.gates.ui import wcag
from forge_hooks.gates.ui.colour import Colour
from forge_hooks.report.terminal import table


class ContrastResult:
    """How two colours fare at every level, and at the level and size that were asked about."""

    def __init__(self, text: Colour, background: Colour, level: str, size: str) -> None:
        self.text = text
        self.background = background
        self.level = level
        self.ratio = wcag.contrast(text, background)
        self.required = wcag.LEVELS[level][size]
        self.status = self._status(self.required)
        self.nearest: Colour | None = None
        if self.status == FAIL:
            self.nearest = wcag.nearest_passing(text, background, self.required)

    def document(self) -> dict[str, Any]:
        levels = {
            level: {size: self.ratio >= least for size, least in sizes.items()}
            for level, sizes in wcag.LEVELS.items()
        }
        return {
            "status": self.status,
            "foreground": str(self.text),
            "background": str(self.background),
            "ratio": round(self.ratio, 4),
            "level": self.level,
            "required": self.required,
            **levels,
            "nearest": self.nearest and str(self.nearest),
        }

    def __str__(self) -> str:
        rows = [[level, *map(self._status, row.values())] for level, row in wcag.LEVELS.items()]
        lines = [
            f"{self.text} on {self.background} is {wcag.show_ratio(self.ratio)}",
            table(("level", "normal text", "large text"), rows),
        ]
        if self.status == FAIL:
            lines.append(self._advice())
        return "\n".join(lines)

    def _status(self, least: float) -> Status:
        return PASS if self.ratio >= least else FAIL

    def _advice(self) -> str:
        if not self.nearest:
            goal = f"{self.required:g}:1 on {self.background}"
            return f"No text colour reaches {goal}; change the background."
        reached = wcag.show_ratio(wcag.contrast(self.nearest, self.background))
        return f"The nearest text colour that passes {self.level} is {self.nearest}, at {reached}."
