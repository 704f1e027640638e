"""Runs of Jest, Vitest and `node --test` for the store: ours, and those that an agent starts."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Collection

from forge_hooks.core.config import Config
from forge_hooks.core.paths import is_inside
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.project.evidence.by_file import Translation
from forge_hooks.project.evidence.expected import suites_of, test_files
from forge_hooks.project.evidence.model import FAILED, Run, tree
from forge_hooks.project.evidence.saving import save_run
from forge_hooks.project.evidence.standing import standing
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.node import recording, scripts
from forge_hooks.runners.node.recording import Segment
from forge_hooks.runners.node.report import report_of
from forge_hooks.runners.reports.model import Report

# The options that neither leave out a test of a file nor alter its result.
HARMLESS = (
    r"run|-i|--(?:run|ci|runInBand|verbose|silent|(?:no-)?colors?|(?:no-)?coverage|passWithNoTests"
    r"|watch(?:All)?=false|reporters?=\w+|maxWorkers=\S+)"
)
# Node 24 spells out every option for a test's process, so those that matter are listed instead.
NODE_OPTIONS = (
    r"-r$|-C$|--(?:test-(?:name-pattern|skip-pattern|only|update-snapshots)|import|require"
    r"|(?:experimental-)?loader|env-file|conditions)"
)


def run_of(
    snapshot: Snapshot, suite: Suite, report: Report, root: str, searched: Collection[str]
) -> Run | None:
    """None where a run's files cannot be told apart. `searched` are those it was to take."""
    files = FileTree(snapshot.entries, snapshot.read)
    if not (report.recording and suite.runner.inputs.has_files_apart(files, suite)):
        return None
    translation = Translation(snapshot, suite, root, report.recording)
    results = translation.results(report, searched)
    # After a failure the rest may not have run.
    if report.counts[FAILED] and suite.runner.inputs.may_bail(files, suite):
        results = [result for result in results if result.fate == FAILED]
    run = Run(suite.key, results, inputs=translation.shared())
    run.written = translation.written()
    return run


def candidates(snapshot: Snapshot, config: Config, suite: Suite) -> set[str]:
    """The files among which a run of the whole suite looks for its tests."""
    found = set(test_files(snapshot, config, suite, snapshot.entries))
    found.update(snapshot.entries.keys() & standing(snapshot, config, suite).left_files)
    if suite.runner.inputs.has_tests_in_source(FileTree(snapshot.entries, snapshot.read), suite):
        sources = (path for path in snapshot.entries if path.endswith(suite.runner.suffixes))
        found.update(path for path in sources if is_inside(path, suite.folder))
    return found


def take_in(
    snapshot: Snapshot, config: Config, folder: str, by: str = "", *, is_aside: bool = False
) -> list[Run]:
    """Save the finished runs whose logs are in a folder, and remove those logs."""
    runs = []
    for logs in filter(recording.has_ended, recording.runs_in(folder)):
        try:
            run = _observed(snapshot, config, recording.segments_in(logs))
        except (LookupError, TypeError, AttributeError):  # the logs are damaged
            run = None
        shutil.rmtree(logs, ignore_errors=True)
        if run:
            run.by = by
            run.is_aside = is_aside
            run.began = None if is_aside else run.began
            save_run(snapshot, config, run)
            runs.append(run)
    return runs


def _observed(snapshot: Snapshot, config: Config, segments: list[Segment]) -> Run | None:
    root = snapshot.repo.root
    starts = recording.starts_in(segments)
    suite = next((s for s in suites_of(snapshot, config) if _is_run_of(s, root, starts[0])), None)
    report = suite and _report(segments, starts[0])
    if not (suite and report):
        return None
    report.recording = recording.recording_of(segments)
    run = run_of(snapshot, suite, report, root, ())
    if not run:
        return None
    run.began = int(min(start.began for start in starts) * 1e6)
    if _asks_for_all(suite, starts[0]) and not report.counts[FAILED]:
        # We may have missed a file that ran, as in a browser. So these depend on everything.
        ran = {result.file for result in run.results}
        rest = candidates(snapshot, config, suite) - ran
        run.results = [*run.results, *(Translation.passed_over(path, tree()) for path in rest)]
    return run


def _report(segments: list[Segment], start: recording.Start) -> Report | None:
    """None unless its tests account for how the run ended."""
    if start.tool == "node":
        return recording.node_test_report(segments, start.folder)
    own = [segment for segment in segments if not segment.is_child]
    report = report_of([each for segment in own for each in segment.rows["result"]], start.folder)
    endings = [ending["status"] for segment in own for ending in segment.rows["exit"]]
    has_crashed = any(segment.rows["crash"] for segment in own)
    is_explained = endings[-1:] == [0] or (endings and report.counts[FAILED] and not has_crashed)
    return report if is_explained and report.cases else None


def _is_run_of(suite: Suite, root: str, start: recording.Start) -> bool:
    """Whether a run gives each file the result that the suite's own command would."""
    script = suite.command or suite.target
    is_there = os.path.normpath(os.path.join(root, suite.folder)) == start.folder
    if suite.runner.name != "node" or not is_there or scripts.recorded_tool(script) != start.tool:
        return False
    if any(re.search(r":\d+$", word) for word in scripts.files_in(start.words)):
        return False  # `a.test.ts:12` skips the file's other tests
    sets_variables = scripts.sets_variables(script) or scripts.sets_variables(start.script)
    if sets_variables and not start.script.startswith(script):
        return False
    return _options(start.tool, scripts.last_words(script)) == _options(start.tool, start.words)


def _options(tool: str, words: list[str]) -> set[str]:
    """The options that can change a result, each with its value."""
    pairs = scripts.options_in(words)
    if tool == "node":
        return {pair for pair in pairs if re.match(NODE_OPTIONS, pair.partition("=")[0])}
    return {pair for pair in pairs if not re.fullmatch(HARMLESS, pair)}


def _asks_for_all(suite: Suite, start: recording.Start) -> bool:
    script = suite.command or suite.target
    if start.tool == "node":  # a test's process is not told which files its parent was given
        return False
    return scripts.files_in(start.words) == scripts.files_in(scripts.last_words(script))
