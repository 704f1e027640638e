"""Codex's hook payloads. Its events and replies are Claude Code's; its edits are patches."""

from __future__ import annotations

from forge_hooks.hosts.agent import claude
from forge_hooks.hosts.agent.event import SUBAGENT_STOP, Event
from forge_hooks.hosts.agent.payload import argument, event_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Its subagents share the parent's work tree, so the parent's stop judges their work.
NAMES = {kind: name for kind, name in claude.NAMES.items() if kind != SUBAGENT_STOP}
write = claude.write
SHELL_TOOL = "Bash"
EDIT_TOOLS = ("apply_patch",)


def read(payload: dict[str, Any]) -> Event | None:
    if payload.get("tool_name") not in EDIT_TOOLS:
        return event_from(payload, NAMES)
    edited = list[str]()
    deleted = list[str]()
    for header, path in _headers(argument(payload, "command")):
        if header in ("*** Add File", "*** Update File"):
            edited.append(path)
        elif header == "*** Delete File":
            deleted.append(path)
        elif header == "*** Move to" and edited:
            deleted.append(edited.pop())
            edited.append(path)
    # A patch that names no file is still not a command.
    return event_from(payload, NAMES, edited=edited, deleted=deleted) if edited or deleted else None


def _headers(patch: str) -> Iterator[tuple[str, str]]:
    """Codex accepts an indented header, except in an update, where that is a line of context."""
    in_update = False
    for line in patch.split("\n"):
        header, _, path = (line.rstrip() if in_update else line.strip()).partition(": ")
        if header.startswith("*** ") and path:
            in_update = header in ("*** Update File", "*** Move to")
            yield header, path
