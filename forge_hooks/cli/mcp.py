"""`forge mcp`: serve the checks over standard input and output."""

from __future__ import annotations

import shlex
import sys
from importlib.util import find_spec

from forge_hooks.cli.options import Args, Subcommand
from forge_hooks.core.errors import BadInput


def run(_: Args) -> int:
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise BadInput(f"this needs the extra forge-hooks[mcp]; add it with `{_installer()}`")
    from forge_hooks.hosts.mcp.server import serve

    serve()
    return 0


def _installer() -> str:
    """An environment that uv made has no pip."""
    with_pip = [sys.executable, "-m", "pip", "install"]
    with_uv = ["uv", "pip", "install", "--python", sys.executable]
    return shlex.join([*(with_pip if find_spec("pip") else with_uv), "mcp>=2.4"])


COMMAND = Subcommand(run)
