"""What each git hook runs, and how to recognise that in a script or a manager's config."""

from __future__ import annotations

import re

from forge_hooks.core import hook_files


class Check:
    """A command of ours, with the git hooks that run it and its id in pre-commit."""

    def __init__(self, command: str, hooks: tuple[str, ...], hook_id: str, why: str) -> None:
        self.command = command
        self.hooks = hooks
        self.hook_id = hook_id
        self.why = why

    def is_in(self, text: str) -> bool:
        """Whether a line that is no comment calls this command, or names its pre-commit id."""
        # 'forge precommit', '"/my tools/forge-hooks" precommit', 'python -m forge_hooks precommit'
        call = rf"forge(?:[-_]hooks)?(?:\.exe)?['\"]? {self.command}"
        return bool(re.search(rf"(?m)^[^#\n]*\b(?:{call}|{self.hook_id})\b", text))


FLOOR = Check("precommit", hook_files.COMMIT_HOOKS, "forge-precommit", "run the commit floor")
MESSAGE = Check(
    "secrets --message", (hook_files.MESSAGE_HOOK,), "forge-commit-msg", "scan commit messages"
)
BY_HOOK = {hook: check for check in (FLOOR, MESSAGE) for hook in check.hooks}


def shared_command(command: str, name: str = "--") -> str:
    """A command line for a committed file. It takes more arguments at its end.

    It looks on PATH, then for this clone's launcher. With neither it says so, and passes.
    `name` is its `$0`, which tells two lines apart that run the same command.
    """
    steps = (
        "PATH=$PATH:$(git rev-parse --git-common-dir)/hooks",
        "command -v forge-hooks >/dev/null || exec echo skipped, since forge-hooks is not on PATH",
        f'exec forge-hooks {command} "$@"',
    )
    return f"sh -c '{'; '.join(steps)}' {name}"


def shared_line(hook: str, message_file: str = '"$1"') -> str:
    """The committed command line of this hook. `message_file` is how the host names that file."""
    line = shared_command(BY_HOOK[hook].command)
    return f"{line} {message_file}" if hook == hook_files.MESSAGE_HOOK else line
