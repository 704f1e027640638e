"""A calibration as counts, rates and intervals. This is its JSON report, and what is stored."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from math import ceil, sqrt
from os.path import basename
from statistics import NormalDist, median
from typing import Any, TypedDict

from forge_hooks.calibrate.faults import KINDS
from forge_hooks.calibrate.replay import Replayed
from forge_hooks.calibrate.session import Calibration
from forge_hooks.calibrate.trial import EVIDENCE_GATE, Trial
from forge_hooks.core.git import Repository
from forge_hooks.core.verdict import Finding, Verdict
from forge_hooks.verify.provenance import signature

RECORD = "calibration.json"
VERSION = 1
Z = NormalDist().inv_cdf(0.975)
MOST_FINDINGS = 20  # for one commit


class Rate(TypedDict):
    count: int
    of: int
    rate: float
    interval: list[float]


def rate(outcomes: Iterable[object]) -> Rate | None:
    """The share that is true, with Wilson's 95% interval, which holds for small samples too."""
    answers = list(map(bool, outcomes))
    size = len(answers)
    if not size:
        return None
    count = sum(answers)
    centre = (count + Z**2 / 2) / (size + Z**2)
    margin = Z * sqrt(count * (size - count) / size + Z**2 / 4) / (size + Z**2)
    interval = [round(abs(centre - margin), 4), round(centre + margin, 4)]
    return {"count": count, "of": size, "rate": round(count / size, 4), "interval": interval}


def document(repo: Repository, session: Calibration) -> dict[str, Any]:
    verdicts = [past.verdict for past in session.history] + [t.verdict for t in session.trials]
    incomplete = Verdict.merge(verdicts).incomplete + session.incomplete
    trials = [trial for trial in session.trials if _was_judged(trial.verdict)]
    tested = session.tests is not None
    by_kind = {kind: [t for t in trials if t.fault.kind == kind] for kind in KINDS}
    empty = [kind for kind in KINDS if session.plan.faults and not by_kind[kind]]
    absent = [f"no fault was planted of these kinds: {', '.join(empty)}"] if empty else []
    nothing = "" if verdicts else "no commit could be replayed and no fault could be planted"
    return {
        "status": Verdict(incomplete=incomplete, not_configured=nothing).status,
        "repository": basename(repo.root),
        **signature(repo, session.commit),
        "plan": asdict(session.plan),
        "seconds": round(time.monotonic() - session.began, 1),
        "incomplete": incomplete,
        "notes": [nothing] if nothing else session.notes + absent,
        "tests": [
            {"command": run.command, "seconds": round(run.seconds, 1)}
            for run in (session.tests.clean.values() if session.tests else ())
        ],
        "kinds": {kind: _catches(group, tested) for kind, group in by_kind.items() if group},
        "missed": _missed(trials, tested),
        "history": _history([past for past in session.history if _was_judged(past.verdict)]),
        "latency": _latency([past.seconds for past in session.history if past.seconds]),
        "faults": list(map(_fault, trials)),
    }


def _was_judged(verdict: Verdict) -> bool:
    """False if a gate could not finish and none refused. Such a trial counts neither way."""
    return bool(verdict.errors) or not verdict.incomplete


def _catches(trials: Sequence[Trial], tested: bool) -> dict[str, Any]:
    gates = sorted({gate for trial in trials for gate in trial.refused_by})
    run = _rounds_before(trials, [trial for trial in trials if trial.tests is None])
    return {
        "gates": rate(trial.refused_by for trial in trials),
        "by_gate": {gate: rate(gate in trial.refused_by for trial in trials) for gate in gates},
        "warned": sum(trial.warned for trial in trials),
        "tests": rate(trial.tests for trial in run),
        "missed": _missed(trials, tested),
    }


def _missed(trials: Sequence[Trial], tested: bool) -> Rate | None:
    """The rate of faults that nothing caught. It is counted, as gates and tests overlap."""
    unsettled = [trial for trial in trials if tested and trial.tests is None and not trial.caught]
    return rate(not trial.caught for trial in _rounds_before(trials, unsettled))


def _rounds_before(trials: Sequence[Trial], unsettled: Sequence[Trial]) -> list[Trial]:
    """The trials of the rounds that have no unsettled trial, nor follow one that has.

    Counting part of a round would leave only the easy faults in when time runs out.
    """
    end = min((trial.fault.round for trial in unsettled), default=float("inf"))
    return [trial for trial in trials if trial.fault.round < end]


def _history(history: Sequence[Replayed]) -> dict[str, Any]:
    def conduct(past: Replayed) -> list[Finding]:
        return [finding for finding in past.for_agents if finding.gate != EVIDENCE_GATE]

    def listed(past: Replayed) -> dict[str, Any]:
        findings = (past.verdict.errors + conduct(past))[:MOST_FINDINGS]
        keys = ("id", "gate", "rule", "path", "line", "message")
        return {
            "commit": past.commit,
            "subject": past.subject,
            "refused_for": "anyone" if past.verdict.errors else "an agent",
            "findings": [{key: getattr(finding, key) for key in keys} for finding in findings],
        }

    return {
        "false_blocks": rate(past.verdict.errors for past in history),
        "agent_blocks": rate(past.verdict.errors or conduct(past) for past in history),
        "needs_test_run": rate(past.for_agents != conduct(past) for past in history),
        "refused": [listed(past) for past in history if past.verdict.errors or conduct(past)],
    }


def _latency(seconds: Sequence[float]) -> dict[str, int] | None:
    times = sorted(round(1000 * taken) for taken in seconds)
    if not times:
        return None
    return {
        "commits": len(times),
        "median_ms": round(median(times)),
        "p90_ms": times[ceil(0.9 * len(times)) - 1],
        "max_ms": times[-1],
    }


def _fault(trial: Trial) -> dict[str, Any]:
    facts = {key: getattr(trial.fault, key) for key in ("kind", "form", "path", "line", "what")}
    return facts | {"refused_by": trial.refused_by, "warned": trial.warned, "tests": trial.tests}
