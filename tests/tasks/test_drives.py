"""`next --all`, the Stop hook that keeps it going, and `driveCommit`."""

import re
import time

import pytest


def stop(tasks, session="s1"):
    return tasks.repo.hook("Stop", session_id=session, stop_hook_active=True)


def set_marker(tasks, key, value):
    text = re.sub(rf"{key}: .*", f"{key}: {value}", tasks.read("drive.md"))
    tasks.repo.write({".forge/drive.md": text})


def is_driving(tasks):
    return (tasks.top / "drive.md").exists()


def test_a_drive_holds_its_own_session_until_the_backlog_is_empty(tasks):
    tasks.queue("a", "b").ok("next", "--all", agent=True)
    assert stop(tasks, "other") == {}
    assert tasks("next", "--all", agent=True, session="other").rule == "drive-taken"
    assert "task next --all" in stop(tasks)["reason"]
    tasks.ok("next", "--all", agent=True)
    assert "blocked: 1\n" in tasks.read("drive.md")
    assert tasks.code().ok("verify", agent=True).told("started")[0]["slug"] == "b"
    assert tasks.code().ok("verify", agent=True).told("finished")
    assert stop(tasks) == {}


@pytest.mark.parametrize(
    ("key", "value", "told"),
    [
        ("blocked", 50, "50 times"),
        ("blocked", "many", ""),
        ("session", "", ""),
        ("tasks", ".forge/branch/other", ""),
    ],
)
def test_a_spent_or_malformed_drive_lets_go(tasks, key, value, told):
    tasks.queue("a").ok("next", "--all", agent=True)
    set_marker(tasks, key, value)
    answer = stop(tasks)
    assert told in answer.pop("systemMessage") if told else True
    assert answer == {}


@pytest.mark.parametrize("age", [1801, -86_400], ids=["long ago", "in the future"])
def test_a_drive_that_started_outside_its_time_lets_go(tasks, age):
    tasks.queue("a").ok("next", "--all", agent=True)
    set_marker(tasks, "started", int(time.time()) - age)
    answer = stop(tasks)
    assert "30 minutes" in answer.pop("systemMessage")
    assert answer == {}


def test_a_spent_drive_seals_what_is_done_and_starts_no_more(tasks):
    tasks.queue("a", "b").ok("next", "--all", agent=True)
    set_marker(tasks, "started", 1)
    assert tasks.code()("verify", agent=True).rule == "drive-spent"
    assert (tasks.stages(), is_driving(tasks)) == ({"a": "sealed", "b": "queued"}, False)


def test_the_completion_gates_block_comes_first_and_a_blocked_agent_is_let_go(tasks):
    tasks.queue("a").ok("next", "--all", agent=True)
    tasks.code()
    assert "no test evidence" in stop(tasks)["reason"]
    assert "a drive is on" in stop(tasks)["reason"]
    tasks.repo.forge("handoff", "--blocked", "no database", agent=True)
    assert "decision" not in stop(tasks)
    assert not is_driving(tasks)


@pytest.mark.parametrize(
    ("step", "code"),
    [(["verify"], 1), (["verify", "pending"], 3), (["halt", "--reason", "two designs"], 0)],
)
def test_a_wall_ends_the_drive(tasks, step, code):
    tasks.queue("a", "b").ok("next", "--all", agent=True)
    assert tasks.code("bad")("verify", "n/a", "--reason", "x", agent=True).code == 1
    assert is_driving(tasks)
    assert tasks(*step, agent=True).code == code
    assert (tasks.stages()["b"], is_driving(tasks)) == ("queued", False)


def test_a_drive_passes_neither_a_failure_nor_another_sessions_work(tasks):
    tasks.start(agent=True, session="other").code("bad")
    assert tasks("next", "--all", agent=True).rule == "in-flight"
    tasks("verify")
    assert tasks("next", "--all", agent=True).rule == "verification-failed"
    assert not is_driving(tasks)


def subjects(tasks):
    return tasks.repo.git("log", "--format=%s").splitlines()[:-1]


def hook(tasks, script):
    tasks.repo.write({".git/hooks/pre-commit": f"#!/bin/sh\n{script}\n"})
    (tasks.repo.path / ".git/hooks/pre-commit").chmod(0o755)


def test_each_seal_is_one_local_commit_through_the_hooks(tasks, tmp_path):
    repo = tasks.set(driveCommit=True).repo
    repo.git("clone", "-q", "--bare", ".", tmp_path / "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    repo.git("switch", "-qc", "work")
    hook(tasks, "echo ran >> ../hook")
    tasks.ok("ask", "First {slug}")
    tasks.ok("ask", "Second")
    tasks.ok("next", "--all")
    tasks.code().ok("verify")
    tasks.set(driveCommitMessage="#{task} {slug}").code().ok("verify")
    assert subjects(tasks) == ["#2 second", "First {slug} (forge task #1 · first-slug)"]
    assert (tmp_path / "hook").read_text() == "ran\nran\n"
    assert repo.git("status", "--porcelain") == ""
    assert "work" not in repo.git("ls-remote", "origin")


@pytest.mark.parametrize(
    ("settings", "dirty", "made"),
    [
        ({"driveCommit": "true"}, False, []),
        ({"driveCommit": 1}, False, []),
        ({"driveCommit": True}, True, []),
        ({"driveCommit": True, "driveCommitMessage": "{date}"}, False, ["a (forge task #- · a)"]),
    ],
)
def test_a_doubtful_start_is_warned_of(tasks, settings, dirty, made):
    tasks.set(**settings).queue("a").repo.write({"mine.txt": "x"} if dirty else {})
    replies = tasks.ok("next", "--all"), tasks.code().ok("verify")
    assert sum(len(reply.told("warning")) for reply in replies) == 1
    assert subjects(tasks) == made


def test_only_a_drive_commits_and_only_when_there_is_something_to(tasks):
    tasks.set(driveCommit=True, simple=True).finish("a")
    assert subjects(tasks) == []
    tasks.repo.commit()
    tasks.queue("b").ok("next", "--all")
    assert tasks.ok("verify").told("finished")
    assert subjects(tasks) == ["change"]


def test_an_agents_drive_commits_through_the_floor(tasks):
    tasks.repo.forge("init")
    tasks.set(driveCommit=True).queue("a").repo.commit()
    tasks.ok("next", "--all", agent=True)
    assert tasks.code().ok("verify", agent=True).told("committed")


def test_a_rejected_commit_is_a_fork(tasks):
    hook(tasks, "echo not today; exit 1")
    tasks.set(driveCommit=True).queue("a", "b").ok("next", "--all")
    assert tasks.code()("verify")["findings"][0]["message"] == "fork (commit rejected — not today)"
    assert (tasks.stages(), is_driving(tasks)) == ({"a": "sealed", "b": "queued"}, False)
