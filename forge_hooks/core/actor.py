"""Who is driving: a person or an agent."""

from __future__ import annotations

import os

# Each host marks the commands that its agent runs.
AGENT_VARIABLES = (
    "CLAUDECODE", "AI_AGENT", "CLAUDE_CODE_SESSION_ID", "CODEX_SANDBOX", "CODEX_THREAD_ID",
    "CODEX_SESSION_ID", "CURSOR_AGENT", "GEMINI_CLI", "OPENCODE",
)  # fmt: skip


def is_agent() -> bool:
    return any(os.environ.get(name, "0") not in ("", "0") for name in AGENT_VARIABLES)


def is_enforced() -> bool:
    """Whether everyone is held to an agent's standard, as in CI."""
    return os.environ.get("FORGE_ENFORCE", "").lower() in ("1", "true")
