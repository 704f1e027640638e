"""The page about a calibration."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from forge_hooks.core.markdown import code_span
from forge_hooks.core.text import clip, plural
from forge_hooks.core.verdict import ERROR, PASS, WARNING
from forge_hooks.report.pages import (
    GOOD,
    UNSURE,
    Badge,
    Block,
    Cell,
    Figure,
    Page,
    Rate,
    Remark,
    Table,
    left_out,
    moment,
    place,
)

Report = Mapping[str, Any]
MOST_MISSES = 25
UNMEASURED = "not measured"
LIMITS = (
    "Each rate comes with its count and its 95% interval. The faults are small and mechanical, so "
    "the rates hold for faults of these kinds, and not for every mistake that an agent can make."
)


def page(report: Report) -> Page:
    run = f"commit {report['commit'][:10]}, seed {report['plan']['seed']}"
    result = Page(
        f"Calibration of {report['repository']}",
        f"{run}, {moment(report['when'])}, in {report['seconds']:.0f} s",
        None if report["status"] == PASS else Badge(report["status"]),
        _figures(report),
        report["incomplete"] + report["notes"],
    )
    result.add("Planted faults", _catches(report))
    result.add("History", _history(report["history"]))
    result.add("Faults that nothing caught", _misses(report))
    return result


def _figures(report: Report) -> list[Figure]:
    missed_by = "gates and tests" if report["tests"] else "the gates alone"
    rates = {
        f"Missed by {missed_by}": report["missed"],
        "False blocks": report["history"]["false_blocks"],
    }
    figures = []
    for label, counted in rates.items():
        rate = counted and Rate(**counted)
        if rate:
            figures.append(Figure(label, rate.percent, rate.basis, UNSURE if rate.count else GOOD))
    latency = report["latency"]
    if latency:
        commits = plural(latency["commits"], "commit")
        detail = f"median of {commits}; 9 in 10 within {latency['p90_ms']:,} ms"
        figures.append(Figure("Time added to a commit", f"{latency['median_ms']:,} ms", detail))
    return figures


def _catches(report: Report) -> list[Block]:
    kinds = report["kinds"]
    if not kinds:
        return []
    columns = {"Gates caught": "gates", "Tests caught": "tests", "Missed": "missed"}
    if not report["tests"]:
        del columns["Tests caught"]
    rows = [
        [_words(kind), *(_rate(found[key]) for key in columns.values()), _by_gate(found)]
        for kind, found in kinds.items()
    ]
    suites = [
        f"The tests: {code_span(s['command'])} ({s['seconds']:g} s)." for s in report["tests"]
    ]
    return [Table(["Fault", *columns, "By gate"], rows), LIMITS, *suites]


def _by_gate(found: Report) -> str:
    caught = ", ".join(f"{gate} {rate['count']}" for gate, rate in found["by_gate"].items())
    warned = f"; {found['warned']} drew only a warning" if found["warned"] else ""
    return (caught or "none") + warned


def _history(history: Report) -> list[Block]:
    if not history["false_blocks"]:
        return []
    rows: list[list[Cell]] = [
        ["refused, whoever made it", _rate(history["false_blocks"])],
        ["refused, if an agent made it", _rate(history["agent_blocks"])],
        ["held until an agent had run the tests", _rate(history["needs_test_run"])],
    ]
    blocks: list[Block] = [Table(["A past commit would be", "Share"], rows)]
    if history["refused"]:
        blocks.append("Each refusal is a false block, or a fault that was let in at the time.")
    for past in history["refused"]:
        severity = Badge(ERROR if past["refused_for"] == "anyone" else WARNING)
        commit = f"{past['commit'][:10]} {code_span(clip(past['subject'], 80))}"
        blocks.append(f"{commit} is refused for {past['refused_for']}:")
        blocks += [
            Remark(severity, place(found), found["message"], f"{found['gate']}/{found['rule']}")
            for found in past["findings"]
        ]
    return blocks


def _misses(report: Report) -> list[Block]:
    tests_said = False if report["tests"] else None
    misses = [f for f in report["faults"] if not f["refused_by"] and f["tests"] is tests_said]
    misses.sort(key=lambda fault: list(report["kinds"]).index(fault["kind"]))
    rows = [[_words(f["kind"]), place(f), f["what"]] for f in misses[:MOST_MISSES]]
    rest = left_out(misses, MOST_MISSES, "fault")
    return [Table(["Fault", "Place", "What was planted"], rows), *rest] if rows else []


def _rate(counted: Report | None) -> Cell:
    return Rate(**counted) if counted else UNMEASURED


def _words(kind: str) -> str:
    return kind.replace("-", " ")
