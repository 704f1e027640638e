"""Whatever is done, in whatever order, and wherever it is killed: no bad seal, and no loss."""

import itertools
import re
import shutil

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.scratch import Repo
from tests.task_board import Tasks

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
KILL = st.none() | st.integers(0, 24)
STEPS = st.sampled_from(
    [
        ("done",), ("done", "--all"), ("next",), ("next", "--all"), ("run",), ("run", "--all"),
        ("drop",), ("reopen", "t0"),
    ]
)  # fmt: skip
CLAIMS = ("yes", "skipped", "n/a", "failed", "pending")


class Loop(RuleBasedStateMachine):
    """Its own account of what happened comes from the suite's log, not from forge's records."""

    def __init__(self, folder, seen):
        super().__init__()
        self.tasks, self.seen = Tasks(Repo.create(folder / "repo")), seen
        self.runs, self.slugs = folder / "runs", [f"t{n}" for n in range(8)]
        self.runs.touch()
        self.sealed, self.began_on, self.parked_on, self.vouched = set(), {}, {}, set()

    @property
    def code(self):
        return self.tasks.repo.read("app.sh")

    @initialize(simple=st.booleans())
    def begin(self, simple):
        self.tasks.set(simple=simple).queue(*self.slugs)
        self.call(("run",), agent=False, kill=None)

    def edit(self, quality):
        if quality:
            self.tasks.code(quality)

    @rule(step=STEPS, agent=st.booleans(), kill=KILL)
    def step(self, step, agent, kill):
        self.call(step, agent, kill)

    # Even odds reach more kinds of seal in few steps than Hypothesis's taste for simple values.
    @rule(dice=st.randoms(use_true_random=True))
    def work_and_try_to_seal(self, dice):
        agent, claim = dice.random() < 0.4, dice.choice([None, None, *CLAIMS, "skipped", "n/a"])
        kill = dice.choice([None, dice.randrange(24)])
        if dice.random() < 0.5:
            self.call(("drop",), agent, None)
        self.call(("run",), agent, None)
        self.edit(dice.choice([None, "good", "bad"]))
        if claim in ("yes", "skipped") and not agent:
            self.vouched.add(self.code)
        self.call(("verify", claim, "--reason", "x") if claim else ("verify",), agent, kill)
        self.edit(dice.choice([None, None, "good", "bad"]))
        if dice.random() < 0.2 and (path := self.tasks.top / "STATUS.md").exists():
            typed = f"verified: {dice.choice(CLAIMS)} (typed)"
            path.write_text(re.sub("verified: .*", typed, path.read_text()))
        self.call(dice.choice([("done",), ("done",), ("next",)]), agent, kill)

    def call(self, args, agent, kill):
        if kill is None:
            self.tasks(*args, agent=agent)
        elif self.tasks.killed(kill, *args, agent=agent):
            self.seen.add("kill")
        self.check_the_board()

    def check_the_board(self):
        listed = self.tasks.ok("status", "--all")["tasks"]
        assert sorted(task["slug"] for task in listed) == self.slugs
        for task in listed:
            slug = task["slug"]
            if task["stage"] != "queued":
                self.began_on.setdefault(slug, self.code)
            if "/executed/" in task["path"]:
                self.parked_on.setdefault(slug, self.code)
            elif task["stage"] != "sealed":
                self.parked_on.pop(slug, None)
            if "/done/" in task["path"] and slug not in self.sealed:
                self.check_the_seal(task)
        self.sealed = {task["slug"] for task in listed if task["stage"] == "sealed"}

    def check_the_seal(self, task):
        slug, verified = task["slug"], task["verified"]
        outcome, tested = verified.split()[0], self.code in self.runs.read_text()
        own_code = self.parked_on.pop(slug, self.code)
        self.seen.add(outcome)
        assert task["stage"] == "sealed"
        assert task["retro"] != "pending"
        if outcome == "n/a":
            assert own_code == self.began_on[slug]
        elif outcome == "skipped":
            assert {own_code, self.code} & self.vouched
            assert not (tested and "bad" in self.code)
        else:
            assert outcome == "yes"
            assert "good" in self.code if tested else self.code in self.vouched
        del self.began_on[slug]


def test_no_sequence_seals_without_grounds_or_loses_a_task(tmp_path_factory):
    seen = set()
    run_state_machine_as_test(
        lambda: Loop(tmp_path_factory.mktemp("loop"), seen),
        settings=settings(max_examples=8, stateful_step_count=10, phases=[Phase.generate]),
    )
    assert seen >= {"kill", "yes"}


def on_a_branch(tasks):
    tasks.repo.git("switch", "-qc", "work")
    tasks.start("a").ok("verify")
    tasks.ok("done", "--retro", "a lesson")
    tasks.repo.git("switch", "-q", "main")


@pytest.mark.parametrize(
    ("prepare", "args"),
    [
        (lambda t: t.start().ok("verify"), ("done", "--retro", "a lesson", "--followup", "more")),
        (lambda t: t.finish(), ("reopen", "a")),
        (lambda t: t.start().code("bad")("verify"), ("run",)),
        (on_a_branch, ("merge",)),
    ],
)
def test_a_kill_at_every_point_leaves_the_step_whole_or_not_begun(tasks, tmp_path, prepare, args):
    def state():
        tasks.ok("status")
        files = {name: text for name, text in tasks.files().items() if not name.endswith(".tmp")}
        return re.sub(r"fu-\w+|[\d:-]{5,}a?", "", repr(sorted(files.items())))

    prepare(tasks)
    shutil.copytree(tasks.top, tmp_path / "saved")
    states = [state()]
    for moment in itertools.count():
        shutil.rmtree(tasks.top)
        shutil.copytree(tmp_path / "saved", tasks.top)
        was_killed = tasks.killed(moment, *args)
        states.append(state())
        if not was_killed:
            break
    assert moment > 5
    assert states[0] != states[-1]
    assert set(states) == {states[0], states[-1]}


def test_an_edit_made_after_the_kill_is_kept(tasks):
    tasks.repo.write({".forge/quick/LOG.md": "# Quick log\n"})
    for moment in itertools.count():
        assert tasks.killed(moment, "quick", "lost")
        if (tasks.top / ".pending.json").exists():
            break
    tasks.repo.write({".forge/quick/LOG.md": "by hand\n"})
    assert tasks.ok("status").told("recovered")
    assert tasks.read("quick/LOG.md") == "by hand\n"
