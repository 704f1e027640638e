"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import os

from forge_hooks.hosts.agent.event import (
    AFTER_COMMAND,
    AFTER_EDIT,
    BEFORE_TOOL,
    PROMPT,
    START,
    STOP,
    SUBAGENT_STOP,
    Answer,
    Event,
)
from forge_hooks.hosts.agent.payload import edited_file, event_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAMES = {
    START: "SessionStart",
    PROMPT: "UserPromptSubmit",
    BEFORE_TOOL: "PreToolUse",
    AFTER_EDIT: "PostToolUse",
    AFTER_COMMAND: "PostToolUseFailure",  # a command that succeeds gets PostToolUse
    STOP: "Stop",
    SUBAGENT_STOP: "SubagentStop",
}
SHELL_TOOLS = ("Bash", "PowerShell")
EDIT_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")


def read(payload: dict[str, Any]) -> Event | None:
    event = event_from(payload, NAMES, edited=edited_file(payload, EDIT_TOOLS))
    if event is None:
        return None
    if event.kind == AFTER_COMMAND:
        _read_ending(payload, event)
    event.environment_file = os.environ.get("CLAUDE_ENV_FILE", "")
    running = _running_tasks(payload)
    # Stop also fires while these agents are still at work, and again when they are done.
    if event.kind == STOP and ("subagent" in running or "workflow" in running):
        return None
    event.has_teammates = "teammate" in running
    event.is_powershell = payload.get("tool_name") == "PowerShell"
    event.project = os.environ.get("CLAUDE_PROJECT_DIR", "")
    if payload.get("source") == "fork":
        event.forked_after = float(payload.get("seconds_since_last_response") or 0)
    return event


def write(event: Event, answer: Answer) -> dict[str, Any]:
    """Never `allow`: that would grant a tool which the user has not allowed."""
    reply: dict[str, Any] = {"systemMessage": answer.tell_user} if answer.tell_user else {}
    specific = {"additionalContext": answer.advice} if answer.advice else {}
    if answer.block and event.kind == BEFORE_TOOL:
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": answer.block}
    elif answer.block:
        reply |= {"decision": "block", "reason": answer.block}
    if specific:
        reply["hookSpecificOutput"] = {"hookEventName": NAMES[event.kind], **specific}
    return reply


def _read_ending(payload: dict[str, Any], event: Event) -> None:
    """A command that was interrupted, or that goes on in the background, has no ending."""
    match payload:
        case {"tool_response": {"backgroundTaskId": str()} | {"interrupted": True}}:
            pass
        case {"tool_response": {"stdout": str(printed)} as response}:
            # Of a long output we get only the start, and the name of a file with the rest.
            is_cut = response.get("persistedOutputPath")
            event.output = "" if is_cut else f"{printed}\n{response.get('stderr') or ''}"
            # Claude Code excuses some statuses, such as the 1 of `grep`, and then says so.
            event.succeeded = not response.get("returnCodeInterpretation")
        case {"error": str(printed)} if not payload.get("is_interrupt"):
            event.output = printed
            event.succeeded = False


def _running_tasks(payload: dict[str, Any]) -> list[object]:
    """The type of each unfinished background task."""
    tasks = [task for task in payload.get("background_tasks") or () if isinstance(task, dict)]
    return [task.get("type") for task in tasks if task.get("status") in ("running", "pending")]
