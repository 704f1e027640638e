"""Findings that a person has excused, each until its content changes."""

from __future__ import annotations

from collections.abc import Iterable

from forge_hooks.core import state, trust
from forge_hooks.core.text import require_lossless
from forge_hooks.core.verdict import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Waivers = dict[str, dict[str, Any]]  # by finding id: gate, rule, path and reason

PATH = ".forge/waivers.json"
VERSION = 1


def parse(content: bytes | None) -> Waivers:
    if content is None:
        return {}
    from forge_hooks.core import mergeable

    return {key.lower(): entry for key, entry in mergeable.parse(content, PATH, VERSION).items()}


def entry_for(finding: Finding) -> dict[str, Any]:
    """What a waiver says of its finding: never the content, which may be a secret."""
    return {"gate": finding.gate, "rule": finding.rule, "path": finding.path}


def update(root: str, add: Waivers, remove: Iterable[str] = ()) -> None:
    """Store a person's decision, so that it applies at once."""
    from forge_hooks.core import mergeable

    with state.lock(root, "waivers"):
        before = state.read(root, PATH)
        require_lossless(before, PATH)
        waivers = parse(before) | add
        for key in remove:
            waivers.pop(key, None)
        trust.approve(root, PATH, mergeable.save(root, PATH, VERSION, waivers))
