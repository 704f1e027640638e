"""The recipes of GitHub Actions and GitLab CI."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.documents import load_yaml
from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import decode
from forge_hooks.runners import commands
from forge_hooks.runners.limits import FORCED, NARROWED, Entries, Limit, Run

SCRIPT_KEYS = ("run", "before_script", "script", "after_script")
# What a step or a whole job may say of itself.
SWITCHES = (
    ("continue-on-error", "true", FORCED),
    ("allow_failure", "true", FORCED),
    ("if", "false", NARROWED),
)
EXPRESSION = r"\$\{\{ *([^{}\n]*?) *\}\}"


def read(path: str, content: bytes) -> Entries:
    """All of its jobs are one entry, since a run may move from one to another."""
    try:
        recipe = load_yaml(decode(content).replace("!reference", "").encode(), path)
    except BadInput:  # no job will start, so nothing is hidden
        return {}
    return {"recipe": list(_runs(recipe, []))}


def _runs(part: object, inherited: Run) -> Iterator[Run]:
    if isinstance(part, list):
        for item in part:
            yield from _runs(item, inherited)
    elif isinstance(part, dict):
        limits = inherited + [
            Limit(rule, f"{key}: {value}")
            for key, value, rule in SWITCHES
            if re.sub(EXPRESSION, r"\1", str(part.get(key))).lower() == value
        ]
        for key, value in part.items():
            if key in SCRIPT_KEYS:
                script = re.sub(EXPRESSION, "$EXPRESSION", _script(value))
                yield from (run + limits for run in commands.runs(script, stops_on_error=True))
            yield from _runs(value, limits)


def _script(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_script, value))
    return value if isinstance(value, str) else ""
