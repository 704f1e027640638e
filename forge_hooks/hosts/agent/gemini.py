"""Gemini CLI's hook payloads and replies."""

from __future__ import annotations

import os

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

NAMES = {
    START: "SessionStart",
    PROMPT: "BeforeAgent",
    BEFORE_TOOL: "BeforeTool",
    AFTER_EDIT: "AfterTool",
    STOP: "AfterAgent",
}
SHELL_TOOLS = ("run_shell_command",)
EDIT_TOOLS = ("write_file", "replace")


def read(payload: dict[str, Any]) -> Event | None:
    folder = argument(payload, "dir_path")
    event = event_from(payload, NAMES, edited=_edited(payload), folder=folder)
    if event:
        event.git_hooks_run = False  # Gemini empties core.hooksPath for every command
        event.prompt = _as_typed(event.prompt)
        event.last_message = str(payload.get("prompt_response") or "")
        event.project = os.environ.get("GEMINI_PROJECT_DIR", "")
        event.continuing = True  # Gemini clears `stop_hook_active` as soon as a tool is used
    if event and event.kind == AFTER_COMMAND:
        _read_ending(payload, event)
    return event


def write(event: Event, answer: Answer) -> dict[str, Any]:
    reply: dict[str, Any] = {"systemMessage": answer.tell_user} if answer.tell_user else {}
    if answer.block:
        reply |= {"decision": "deny", "reason": answer.block}
    if answer.advice:
        context = {"hookEventName": NAMES[event.kind], "additionalContext": answer.advice}
        reply["hookSpecificOutput"] = context
    return reply


def _read_ending(payload: dict[str, Any], event: Event) -> None:
    """Gemini tells the model of a status other than 0, a signal or a job left running."""
    match payload.get("tool_response"):
        case {"llmContent": str(account)} if "Process Group PGID: " in account:
            event.output = account.partition("Output: ")[2].rpartition("Process Group PGID: ")[0]
            remarks = ("\nExit Code: ", "\nSignal: ", "\nError: ", "\nBackground PIDs: ")
            event.succeeded = not any(remark in event.output for remark in remarks)


def _edited(payload: dict[str, Any]) -> list[str]:
    """Gemini drops a leading `@` and completes a partial path, and then says where it wrote."""
    match payload.get("tool_response"):
        case {"returnDisplay": {"filePath": str(written)}}:
            return [written]
    return [path.removeprefix("@") for path in edited_file(payload, EDIT_TOOLS)]


def _as_typed(prompt: str) -> str:
    """Without the handoff that Gemini puts before it, or the `@files` that it puts after."""
    if prompt.startswith("<hook_context>"):
        prompt = prompt.split("</hook_context>\n\n", 1)[-1]
    return prompt.partition("\n--- Content from referenced files ---")[0]
