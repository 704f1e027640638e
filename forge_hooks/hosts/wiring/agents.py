"""Where each agent keeps its hooks, and in what shape."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from forge_hooks.core import hook_files
from forge_hooks.hosts import agent
from forge_hooks.hosts.agent.deadline import HOST_SECONDS
from forge_hooks.hosts.agent.event import AFTER_COMMAND, AFTER_EDIT, BEFORE_TOOL


@dataclass(frozen=True)
class Agent:
    name: str  # of its dialect
    title: str
    shared: str
    personal: str | None = None
    grouped: bool = True  # a matcher holds a list of hooks; otherwise each hook has its own
    version: int | None = None  # of the file's format, where the host demands one
    comments: bool = False  # the host allows them in the file
    timeout: int = HOST_SECONDS  # in the host's unit
    consent: str = ""  # what the user must do before the host runs a project's hooks
    script: str = ""  # for a host with plugins and no hooks: our plugin, a file in this folder
    signs: tuple[str, ...] = ()  # paths that show that a project uses this agent

    def is_used_in(self, root: Path) -> bool:
        return any((root / sign).exists() for sign in self.signs)

    @property
    def dialect(self) -> Any:
        return agent.load(self.name)

    @property
    def files(self) -> list[str]:
        return [path for path in (self.shared, self.personal) if path]

    @property
    def arguments(self) -> list[str]:
        """With no options, `forge hook` does not have to load argparse."""
        return ["hook"] if self.name == "claude" else ["hook", "--agent", self.name]

    def entry(self, kind: str, command: str) -> dict[str, Any]:
        """What to list under this kind of event."""
        shells = self.dialect.SHELL_TOOLS
        every = (*shells, *self.dialect.EDIT_TOOLS)
        tools = {BEFORE_TOOL: every, AFTER_EDIT: every, AFTER_COMMAND: shells}.get(kind)
        matcher = {"matcher": "|".join(tools)} if tools else {}
        hook = {"type": "command", "command": command, "timeout": self.timeout}
        return {**matcher, "hooks": [hook]} if self.grouped else {**matcher, **hook}


CLAUDE = Agent(
    "claude",
    "Claude Code",
    hook_files.CLAUDE,
    hook_files.CLAUDE_PERSONAL,
    signs=(".claude", "CLAUDE.md"),
)
CODEX = Agent(
    "codex", "Codex", hook_files.CODEX, consent="you trust them with /hooks", signs=(".codex",)
)
COPILOT = Agent(
    "copilot",
    "GitHub Copilot",
    hook_files.COPILOT,
    signs=(".github/copilot-instructions.md", ".github/hooks", ".github/instructions"),
    grouped=False,
    version=1,
    consent="you trust the folder",
)
CURSOR = Agent(
    "cursor",
    "Cursor",
    hook_files.CURSOR,
    signs=(".cursor", ".cursorrules"),
    grouped=False,
    version=1,
    consent="you trust the workspace",
)
GEMINI = Agent(
    "gemini",
    "Gemini CLI",
    hook_files.GEMINI,
    signs=(hook_files.GEMINI, "GEMINI.md"),
    comments=True,
    timeout=HOST_SECONDS * 1000,
    consent="you trust the folder",
)
OPENCODE = Agent(
    "opencode",
    "OpenCode",
    hook_files.OPENCODE,
    script="opencode.js",
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
)
AGENTS = {each.name: each for each in (CLAUDE, CODEX, COPILOT, CURSOR, GEMINI, OPENCODE)}
