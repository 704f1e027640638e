"""Every stage in order, as one verdict."""

from __future__ import annotations

from forge_hooks.core.invocation import forge_command
from forge_hooks.substrate import (
    anchor,
    context,
    graph,
    journal,
    lean,
    memory,
    preflight,
    reuse,
    route,
    scope,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment

MOST_TESTS = 5


def run(task: Assignment) -> results.AllStages:
    intake = preflight.run(task)
    result: results.AllStages = {
        "verdict": intake["verdict"],
        "assumption": intake["assumption"],
        "preflight": {
            "intent": intake["intent"],
            "symbols": intake["symbols"],
            "files": intake["files"],
            "new": intake["new"],
        },
        "route": route.run(task),
        "atlas": graph.atlas(task),
        "impact": graph.impact(task),
        "predict": graph.predict(task),
        "reuse": reuse.run(task),
        "context": context.run(task, with_text=False),
        "scope": scope.run(task),
        "memory": memory.run(task),
        "lean": lean.run(task),
        "anchor": anchor.run(task),
        "verification": {"checklist": list(_checklist(task, intake["verdict"]))},
    }
    if task.is_work and result["verdict"] == preflight.PROCEED:
        journal.begin(task.repo.root, task.prompt.text)
    return result


def _checklist(task: Assignment, verdict: str) -> Iterator[str]:
    if verdict == preflight.ASK_FIRST:
        yield "Get an answer to the questions before editing."
    if not task.is_work:
        return
    tests = graph.predict(task)["tests"][:MOST_TESTS]
    if tests:
        yield f"Run these tests first: {', '.join(tests)}."
    if not task.is_prose_only:
        yield "Add or update a test that fails without the change."
        yield f"Run `{forge_command('verify')}` after the last edit."
    yield f"Run `{forge_command('precommit')}` on what is staged."
