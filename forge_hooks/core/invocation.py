"""How to name our own command, so that it runs: from here, in a hook, or typed from a repair."""

from __future__ import annotations

import os
import sys
from functools import cache

from forge_hooks.core.paths import slashed

EXE = ".exe" if os.name == "nt" else ""


def own_command(*args: str) -> list[str]:
    """For a child process. The current folder is kept off the import path."""
    return [sys.executable, "-P", "-m", "forge_hooks", *args]


def installed_command() -> list[str]:
    """This installation by its absolute path, for untracked files such as git's hooks."""
    for folder in (os.path.dirname(sys.executable), os.path.dirname(sys.argv[0])):
        script = os.path.abspath(os.path.join(folder, f"forge-hooks{EXE}"))
        if os.path.isfile(script):
            return [slashed(script)]  # as sh and PowerShell both take it
    return own_command()


@cache
def _program() -> tuple[str, ...]:
    # pre-commit puts its own environment on PATH, and the reader's shell does not have it.
    hidden = os.path.dirname(sys.executable) if os.environ.get("PRE_COMMIT") else None
    folders = [folder for folder in os.get_exec_path() if folder != hidden]

    def first_with(name: str) -> str | None:
        return next((f for f in folders if os.path.isfile(os.path.join(f, name + EXE))), None)

    ours = first_with("forge-hooks")
    if ours:  # other tools own a `forge` too
        return ("forge",) if first_with("forge") == ours else ("forge-hooks",)
    return tuple(installed_command())


def forge_command(*args: str) -> str:
    """A shell line such as `forge verify`."""
    import shlex

    return shlex.join([*_program(), *args])


def install_command(requirement: str) -> str:
    """A shell line that adds a package to this installation. One that uv made has no pip."""
    import shlex
    from importlib.util import find_spec

    with_pip = [sys.executable, "-m", "pip", "install"]
    with_uv = ["uv", "pip", "install", "--python", sys.executable]
    return shlex.join([*(with_pip if find_spec("pip") else with_uv), requirement])
