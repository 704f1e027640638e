"""What the prompt hook says to an agent, and why it blocks. Most results give nothing."""

from __future__ import annotations

from forge_hooks.core.invocation import forge_command
from forge_hooks.core.text import clip, some
from forge_hooks.report import substrate as text
from forge_hooks.report.text import safe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from forge_hooks.substrate.concerns import Concerns
    from forge_hooks.substrate.results import Impact

LIMIT = 1500
WIDEST_NOTE = 600
TITLE = "forge, before you edit:"
SEND_AGAIN = "To go on as it is, send the same prompt again."


def notes(found: Concerns) -> Iterator[str]:
    """One self-contained note for each concern, the most urgent first."""
    for question in found.questions:
        yield _line(f"Ask the user first: {question}")
    impact = found.wide_impact
    if impact:
        tests = f" Tests likely to notice: {some(impact['tests'], 3)}." if impact["tests"] else ""
        yield _line(_reach(impact) + tests)
    if found.missing:
        yield _line(f"Too large for the context budget, so read in parts: {some(found.missing)}.")
    for row in found.existing:
        yield _line(f"This may already do the job: {text.existing(row)}.")
    if found.escalation:
        yield _line(f"Go up a tier, to {next(text.route(found.escalation))}.")
    for claim in found.claims:
        yield f"- {text.stored(claim)}"
    for warning in found.footprint:
        yield _line(f"The change so far has {warning}.")
    for drift in text.drift(found.drift):
        yield _line(f"These files are {drift}.")


def advice(chosen: Iterable[str]) -> str:
    return "\n".join([TITLE, *chosen])


def block(found: Concerns) -> str | None:
    """The reason to refuse a task that is not vacuous, with the ways to go on."""
    questions = found.questions
    if questions:
        return refusal(" ".join(questions), "Correct the name, or say that it is to be created.")
    missing = found.missing
    if missing:
        setting = forge_command("config", "contextBudget", "TOKENS")
        cause = f"The context budget cannot hold {some(missing)}."
        return refusal(cause, f"Name a smaller part, or run `{setting}`.")
    if found.wide_impact:
        setting = forge_command("config", "blastRadius", "FILES")
        return refusal(_reach(found.wide_impact), f"Narrow the task, or run `{setting}`.")
    return None


def refusal(cause: str, remedy: str) -> str:
    return f"forge: {clip(safe(cause), WIDEST_NOTE)} {remedy} {SEND_AGAIN}"


def _reach(impact: Impact) -> str:
    return f"An edit to {some(impact['targets'], 3)} reaches {next(text.impact(impact))}."


def _line(note: str) -> str:
    return f"- {clip(safe(note), WIDEST_NOTE)}"
