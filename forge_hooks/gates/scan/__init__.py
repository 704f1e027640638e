"""The skill gate: a static check of skills, plugins, MCP configs and instruction files.

Every commit loads this module, so it only decides which paths an agent would load. The scanner
itself is imported when there is one.
"""

from __future__ import annotations

import os

from forge_hooks.core.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from forge_hooks.core.change import Change

INSTRUCTION_NAMES = {
    "skill.md", "claude.md", "claude.local.md", "agents.md", "agents.override.md", "agent.md",
    "gemini.md", "qwen.md", "copilot-instructions.md", ".cursorrules", ".windsurfrules",
    ".clinerules", ".roorules", ".goosehints", ".rules",
}  # fmt: skip
CONFIG_NAMES = {
    ".mcp.json", "mcp.json", "mcp_config.json", "mcp_settings.json", "cline_mcp_settings.json",
    "claude_desktop_config.json", "opencode.json", "opencode.jsonc", "gemini-extension.json",
}  # fmt: skip
AGENT_FOLDERS = (
    "/.claude/", "/.claude-plugin/", "/.agents/", "/.codex/", "/.cursor/", "/.gemini/", "/.roo/",
    "/.windsurf/", "/.clinerules/", "/.opencode/", "/.kiro/", "/.continue/", "/.amazonq/",
    "/.junie/", "/.zed/settings.json/", "/.github/skills/", "/.github/instructions/",
    "/.github/prompts/", "/.github/agents/", "/.github/hooks/",
)  # fmt: skip
# A plugin is often a whole repository, of which a host loads only these.
PLUGIN_PARTS = {
    "agents", "bin", "commands", "hooks", "monitors", "output-styles", "scripts", "skills",
    "settings.json", ".lsp.json",
}  # fmt: skip
MANIFEST = ".claude-plugin/plugin.json"


def check(change: Change) -> Verdict:
    def exists(path: str) -> bool:
        if path in change.by_path or os.path.lexists(change.repo.path(path)):
            return True
        # Asking git is slow, so it is kept for where skills usually live.
        return path.split("/")[-3:-2] == ["skills"] and change.after.read(path) is not None

    targets = targets_of((f.path for f in change.judged if f.status != "D"), exists)
    if not targets:
        return Verdict()
    from forge_hooks.gates.scan.update import judge

    return judge(change, targets)


def targets_of(paths: Iterable[str], exists: Callable[[str], bool]) -> dict[str, list[str]]:
    """The paths that an agent loads, under the skill or plugin folder, or lone file, of each."""
    known: dict[str, bool] = {}

    def holds(folder: str, marker: str) -> bool:
        path = folder + marker
        if path not in known:
            known[path] = exists(path)
        return known[path]

    def target(path: str) -> str | None:
        parts = path.split("/")
        for depth in reversed(range(len(parts))):
            folder = "/".join([*parts[:depth], ""])
            in_plugin = parts[depth] in PLUGIN_PARTS and holds(folder, MANIFEST)
            if in_plugin or holds(folder, "SKILL.md"):
                return folder.rstrip("/") or "."
        return path if is_agent_file(path) else None

    targets: dict[str, list[str]] = {}
    for path in paths:
        found = None if path.startswith(".forge/") else target(path)
        if found:
            targets.setdefault(found, []).append(path)
    return targets


def is_agent_file(path: str) -> bool:
    """Whether the name alone says that an agent loads this file."""
    lower = f"/{path.lower()}/"
    name = lower.rsplit("/", 2)[1]
    return (
        name in INSTRUCTION_NAMES
        or name in CONFIG_NAMES
        or ("/." in lower and any(folder in lower for folder in AGENT_FOLDERS))
    )
