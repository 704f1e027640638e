"""What the hosts' payloads have in common, since each took Claude Code's as its model."""

from __future__ import annotations

import os

from forge_hooks.core.session import file_name
from forge_hooks.hosts.agent.event import AFTER_COMMAND, AFTER_EDIT, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any


def event_from(
    payload: Mapping[str, Any],
    names: Mapping[str, str],
    *,
    edited: Sequence[str] = (),
    deleted: Sequence[str] = (),
    folder: str = "",
) -> Event | None:
    """`names` has the host's name for each kind of event. `folder` is where a command will run."""
    kind = next((k for k, name in names.items() if name == payload.get("hook_event_name")), None)
    if kind is None:
        return None
    command = "" if edited else argument(payload, "command")
    if kind == AFTER_EDIT and command and not deleted:  # hosts have one event for every tool
        kind = AFTER_COMMAND
    if deleted:  # the guard knows what must not be removed
        import shlex

        command = shlex.join(["rm", "--", *deleted])
    event = Event(
        kind,
        str(payload.get("session_id") or ""),
        os.path.join(str(payload.get("cwd") or "."), folder),
        prompt=str(payload.get("prompt") or ""),
        command=command,
        paths=[path for path in (*edited, *deleted) if path and "\0" not in path],
        continuing=bool(payload.get("stop_hook_active")),
        subagent=file_name(str(payload.get("agent_id") or "")),
    )
    event.last_message = str(payload.get("last_assistant_message") or "")
    return event


def argument(payload: Mapping[str, Any], *keys: str) -> str:
    """The first of these that the tool was given."""
    given = payload.get("tool_input")
    values = map(given.get, keys) if isinstance(given, dict) else ()
    return str(next(filter(None, values), ""))


def edited_file(payload: Mapping[str, Any], edit_tools: Sequence[str]) -> list[str]:
    is_edit = payload.get("tool_name") in edit_tools
    return [argument(payload, "file_path", "notebook_path", "path")] if is_edit else []
