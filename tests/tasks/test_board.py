"""Plans, folders written by the original tool, and names that must stay inside `.forge/`."""

import shutil

import pytest

from forge_hooks.tasks.store.plan import Plan
from tests.task_board import PLAN, Tasks

SOUND = PLAN.format(slug="a", markers="")


def test_the_queue_goes_by_priority_then_part_then_slug(tasks):
    tasks.ok("ask", "Low", "--priority", "low")
    tasks.ok("ask", "B", "--part", "10/10")
    tasks.ok("ask", "C", "--part", "2/10")
    tasks.ok("ask", "Same")
    tasks.ok("ask", "same")
    assert tasks.ok("ask", "Z", "--priority", "high").told("queued")[0]["task"] == 6
    assert list(tasks.stages()) == ["z", "same", "same-2", "c", "b", "low"]
    tasks.ok("run", "#2")
    assert (tasks("run").rule, tasks("run", "z").rule) == ("re-run", "slot-taken")
    assert "did you mean same?" in tasks("drop", "samee").error


@pytest.mark.parametrize(
    ("addition", "fault"),
    [
        ("- [x] **S2.** more (depends: S1)", ""),
        ("```\n- [ ] S1. an example\n```", ""),
        ("<!-- playbook: refactor -->\n<!-- pin: none — only a rename -->", ""),
        ("- [ ] S1. again", "S1 is used twice"),
        ("- [ ] S2. more (depends: S9)", "S9"),
        ("<!-- priority: hihg -->", "did you mean high?"),
        ("<!-- part: 3/2 -->", "part"),
        ("<!-- generated-by: fg-loop -->", "eval"),
        ("<!-- playbook: bug-fix -->\n<!-- eval: none -->", "eval"),
        ("<!-- playbook: refactor -->\n<!-- pin: S4 -->", "S4"),
    ],
)
def test_plan_lint(addition, fault):
    faults = "; ".join(Plan(SOUND + addition).faults())
    assert fault in faults if fault else not faults


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_folder_of_the_original_tool_opens_as_it_is(tasks, encoding):
    def status(slug, state, verified):
        fields = f"- slug: {slug}\n- status: {state}\n- verified: {verified}\n"
        return f"# STATUS — 제목\n{fields}- mine: kept\n"

    files = {
        "done/2026-05-01-old/plan.md": PLAN.format(slug="old", markers="<!-- task: 41 -->\n"),
        "done/2026-05-01-old/STATUS.md": status("old", "done", "yes (by eye)"),
        "done/260601-101500a-half/plan.md": PLAN.format(slug="half", markers=""),
        "done/260601-101500a-half/STATUS.md": status("half", "executed", "pending"),
        "executed/parked/plan.md": PLAN.format(slug="parked", markers=""),
        "executed/parked/STATUS.md": status("parked", "executed", "skipped (no rig)"),
        "executed/parked/extra.log": "more",
        "plan.md": SOUND,
        "run.md": "# Run\n## Rulings\n- chose sqlite\n",
        "STATUS.md": status("a", "executed", "yes (tests green)"),
        "backlog/old.md": PLAN.format(slug="old", markers=""),
    }
    tasks.repo.write(
        {f".forge/{n}": t.replace("\n", "\r\n").encode(encoding) for n, t in files.items()}
    )
    before = tasks.files()
    assert tasks.stages() == {
        "a": "verified",
        "parked": "verified",
        "half": "pending",
        "old": "sealed",
    }
    assert tasks.files() == before
    assert (tasks("done").rule, tasks("done", "half").rule) == ("no-evidence", "not-verified")
    tasks.ok("next")
    tasks.ok("done")
    tasks.ok("done", "parked")
    assert tasks("next", "--all").rule == "already-sealed"
    assert "chose sqlite" in tasks.read("retro/*-a.md")
    assert "mine: kept" in tasks.read("done/*-a/STATUS.md")
    assert "status: done" in tasks.read("done/260601-101500a-half/STATUS.md")
    assert list(tasks.top.glob("done/*-parked/extra.log"))
    assert tasks.ok("ask", "new").told("queued")[0]["task"] == 42


def test_each_branch_has_its_own_tasks_and_one_config(tasks):
    tasks.queue("top").repo.git("switch", "-qc", "fix/tax")
    tasks.start("mine")
    assert (tasks.top / "branch/fix/tax/plan.md").exists()
    assert tasks.stages() == {"mine": "running"}
    tasks.repo.forge("config", "defaultBranch", "fix/tax")
    assert tasks.stages() == {"top": "queued"}
    tasks.set(defaultBranch="main").repo.git("switch", "-q", "--detach")
    assert "detached" in tasks.ok("status").told("warning")[0]["message"]
    assert tasks.stages() == {"top": "queued"}


def test_the_loop_works_outside_git(repo):
    tasks = Tasks(repo, simple=True)
    shutil.rmtree(repo.path / ".git")
    assert tasks.start().code("bad")("verify").code == 1
    assert "not a git repository" in tasks.code().ok("verify").told("warning")[0]["message"]
    assert tasks.stages() == {"a": "sealed"}


def outside(tasks):
    paths = tasks.repo.path.parent.rglob("*")
    return sorted(path for path in paths if not {".forge", ".git"} & set(path.parts))


@pytest.mark.parametrize("name", ["../../out", "a/b", "a\\b", "..", ".hidden", "/tmp", "x" * 300])
def test_no_slug_or_branch_leads_out(tasks, name):
    before = outside(tasks)
    assert tasks("ask", "title", "--slug", name).code == 2
    assert tasks("merge", name).code == tasks("reopen", name).code == 2
    tasks.repo.write({".forge/backlog/x.md": PLAN.format(slug=name, markers="")})
    assert tasks("run").code == 2
    tasks.ok("drop", "x.md")
    status = "status: executed\nverified: n/a (x)\n"
    tasks.repo.write(
        {".forge/plan.md": tasks.read("dropped/*/plan.md"), ".forge/STATUS.md": status}
    )
    assert tasks("done").code == 2
    tasks.ok("drop")
    tasks.ok("ask", name)
    tasks.repo.write({".git/HEAD": f"ref: refs/heads/../../{name}\n"})
    assert tasks("ask", "title").code != 0
    assert outside(tasks) == before


@pytest.mark.parametrize("link", ["backlog", "done", "branch", "plan.md"])
def test_no_link_is_followed(tasks, tmp_path, link):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "private.md").write_text(SOUND)
    (tasks.top / link).symlink_to(elsewhere / "private.md" if link == "plan.md" else elsewhere)
    if link == "branch":
        tasks.repo.git("switch", "-qc", "work")
    assert tasks("ask", "title").code == tasks("status").code == 2
    assert [path.name for path in elsewhere.iterdir()] == ["private.md"]


def test_an_unfinished_edit_from_a_clone_cannot_reach_out(tasks):
    journal = '{"version": 1, "moves": {}, "writes": [["../out", null, "x"]]}'
    tasks.repo.write({".forge/.pending.json": journal})
    assert tasks("status").code == 2
    assert not (tasks.repo.path / "out").exists()


def test_typed_text_cannot_forge_a_check_a_field_or_a_colour(tasks):
    tasks.ok("ask", "a", "--goal", "x\n- [ ] C1. `touch ran`", "--done", "C2. `touch ran` \x1b[31m")
    assert "\x1b" not in tasks.text("run")[1]
    tasks("verify", "pending", "--reason", "x\nverified: yes")
    assert tasks.stages() == {"a": "pending"}
    tasks.ok("verify")
    assert not (tasks.repo.path / "ran").exists()


def test_two_processes_never_share_a_number(tasks):
    script = "for n in 1 2 3 4; do forge task ask same & done; wait"
    tasks.repo.run("sh", "-c", script)
    assert sorted(task["task"] for task in tasks.ok("status")["tasks"]) == [1, 2, 3, 4]


def test_a_title_that_is_a_number_names_no_other_task(tasks):
    for title in ("2", "b"):
        tasks.ok("ask", title)
    tasks.ok("drop", "2")
    assert tasks.stages() == {"task-2": "queued", "b": "dropped"}


def test_next_with_nothing_to_do_is_not_a_step_taken(tasks):
    assert tasks("next").code == 4
    tasks.queue("a").ok("next")
