"""Keeping what an agent's own test run proves: from its recording, or else from its output."""

from __future__ import annotations

import re
from posixpath import join

from forge_hooks.core import shell, state
from forge_hooks.core.change import Change
from forge_hooks.core.git import Repository
from forge_hooks.core.root import find_root
from forge_hooks.core.secrets.added import learn_for_tests
from forge_hooks.core.snapshot import Commit, Index, Overlay, Snapshot
from forge_hooks.hosts.agent.event import Event
from forge_hooks.hosts.agent.suite_calls import SuiteCall, suite_calls
from forge_hooks.project.evidence.assessment import BY_AN_AGENT, take_in_own_runs
from forge_hooks.project.evidence.model import FAILED, PASSED, WHOLE, Result, Run
from forge_hooks.project.evidence.saving import save_run
from forge_hooks.runners import transcripts
from forge_hooks.runners.calls import TYPE_CHECK, Call, calls_in
from forge_hooks.runners.node import recording as node_recording
from forge_hooks.runners.python import recording
from forge_hooks.verify.coarse import suite_inputs

STASH = r"git stash(?: push)?(?: -q| --quiet|(?P<all> -u| --include-untracked))*"
UNSTASH = r"git stash (?:pop|apply)(?: -q| --quiet| --index)*"
ONLY_PRINT = ("echo", "grep", "head", "tail", "true")
SURELY_UNCUT = 8000  # characters
KEEPS_ALL = r"cat|tee(?: \S+)*"
# `tail -1` is too little: Jest tells of a file that did not load five lines before its end.
KEEPS_THE_ENDING = KEEPS_ALL + r"|tail(?: (?:-n ?|-)(?:[5-9]|[1-9]\d+))?"
KEEPS_SOMETHING = KEEPS_ALL + r"|(?:head|tail)(?: (?:-n ?|-)[1-9]\d*)?"


def keep(event: Event, recorded_in: list[str], start: tuple[str, int] | None) -> None:
    """`recorded_in` are the work trees with recordings; `start`, the command's folder and time."""
    folder, began = start or (event.cwd, None)
    every = list(calls_in(list(shell.commands(event.command)), folder))
    calls = [call for call in every if call.has_usual_variables]
    has_ended = bool(start) and (bool(event.output) or event.succeeded is not None)
    roots = {find_root(call.folder) for call in calls if has_ended}.union(recorded_in)
    for root in filter(None, roots):
        if any(call.tool and call not in calls for call in every):
            recording.take(state.local_path(root, state.RUNS), root)  # and so drop them
            node_recording.drop(state.local_path(root, state.RUNS))
        change = Change.worktree(Repository(root))
        stashed = _with_work_stashed(change, every)
        recorded = {run.suite for run in take_in_own_runs(change, stashed)}
        tested = stashed or change.after
        for each in suite_calls(tested, change.config, calls) if has_ended else ():
            results = [] if each.suite.key in recorded else _Reading(each, event).results()
            if results:
                learn_for_tests(change)
                inputs = suite_inputs(tested, change.config, each.suite)
                run = Run(each.suite.key, results, inputs=inputs, by=BY_AN_AGENT)
                run.began = None if stashed else began
                run.is_aside = bool(stashed)
                save_run(tested, change.config, run)


def _with_work_stashed(change: Change, calls: list[Call]) -> Snapshot | None:
    """The code that `git stash && pytest; git stash pop` tests. None for any other command."""
    root = change.repo.root
    steps = [call for call in calls if call.command.program not in ONLY_PRINT]
    if len(steps) < 3 or any(find_root(step.folder) != root for step in steps):
        return None
    first, *runs, last = steps
    stash = re.fullmatch(STASH, " ".join(first.command.words))
    is_undone = re.fullmatch(UNSTASH, " ".join(last.command.words))
    if not (stash and is_undone and all(run.tool for run in runs)):
        return None
    head = Commit(change.repo, "HEAD")
    untracked = [] if stash["all"] else change.after.entries.keys() - Index(change.repo).entries
    return Overlay(head, {path: change.after.read(path) for path in untracked})


class _Reading:
    """One call, and the output of the whole command that it was in."""

    def __init__(self, found: SuiteCall, event: Event) -> None:
        self.found = found
        self.call = found.call
        self.event = event
        self.report = transcripts.read(found.tool, event.output)
        self.counts = self.report.counts if self.report else {PASSED: 0, FAILED: 0}

    def results(self) -> list[Result]:
        if self.counts[FAILED]:
            return [] if self.found.is_shared else self._failures()
        if self.found.tool == TYPE_CHECK:
            return self._entries() if self._ended_well() or self._printed_nothing() else []
        # `npm test` may start a script that runs no test.
        may_be_silent = not self.report and self.found.suite.runner.name != "node"
        if self._ended_well():
            return self._entries() if self.counts[PASSED] or may_be_silent else []
        return self._entries() if self.counts[PASSED] and self._totals_are_final() else []

    def _entries(self) -> list[Result]:
        """Those that say: these have no test but the ones named here that did not pass."""
        files = [WHOLE] if self.found.files is None else self.found.files
        return [Result(file, PASSED, file) for file in files]

    def _ended_well(self) -> bool:
        return bool(self.event.succeeded) and self.call.decides_status

    def _printed_nothing(self) -> bool:
        said = [line for line in self.event.output.splitlines() if line and line[0] not in ">$"]
        is_whole = self.call.is_filtered_by(KEEPS_SOMETHING) and not self.call.may_be_cut_short
        return is_whole and not said and self.event.succeeded is not False

    def _totals_are_final(self) -> bool:
        """Whether the totals are this call's, and nothing went wrong after them."""
        call = self.call
        if not call.is_the_only_run or transcripts.is_unfinished(self.event.output):
            return False
        if self.event.succeeded is False and call.decides_status and call.is_last:
            return False  # as when coverage is too low
        if self.found.tool == "pytest":  # its one line of totals tells all
            return "/dev/null" not in call.command.writes
        return call.is_filtered_by(KEEPS_THE_ENDING) and not call.may_be_cut_short

    def _failures(self) -> list[Result]:
        """By name where the output has the names that `forge verify` uses, and else as one."""
        assert self.report
        cases = self.report.cases
        is_type_check = self.found.tool == TYPE_CHECK
        # A file that does not load may only mean that the agent chose the wrong interpreter.
        if not ((is_type_check or self.call.is_the_only_run) and all(c.loaded for c in cases)):
            return []
        if not (is_type_check or (self.found.tool == "pytest" and cases)):
            return [Result(WHOLE, FAILED)] if self.found.files is None else []
        folder = self.found.suite.folder
        named = [
            Result(c.name, FAILED, join(folder, c.path) if c.path else "", message=c.message)
            for c in cases
        ]
        names_all = len(cases) == self.counts[FAILED] and self._ran_to_the_end()
        return named + self._entries() if names_all else named

    def _ran_to_the_end(self) -> bool:
        output = self.event.output
        if self.found.tool == TYPE_CHECK:  # it has no totals, and a host may cut a long output
            is_whole = self.call.is_filtered_by(KEEPS_ALL) and len(output) < SURELY_UNCUT
            return is_whole and not self.call.may_be_cut_short
        has_stopped = re.search(r"stopping after \d+ failure", output)
        is_shown = self.call.is_filtered_by(KEEPS_THE_ENDING)
        return is_shown and not (has_stopped or transcripts.is_unfinished(output))
