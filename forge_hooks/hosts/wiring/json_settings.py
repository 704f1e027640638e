"""Editing an agent's JSON settings without losing anything of the user's."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from forge_hooks.core.documents import load_object
from forge_hooks.core.errors import BadInput
from forge_hooks.hosts.wiring import json_text
from forge_hooks.hosts.wiring.plan import WiringPlan


def read(plan: WiringPlan, path: str) -> dict[str, Any]:
    return load_object(plan.content(path), path)


@contextmanager
def editing(plan: WiringPlan, path: str, why: str) -> Iterator[dict[str, Any]]:
    """Change the settings in place. The file keeps its layout, and goes when left empty."""
    settings = read(plan, path)
    before = deepcopy(settings)
    yield settings
    if settings != before:
        plan.require_utf8(path)
        text = json_text.rewritten(plan.read(path) or "", settings)
        plan.write(path, text if settings else None, why)


def member(holder: dict[str, Any], key: str, kind: type, path: str) -> Any:
    """The object or list under `key`, made if it is absent."""
    value = holder.setdefault(key, kind())
    if not isinstance(value, kind):
        raise BadInput(f"{path}: {key} must be {'a list' if kind is list else 'an object'}")
    return value
