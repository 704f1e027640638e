"""Who is driving: a person or an agent."""

from __future__ import annotations

import os

# Each host marks the commands that its agent runs.
AGENT_VARIABLES = (
    "CLAUDECODE", "AI_AGENT", "CLAUDE_CODE_SESSION_ID", "CODEX_SANDBOX", "CODEX_THREAD_ID",
    "CODEX_SESSION_ID", "COPILOT_CLI", "COPILOT_AGENT", "COPILOT_AGENT_SESSION_ID", "CURSOR_AGENT",
    "GEMINI_CLI", "OPENCODE", "OPENCODE_SESSION_ID", "ANTIGRAVITY_AGENT",
)  # fmt: skip
# Claude Code's own commands have one of these, also in versions that set no session id.
CLAUDE_CHILD_VARIABLES = ("CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT")


def is_agent() -> bool:
    return agent_variable() is not None


def agent_variable() -> str | None:
    """The name of the variable which shows that an agent is driving, or None for a person."""
    names = [name for name in AGENT_VARIABLES if _is_set(name)]
    # Claude Code's IDE extensions also set CLAUDECODE in the terminals that a person types in.
    if names == ["CLAUDECODE"] and _is_ide_terminal():
        return next(filter(_is_set, CLAUDE_CHILD_VARIABLES), None)
    return names[0] if names else None


def is_enforced() -> bool:
    """Whether everyone is held to an agent's standard, as in CI."""
    return os.environ.get("FORGE_ENFORCE", "").lower() in ("1", "true")


def _is_ide_terminal() -> bool:
    is_vscode = os.environ.get("TERM_PROGRAM") == "vscode"  # its forks too
    is_jetbrains = os.environ.get("TERMINAL_EMULATOR") == "JetBrains-JediTerm"
    # tmux replaces TERM_PROGRAM, and keeps the port at which the extension listens.
    return is_vscode or is_jetbrains or _is_set("CLAUDE_CODE_SSE_PORT")


def _is_set(name: str) -> bool:
    return os.environ.get(name, "") not in ("", "0")
