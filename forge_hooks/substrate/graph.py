"""The three stages that the code graph answers directly: atlas, impact and predict."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment


def atlas(task: Assignment) -> results.Atlas:
    """Where the named definitions are."""
    return {
        "definitions": [
            {"name": symbol.name, "kind": symbol.kind, "path": symbol.path, "line": symbol.line}
            for symbol in task.symbols
        ]
    }


def impact(task: Assignment) -> results.Impact:
    """The files that the edit reaches."""
    return {
        "targets": [symbol.address for symbol in task.edited],
        "files": task.radius,
        "threshold": task.config["blastRadius"],
        "over_threshold": task.is_wide,
        "complete": not task.edited or task.nearby.complete,
    }


def predict(task: Assignment) -> results.Prediction:
    """The test files that would notice, the likeliest first."""
    return {"tests": task.nearby.tests if task.edited else []}
