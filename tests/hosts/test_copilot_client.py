"""GitHub Copilot: its real CLI, and VS Code's payloads in the shapes that its docs give."""

import json

import pytest

from forge_hooks.hosts.agent import copilot
from tests.copilot_client import bash, converse
from tests.real_client import SHOW_SESSION, say, use
from tests.scratch import need

PRICES = "src/shop/prices.py"
PATCH = "*** Begin Patch\n*** Add File: a.py\n+pass\n*** End Patch\n"


def test_an_agent_is_blocked_verifies_and_stops(shop):
    need("copilot")
    shop.forge("init", "--agent", "copilot", "--agent", "claude")  # the CLI runs both files
    shop.commit()
    shop.forge("handoff", "Added tax rates")
    shop.forge("atlas", "build")

    def rewrite(old, new):
        return use("edit", path=f"{shop.path}/{PRICES}", old_str=old, new_str=new)

    run = converse(
        shop,
        [
            rewrite("sum(prices)", "add_up(prices)"),
            rewrite("add_up(prices)", "sum(prices, 0)"),
            bash("git commit --no-verify -am shortcut"),
            say("Finished."),
            bash(f'forge verify && python -c "{SHOW_SESSION}"'),
            say("Verified."),
        ],
        prompt=f"Fix the rounding in `compute_levy` in {PRICES}",
    )
    assert run.returncode == 0, run.output
    assert json.dumps(run.histories[-1]).count("Added tax rates") == 1
    assert run.model_saw("compute_levy is not in this repository")
    assert run.model_saw("forge: mend this")
    assert run.model_saw("skips the hooks")
    assert run.model_saw("is not done yet")
    assert run.model_saw("baseline: True"), run.output
    assert len(run.requests) == 6


@pytest.mark.parametrize(
    ("tool", "given", "paths"),
    [
        ("Write", {"path": "a.py"}, ["/r/a.py"]),
        ("Edit", PATCH, ["/r/a.py"]),
        ("apply_patch", {"input": PATCH}, ["/r/a.py"]),
        ("create_file", {"filePath": "/r/a.py"}, ["/r/a.py"]),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": "a.py"}]}, ["/r/a.py"]),
        ("Edit", {"command": "view", "path": "a.py"}, None),
        ("read_file", {"filePath": "a.py"}, None),
    ],
)
def test_each_edit_tool_names_its_files(tool, given, paths):
    event = copilot.read(
        {"hook_event_name": "PreToolUse", "cwd": "/r", "tool_name": tool, "tool_input": given}
    )
    assert (event and event.paths) == paths


def test_vs_code_finds_a_block_where_it_looks(shop):
    def send(event):
        payload = {"hookEventName": event, "sessionId": "v1", "cwd": str(shop.path)}
        return shop.forge("hook", "--agent", "copilot", stdin=json.dumps(payload)).stdout

    send("SessionStart")
    shop.write({PRICES: "def total(prices):\n    return add_up(prices)\n"})
    assert json.loads(send("Stop"))["hookSpecificOutput"]["decision"] == "block"


def test_claude_codes_hooks_answer_copilot_in_its_own_words(shop):
    shop.write({"tax.py": "print(nope)\n"})
    edit = {"tool_name": "Write", "tool_input": {"path": "tax.py"}, "timestamp": "now"}
    reply = shop.hook("PostToolUse", env={"COPILOT_CLI": "1"}, **edit)
    assert "nope" in reply["additionalContext"]
