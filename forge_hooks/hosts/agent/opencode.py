"""What our plugin for OpenCode, `wiring/opencode.js`, sends and expects."""

from __future__ import annotations

from forge_hooks.hosts.agent import codex, patches
from forge_hooks.hosts.agent.event import Answer, Event
from forge_hooks.hosts.agent.payload import argument, event_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAMES = codex.NAMES
SHELL_TOOLS = ("bash",)
EDIT_TOOLS = ("write", "edit", "multiedit", "apply_patch")


def read(payload: dict[str, Any]) -> Event | None:
    if payload.get("tool_name") in EDIT_TOOLS:
        edited, deleted = patches.files_in(argument(payload, "patchText"))
        edited.append(argument(payload, "filePath", "file_path"))
        return event_from(payload, NAMES, edited=edited, deleted=deleted)
    event = event_from(payload, NAMES, folder=argument(payload, "workdir"))
    match payload.get("tool_response"):
        case {"output": str(printed), "exit": int(status)} if event:
            event.output = printed
            event.succeeded = status == 0
    return event


def write(event: Event, answer: Answer) -> dict[str, Any]:
    reply = {"block": answer.block, "advice": answer.advice, "notice": answer.tell_user}
    return {key: text for key, text in reply.items() if text}
