"""What the prompt hook may warn of. Each stage is loaded and run only if it can have a warning."""

from __future__ import annotations

from forge_hooks.substrate import journal, preflight
from forge_hooks.substrate.wording.intent import CREATE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment


class Concerns:
    """For a task that leads to an edit. Each attribute is empty unless it is worth saying."""

    def __init__(self, task: Assignment) -> None:
        self.questions = preflight.questions(task)
        self.missing = _missing_context(task)
        self.wide_impact = _wide_impact(task)
        self.existing = _existing_code(task)
        self.escalation = _escalation(task)
        self.claims = [claim.as_json() for claim in task.ledger.solutions() + task.ledger.advice()]
        self.footprint, self.drift = _against_the_goal(task)
        if not self.questions:
            journal.begin(task.repo.root, task.prompt.text)


def _missing_context(task: Assignment) -> list[str]:
    if task.gaps or not task.pinpointed:  # a gap is asked about instead
        return []
    from forge_hooks.substrate import context

    return context.missing_from(task)


def _wide_impact(task: Assignment) -> results.WideImpact | None:
    if not task.is_wide:
        return None
    from forge_hooks.substrate import graph

    return {**graph.impact(task), **graph.predict(task)}


def _existing_code(task: Assignment) -> list[results.ExistingCode]:
    if task.intent != CREATE:
        return []
    from forge_hooks.substrate import reuse

    return reuse.existing(task)


def _escalation(task: Assignment) -> results.Route | None:
    if not journal.failure_of(task.repo.root, task.prompt.text):
        return None
    from forge_hooks.substrate import route

    routed = route.run(task)
    return routed if routed["escalated"] else None


def _against_the_goal(task: Assignment) -> tuple[list[str], list[str]]:
    """The footprint warnings and the drifting files. Both are empty unless a goal is set.

    The change so far was made for earlier prompts, so this prompt cannot judge it.
    """
    goal = task.pinned_goal
    if not goal:
        return [], []
    from forge_hooks.substrate import anchor, lean

    return lean.run(goal)["warnings"], anchor.run(goal)["drift"]
