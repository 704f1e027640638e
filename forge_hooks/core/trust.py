"""Which versions of the settings, the waivers and the spec lock a person has approved."""

from __future__ import annotations

import os

from forge_hooks.core import actor, state
from forge_hooks.core.errors import BadInput


def require_person(action: str) -> None:
    variable = actor.agent_variable()
    if variable:
        raise BadInput(
            f"an agent cannot {action} ({variable} is set); "
            "ask the user to run this in their own terminal"
        )


def approve(root: str, path: str, content: bytes) -> None:
    """Note that a person wrote this version, so that it applies to an agent's work at once."""
    state.write_local(root, _note(path, content), b"")


def is_approved(root: str, path: str, content: bytes | None) -> bool:
    return content is not None and os.path.exists(state.local_path(root, _note(path, content)))


def _note(path: str, content: bytes) -> str:
    from hashlib import sha256

    # A checkout may turn the line endings.
    digest = sha256(os.fsencode(path) + b"\0" + content.replace(b"\r\n", b"\n")).hexdigest()
    return f"approved/{digest}"
