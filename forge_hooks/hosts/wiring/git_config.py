"""What git's config says about hooks: their folder, and the commands named in `hook.NAME.*`."""

from __future__ import annotations

import os

from forge_hooks.core.git import Repository


def without_overrides(repo: Repository) -> Repository:
    """The repository without the `core.hooksPath` that Gemini CLI gives its commands."""
    overrides = (
        name
        for name, key in repo.env.items()
        if name.startswith("GIT_CONFIG_KEY_") and key.lower() == "core.hookspath"
    )
    return Repository(repo.root, repo.env | dict.fromkeys(overrides, "forge.unused"))


class HookConfig:
    """Read with one git process."""

    def __init__(self, repo: Repository) -> None:
        self.root = repo.root
        self.values: dict[str, list[str]] = {}
        for key, value in without_overrides(repo).settings(r"^(core\.hookspath$|hook\.)"):
            self.values.setdefault(key, []).append(value)

    def folder(self) -> str:
        """Where git looks for hook scripts."""
        if "core.hookspath" in self.values:
            path = os.path.expanduser(self.values["core.hookspath"][-1])
            return os.path.normpath(os.path.join(self.root, path))
        return os.path.join(common_dir(self.root), "hooks")

    def commands(self, hook: str) -> dict[str, str]:
        """The enabled commands for this hook, by name. Git runs them from version 2.54."""
        commands = {}
        for key, values in self.values.items():
            section, _, field = key.rpartition(".")
            switch = self.values.get(f"{section}.enabled", ["true"])[-1]
            is_enabled = switch.lower() not in ("false", "no", "off", "0")
            if field == "command" and is_enabled and hook in self._events(section):
                commands[section.removeprefix("hook.")] = values[-1]
        return commands

    def _events(self, section: str) -> list[str]:
        events: list[str] = []
        for event in self.values.get(f"{section}.event", ()):
            events = [*events, event] if event else []  # an empty value clears the list
        return events


def common_dir(root: str) -> str:
    """The git folder that all worktrees share, found without starting git."""
    folder = os.path.join(root, ".git")
    if os.path.isfile(folder):  # a linked worktree or a submodule
        folder = os.path.join(root, read_text(folder).removeprefix("gitdir:").strip())
    shared = read_text(os.path.join(folder, "commondir")).strip()
    return os.path.normpath(os.path.join(folder, shared))


def read_text(path: str) -> str:
    """The file's text, or nothing if it is absent."""
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return file.read()
