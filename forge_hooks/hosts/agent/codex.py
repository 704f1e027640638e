"""Codex's hook payloads. Its events and replies are Claude Code's; its edits are patches."""

from __future__ import annotations

from forge_hooks.hosts.agent import claude, patches
from forge_hooks.hosts.agent.event import AFTER_COMMAND, SUBAGENT_STOP, Event
from forge_hooks.hosts.agent.payload import argument, event_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Its subagents share the parent's work tree, so the parent's stop judges their work.
# A command that fails gets PostToolUse like any other.
UNUSED = (SUBAGENT_STOP, AFTER_COMMAND)
NAMES = {kind: name for kind, name in claude.NAMES.items() if kind not in UNUSED}
write = claude.write
SHELL_TOOLS = ("Bash",)
EDIT_TOOLS = ("apply_patch",)


def read(payload: dict[str, Any]) -> Event | None:
    if payload.get("tool_name") not in EDIT_TOOLS:
        event = event_from(payload, NAMES)
        if event and event.kind == AFTER_COMMAND:  # Codex does not give the exit status
            event.output = str(payload.get("tool_response") or "")
        return event
    edited, deleted = patches.files_in(argument(payload, "command"))
    # A patch that names no file is still not a command.
    return event_from(payload, NAMES, edited=edited, deleted=deleted) if edited or deleted else None
