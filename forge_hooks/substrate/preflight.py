"""Whether to ask before starting: the task says nothing, or what it would edit is absent."""

from __future__ import annotations

from forge_hooks.substrate.wording.intent import VACUOUS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment

PROCEED = "PROCEED"
ASK_FIRST = "ASK FIRST"
WHAT_TO_DO = "Which file, function or behaviour is meant, and what should it do afterwards?"


def run(task: Assignment) -> results.Preflight:
    gaps = task.gaps
    asked = questions(task)
    return {
        "verdict": ASK_FIRST if asked else PROCEED,
        "intent": task.intent,
        "assumption": {"questions": asked, "unresolved": list(gaps), "nearest": gaps},
        "symbols": [symbol.address for symbol in task.symbols],
        "files": task.paths,
        "new": task.new_names,
    }


def questions(task: Assignment) -> list[str]:
    if task.intent == VACUOUS:
        return [WHAT_TO_DO]
    return [_question(name, nearest) for name, nearest in task.gaps.items()]


def _question(name: str, nearest: list[str]) -> str:
    ending = f"Did you mean {' or '.join(nearest)}?" if nearest else "Where is it, or is it new?"
    return f"{name} is not in this repository. {ending}"
