"""The goal loop and each of its walls."""

import json

import pytest

ORIGINAL = """\
# LOOP — 둘 다 통과
started: 2026-08-01
replan-round: 1
replan-cap: 3
budget-tokens: none
wall: none
retro: auto

## 정지 조건
- [ ] C1. `grep -c good app.sh` ≥ 2
- [ ] C2. `test -f ci-done` → exit 0
      evidence: external

## 진행
- C1: fail \u00d71 · regressed: \u00d71 · last-evidence: "grep → 0" · tried: fix-c1
      reflection: "look at the input"

## 범위
- app.sh only

## 작업
- [x] `fix-c1`
"""


def assert_wall(tasks, reply, wall):
    assert (reply.code, reply.rule) == (1, wall), reply
    assert f"wall: {wall} (" in tasks.read("loop.md")
    assert not (tasks.top / "drive.md").exists()
    before = tasks.files()
    assert tasks("loop").rule == tasks("next", "--all").rule == wall
    assert tasks.files() == before


def test_members_run_then_repairs_are_planned_until_every_check_passes(tasks):
    checks = ["--check", "test -f one", "--check", "test -f two"]
    tasks.queue("mine", "alien").ok("loop", "two files", *checks, "--task", "mine")
    assert len(tasks.code().ok("verify").told("replanned")[0]["slugs"]) == 2
    assert "replan-round: 1" in tasks.read("loop.md")
    tasks.repo.write({"one": "", "two": ""})
    assert tasks.ok("verify").told("goal-met")
    assert tasks.stages() == {
        "alien": "queued", "mine": "sealed", "make-c1-pass": "sealed", "make-c2-pass": "dropped",
    }  # fmt: skip
    assert not {"loop.md", "drive.md"} & set(tasks.files())


def test_the_same_failure_twice_is_no_progress_and_resolving_keeps_the_count(tasks):
    tasks.ok("loop", "g", "--check", "false", "--cap", 2, agent=True)
    assert tasks("verify", agent=True).rule == "verification-failed"
    assert "repaired-by: fg-loop" in tasks.read("plan.md")
    assert_wall(tasks, tasks("verify", agent=True), "no-progress")
    assert_wall(tasks, tasks("loop", "--resolve", "new idea", agent=True), "cap-exhausted")
    assert "a person runs" in (told := tasks.text("loop")[1]) and "--cap N" in told
    assert tasks("loop", "--resolve", "more", "--cap", 9, agent=True).code == 2
    assert tasks.ok("loop", "--resolve", "more", "--cap", 9).told("started")
    assert "replan-round: 3" in tasks.read("loop.md")


def test_dropping_the_repair_does_not_hide_the_lack_of_progress(tasks):
    tasks.ok("loop", "g", "--check", "false")
    tasks.ok("drop")
    assert_wall(tasks, tasks("loop"), "no-progress")


def test_repairs_that_break_each_other_are_tension(tasks):
    tasks.repo.write({"flag": ""})
    tasks.ok("loop", "g", "--check", "test -f flag", "--check", "test ! -f flag")
    tasks.repo.write({"flag": None})
    tasks.ok("verify")
    tasks.repo.write({"flag": ""})
    assert_wall(tasks, tasks("verify"), "tension")


def test_an_external_check_waits_without_a_round_and_then_stalls(tasks):
    assert tasks("loop", "g", "--external", "false").code == 3
    assert "wall: none" in tasks.read("loop.md")
    assert not (tasks.top / "drive.md").exists()
    assert_wall(tasks, tasks("loop"), "stalled-waiting")
    assert "replan-round: 0" in tasks.read("loop.md")


def test_a_check_that_cannot_run_blocks(tasks):
    assert_wall(tasks, tasks("loop", "g", "--check", "no-such-tool"), "blocked-health")
    tasks.ok("loop", "--abandon")
    assert tasks("loop").code == 4
    assert "no-such-tool" in tasks.read("dropped/*-goal.md")


def test_a_task_that_cannot_be_verified_is_a_wall(tasks):
    tasks.set(test=None).queue("a").ok("loop", "g", "--check", "true", "--task", "a")
    assert_wall(tasks, tasks.code()("verify"), "unverifiable-uat")


@pytest.mark.parametrize(
    ("options", "wall", "code"), [([], "fork", 0), (["--safety"], "safety", 2)]
)
def test_only_a_person_clears_a_safety_wall(tasks, options, wall, code):
    tasks.ok("loop", "g", "--check", "false", agent=True)
    tasks.ok("halt", "--reason", "it would deploy", *options, agent=True)
    assert_wall(tasks, tasks("loop", agent=True), wall)
    assert tasks("loop", "--resolve", "agreed", agent=True).code == code


def test_the_budget_counts_each_reply_once(tasks, home):
    assert_wall(
        tasks, tasks("loop", "g", "--check", "false", "--budget", 100, agent=True), "blocked-health"
    )
    log = home / ".claude/projects/p/s1.jsonl"
    log.parent.mkdir(parents=True)

    def reply(id, year):
        usage = {"input_tokens": 10, "cache_read_input_tokens": 50}
        return json.dumps({"timestamp": f"{year}-01-01T", "message": {"id": id, "usage": usage}})

    log.write_text(reply("old", 2001))
    tasks.ok("loop", "--resolve", "found", agent=True)
    log.write_text("\n".join([reply("a", 2999), reply("a", 2999), reply("b", 2999), '{"usage"']))
    assert_wall(tasks, tasks("loop", agent=True), "budget-exhausted")
    assert "budget-spent: 120 " in tasks.read("loop.md")


def test_a_contract_from_the_original_tool_goes_on_and_keeps_its_notes(tasks):
    tasks.repo.write({".forge/loop.md": ORIGINAL.replace("\n", "\r\n").encode()})
    assert tasks.ok("next", "--all").told("replanned")[0]["slugs"] == ["make-c1-pass"]
    text = tasks.read("loop.md")
    kept = ("replan-round: 2", "regressed: \u00d71", "tried: fix-c1, make-c1-pass", "C2: waiting")
    assert [part for part in (*kept, "reflection:", "retro: auto") if part not in text] == []
    assert "app.sh only" in tasks.read("plan.md")


def test_the_wait_for_an_external_check_begins_when_the_repairs_are_done(tasks):
    tasks.ok("loop", "g", "--check", "test -f one", "--external", "test -f ci")
    tasks.repo.write({"one": ""})
    assert tasks("verify").rule == "waiting"
    assert_wall(tasks, tasks("loop"), "stalled-waiting")
