"""`forge mcp`: serve the checks over standard input and output."""

from __future__ import annotations

from importlib.util import find_spec

from forge_hooks.cli.options import Args, Subcommand
from forge_hooks.core.errors import BadInput
from forge_hooks.core.invocation import install_command


def run(_: Args) -> int:
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        install = install_command("mcp>=2.4")
        raise BadInput(f"this needs the extra forge-hooks[mcp]; add it with `{install}`")
    from forge_hooks.hosts.mcp.server import serve

    serve()
    return 0


COMMAND = Subcommand(run)
