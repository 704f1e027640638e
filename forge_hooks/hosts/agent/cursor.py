"""Cursor's hook payloads and replies."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress

from forge_hooks.core import hook_files
from forge_hooks.hosts.agent.event import (
    AFTER_COMMAND,
    AFTER_EDIT,
    BEFORE_TOOL,
    PROMPT,
    START,
    STOP,
    Answer,
    Event,
)
from forge_hooks.hosts.agent.payload import argument, edited_file, event_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SETTINGS = hook_files.CURSOR
NAMES = {
    START: "sessionStart",
    PROMPT: "beforeSubmitPrompt",
    BEFORE_TOOL: "preToolUse",
    AFTER_EDIT: "postToolUse",
    STOP: "stop",
}
SHELL_TOOLS = ("Shell",)
EDIT_TOOLS = ("Write", "Delete")


def read(payload: dict[str, Any]) -> Event | None:
    if payload.get("status") in ("aborted", "error"):  # the agent has not said that it is done
        return None
    common = payload | {
        "session_id": payload.get("conversation_id"),
        "cwd": payload.get("cwd") or _workspace(payload),
        "stop_hook_active": payload.get("loop_count"),  # it counts over the whole conversation
    }
    files = edited_file(payload, EDIT_TOOLS)
    folder = argument(payload, "working_directory", "cwd")
    if payload.get("tool_name") == "Delete":
        event = event_from(common, NAMES, deleted=files)
    else:
        event = event_from(common, NAMES, edited=files, folder=folder)
    if event:
        event.project = _workspace(payload)
    if event and event.kind == AFTER_COMMAND:
        _read_ending(payload, event)
    return event


def write(event: Event, answer: Answer) -> dict[str, Any]:
    """Never `allow`, which could stand in for the user's approval. An empty reply is not sent."""
    if answer.tell_user:  # a reply cannot speak to the user alone; this reaches the hooks' log
        print(answer.tell_user, file=sys.stderr)
    if event.kind == BEFORE_TOOL:
        refusal = {"user_message": answer.block, "agent_message": answer.block}
        return {"permission": "deny", **refusal} if answer.block else {}
    if event.kind == STOP:
        return {"followup_message": answer.block} if answer.block else {}
    reply: dict[str, Any] = {"additional_context": answer.advice} if answer.advice else {}
    if event.kind == PROMPT:
        reply |= {"continue": False, "user_message": answer.block} if answer.block else {}
        reply.setdefault("continue", True)
    return reply


def _read_ending(payload: dict[str, Any], event: Event) -> None:
    """The tool's output is a string that holds JSON."""
    with suppress(ValueError):
        match json.loads(str(payload.get("tool_output"))):
            case {"exitCode": int(status)} as ending:
                parts = filter(None, map(ending.get, ("output", "stdout", "stderr")))
                event.output = "\n".join(map(str, parts))
                event.succeeded = status == 0


def _workspace(payload: dict[str, Any]) -> str:
    roots = payload.get("workspace_roots") or [os.environ.get("CURSOR_PROJECT_DIR", ".")]
    return str(roots[0])
