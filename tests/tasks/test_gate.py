"""What a verification may record, and what a seal accepts."""

import shutil

import pytest

from forge_hooks.tasks import checks
from forge_hooks.tasks.store.board import Board
from tests.scratch import fake_token
from tests.task_board import Tasks


def type_status(tasks, verified):
    text = f"# STATUS — a\nslug: a\nstatus: executed\nverified: {verified}\n"
    tasks.repo.write({".forge/STATUS.md": text, ".forge/run.md": "# Run\n"})
    (tasks.top / "running.md").unlink(missing_ok=True)


def test_yes_points_at_evidence_that_ends_with_an_edit_and_returns_with_its_undoing(tasks):
    tasks.start().code().ok("verify", agent=True)
    (record,) = (tasks.top / "local/evidence").iterdir()
    assert f"evidence {record.name[:16]}" in tasks.read("STATUS.md")
    verified = tasks.repo.read("app.sh")
    assert tasks.code()("done").rule == "stale-evidence"
    assert tasks("status")["next"]["step"] == "verify"
    tasks.repo.commit({"app.sh": verified, "README.md": "a note\n"})
    tasks.ok("done", agent=True)
    claims = [path.read_text() for path in tasks.top.glob("ledger/*/*.json")]
    assert ["solution" in claim and "app.sh" in claim for claim in claims] == [True]


@pytest.mark.parametrize(
    "typed", ["yes (I checked)", "skipped (trust me)", "n/a (docs)", "YES", "maybe"]
)
def test_an_agent_cannot_seal_on_text_that_it_typed(tasks, typed):
    type_status(tasks.start().code(), typed)
    before = tasks.files()
    assert tasks("done", agent=True).code == 1
    assert tasks.files() == before


def test_a_typed_yes_holds_once_the_tests_have_passed_on_that_code(tasks):
    type_status(tasks.start().code(), "yes (by hand)")
    tasks.repo.forge("verify")
    tasks.ok("done")


def test_a_persons_word_is_marked_and_an_agents_is_measured(tasks):
    tasks.start().code("bad")
    tasks.ok("verify", "yes", "--reason", "saw it work")
    assert "yes (on the word of Dev, a person: saw it work)" in tasks.read("STATUS.md")
    assert tasks.code("bad")("done").rule == "stale-evidence"
    assert (
        tasks("verify", "yes", "--reason", "saw it work", agent=True).rule == "verification-failed"
    )


def test_a_failure_is_never_waived(tasks):
    tasks.start("a", "--check", "test -f made")("verify")
    for outcome in ("yes", "skipped", "n/a", "pending"):
        assert tasks("verify", outcome, "--reason", "x").rule == "verification-failed"
    tasks.ok("run")
    assert tasks("verify", "skipped", "--reason", "x").rule == "verification-failed"
    tasks.repo.write({"made": ""})
    tasks.ok("verify")
    assert tasks("done", "--skip-retro", "nothing").rule == "retro-needed"


def test_a_failure_that_was_seen_outlasts_an_agents_green_run(tasks):
    tasks.start().code()("verify", "failed", "--reason", "the page is blank")
    assert tasks("verify", agent=True).rule == "verification-failed"
    tasks.code().ok("verify", agent=True)


def test_an_agent_cannot_skip_and_nobody_skips_failing_tests(tasks):
    before = tasks.start().code("bad").files()
    assert tasks("verify", "skipped", "--reason", "slow", agent=True).rule == "agent-skip"
    assert tasks("verify", "skipped").code == 2
    assert tasks.files() == before
    tasks.repo.forge("verify")
    assert tasks("verify", "skipped", "--reason", "slow").rule == "failing-tests"


@pytest.mark.parametrize("forget", [False, True])
def test_na_is_refused_for_code_even_once_it_is_committed(tasks, forget):
    tasks.start().code().repo.commit()
    if forget:
        shutil.rmtree(tasks.top / "local")
    reply = tasks("verify", "n/a", "--reason", "docs")
    assert (reply.rule, "app.sh" in reply["findings"][0]["message"]) == ("applicable", True)


def test_na_ignores_earlier_dirt_and_the_work_of_later_tasks(tasks):
    tasks.code().queue("a", "b").ok("run", "--all")
    tasks.repo.write({"README.md": "more\n"})
    tasks.ok("verify", "n/a", "--reason", "docs", agent=True)
    tasks.code().ok("done", "a", agent=True)


def test_a_parked_yes_goes_stale_with_the_next_tasks_edit(tasks):
    tasks.queue("a", "b").ok("run", "--all")
    tasks.code().ok("verify")
    assert tasks.code("bad")("done", "a").rule == "stale-evidence"


def test_a_seal_rests_on_the_results_that_stand(repo):
    test = "import a\ndef test_a():\n    open('../runs', 'a').write('x')\n    assert a.A\n"
    repo.write({"a.py": "A = 1\n", "test_a.py": test, ".gitignore": "__pycache__\n"})
    tasks = Tasks(repo, test="pytest").start()
    repo.write({"a.py": "A = 2\n"})
    tasks.ok("verify", agent=True)
    repo.write({"a.py": "A = 2  # two\n"})
    tasks.ok("done", agent=True)
    assert repo.read("../runs") == "x"


@pytest.mark.parametrize(("title", "code"), [("tidy a", 0), ("make test_b pass", 1)])
def test_an_old_failure_fails_only_the_task_that_names_it(repo, title, code):
    tests = "import a\ndef test_a():\n    assert a.A\ndef test_b():\n    assert a.A > 5\n"
    repo.write({"a.py": "A = 1\n", "test_a.py": tests, ".gitignore": "__pycache__\n"})
    tasks = Tasks(repo, test="pytest").start()
    repo.write({"a.py": "A = 2\n", ".forge/plan.md": tasks.read("plan.md") + title})
    assert tasks("verify").code == code


def test_checks_alone_verify_and_go_stale_with_prose(repo):
    tasks = Tasks(repo, test=None).start("a")
    assert tasks("verify", agent=True).code == 4
    tasks.ok("drop")
    tasks.start("b", "--check", "grep -q `echo usage` README.md").repo.write({"README.md": "usage"})
    tasks.ok("verify", agent=True)
    repo.write({"README.md": "gone"})
    assert tasks("done").rule == "stale-evidence"


def test_an_agents_edit_of_the_settings_does_not_excuse_it(tasks):
    tasks.start("a").code("bad").set(paths={"docs": "*.sh"}, test=None)
    assert tasks("verify", "n/a", "--reason", "docs", agent=True).rule == "applicable"
    assert tasks("verify", agent=True).rule == "verification-failed"


def test_a_skip_that_is_only_text_binds_no_person_who_saw_the_task_start(tasks):
    type_status(tasks.start().code(), "skipped (trust me)")
    assert tasks("done").rule == "no-evidence"


def test_only_a_person_takes_a_check_away(tasks):
    tasks.start("a", "--check", "false").code()
    tasks.repo.write({".forge/plan.md": tasks.read("plan.md").replace("`false`", "`true`")})
    assert tasks("verify", agent=True).rule == "verification-failed"
    tasks.ok("verify")


@pytest.mark.parametrize(
    ("check", "status"),
    [
        ("`true`", "PASS"),
        ("`exit 3` → exit 3 (it was 0)", "PASS"),
        ("`true` exits 1", "FAIL"),
        ("`echo 2` ≥ 1", "PASS"),
        ("`grep -c zebra README.md` → 0", "PASS"),
        ("`grep -c zebra missing.md` → 0", "FAIL"),
        ('`test -z "$GIT_INDEX_FILE"`', "PASS"),
        ("`echo missing` prints nothing", "UNREADABLE"),
        ("`no-such-program`", "INCOMPLETE"),
        ("`kill -9 $$`", "INCOMPLETE"),
        ("`sleep 60`", "INCOMPLETE"),
    ],
)
def test_a_check_is_judged_or_said_not_to_be(tasks, monkeypatch, check, status):
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    tasks.set(testTimeout=1 if "sleep" in check else 600)
    assert checks.run(Board(str(tasks.repo.path)), check).status == status


def test_a_check_that_edits_the_code_proves_nothing(tasks):
    assert tasks.start("a", "--check", "echo good >> app.sh")("verify").code == 3


def test_no_secret_is_stored_or_shown(tasks):
    token = fake_token()
    assert tasks("ask", f"rotate {token}").code == 2
    (tasks.repo.path.parent / "key").write_text(token)
    _, output, _ = tasks.start("a", "--check", "cat ../key; false").text("verify")
    assert "[secret]" in output
    assert token not in output + str(tasks.files())


@pytest.mark.parametrize(
    ("check", "code"),
    [
        ("`echo 0.35` < 1", 0),
        ("`echo 0.35` < 0.25", 1),
        ("`echo -1` → -1", 0),
        ("`echo 3`\n      → 0", 1),
        ("`echo 0; false`\n  → 0", 0),
        ("`true`\n  - a remark", 0),
    ],
)
def test_an_expectation_may_be_a_fraction_or_stand_on_the_next_line(tasks, check, code):
    tasks.queue("a").repo.write({"p.md": f"# b\n- [ ] C1. {check}\n- [ ] S1. do it\n"})
    tasks.ok("ask", "--file", "p.md")
    tasks.ok("run", "b")
    assert tasks("verify").code == code


def test_a_failure_of_a_static_gate_names_its_file(tasks):
    tasks.start("a").repo.write({"tax.py": "gone()\n"})
    assert "tax.py: gone is not defined" in tasks.text("verify")[1]
