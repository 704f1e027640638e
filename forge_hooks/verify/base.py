"""The base run: every suite on the code as it is, or an earlier pass on the same code."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from forge_hooks.core.change import STAGED, WORKTREE
from forge_hooks.core.secrets import mask
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import FAIL, INCOMPLETE, NOT_CONFIGURED, PASS, Verdict
from forge_hooks.project import evidence
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import FAILED, SKIPPED, Outcome
from forge_hooks.verify import builds, failures, provenance, scratch
from forge_hooks.verify.selection import Selection
from forge_hooks.verify.suite_run import command_of, run_suite
from forge_hooks.verify.workspace import Workspace

MOST_NAMED = 500
NO_SUITE = "no test suite was found; the `test` setting names a command"


@dataclass
class BaseRun:
    verdict: Verdict
    fingerprint: str
    tests: dict[str, Any]  # the `tests` key of the JSON report
    drift: provenance.Drift = field(default_factory=provenance.Drift)
    reused: evidence.Record | None = None
    outcomes: Mapping[Suite, Outcome] = field(default_factory=dict)

    def skips(self, suites: list[Suite]) -> dict[Suite, int]:
        """How many tests each suite skipped."""
        runs = zip(suites, self.tests["suites"], strict=False)
        return {suite: (run["counts"] or {}).get(SKIPPED, 0) for suite, run in runs}


def run_base(space: Workspace, scope: str, selection: Selection, *, reuse: bool) -> BaseRun:
    repo = space.snapshot.repo
    code = evidence.covered(space.snapshot, space.config)
    fingerprint = evidence.digest(code)
    command = "; ".join(command_of(space, suite) for suite in selection)
    unseen = provenance.unseen(space.snapshot) if selection else []
    if reuse and not unseen and (earlier := _earlier_pass(repo.root, fingerprint, command)):
        tests = {"reused": earlier.when} | earlier.details["tests"]
        base = BaseRun(Verdict(), fingerprint, tests, reused=earlier)
        if scope == WORKTREE and earlier.leftovers:
            base.drift = provenance.drift(repo, space.config, code)
        return base
    in_place = not selection or _is_on_disk(space, scope, code)
    with nullcontext(space) if in_place else scratch.copy_of(space) as place:
        outcomes = {suite: run_suite(place, suite, only) for suite, only in selection.items()}
        outdated = builds.outdated(place, selection)
    base = BaseRun(_verdict(outcomes), fingerprint, _summary(command, list(outcomes.values())))
    base.outcomes = outcomes
    base.verdict.incomplete += outdated + unseen
    if in_place and outcomes:
        base.drift = provenance.drift(repo, space.config, code)
    edited = base.drift.edited
    if edited:
        more = f" and {plural(len(edited) - 1, 'other file')}" if edited[1:] else ""
        base.verdict.incomplete.append(f"{edited[0]}{more} changed while the tests ran; run again")
    base.tests["status"] = base.verdict.status
    return base


def _is_on_disk(space: Workspace, scope: str, code: dict[str, str]) -> bool:
    """A clean checkout of a range is tested where it is: CI has built and installed it there."""
    if not all(os.path.lexists(space.path(path)) for path in code):  # as in a sparse checkout
        return False
    if scope in (WORKTREE, STAGED):
        return scope == WORKTREE
    return evidence.covered(WorkTree(space.snapshot.repo), space.config) == code


def _earlier_pass(root: str, fingerprint: str, command: str) -> evidence.Record | None:
    last = next(evidence.conclusive(root, fingerprint), None)
    if last and last.tests_status == PASS and last.command == mask(command):
        return last if "tests" in last.details else None
    return None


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


def _summary(command: str, outcomes: list[Outcome]) -> dict[str, Any]:
    counts = Counter[str]()
    for outcome in outcomes:
        counts.update(outcome.counts or {})
    failing = [case.name for o in outcomes if o.status == FAIL for case in o.cases(FAILED)]
    return {
        "command": mask(command),
        "counts": dict(counts) if outcomes and all(o.report for o in outcomes) else None,
        "failing": list(map(mask, failing[:MOST_NAMED])),
        "seconds": round(sum(outcome.seconds for outcome in outcomes), 2),
        "suites": [
            {
                "command": mask(outcome.command),
                "status": outcome.status,
                "counts": outcome.counts,
                "seconds": round(outcome.seconds, 2),
                "output": "" if outcome.status == PASS else failures.excerpt(outcome),
            }
            for outcome in outcomes
        ],
    }
