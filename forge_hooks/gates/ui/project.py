"""The stylesheets around the files that are judged: they hold the theme and the global rules."""

from __future__ import annotations

from collections.abc import Collection

from forge_hooks.gates.ui.design import closeness
from forge_hooks.gates.ui.model import StyleSource
from forge_hooks.gates.ui.read.cache import read_stylesheets
from forge_hooks.gates.ui.suffixes import STYLESHEETS, TAILWIND_CONFIGS, is_own
from forge_hooks.project.files import Files

GLOBS = [f"*{ending}" for ending in (*STYLESHEETS, *TAILWIND_CONFIGS)]
# A stylesheet with none of these words has no theme and no global rule.
GLOBAL_WORDS = (
    "root", "html", "body", "theme", "tailwind", "tailwindcss", "focus", "prefers-reduced-motion",
)  # fmt: skip
BUDGET = 400_000  # bytes; parsing this much CSS takes about a fifth of a second


def context(files: Files, judged: Collection[str]) -> list[StyleSource]:
    """The nearest stylesheets first, for as long as the budget lasts."""
    if not judged:
        return []
    snapshot = files.snapshot
    others = [p for p in snapshot.grep(GLOBAL_WORDS, GLOBS) if p not in judged and is_own(p, files)]
    folders = {path.rpartition("/")[0] + "/" for path in judged}
    others.sort(key=lambda path: max(closeness(path, folder) for folder in folders), reverse=True)
    chosen = {}
    left = BUDGET
    for path in others:
        content = snapshot.read(path) or b""
        if len(content) <= left:
            chosen[path] = content
            left = left - len(content)
    return read_stylesheets(snapshot.repo.root, chosen)
