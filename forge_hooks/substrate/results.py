"""What each stage returns. The keys are those of `--json`. Only type checkers load this file."""

from __future__ import annotations

from typing import TYPE_CHECKING, NotRequired, TypedDict

if TYPE_CHECKING:
    from forge_hooks.memory.ledger.claim import ClaimJson


class Assumption(TypedDict):
    questions: list[str]
    unresolved: list[str]  # the names that the task relies on and the repository lacks
    nearest: dict[str, list[str]]  # real names like each of those


class Reading(TypedDict):
    """What the prompt was understood to say."""

    intent: str
    symbols: list[str]
    files: list[str]
    new: list[str]  # the names that it asks to create


class Preflight(Reading):
    verdict: str
    assumption: Assumption


class Route(TypedDict):
    tier: str
    model: str
    reasons: list[str]
    escalated: bool  # a failed test run has raised the tier


class Location(TypedDict):
    name: str
    path: str
    line: int


class Definition(Location):
    kind: str


class Atlas(TypedDict):
    definitions: list[Definition]


class Impact(TypedDict):
    targets: list[str]
    files: list[str]
    threshold: int
    over_threshold: bool
    complete: bool  # false if the walk stopped early, so that there may be more files


class Prediction(TypedDict):
    tests: list[str]


class WideImpact(Impact, Prediction):
    """An impact over the threshold, as the prompt hook reports it."""


class ExistingCode(Location):
    signature: str
    why: str


class Reuse(TypedDict):
    existing: list[ExistingCode]
    solutions: list[ClaimJson]


class ContextItem(TypedDict):
    address: str
    role: str
    line: int
    form: str
    tokens: int


class Context(TypedDict):
    complete: bool
    budget: int
    tokens: int
    items: list[ContextItem]
    missing: list[str]  # left out, though the edit cannot do without it
    uncovered: list[str]  # all else that was left out
    text: NotRequired[str]


class CoupledFile(TypedDict):
    path: str
    why: str


class Scope(TypedDict):
    clusters: list[list[str]]
    coupled: list[CoupledFile]


class Memory(TypedDict):
    lessons: list[ClaimJson]
    handoff: str | None


class Lean(TypedDict):
    files: list[str]
    lines_added: int
    new_definitions: list[str]
    unrequested: list[str]
    warnings: list[str]


class Anchor(TypedDict):
    goal: str | None
    pinned: bool  # the goal was set, and is not just the latest task
    on_goal: dict[str, str]  # each changed file that belongs to it, with the reason
    drift: list[str]  # the other changed files


class Verification(TypedDict):
    checklist: list[str]


class AllStages(TypedDict):
    verdict: str
    assumption: Assumption
    preflight: Reading
    route: Route
    atlas: Atlas
    impact: Impact
    predict: Prediction
    reuse: Reuse
    context: Context
    scope: Scope
    memory: Memory
    lean: Lean
    anchor: Anchor
    verification: Verification
