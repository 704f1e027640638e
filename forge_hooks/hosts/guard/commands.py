"""The guard's rules for each command of a script: its variables, its program and its files."""

from __future__ import annotations

import os
from collections.abc import Iterator

from forge_hooks.core.actor import AGENT_VARIABLES
from forge_hooks.core.root import find_root
from forge_hooks.core.shell import EVERY_VARIABLE, Command, commands
from forge_hooks.hosts.guard import files, git

OURS = ("forge", "forge-hooks", "forge_hooks")
HOOK_MANAGERS = ("pre-commit", "pre_commit", "prek", "lefthook", "husky")
SKIP_LISTS = ("SKIP", "PREK_SKIP", "LEFTHOOK_EXCLUDE")
SWITCHES = ("HUSKY", "LEFTHOOK", "FORGE_ENFORCE")


def first_objection(script: str, cwd: str) -> str | None:
    root = find_root(cwd)
    for command, folder in _with_folders(script, cwd, root):
        program, arguments = _program(command)
        reason = (
            _by_variables(command, program)
            or _by_program(program, arguments, folder)
            or files.objection(command, folder, root)
        )
        if reason:
            return reason
    return None


def git_commands_here(script: str, cwd: str) -> Iterator[tuple[str, list[str]]]:
    """The name and arguments of each git command in the repository that the script starts in."""
    root = find_root(cwd)
    for command, folder in _with_folders(script, cwd, root):
        if command.program == "git":
            options, name, arguments = git.split(command.words[1:])
            moves = [value for option, value in options if option == "-C"]
            if find_root(files.located(os.path.join("", *moves), folder, root)) == root:
                yield name, arguments


def _with_folders(script: str, cwd: str, root: str | None) -> Iterator[tuple[Command, str]]:
    """Each command with the folder that it runs in. A `cd` ends with its subshell."""
    moves: list[tuple[tuple[int, ...], str]] = [((), cwd)]
    for command in commands(script):
        shells = command.subshells
        moves = [move for move in moves if move[0] == shells[: len(move[0])]]
        yield command, (cwd := moves[-1][1])
        match command.words:
            case ["cd", "-"] | ["popd"]:
                moves.append((shells, moves[-2:][0][1]))
            case ["cd" | "pushd", *_, target]:
                moves.append((shells, files.located(target, cwd, root)))


def _program(command: Command) -> tuple[str, list[str]]:
    if command.program.startswith("python") and "-m" in command.words[1:-1]:
        module, *arguments = command.words[command.words.index("-m") + 1 :]
        return module, arguments
    return command.program, command.words[1:]


def _by_variables(command: Command, program: str) -> str | None:
    # A variable given to one other program, such as a test runner, reaches no gate.
    if program not in ("", "git", *OURS, *HOOK_MANAGERS):
        return None
    for name, value in command.variables.items():
        cleared = value in (None, "", "0", "false")
        if name in (*AGENT_VARIABLES, EVERY_VARIABLE) and cleared:
            return "it hides the variables that tell the gates an agent is at work"
        if value is None:
            continue
        skips = name in SKIP_LISTS and ("forge" in value.lower() or "$" in value)
        if skips or (name in SWITCHES and cleared) or name == "PRE_COMMIT_FROM_REF":
            return f"{name} would switch the gates off"
        if name.startswith("GIT_CONFIG") and git.HOOKS_PATH in value.lower():
            return git.MOVES_HOOKS
    return None


def _by_program(program: str, arguments: list[str], cwd: str) -> str | None:
    if "--help" in arguments:
        return None
    if program == "git":
        return git.objection(arguments, lambda alias: first_objection(alias, cwd))
    if program in HOOK_MANAGERS and "uninstall" in arguments:
        return "it removes the git hooks"
    if {"uninstall", "remove"} & set(arguments) and set(OURS[1:]) & set(arguments):
        return "it uninstalls the gates"
    if program in OURS:
        match arguments:
            case ["waive", *rest] if "--list" not in rest:
                return "only a person can waive a finding"
            case ["init" | "harden", *rest] if "--remove" in rest and "--dry-run" not in rest:
                return "it removes the gates' wiring"
            case ["config", *rest] if key := _guarded_key(rest):
                return f"only a person can change the {key} setting"
            case ["hook", *_]:
                return "hook events come from the host, not from the agent"
    return None


def _guarded_key(arguments: list[str]) -> str | None:
    """The guarded setting that these arguments of `forge config` would write."""
    from forge_hooks.core.settings import SETTINGS

    key, *value = [word for word in arguments if not word.startswith("--")] or [""]
    setting = SETTINGS.get(key.partition(".")[0])
    return key if setting and setting.guarded and (value or "--unset" in arguments) else None
