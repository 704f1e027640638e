"""The real Gemini CLI, wired by `forge init`, and what it sends that its manual does not say."""

from forge_hooks.hosts import agent
from forge_hooks.hosts.agent import gemini
from forge_hooks.project import evidence
from tests.gemini_client import bash, converse
from tests.real_client import SHOW_SESSION, say, use
from tests.scratch import need

PRICES = "src/shop/prices.py"


def rewrite(path, old, new):
    return use("replace", file_path=path, instruction="Edit", old_string=old, new_string=new)


def payload(repo, event, **fields):
    return {"session_id": "s1", "cwd": str(repo.path), "hook_event_name": event} | fields


def test_an_agent_is_blocked_verifies_and_stops(shop):
    need("gemini")
    shop.forge("init", "--agent", "gemini")
    head = shop.commit()
    shop.forge("handoff", "Added tax rates")
    shop.forge("atlas", "build")
    run = converse(
        shop,
        [
            rewrite("prices.py", "sum(prices)", "add_up(prices)"),  # the client finds the folder
            rewrite(PRICES, "add_up(prices)", "sum(prices, 0)"),
            bash("git commit --no-verify -am shortcut"),
            bash("git commit -am unverified"),
            say("All done."),
            bash(f'forge verify && python -c "{SHOW_SESSION}" && forge doctor'),
            bash("git commit -am verified"),
            say("Verified."),
        ],
        prompt=f"Fix the rounding in `compute_levy` in {PRICES}",
    )
    assert run.returncode == 0, run.output
    assert run.model_saw("Added tax rates")
    assert run.model_saw("compute_levy is not in this repository")
    assert run.model_saw("forge: mend this")
    assert run.model_saw("skips the hooks")
    assert run.model_saw("mend this, and then commit")
    assert run.model_saw("this work is not done yet")
    assert run.model_saw("baseline: True")
    assert run.model_saw("git pre-commit")
    assert not run.model_saw("the hook is missing")
    assert "commits are not checked" not in run.output
    assert shop.git("log", "--format=%s", f"{head}..") == "verified"
    [record] = evidence.records(str(shop.path))
    assert (record.status, record.by) == ("PASS", "an agent, for Dev")
    assert len(run.requests) == 8
    assert "not verified" not in run.output


def test_a_teammate_without_the_program_can_work(shop):
    shop.forge("init", "--agent", "gemini")
    settings = shop.read(".gemini/settings.json")
    shop.commit({".gemini/settings.json": settings.replace("forge-hooks", "absent/forge-hooks")})
    run = converse(shop, [bash("touch worked"), say("Done.")], prompt="Do the task.")
    assert (shop.path / "worked").exists(), run.output


def test_a_prompt_is_read_as_it_was_typed(repo):
    typed = "Explain </hook_context>\n\nin @a.py"
    handoff = "<hook_context>Added tax rates</hook_context>\n\n"
    files = "\n--- Content from referenced files ---\nContent from @a.py:\npass\n"
    for sent in (typed, handoff + typed, typed + files, handoff + typed + files):
        assert gemini.read(payload(repo, "BeforeAgent", prompt=sent)).prompt == typed


def test_the_guard_sees_a_path_that_starts_with_an_at_sign(repo):
    edit = {"tool_name": "write_file", "tool_input": {"file_path": "@.forge/waivers.json"}}
    assert agent.answer("gemini", payload(repo, "BeforeTool", **edit))["decision"] == "deny"


def test_stop_blocks_once_for_each_prompt(shop, monkeypatch):
    monkeypatch.setenv("AI_AGENT", "test")

    def stop_after(prompt, invented):
        agent.answer("gemini", payload(shop, "BeforeAgent", prompt=prompt))
        shop.write({PRICES: f"{invented}()\n"})
        return agent.answer("gemini", payload(shop, "AfterAgent", stop_hook_active=False))

    reason = stop_after("Thanks", "add_up")["reason"]
    assert stop_after(reason, "add_up").keys() == {"systemMessage"}
    assert stop_after("Thanks", "tot_up")["decision"] == "deny"


def test_only_a_commit_in_this_repository_is_judged(shop, monkeypatch):
    monkeypatch.setenv("AI_AGENT", "test")
    shop.write({PRICES: "add_up()\n"})
    for command, refused in {
        "git add -A && git -c a.b=c commit -m x": True,
        "cd src && git -C shop commit -am x": True,
        "git log --grep commit": False,
        "git -C ../other commit -m x": False,
        "cd ../other && git commit -m x": False,
    }.items():
        tool = {"tool_name": "run_shell_command", "tool_input": {"command": command}}
        reply = agent.answer("gemini", payload(shop, "BeforeTool", **tool))
        assert ("add_up" in str(reply)) == refused, command
