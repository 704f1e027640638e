"""The real Claude Code client, wired by `forge init`."""

import json
import os

from tests.claude_client import bash, converse, say, use
from tests.scratch import need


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


def test_its_own_test_run_counts_and_permissions_stay_as_they_were(shop):
    shop.forge("init")
    hidden = "import os\ndef test_hidden():\n    assert 'FORGE_RECORD' not in os.environ\n"
    shop.commit({"tests/test_hidden.py": hidden})
    path = str(shop.path / "src/shop/prices.py")
    run = converse(
        shop,
        [
            use("Read", file_path=path),
            use("Edit", file_path=path, old_string="sum(prices)", new_string="sum(prices, 1)"),
            bash("pytest -q"),
            say("All tests pass."),
            use("Edit", file_path=path, old_string="sum(prices, 1)", new_string="sum(prices, 0)"),
            bash("python -m pytest"),  # not among the allowed commands
            bash("pytest -qq -k test"),  # its output proves nothing
            say("All tests pass."),
        ],
        tools=("Read", "Edit", "Bash(pytest:*)"),
    )
    assert run.model_saw("but these fail: tests/test_prices.py::test_total"), run.output
    assert denied_commands(run) == ["python -m pytest"]
    assert sum(bool(request.get("tools")) for request in run.requests) == 8
    assert "not verified" not in run.output


def test_its_own_runs_of_vitest_count_too(repo):
    tools = os.path.dirname(need("vitest"))
    script = '{"scripts": {"test": "vitest run --globals"}}'
    tests = {
        f"{n}.test.js": f"import n from './{n}'; it('is', () => expect(n).toBe(1))" for n in "ab"
    }
    repo.write({"package.json": script, "a.js": "export default 1", "b.js": "export default 1"})
    repo.write({".gitignore": "node_modules\n", "node_modules/.bin/.keep": ""} | tests)
    os.symlink(f"{tools}/vitest", repo.path / "node_modules/.bin/vitest")
    repo.forge("init")
    repo.commit()
    path = str(repo.path / "a.js")
    run = converse(
        repo,
        [
            use("Read", file_path=path),
            use("Edit", file_path=path, old_string="1", new_string="2"),
            bash("npm test"),
            say("All tests pass."),
            use("Edit", file_path=path, old_string="2", new_string="2 - 1"),
            bash("npx vitest run --globals a.test.js"),  # `b.test.js` stands
            say("All tests pass."),
        ],
        tools=("Read", "Edit", "Bash(npm test)", "Bash(npx vitest:*)"),
    )
    assert run.model_saw("but these fail: a.test.js > is"), run.output
    assert denied_commands(run) == []
    assert sum(bool(request.get("tools")) for request in run.requests) == 7
    assert "not verified" not in run.output


def denied_commands(run):
    ending = json.loads(next(line for line in run.output.split("\n") if '"type":"result"' in line))
    return [each["tool_input"]["command"] for each in ending["permission_denials"]]
