"""The real Claude Code client, and a scripted model that speaks the Messages API to it."""

import json
import os

from tests.real_client import MODEL_URL, SYSTEM_PATH, drive, named_events, say, use
from tests.scratch import need

__all__ = ["SYSTEM_PATH", "TOOLS", "bash", "converse", "say", "use"]

ROUTE, HISTORY = "/v1/messages", "messages"
TOOLS = ("Read", "Write", "Edit", "Bash")
ENV = {
    "ANTHROPIC_API_KEY": "dummy",
    "ANTHROPIC_BASE_URL": MODEL_URL,
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_ERROR_REPORTING": "1",
    "DISABLE_TELEMETRY": "1",
}


def bash(command):
    return use("Bash", command=command)


def converse(repo, replies, *, prompt="Do the task.", tools=TOOLS, args=(), env=None, program=()):
    """`program` replaces the usual arguments, for a subcommand such as `plugin validate`."""
    client = os.path.realpath(need("claude"))
    chat = ["--print", "--verbose", "--output-format", "stream-json", "--include-hook-events"]
    argv = [client, *(program or [*chat, "--allowedTools", ",".join(tools)]), *args]
    return drive(__name__, repo, argv, replies, prompt=prompt, env=(env or {}) | ENV)


def is_turn(request):
    """A request without tools is the client's own housekeeping."""
    return bool(request.get("tools"))


def events(reply, number):
    calls = reply["type"] == "tool_use"
    if calls:
        opening = reply | {"id": f"toolu_{number}", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}
    else:
        opening, delta = say(""), {"type": "text_delta", "text": reply["text"]}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    stream = {
        "message_start": {"message": message | {"content": [], "usage": usage}},
        "content_block_start": {"index": 0, "content_block": opening},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {
            "delta": {"stop_reason": "tool_use" if calls else "end_turn"},
            "usage": usage,
        },
        "message_stop": {},
    }
    return named_events(stream)
