"""The real Codex client, wired by `forge init`, with its commands in its own sandbox."""

from forge_hooks.core.session import Session
from forge_hooks.hosts.agent import codex
from forge_hooks.project import evidence
from tests.codex_client import bash, converse, patch
from tests.real_client import SHOW_SESSION, say
from tests.scratch import need

PRICES = "src/shop/prices.py"


def rewrite(old, new):
    return patch(f"*** Update File: {PRICES}", "@@", f"-    return {old}", f"+    return {new}")


def test_an_agent_is_blocked_verifies_and_stops(shop):
    need("codex")
    shop.forge("init", "--agent", "codex")
    shop.commit()
    shop.forge("handoff", "Added tax rates")
    shop.forge("atlas", "build")
    run = converse(
        shop,
        [
            rewrite("sum(prices)", "add_up(prices)"),
            rewrite("add_up(prices)", "sum(prices, 0)"),
            bash("git commit --no-verify -am shortcut"),
            say("All done."),
            bash(f'forge verify && python -c "{SHOW_SESSION}"'),
            say("Verified."),
        ],
        prompt=f"Fix the rounding in `compute_levy` in {PRICES}",
    )
    assert run.returncode == 0, run.output
    assert run.model_saw("Added tax rates")
    assert run.model_saw("compute_levy is not in this repository")
    assert run.model_saw("forge: mend this")
    assert run.model_saw("skips the hooks")
    assert run.model_saw("no test evidence")
    assert run.model_saw("baseline: True"), run.output
    [record] = evidence.records(str(shop.path))
    assert (record.status, record.by) == ("PASS", "an agent, for Dev")
    assert len(run.requests) == 6
    # The client does not print a hook's message, so repeat its last stop.
    [session] = Session.all_in(str(shop.path))
    assert shop.hook("Stop", session_id=session.name) == {}


def test_a_subagent_belongs_to_the_session_of_its_parent(repo, monkeypatch):
    monkeypatch.setenv("CODEX_SESSION_ID", "parent")
    monkeypatch.setenv("CODEX_THREAD_ID", "child")
    assert Session.current(str(repo.path)).name == "parent"


def test_an_indented_header_names_a_file_except_in_an_update():
    lines = [
        "*** Begin Patch",
        "  *** Add File: a.py",
        "+pass",
        " *** Delete File: b.py",
        "\t*** Update File: c.py",
        "*** Move to: d.py",
        " *** Delete File: context.py",
        "*** End Patch",
    ]
    payload = {"hook_event_name": "PreToolUse", "cwd": "/r", "tool_name": "apply_patch"}
    event = codex.read(payload | {"tool_input": {"command": "\n".join(lines)}})
    assert event.paths == ["/r/a.py", "/r/d.py", "/r/b.py", "/r/c.py"]
