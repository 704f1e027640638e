"""Recognising the floor in lefthook's settings. Lefthook owns git's hooks, and rewrites them."""

from __future__ import annotations

from typing import Any

from forge_hooks.core import wires
from forge_hooks.core.documents import load_yaml
from forge_hooks.hosts.wiring.plan import Plan


def our_jobs(plan: Plan, hook: str) -> list[dict[str, Any]]:
    """The jobs and commands of this git hook that run the floor."""
    for path in wires.LEFTHOOK:
        if b"forge" in (content := plan.content(path)):
            settings = load_yaml(content, path)
            return _within(settings.get(hook)) if isinstance(settings, dict) else []
    return []


def _within(node: object) -> list[dict[str, Any]]:
    if isinstance(node, dict):
        words = str(node.get("run")).split()
        if "precommit" in words and any(word.endswith(("forge", "forge-hooks")) for word in words):
            return [node]
        node = list(node.values())
    return [job for child in node for job in _within(child)] if isinstance(node, list) else []
