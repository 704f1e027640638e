"""`forge hook`: answer one event of an agent's host. It prints one JSON object or nothing."""

from __future__ import annotations

import json
import os
import sys
from codecs import BOM_UTF8

from forge_hooks.cli.options import Args, Option, Subcommand
from forge_hooks.core.errors import BadInput
from forge_hooks.hosts import agent

PAYLOAD_LIMIT = 20_000_000


def run(args: Args) -> int:
    raw = sys.stdin.buffer.read(PAYLOAD_LIMIT + 1)
    if len(raw) > PAYLOAD_LIMIT:
        raise BadInput("the hook's payload is over the limit of 20 MB")
    try:
        payload = json.loads(raw.removeprefix(BOM_UTF8))  # Cursor on Windows sends two marks
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise BadInput("`forge hook` expects one JSON object on standard input")
    os.environ["AI_AGENT"] = args.agent  # a hook event always comes from an agent
    reply = agent.answer(args.agent, payload)
    if reply:
        print(json.dumps(reply))
    return 0


COMMAND = Subcommand(
    run, Option("--agent", choices=agent.DIALECTS, default="claude", help="whose event this is")
)
