"""GitHub Copilot's hook payloads and replies: its CLI, its cloud agent and VS Code's agent."""

from __future__ import annotations

import os

from forge_hooks.core import hook_files
from forge_hooks.hosts.agent import claude, patches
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
from forge_hooks.hosts.agent.payload import argument, event_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SETTINGS = hook_files.COPILOT
# Under Claude Code's names for the events, the payloads have Claude Code's keys too.
NAMES = {kind: claude.NAMES[kind] for kind in (START, PROMPT, BEFORE_TOOL, AFTER_EDIT, STOP)}
# The CLI's names come first, and then VS Code's.
SHELL_TOOLS = ("Bash", "run_in_terminal")
EDIT_TOOLS = (
    "Write", "Edit", "create_file", "replace_string_in_file", "multi_replace_string_in_file",
    "insert_edit_into_file", "edit_notebook_file", "apply_patch",
)  # fmt: skip


def read(payload: dict[str, Any]) -> Event | None:
    payload = {
        "hook_event_name": payload.get("hookEventName"),  # early versions of VS Code
        "session_id": payload.get("sessionId"),
        **payload,
    }
    tool = payload.get("tool_name")
    if tool in EDIT_TOOLS:
        edited, deleted = _files(payload)
        if not (edited or deleted):
            return None
        event = event_from(payload, NAMES, edited=edited, deleted=deleted)
    elif tool is None or tool in SHELL_TOOLS:
        event = event_from(payload, NAMES)
    else:  # VS Code ignores matchers, and sends every tool
        return None
    if event:
        event.project = os.environ.get("CLAUDE_PROJECT_DIR") or event.root or ""
        event.is_powershell = os.name == "nt"  # its "Bash" is PowerShell there
    if event and event.kind == AFTER_COMMAND:
        _read_ending(payload, event)
    return event


def write(event: Event, answer: Answer) -> dict[str, Any]:
    """The CLI reads the top of the reply, and VS Code reads `hookSpecificOutput`. Never `allow`."""
    fields = {}
    if answer.block and event.kind == BEFORE_TOOL:
        fields = {"permissionDecision": "deny", "permissionDecisionReason": answer.block}
    elif answer.block:
        fields = {"decision": "block", "reason": answer.block}
    if answer.advice:
        fields["additionalContext"] = answer.advice
    reply: dict[str, Any] = dict(fields)
    if fields:
        reply["hookSpecificOutput"] = {"hookEventName": NAMES[event.kind], **fields}
    if answer.tell_user:
        reply["systemMessage"] = answer.tell_user
    return reply


def _read_ending(payload: dict[str, Any], event: Event) -> None:
    """The CLI ends a finished command's output with `<shellId: 0 completed with exit code 3>`."""
    match payload.get("tool_result"):
        case {"text_result_for_llm": str(account)}:
            output, _, ending = account.rstrip().rpartition("<shellId: ")
            if "completed with exit code" in ending:
                event.output = output
                event.succeeded = ending.endswith(" 0>")


def _files(payload: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The paths that an edit tool writes, and those that it deletes."""
    match payload.get("tool_input"):
        case str(patch) | {"input": str(patch)} | {"patch": str(patch)}:
            return patches.files_in(patch)
        case {"command": "view"}:  # `str_replace_editor` also reads files
            return [], []
        case {"replacements": list(edits)}:
            return [str(edit.get("filePath", "")) for edit in edits if isinstance(edit, dict)], []
    path = argument(payload, "path", "filePath", "file_path")
    return [path] if path else [], []
