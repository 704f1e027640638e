"""After the seal: promoting retros, reopening, reviewing, follow-ups and merging a branch."""

import pytest


def awaiting(tasks):
    return tasks.ok("status")["counts"]["retros awaiting promotion"]


def teach(tasks, slug):
    tasks.set(simple=True).start(slug).ok(
        "verify", "n/a", "--reason", "x", "--retro", f"{slug} is slow"
    )


@pytest.mark.parametrize(
    ("target", "pattern"), [("context", "CONTEXT.md"), ("adr", "adr/*"), ("ledger", "ledger/*/*")]
)
def test_retros_are_counted_and_promoted_in_a_batch(tasks, target, pattern):
    for slug in ("parsing", "hashing", "sorting"):
        teach(tasks, slug)
    assert awaiting(tasks) == len(tasks.ok("learn").told("retro")) == 3
    tasks.ok("learn", "sorting", "--to", "none")
    tasks.ok("learn", "--to", target)
    kept = "".join(path.read_text() for path in tasks.top.glob(pattern))
    assert [f"{s} is slow" in kept for s in ("parsing", "hashing", "sorting")] == [
        True,
        True,
        False,
    ]
    assert awaiting(tasks) == 0
    assert "docs updated: none" not in tasks.read("done/*-parsing/STATUS.md")


def test_a_skipped_retro_can_be_revisited(tasks):
    assert tasks.finish("a")("learn", "a", "--to", "context").code == 2
    tasks.ok("learn", "a", "--to", "context", "--text", "prices are in cents")
    assert "## a\n- prices are in cents" in tasks.read("CONTEXT.md")


def test_a_retro_written_for_the_task_is_used_and_an_older_namesake_is_not(tasks):
    tasks.repo.write({".forge/retro/250101-120000-a.md": "# Another task\n"})
    assert "retro: skipped" in tasks.finish("a").read("done/*-a/STATUS.md")
    tasks.start("b").ok("verify")
    tasks.repo.write({".forge/retro/250101-120000-b.md": "# By hand\n"})
    assert tasks.ok("done").told("sealed")[0]["retro"] == ".forge/retro/250101-120000-b.md"


def test_reopening_keeps_the_history_and_faces_the_gate_again(tasks):
    tasks.finish("a").ok("reopen", "a", "--reason", "wrong rate")
    assert tasks("done").rule == "not-verified"
    assert tasks("verify", "n/a", "--reason", "x").rule == "applicable"
    tasks.code().ok("verify")
    tasks.ok("done")
    history = tasks.read("done/*-a/history.md")
    assert "wrong rate" in history
    assert "> status: done" in history
    assert "reopened: wrong rate" in tasks.read("retro/*-a.md")
    tasks.start("b").ok("reopen", "1")
    assert tasks.stages() == {"b": "running", "a": "pending"}
    assert tasks("reopen", "b").rule == "not-sealed"


def test_a_sealed_task_is_reviewed_and_its_findings_become_follow_ups(tasks):
    assert tasks.finish("a").code().ok("review").told("changed")[0]["paths"] == ["app.sh"]
    tasks.ok("review", "a", "--finding", "zero is not handled", "--finding", "no limit")
    assert "zero is not handled" in tasks.read("done/*-a/review.md")
    assert "reviewed: " in tasks.read("done/*-a/STATUS.md")
    first, second = (
        line.split()[0] for line in tasks("status").told("followups")[0]["quote"].splitlines()
    )
    tasks.ok("ask", "Handle zero", "--followup", first)
    tasks.ok("drop", second)
    assert tasks("status")["counts"]["follow-ups"] == 0
    assert "status: taken | taken: 2" in tasks.read("followups.md")


def test_a_finding_calls_for_a_retro_and_a_clean_review_does_not(tasks):
    tasks.start("a").ok("verify")
    tasks.ok("review", "--clean")
    tasks.ok("done", "--skip-retro", "routine")
    tasks.start("b").ok("verify")
    tasks.ok("review", "--finding", "off by one")
    assert tasks("done", "--skip-retro", "routine").rule == "retro-needed"


def test_a_branch_is_folded_in_with_new_numbers(tasks):
    teach(tasks, "same")
    tasks.repo.git("switch", "-qc", "fix/done")
    teach(tasks, "other")
    assert awaiting(tasks) == 2
    tasks.ok("learn", "--to", "context")
    tasks.start("same")
    tasks.repo.git("switch", "-q", "main")
    assert tasks("merge").rule == "unsettled"
    tasks.repo.git("switch", "-q", "fix/done")
    tasks.ok("verify", "--followup", "tidy up")
    tasks.ok("ask", "later")
    tasks.repo.git("switch", "-q", "main")
    before = tasks.repo.write({".forge/CONTEXT.md": "## other\nsomething else\n"}) and tasks.files()
    assert (tasks("merge").rule, tasks.files()) == ("conflict", before)
    tasks.repo.write({".forge/CONTEXT.md": "## ours\nkept\n"})
    tasks.ok("merge", "fix/done")
    status = tasks.ok("status", "--all")
    numbers = {task["slug"]: task["task"] for task in status["tasks"]}
    assert numbers == {"same": 1, "other": 2, "same-2": 3, "later": 4}
    assert (awaiting(tasks), status["counts"]["follow-ups"]) == (0, 1)
    assert [word in tasks.read("CONTEXT.md") for word in ("kept", "other is slow")] == [True, True]
    assert not (tasks.top / "branch").exists()


@pytest.mark.parametrize("restart", [False, True])
def test_what_was_said_at_a_failed_verification_reaches_the_seal_once(tasks, restart):
    said = ["--retro", "prices are in cents", "--followup", "use Decimal"]
    tasks.start("a").code("bad")
    assert tasks("verify", *said).code == tasks("verify", *said).code == 1
    if restart:
        tasks.ok("run")
    tasks.code().ok("verify")
    tasks.ok("done")
    assert tasks.read("retro/*-a.md").count("prices are in cents") == 1
    assert tasks.read("followups.md").count("use Decimal") == 1


@pytest.mark.parametrize("text", ["#42 is open", "-1 is returned", "*args is slow", "plain"])
def test_a_lesson_or_a_follow_up_keeps_its_first_character(tasks, text):
    tasks.start("a").code().ok("verify", f"--retro={text}", f"--followup={text}")
    tasks.ok("done")
    tasks.ok("learn", "a", "--to", "context")
    assert f"\n- {text}\n" in tasks.read("CONTEXT.md")
    assert tasks.ok("status").told("followups")[0]["quote"].endswith(f" {text}")


def test_with_no_retro_waiting_a_promotion_is_refused_and_marking_is_not(tasks):
    assert tasks.finish("a", "--retro", "a lesson")("learn", "--to", "adr").code == 2
    tasks.ok("learn", "--to", "none")


def test_a_new_branch_says_where_the_queued_tasks_are(tasks):
    tasks.repo.git("switch", "-c", "empty")
    assert not tasks.ok("status").told("warning")
    tasks.queue("a")
    assert "wait on main" in tasks("run").told("warning")[0]["message"]
    tasks.ok("ask", "--file", ".forge/backlog/a.md")
    assert not tasks.ok("run").told("warning")


def test_a_dropped_task_that_took_up_a_follow_up_can_be_queued_anew(tasks):
    tasks.finish("a", "--followup", "more")
    key = tasks.ok("status").told("followups")[0]["quote"].split()[0]
    tasks.start("b", "--followup", key).ok("drop")
    assert tasks("ask", "c", "--followup", key).code == 2
    tasks.ok("ask", "--file", ".forge/dropped/b/plan.md")
