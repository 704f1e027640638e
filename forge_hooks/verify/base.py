"""The base run: every test has a result for the code as it is, be it new or one that stands."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from forge_hooks.core.errors import cause_of
from forge_hooks.core.secrets import mask
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import FAIL, INCOMPLETE, NOT_CONFIGURED, PASS, Verdict
from forge_hooks.languages import PYTHON
from forge_hooks.project import evidence
from forge_hooks.project.evidence.history import seconds_by_file
from forge_hooks.project.evidence.model import WHOLE, Run
from forge_hooks.project.evidence.standing import Standing, standing
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import FAILED, PASSED, SKIPPED, Outcome, Report
from forge_hooks.verify import builds, failures, provenance
from forge_hooks.verify.selection import Selection, Share
from forge_hooks.verify.suite_run import command_of, run_suite
from forge_hooks.verify.workspace import Workspace

MOST_NAMED = 500
START = 1.0  # seconds that a runner takes before its first test
NO_SUITE = "no test suite was found; the `test` setting names a command"


@dataclass
class BaseRun:
    verdict: Verdict
    fingerprint: str
    tests: dict[str, Any]  # the `tests` key of the JSON report
    drift: provenance.Drift = field(default_factory=provenance.Drift)
    reused: evidence.Record | None = None
    outcomes: Mapping[Suite, Outcome] = field(default_factory=dict)

    def whole_seconds(self, root: str) -> float:
        """About how long it takes to run every test."""
        stood = (suite for suite, outcome in self.outcomes.items() if outcome.stood)
        recorded = sum(sum(seconds_by_file(root, suite.key).values()) + START for suite in stood)
        return float(self.tests["seconds"] + recorded)

    def skips(self, suites: list[Suite]) -> dict[Suite, int]:
        """How many tests each suite skipped."""
        runs = zip(suites, self.tests["suites"], strict=False)
        return {suite: (run["counts"] or {}).get(SKIPPED, 0) for suite, run in runs}


def run_base(
    space: Workspace, scope: str, selection: Selection, *, reuse: bool, elsewhere: Share
) -> BaseRun:
    """With `reuse`, only the tests that have no standing result are run."""
    repo = space.snapshot.repo
    code = evidence.covered(space.snapshot, space.config)
    unseen = provenance.unseen(space.snapshot) if selection else []
    known = _standings(space, selection) if reuse and not unseen else {}
    stood = {suite: _as_it_stands(space, each) for suite, each in known.items() if _is_done(each)}
    left = {suite: only for suite, only in selection.items() if suite not in stood}
    base = BaseRun(Verdict(), evidence.digest(code), {})
    outcomes = stood | (_run(space, scope, code, left, known, base, elsewhere) if left else {})
    base.verdict.incomplete += builds.outdated(space, stood)
    base.outcomes = {suite: outcomes[suite] for suite in selection}
    doubts = base.verdict.incomplete + unseen
    base.verdict = _verdict(base.outcomes)
    base.verdict.incomplete += doubts
    base.tests = _summary(list(base.outcomes.values())) | {"status": base.verdict.status}
    if stood and not left:
        when = datetime.fromtimestamp(max(each.at for each in known.values()) / 1e9, UTC)
        base.tests["reused"] = when.isoformat(timespec="seconds")
        base.reused = evidence.latest(repo.root, base.fingerprint)
    return base


def _standings(space: Workspace, suites: Iterable[Suite]) -> dict[Suite, Standing]:
    found = (standing(space.snapshot, space.config, suite, os.environ) for suite in suites)
    return {each.suite: each for each in found if _is_of_this_environment(space, each)}


def _is_of_this_environment(space: Workspace, known: Standing) -> bool:
    """Another one may have been activated since, and leave every file as it was."""
    suite = known.suite
    if suite.runner.language is not PYTHON or suite.command:  # a command chooses for itself
        return True
    environment = space.python_environment(suite.folder)
    return all(map(known.was_run_with, environment.site_packages[:1] if environment else ()))


def _is_done(known: Standing) -> bool:
    """A suite that had nothing to run is asked again, for it to say why."""
    return known.is_verified and bool(known.counts[PASSED] or known.fate(WHOLE) == PASSED)


def _as_it_stands(space: Workspace, known: Standing) -> Outcome:
    counts = known.counts
    report = Report() if any(counts.values()) else None
    return Outcome(command_of(space, known.suite), PASS, report=report, stood=counts)


def _run(
    space: Workspace,
    scope: str,
    code: dict[str, str],
    left: Selection,
    known: Mapping[Suite, Standing],
    base: BaseRun,
    elsewhere: Share,
) -> dict[Suite, Outcome]:
    """Run these, and keep their results. What speaks against those is put in `base`."""
    from forge_hooks.verify import scratch
    from forge_hooks.verify.standing_run import Attempt, run_left

    with scratch.place_for(space, scope) as place:
        attempts = {
            suite: Attempt(run_suite(place, suite, only), None)
            if only
            else run_left(place, suite, known.get(suite), elsewhere.get(suite, ()))
            for suite, only in left.items()
        }
        doubts = base.verdict.incomplete
        doubts += builds.outdated(place, left)
    if not place.is_copy:
        base.drift = provenance.drift(space.snapshot.repo, space.config, code)
    edited = base.drift.edited
    if edited:
        more = f" and {plural(len(edited) - 1, 'other file')}" if edited[1:] else ""
        doubts.append(f"{edited[0]}{more} changed while the tests ran; run again")
    if not (doubts or provenance.unseen(space.snapshot)):
        doubts += _keep(space, [each.run for each in attempts.values() if each.run], base.drift)
    return {suite: attempt.outcome for suite, attempt in attempts.items()}


def _keep(space: Workspace, runs: list[Run], drift: provenance.Drift) -> list[str]:
    """Returns why the results could not be kept, if so."""
    from forge_hooks.project.evidence.saving import save_run

    try:
        for run in runs:
            run.by = "forge verify"
            run.written = {*run.written, *drift.leftovers}
            # A folder that tests list has their leftovers now. `began` guards against edits.
            is_littered = drift.leftovers and run.began is not None
            snapshot = WorkTree(space.snapshot.repo) if is_littered else space.snapshot
            save_run(snapshot, space.config, run)
    except OSError as error:  # a full disk must not hide what the tests found
        return [f"the result could not be recorded: {cause_of(error)}"]
    return []


def _verdict(outcomes: Mapping[Suite, Outcome]) -> Verdict:
    verdict = Verdict()
    for suite, outcome in outcomes.items():
        if outcome.status == FAIL:
            verdict.findings += failures.findings(suite, outcome)
        elif outcome.status == INCOMPLETE:
            verdict.incomplete.append(outcome.account)
    # A suite with nothing to run does not hold the others back.
    if all(outcome.status == NOT_CONFIGURED for outcome in outcomes.values()):
        verdict.not_configured = "; ".join(o.account for o in outcomes.values()) or NO_SUITE
    return verdict


def _summary(outcomes: list[Outcome]) -> dict[str, Any]:
    counts = Counter[str]()
    for outcome in outcomes:
        counts.update(outcome.counts or {})
    failing = [case.name for o in outcomes if o.status == FAIL for case in o.cases(FAILED)]
    return {
        "command": mask("; ".join(outcome.command for outcome in outcomes)),
        "ran": sum(sum(o.report.counts.values()) for o in outcomes if o.report),
        "stood": sum(sum(outcome.stood.values()) for outcome in outcomes),
        "counts": dict(counts) if outcomes and all(o.report for o in outcomes) else None,
        "failing": list(map(mask, failing[:MOST_NAMED])),
        "seconds": round(sum(outcome.seconds for outcome in outcomes), 2),
        "suites": [
            {
                "command": mask(outcome.command),
                "status": outcome.status,
                "counts": outcome.counts,
                "stood": sum(outcome.stood.values()),
                "seconds": round(outcome.seconds, 2),
                "output": "" if outcome.status == PASS else failures.excerpt(outcome),
            }
            for outcome in outcomes
        ],
    }
