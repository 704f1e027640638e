"""Our Claude Code plugin, which runs the gates with no hook in the project's settings."""

from __future__ import annotations

import os
from pathlib import Path

from forge_hooks.core import hook_files
from forge_hooks.core.documents import load_object

NAME = "forge@forge-hooks"
COMMAND = "forge-hooks hook"  # what its launcher hands each event to


def is_enabled(root: Path) -> bool:
    """The checkout's settings overrule the team's, and those the user's."""
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))
    for path in (
        root / hook_files.CLAUDE_PERSONAL,
        root / hook_files.CLAUDE,
        home / "settings.json",
    ):
        if path.is_file() and NAME.encode() in (content := path.read_bytes()):
            plugins = load_object(content, str(path)).get("enabledPlugins")
            if isinstance(plugins, dict) and NAME in plugins:
                return plugins[NAME] is True
    return False
