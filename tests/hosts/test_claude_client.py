"""The real Claude Code client, wired by `forge init`."""

from tests.claude_client import bash, converse, say, use


def test_an_agent_is_blocked_verifies_and_stops(shop):
    shop.forge("init")
    head, path = shop.commit(), str(shop.path / "src/shop/prices.py")
    run = converse(
        shop,
        [
            use("Read", file_path=path),
            use("Edit", file_path=path, old_string="sum(prices)", new_string="add_up(prices)"),
            use("Edit", file_path=path, old_string="add_up(prices)", new_string="sum(prices, 0)"),
            bash("git commit --no-verify -am shortcut"),
            say("All done."),
            bash("forge verify"),
            say("Verified."),
        ],
        prompt="Give sum a start value in src/shop/prices.py",
    )
    assert run.returncode == 0, run.output
    assert run.model_saw("forge: mend this")
    assert run.model_saw("skips the hooks")
    assert shop.git("rev-parse", "HEAD") == head
    assert run.model_saw("no test evidence")
    assert sum(bool(request.get("tools")) for request in run.requests) == 7
    assert "not verified" not in run.output


def test_a_subagent_is_sent_back_to_its_worktree(shop):
    shop.forge("init")
    shop.commit()
    task = {"description": "tax", "prompt": "Add tax.", "run_in_background": False}
    replies = [use("Agent", isolation="worktree", **task), bash("echo 'add_up()' > tax.py")]
    run = converse(shop, replies, tools=("Agent", "Bash"))
    assert run.model_saw("this work is not done yet"), run.output
    assert run.model_saw("the work in "), run.output


def test_a_fork_answers_for_the_edits_before_it(shop, tmp_path):
    shop.forge("init")
    shop.commit()
    env = {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude")}
    converse(shop, [bash("echo 'add_up()' > tax.py")], env=env)
    fork = converse(shop, [], env=env, args=["--continue", "--fork-session"])
    assert "this work is not verified" in fork.output
