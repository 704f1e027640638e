"""Task files are the user's data: versioned, safe to edit by hand, and safe to merge."""

import json
import random

import pytest

from forge_hooks.tasks.goal.contract import GoalProgress
from forge_hooks.tasks.lessons import followups
from forge_hooks.tasks.store import markdown
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.plan import Plan
from tests.task_board import PLAN

STAMP = "<!-- forge-format: 1 -->"


def test_every_file_that_is_written_states_its_format_once(tasks):
    tasks.finish("a", "--retro", "a lesson", "--followup", "more")
    for args in (
        ("learn", "a", "--to", "adr"),
        ("learn", "a", "--to", "context"),
        ("review", "a", "--clean"),
        ("reopen", "a"),
        ("drop",),
        ("quick", "tidy"),
        ("loop", "Goal", "--check", "false"),
    ):
        tasks.ok(*args)
    written = {name: text.decode() for name, text in tasks.files().items() if name.endswith(".md")}
    assert len(written) == 14
    assert {name: text.count(f"\n{STAMP}\n") for name, text in written.items()} == dict.fromkeys(
        written, 1
    )
    assert written["plan.md"].startswith("<!-- forge-slug: ")


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("plan.md", ("verify",)),
        ("STATUS.md", ("done",)),
        ("run.md", ("done",)),
        ("followups.md", ("done", "--followup", "more")),
        ("quick/LOG.md", ("quick", "tidy")),
        ("loop.md", ("loop",)),
        ("drive.md", ("next", "--all")),
    ],
)
def test_a_newer_format_is_refused_by_name_and_left_alone(tasks, name, args):
    tasks.start().ok("verify")
    tasks.repo.write({f".forge/{name}": "# Later\n<!-- forge-format: 2 -->\n"})
    before, reply = tasks.files(), tasks(*args)
    assert (reply.code, tasks.files()) == (2, before)
    assert f".forge/{name} has format version 2; upgrade" in reply.error


@pytest.mark.parametrize(
    ("journal", "cause"),
    [
        ({"version": 2}, "has format version 2"),
        ({"version": 1, "moves": [], "writes": []}, "is damaged"),
        ({"version": 1, "moves": {}, "writes": [["a", None, 3]]}, "is damaged"),
    ],
)
def test_a_journal_that_cannot_be_carried_out_is_named(tasks, journal, cause):
    tasks.repo.write({".forge/.pending.json": json.dumps(journal)})
    assert f".pending.json {cause}" in tasks("status").error


def test_an_example_in_a_fence_is_no_marker_and_is_kept(tasks):
    example = "````md\n```\n<!-- task: 7 -->\n- [ ] C1. `false`\n```\n````\n"
    tasks.repo.write({"../plan.md": f"# A\n\n- [ ] S1. do it\n\n{example}"})
    assert tasks.ok("ask", "--file", "../plan.md").told("queued")[0]["task"] == 1
    assert tasks.read("backlog/a.md").endswith(example)
    assert Plan(tasks.read("backlog/a.md")).checks == []


def test_notes_in_a_goal_survive_its_updates(tasks):
    tasks.ok("loop", "Goal", "--check", "test -f met")
    notes = "\n## Notes\nfirst\n\n## Notes\nsecond\n```\n## Tasks\nwall: none\n```\n"
    (tasks.top / "loop.md").write_text(tasks.read("loop.md") + notes)
    tasks.ok("halt", "--reason", "a choice")
    assert tasks.read("loop.md").endswith(notes)
    assert "wall: fork (a choice)" in tasks.read("loop.md")


def test_a_file_keeps_its_line_endings_and_its_front_matter(tasks):
    typed = b"---\r\nowner: Ada\r\n---\r\n# Words\r\n"
    tasks.repo.write({".forge/CONTEXT.md": typed})
    tasks.finish("a", "--retro", "a lesson").ok("learn", "a", "--to", "context")
    assert tasks.files()["CONTEXT.md"] == typed + b"\r\n## a\r\n- a lesson\r\n"


def test_two_clones_add_lessons_and_follow_ups_without_a_conflict(tasks):
    for branch in ("ours", "theirs"):
        tasks.repo.git("switch", "-qC", "main", "HEAD~" if branch == "theirs" else "HEAD")
        tasks.start(branch).ok("verify")
        tasks.ok("done", "--retro", f"lesson of {branch}", "--followup", f"rest of {branch}")
        tasks.ok("learn", branch, "--to", "context")
        tasks.repo.commit()
        tasks.repo.git("branch", branch)
    tasks.repo.git("merge", "-q", "--no-edit", "ours")
    assert tasks.ok("status")["counts"]["follow-ups"] == 2
    sections = markdown.split(tasks.read("CONTEXT.md"))[1]
    assert sorted(part.body for part in sections) == ["- lesson of ours", "- lesson of theirs"]


def test_a_branch_takes_up_a_follow_up_and_its_notes_outlive_the_merge(tasks):
    tasks.finish("a", "--followup", "more")
    (key,) = followups.parse(tasks.read("followups.md"))
    tasks.repo.git("switch", "-qc", "work")
    tasks.ok("ask", "b", "--followup", key)
    assert tasks.ok("status")["counts"]["follow-ups"] == 0
    tasks.start("c").ok("drop")
    theirs = tasks.read("branch/work/followups.md") + "\n## Ideas\nask Ada\n"
    quick = "# Quick log\nwhy we keep this\n"
    tasks.repo.write(
        {".forge/branch/work/followups.md": theirs, ".forge/branch/work/quick/LOG.md": quick}
    )
    tasks.repo.git("switch", "-q", "main")
    before = tasks.ok("status")
    assert (before["counts"]["follow-ups"], before.told("branches")[0]["names"]) == (1, ["work"])
    tasks.ok("merge")
    after = tasks.ok("status", "--all")
    assert (after["counts"]["follow-ups"], after.told("branches")) == (0, [])
    assert sorted(task["task"] for task in after["tasks"]) == [1, 2, 3]
    assert "ask Ada" in tasks.read("followups.md")
    assert "why we keep this" in tasks.read("quick/LOG.md")


def test_a_merge_keeps_a_retro_that_both_sides_changed(tasks):
    name = "retro/260101-101500-a.md"
    tasks.repo.write(
        {f".forge/{name}": "# Retro\nours\n", f".forge/branch/work/{name}": "# Retro\ntheirs\n"}
    )
    tasks.ok("merge")
    kept = sorted(path.read_text() for path in tasks.top.glob("retro/*"))
    assert kept == ["# Retro\nours\n", "# Retro\ntheirs\n"]


def test_master_is_the_default_where_there_is_no_main(tasks):
    def is_on_default():
        board = Board(str(tasks.repo.path))
        return board.folder is board.top

    tasks.repo.git("switch", "-qc", "master")
    assert not is_on_default()
    tasks.repo.git("branch", "-D", "main")
    assert is_on_default()
    tasks.repo.write({".forge/branch/master/plan.md": "# Stored here by 0.1.0\n"})
    assert not is_on_default()


def test_any_text_is_read_and_an_edit_keeps_the_other_lines():
    dice = random.Random(0)
    pieces = [
        *PLAN.format(slug="a", markers="").split("\n"),
        *[
            "```",
            "~~~",
            "````x",
            "## A",
            "## A",
            "##",
            "task: 3",
            "<!-- task: x -->",
            "<!--",
            "-->",
            "(depends: S2)",
        ],
        *['- C1: fail x2 · last-evidence: "', "- [ ] C1. `", "<!-- followup: a", "  ", "é"],
    ]
    for _ in range(500):
        text = "".join(
            dice.choice(pieces) + dice.choice("\n\n\n ") for _ in range(dice.randrange(12))
        )
        list(Plan(text).faults())
        GoalProgress.parse(text)
        followups.parse(text)
        marked, filled = (
            markdown.with_marker(text, "new", 1),
            markdown.with_fields(text, {"new": 1}),
        )
        assert markdown.markers(marked) == markdown.markers(text) | {"new": "1"}
        assert markdown.without_marker(marked, "new") == text
        assert markdown.fields(filled) == markdown.fields(text) | {"new": "1"}
        assert filled.replace("new: 1\n", "").split() == text.split()
        assert markdown.join(*markdown.split(text)).split() == text.split()
