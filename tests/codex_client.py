"""The real Codex client, and a scripted model that speaks the Responses API to it."""

import json

from tests.real_client import MODEL_URL, drive, named_events, use
from tests.scratch import need

ROUTE, HISTORY = "/v1/responses", "input"
CONFIG = f"""\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "{MODEL_URL}/v1"
env_key = "SCRIPTED_KEY"
"""
# The second flag stands for a person's consent in `/hooks`, which needs a terminal.
TRUST = ("--trust", "--dangerously-bypass-hook-trust")


def call(tool, argument):
    """Codex's models reach their tools through a line of JavaScript."""
    return use("exec", code=f"text(await tools.{tool}({json.dumps(argument)}))")


def bash(command):
    """A login shell may reset PATH, and so lose the `forge` under test."""
    return call("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000})


def patch(*lines):
    return call("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


def converse(repo, replies, *, prompt):
    argv = [need("node"), need("codex"), "exec", "--sandbox", "workspace-write", *TRUST]
    files, env = {".codex/config.toml": CONFIG}, {"SCRIPTED_KEY": "dummy"}
    return drive(__name__, repo, argv, replies, prompt=prompt, env=env, home_files=files)


def is_turn(_request):
    return True


def events(reply, number):
    if reply["type"] == "tool_use":
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": reply["name"]}
        item["input"] = reply["input"]["code"]
    else:
        item = {"type": "message", "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": reply["text"]}]
    response = {"response": {"id": f"resp_{number}"}}
    return named_events(
        {
            "response.created": response,
            "response.output_item.done": {"item": item},
            "response.completed": response,
        }
    )
