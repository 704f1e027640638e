"""What earlier work left behind for this task."""

from __future__ import annotations

from forge_hooks.core.secrets import mask
from forge_hooks.core.text import clip
from forge_hooks.memory import handoff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment

HANDOFF_LIMIT = 1500


def run(task: Assignment) -> results.Memory:
    note = handoff.read(task.repo.root)[: 2 * HANDOFF_LIMIT]
    return {
        "lessons": [claim.as_json() for claim in task.ledger.advice()],
        "handoff": clip(mask(note), HANDOFF_LIMIT) or None,
    }
