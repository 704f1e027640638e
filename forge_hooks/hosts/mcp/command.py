"""Running one `forge` command for a tool call.

Each call has a process of its own. So nothing cached outlives an edit, a slow check holds up no
other, and a cancelled call can be ended together with all that it started.
"""

from __future__ import annotations

import json
import os
import signal
import sys
from asyncio import create_subprocess_exec
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from typing import Any, NoReturn

import anyio
from mcp.server.mcpserver.exceptions import ToolError

from forge_hooks.core.errors import cause_of
from forge_hooks.core.git import foreign_environment
from forge_hooks.core.invocation import own_command

MOST_ITEMS = 50
RUNNING: set[Process] = set()


async def forge(
    folder: str, *command: str, operands: list[str] | None = None, stdin: str = ""
) -> dict[str, Any]:
    """The command's JSON. Bad input is an error of the tool, in the command's own words."""
    argv = own_command(*command, "--json", *(["--", *operands] if operands else []))
    env = foreign_environment() | {"AI_AGENT": "mcp"}  # whoever calls a tool is an agent
    try:
        child = await create_subprocess_exec(
            *argv, cwd=folder, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
        )
    except OSError as error:
        raise ToolError(cause_of(error)) from None
    except ValueError:
        raise ToolError("an argument holds a character that no name or path can") from None
    RUNNING.add(child)
    try:
        output, errors = await child.communicate(stdin.encode(errors="replace"))
    finally:
        _kill(child)
        RUNNING.remove(child)
        with anyio.CancelScope(shield=True):
            await child.wait()
    if not output:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise ToolError(cause or f"forge ended with status {child.returncode}")
    return _bounded(json.loads(output))


async def advice(
    folder: str, *command: str, operands: list[str] | None = None, stdin: str = ""
) -> dict[str, Any]:
    """Like `forge`, but INCOMPLETE is an error of the tool, since advice has no status."""
    document = await forge(folder, *command, operands=operands, stdin=stdin)
    if document.get("status") == "INCOMPLETE":
        raise ToolError("; ".join(document["incomplete"]))
    return document


def end_with_all_calls(number: int, _: object) -> NoReturn:
    """The signal handler: kill every call and exit. An exception would leave the SDK waiting."""
    for child in RUNNING:
        _kill(child)
    os._exit(128 + number)


def _kill(child: Process) -> None:
    with suppress(ProcessLookupError, PermissionError):  # all of its group have ended already
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)


def _bounded(document: dict[str, Any]) -> dict[str, Any]:
    """The document with each list cut to `MOST_ITEMS`, and the rest counted in `KEY_omitted`."""
    result: dict[str, Any] = {}
    for key, value in document.items():
        result[key] = _bounded(value) if isinstance(value, dict) else value
        if isinstance(value, list) and len(value) > MOST_ITEMS:
            result |= {key: value[:MOST_ITEMS], f"{key}_omitted": len(value) - MOST_ITEMS}
    return result
