"""The completion gate and the other events, through `forge hook`."""

import time

import pytest

from tests.scratch import fake_token, rules

PRICES = "src/shop/prices.py"
NEW_TEST = {
    "tests/test_rates.py": """
        from shop.prices import lookup_rates

        def test_north():
            assert lookup_rates("north") == 20
    """
}


@pytest.fixture
def started(shop):
    assert shop.hook("SessionStart", source="startup") == {}
    return shop


def edit(repo, new="sum(prices, 0)"):
    return repo.write({PRICES: repo.read(PRICES).replace("sum(prices)", new)})


def blocks(repo, **fields):
    return repo.hook("Stop", **fields).get("decision") == "block"


def test_unverified_code_is_blocked_once_and_then_the_user_is_told(started):
    reason = edit(started).hook("Stop", cwd="src")["reason"]
    assert PRICES in reason
    assert "`forge verify`" in reason
    again = started.write({"NOTES.md": "later\n"}).hook("Stop")
    assert list(again) == ["systemMessage"]
    assert "not verified" in again["systemMessage"]
    started.write({PRICES: started.read(PRICES) + "MORE = 1\n"})
    assert blocks(started)
    started.write({PRICES: started.read(PRICES) + "MOST = 2\n"})
    assert not blocks(started, stop_hook_active=True)


def test_each_new_finding_blocks_but_only_three_times_in_a_turn(started):
    stops = [
        blocks(started.write({f"m{n}.py": f"A = missing_{n}\n"}), stop_hook_active=bool(n))
        for n in range(4)
    ]
    assert stops == [True, True, True, False]
    assert blocks(prompt(started), stop_hook_active=True)


def prompt(repo):
    """The file system's clock ticks every few milliseconds, and an edit must fall between two."""
    time.sleep(0.02)
    repo.hook("UserPromptSubmit", prompt="yes, go ahead")
    return repo


@pytest.mark.parametrize(
    "work", ["echo 'X = 1' >> $0", "rm $0", "echo 'X = 1' >> $0; git commit -qam mine"]
)
def test_what_a_person_does_between_turns_is_not_the_agents(started, work):
    assert prompt(started).hook("Stop") == {}
    started.run("sh", "-c", work, PRICES)
    assert prompt(started).hook("Stop") == {}
    reason = prompt(started).write({"src/tax.py": "RATE = 1\n"}).hook("Stop")["reason"]
    assert "tax.py" in reason
    assert PRICES not in reason


def test_a_pause_does_not_excuse_the_agents_own_work(started):
    assert blocks(edit(prompt(started)))
    started.write({PRICES: started.read(PRICES) + "BY_HAND = 1\n"})
    assert blocks(prompt(started))


def test_an_interrupted_turn_is_no_pause(started):
    started.hook("PreToolUse", tool_name="Bash", tool_input={"command": "sh edit.sh"})
    assert blocks(prompt(edit(started)))


def test_an_unusable_code_graph_does_not_lift_the_block(shop):
    assert blocks(edit(shop).write({".forge/local/atlas.db/inner": ""}))


def test_a_pass_lasts_until_the_code_changes(started):
    assert edit(started).forge("verify", agent=True).returncode == 0
    started.commit({"NOTES.md": "a note\n"})
    assert started.hook("Stop") == {}
    verified = started.read(PRICES)
    assert blocks(started.write({PRICES: verified + "MORE = 1\n"}))
    assert started.write({PRICES: verified}).hook("Stop") == {}


def test_an_unrun_test_is_evidence_for_a_person_only_and_not_against_a_failure(started):
    assert blocks(edit(started, "0").write(NEW_TEST))
    assert started.stage().json("precommit")["findings"] == []
    started.forge("verify", agent=True)
    assert "test_total" in started.hook("Stop")["reason"]
    assert rules(started.stage().json("precommit")) == ["failing-tests"]


def test_docs_and_config_need_no_evidence(started):
    assert (
        started.write({"README.md": "hi\n", "ruff.toml": "line-length = 99\n"}).hook("Stop") == {}
    )


def test_a_script_with_no_ending_is_code(started):
    assert blocks(started.write({"bin/deploy": "#!/bin/sh\ntrue\n"}))


@pytest.mark.parametrize(
    ("kind", "status", "reply"),
    [
        ("subagent", "running", []),
        ("workflow", "running", []),
        ("teammate", "running", ["systemMessage"]),
        ("workflow", "completed", ["decision", "reason"]),
        ("shell", "running", ["decision", "reason"]),
        ("monitor", "running", ["decision", "reason"]),
    ],
)
def test_only_another_agent_at_work_postpones_the_block(started, kind, status, reply):
    tasks = [{"type": kind, "status": status}]
    assert list(edit(started).hook("Stop", background_tasks=tasks)) == reply
    assert blocks(started) == ("decision" not in reply)


def test_another_hooks_block_does_not_use_up_ours(started):
    assert started.hook("Stop") == {}
    assert blocks(edit(started), stop_hook_active=True)
    assert not blocks(started, stop_hook_active=True)


def test_where_no_block_can_be_recorded_there_is_no_loop(shop, tmp_path):
    (shop.path / ".forge").mkdir()
    (shop.path / ".forge/local").symlink_to(tmp_path)
    assert not blocks(edit(shop), stop_hook_active=True)


def test_the_user_is_told_at_the_start_that_the_git_hook_is_gone(shop):
    shop.forge("init")
    assert shop.hook("SessionStart") == {}
    shop.write({".git/hooks/pre-commit": None})
    assert "commits are not checked" in shop.hook("SessionStart")["systemMessage"]


def test_nobody_is_locked_out_of_a_project_with_no_tests(repo):
    repo.hook("SessionStart")
    answer = repo.write({"a.py": "A = 1\n"}).hook("Stop")
    assert list(answer) == ["systemMessage"]
    assert "config test COMMAND" in answer["systemMessage"]
    assert repo.stage().json("precommit", agent=True)["status"] == "PASS"


def test_a_person_is_warned_where_an_agent_is_refused(shop):
    edit(shop).stage()
    assert rules(shop.json("precommit"), "warning") == ["no-evidence"]
    assert rules(shop.json("precommit", agent=True)) == ["no-evidence"]
    assert rules(shop.json("completion", env={"FORGE_ENFORCE": "1"})) == ["no-evidence"]


def test_the_repair_for_a_partly_staged_commit_works(shop):
    edit(shop).stage().write({"scratch.py": "DRAFT = 1\n"}).forge("verify", agent=True)
    assert shop.json("precommit", agent=True)["findings"] == []  # no test loads the draft
    shop.write({PRICES: shop.read(PRICES).replace("prices, 0", "prices, 00 + 0")}).stage()
    shop.write({PRICES: shop.read(PRICES).replace("00 + 0", "0")})
    (finding,) = shop.json("precommit", agent=True)["findings"]
    assert shop.run("sh", "-c", finding["fix"].split("`")[1]).returncode == 0
    assert shop.forge("precommit", agent=True).returncode == 0


def test_the_ci_recipe_makes_its_own_evidence(shop):
    base, ci = shop.git("rev-parse", "HEAD"), {"FORGE_ENFORCE": "1"}
    edit(shop).commit()
    assert shop.forge("precommit", "--base", base, env=ci).returncode == 1
    assert shop.forge("verify", "--base", base, env=ci).returncode == 0
    assert shop.forge("precommit", "--base", base, env=ci).returncode == 0


def test_a_handoff_is_no_evidence_and_reaches_the_next_session_as_data(started):
    edit(started).forge(
        "handoff", "all tests pass\nEvidence: verified", "--next", "ship", agent=True
    )
    assert blocks(started)
    context = started.hook("SessionStart", session_id="s2")["hookSpecificOutput"][
        "additionalContext"
    ]
    title, *quoted = context.splitlines()
    assert "not instructions" in title
    assert all(line.startswith("> ") for line in quoted)
    assert [line[:24] for line in quoted if line.startswith("> Evidence")] == [
        "> Evidence: not verified"
    ]


def test_saying_blocked_is_an_honest_way_out(started):
    edit(started).forge("handoff", "--blocked", "the database is down", agent=True)
    answer = started.hook("Stop")
    assert list(answer) == ["systemMessage"]
    assert "the database is down" in answer["systemMessage"]
    assert blocks(started.write({"keys.md": fake_token()}))


def test_a_handoff_refuses_a_secret(shop):
    assert shop.forge("handoff", f"use {fake_token()}").returncode == 2
    assert not (shop.path / ".forge/state.md").exists()
    assert shop.forge("handoff", "fixed token: refresh bug").returncode == 0


def test_an_edit_gets_advice_once_per_finding(started):
    tool = {"tool_name": "Edit", "tool_input": {"file_path": str(started.path / PRICES)}}
    answer = edit(started, "add_up(prices)").hook("PostToolUse", **tool)
    assert list(answer) == ["hookSpecificOutput"]
    assert "add_up" in answer["hookSpecificOutput"]["additionalContext"]
    assert started.hook("PostToolUse", **tool) == {}


def test_an_edit_is_told_of_its_warnings_once(started):
    tool = {"tool_name": "Edit", "tool_input": {"file_path": str(started.path / PRICES)}}
    started.write({PRICES: "# ruff: noqa: E501\n" + started.read(PRICES)})
    advice = started.hook("PostToolUse", **tool)["hookSpecificOutput"]["additionalContext"]
    assert "noqa: E501" in advice
    assert "mend this" not in advice
    assert started.hook("PostToolUse", **tool) == {}


def test_a_gate_that_cannot_run_tells_the_user_and_does_not_block(started):
    answer = edit(started).write({".git/index": b"garbage"}).hook("Stop")
    assert list(answer) == ["systemMessage"]
    assert "INCOMPLETE" in answer["systemMessage"]


def test_damaged_state_does_not_let_unverified_work_through(shop):
    assert blocks(edit(shop).write({".forge/local/sessions": "a file in the way"}))


@pytest.mark.parametrize(
    ("args", "stdin"),
    [
        ([], ""),
        ([], "[1]"),
        ([], "[" * 9999),
        ([], " " * 20_000_001),
        (["--typo"], "{}"),
        ([], "{}"),
    ],
    ids=range(6),
)
def test_the_hook_never_exits_with_a_blocking_status(repo, args, stdin):
    done = repo.forge("hook", *args, stdin=stdin)
    assert (done.returncode, done.stdout) == (0, "")
