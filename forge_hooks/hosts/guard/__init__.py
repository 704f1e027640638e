"""Telling whether a shell command would switch the gates off or go round them.

This is a guard rail for an agent in a hurry, not a boundary: a script on disk is not read.
"""

from __future__ import annotations

from forge_hooks.core.paths import slashed

# Loading the shell grammar costs more than the whole hook, so a command that holds none of these
# is let through unparsed.
TELLTALES = (
    "commit", "--no-v", "hook", "forge", "skip", "husky", "prek", ".git", "git am", "fast-import",
    "claude", "_agent", "codex", "gemini", "cursor", "copilot", "opencode", "env -", "$'",
    "update-index",
)  # fmt: skip


def objection(script: str, cwd: str) -> str | None:
    """Why the command is refused, or None."""
    unquoted = script.translate(str.maketrans("", "", "'\"\\")).lower()
    inside_state = "/.git" in slashed(cwd) or "/.forge" in slashed(cwd)
    if not inside_state and not any(sign in unquoted or sign in script for sign in TELLTALES):
        return None
    from forge_hooks.hosts.guard.commands import first_objection

    return first_objection(script, cwd)


def makes_commit(script: str, cwd: str) -> bool:
    """Whether the script runs `git commit` in the repository that it starts in."""
    if "commit" not in script:
        return False
    from forge_hooks.hosts.guard.commands import git_commands_here

    return any(name == "commit" for name, _ in git_commands_here(script, cwd))


def resumes_am(script: str, cwd: str) -> bool:
    """Whether the script commits a patch that `git am` could not apply by itself."""
    if " am " not in script:
        return False
    from forge_hooks.hosts.guard.commands import git_commands_here

    return any(
        name == "am" and {"--continue", "--resolved", "-r"}.intersection(arguments)
        for name, arguments in git_commands_here(script, cwd)
    )
