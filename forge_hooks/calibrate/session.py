"""One `forge calibrate`: history, then faults before the gates, then faults before the tests."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import TypeVar

from forge_hooks.calibrate import faults
from forge_hooks.calibrate.replay import Replayed, replay
from forge_hooks.calibrate.sandbox import last_commit, sandbox_of
from forge_hooks.calibrate.suite import Tests
from forge_hooks.calibrate.trial import Trial
from forge_hooks.core.change import Change
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.git import Repository
from forge_hooks.core.porcelain import recent_commits
from forge_hooks.core.progress import Progress
from forge_hooks.core.text import plural
from forge_hooks.verify import scratch
from forge_hooks.verify.base import NO_SUITE
from forge_hooks.verify.process import Deadline
from forge_hooks.verify.workspace import Workspace

# The share of the time by which each stage ends. What one leaves goes to the next.
REPLAY_ENDS = 0.25
GATES_END = 0.5
TIMED_COMMITS = 20
Item = TypeVar("Item")


@dataclass(frozen=True)
class Options:
    commits: int = 100
    faults: int = 20  # of each kind
    seed: int = 1
    seconds: int = 300  # 0 is no limit
    tests: bool = True


@dataclass
class Calibration:
    plan: Options
    commit: str = "HEAD"
    history: list[Replayed] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    tests: Tests | None = None  # None when the gates were measured alone
    notes: list[str] = field(default_factory=list)  # what limits the figures
    incomplete: list[str] = field(default_factory=list)  # what could not be measured
    began: float = field(default_factory=time.monotonic)

    def run(self, repo: Repository) -> None:
        self.commit = repo.resolve("HEAD") or self.commit  # the user may commit while we work
        space = last_commit(repo)
        self._replay(space)
        self._plant(space)
        if not self.plan.tests:
            self.notes.append("the tests were left out")
        elif not space.suites:
            self.notes.append(NO_SUITE)
        elif self.trials:
            self._test(replace(space, watch=Deadline(deadline=self._deadline(1))))

    def _replay(self, space: Workspace) -> None:
        commits = recent_commits(space.snapshot.repo, self.plan.commits)
        if not commits:
            return
        with sandbox_of(space) as sandbox:
            steps = self._paced("replaying commits", commits.items(), len(commits), REPLAY_ENDS)
            for commit, subject in steps:
                timed = len(self.history) < TIMED_COMMITS
                self.history.append(replay(sandbox, commit, subject, timed=timed))

    def _plant(self, space: Workspace) -> None:
        each = self.plan.faults
        if not each:
            return
        with sandbox_of(space) as sandbox, sandbox.open() as repo:
            drawn = faults.draw(Change.tree(repo), each, self.plan.seed)
            for fault in self._paced("planting faults", drawn, each * len(faults.KINDS), GATES_END):
                self.trials.append(Trial.before_gates(sandbox, fault))

    def _test(self, space: Workspace) -> None:
        # What the gates let through goes first, since only those decide the miss rate.
        queue = sorted(self.trials, key=lambda trial: trial.caught)
        with ExitStack() as stack, Progress("running tests", len(queue)) as progress:
            space.watch.show = lambda _: progress.advance(0)
            try:
                self.tests = Tests(stack.enter_context(scratch.copy_of(space, faulty=True)))
                self.tests.check_clean_runs(space)
                if not self.tests.clean:
                    self.tests = None
                    self.notes.append("the test suite holds no tests")
                    return
                for trial in queue:
                    trial.tests = self.tests.catch(trial.fault)
                    progress.advance()
            except Incomplete as error:
                self._cut_short(error, progress.done)
        if self.tests and self.tests.failing:
            count = plural(self.tests.failing, "test")
            self.notes.append(f"{count} failed with no fault planted, and so caught nothing")

    def _cut_short(self, error: Incomplete, done: int) -> None:
        if time.monotonic() <= self._deadline(1):
            self.incomplete.append(f"the tests were not measured: {error}")
            self.tests = None
            for trial in self.trials:
                trial.tests = None
        elif done:
            self._out_of_time("running tests", done, len(self.trials))
        else:
            self.incomplete.append("the tests were not measured in time; `--time` gives longer")
            self.tests = None

    def _paced(self, title: str, items: Iterable[Item], total: int, share: float) -> Iterator[Item]:
        """Yield items and show progress until `share` of the time has gone. At least one."""
        with Progress(title, total) as progress:
            for item in items:
                if progress.done and time.monotonic() > self._deadline(share):
                    self._out_of_time(title, progress.done, total)
                    return
                yield item
                progress.advance()

    def _out_of_time(self, title: str, done: int, total: int) -> None:
        self.notes.append(f"time ran out {title}, at {done} of {total}; `--time` gives longer")

    def _deadline(self, share: float) -> float:
        return self.began + share * (self.plan.seconds or float("inf"))
