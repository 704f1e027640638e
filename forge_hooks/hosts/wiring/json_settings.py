"""Editing an agent's JSON settings without losing anything of the user's."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from forge_hooks.core.documents import load_object
from forge_hooks.core.errors import BadInput
from forge_hooks.hosts.wiring.plan import Plan


def read(plan: Plan, path: str) -> dict[str, Any]:
    return load_object(plan.content(path), path)


@contextmanager
def editing(plan: Plan, path: str, why: str) -> Iterator[dict[str, Any]]:
    """Change the settings in place. The file keeps its indentation, and goes when left empty."""
    settings = read(plan, path)
    before = deepcopy(settings)
    yield settings
    if settings != before:
        indent = re.search(r"^[ \t]+", plan.read(path) or "", re.M)
        text = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
        plan.write(path, text if settings else None, why)


def member(holder: dict[str, Any], key: str, kind: type, path: str) -> Any:
    """The object or list under `key`, made if it is absent."""
    if not isinstance(value := holder.setdefault(key, kind()), kind):
        raise BadInput(f"{path}: {key} must be {'a list' if kind is list else 'an object'}")
    return value
