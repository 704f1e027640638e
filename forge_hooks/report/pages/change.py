"""The page about a change."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from forge_hooks.core.markdown import code_span
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import ERROR, FAIL, PASS, WARNING
from forge_hooks.gates.floor import GATES
from forge_hooks.report.pages import (
    BAD,
    GOOD,
    QUIET,
    UNSURE,
    Badge,
    Block,
    Code,
    Figure,
    Line,
    Listing,
    Note,
    Page,
    RadiusDiagram,
    Remark,
    Table,
    left_out,
    moment,
    place,
)

Report = Mapping[str, Any]
MOST_FINDINGS = 100
MOST_FILES = 100
MOST_DRAWN = 10
WORST_FIRST = (BAD, UNSURE, GOOD, QUIET)
IDLE = "NOT_APPLICABLE"
NO_CHANGE = "Nothing has changed. `--base REF` reports on a branch."
NO_RUN = "No test run is on record for exactly this code. `forge verify --deep` makes one."
NO_LENSES = "`forge verify --deep` adds the lenses, coverage and mutants."


def page(report: Report) -> Page:
    cautions = report.get("incomplete", []) + ([] if report["files"] else [NO_CHANGE])
    title = f"Change to {report['repository']}"
    status = Badge(report["status"])
    result = Page(title, _subtitle(report), status, _figures(report), cautions)
    result.add("Findings", _findings(report["findings"]))
    result.add("Evidence", _evidence(report))
    result.add("Changed lines", _files(report))
    result.add("Blast radius", _radius(report["impact"]) if report["impact"] else [])
    result.add("Waivers", _waivers(report["waived"]))
    return result


def _subtitle(report: Report) -> str:
    parts = [report["change"], plural(len(report["files"]), "file")]
    if report["commit"]:
        parts.append(f"{code_span(report['branch'] or 'HEAD')} at `{report['commit'][:10]}`")
    return ", ".join([*parts, moment(report["when"])])


def _figures(report: Report) -> list[Figure]:
    figures = [_gates_figure(report)]
    run = report["evidence"]
    if run:
        status = Badge(run["tests_status"])
        figures.append(Figure("Tests", status.words, _counts(run["counts"]), status.tone))
    else:
        figures.append(Figure("Tests", "not run", "on exactly this code", UNSURE))
    lenses = [lens for lens in report["lenses"] if lens["status"] != IDLE]
    if lenses:
        figures.append(_lenses_figure([lens["status"] for lens in lenses]))
    measured = report["coverage"].values()
    if measured:
        run, missed = (sum(len(file[key]) for file in measured) for key in ("covered", "missed"))
        figures.append(_share("Changed lines run", run, run + missed, "by a test"))
    mutants = report["mutants"]
    if mutants and mutants["tried"]:
        tried = mutants["tried"]
        left = len(mutants["survivors"])
        untried = mutants["planned"] - tried
        detail = _counts({"survived": left, "not tried": untried}) or "none survived"
        figures.append(_share("Mutants caught", tried - left, tried, detail))
    return figures


def _gates_figure(report: Report) -> Figure:
    severities = [finding["severity"] for finding in report["findings"]]
    errors = severities.count(ERROR)
    warnings = plural(severities.count(WARNING), "warning")
    if report.get("incomplete") and not errors:
        return Figure("Gates", "unfinished", warnings, UNSURE)
    return Figure("Gates", plural(errors, "error"), warnings, BAD if errors else GOOD)


def _lenses_figure(statuses: list[str]) -> Figure:
    passed = statuses.count(PASS)
    failed = statuses.count(FAIL)
    detail = _counts({"failed": failed, "gave no answer": len(statuses) - passed - failed})
    figure = _share("Lenses passed", passed, len(statuses), detail or "in the deep run")
    return replace(figure, tone=BAD) if failed else figure


def _share(label: str, count: int, total: int, detail: str) -> Figure:
    return Figure(label, f"{count:,} of {total:,}", detail, GOOD if count == total else UNSURE)


def _counts(counts: Mapping[str, int] | None) -> str:
    return ", ".join(f"{count:,} {fate}" for fate, count in (counts or {}).items() if count)


def _findings(findings: list[Report]) -> list[Block]:
    def remark(found: Report) -> Remark:
        rule = f"{found['gate']}/{found['rule']} {found['id']}"
        return Remark(Badge(found["severity"]), place(found), found["message"], rule, found["fix"])

    return [*map(remark, findings[:MOST_FINDINGS]), *left_out(findings, MOST_FINDINGS, "finding")]


def _evidence(report: Report) -> list[Block]:
    run = report["evidence"]
    if not run:
        return [NO_RUN]
    row = [Code(run["command"]), Badge(run["tests_status"]), run["by"], moment(run["when"])]
    blocks: list[Block] = [Table(["Command", "Tests", "By", "When"], [row])]
    blocks += _lenses(report["lenses"])
    if run["causes"]:
        blocks.append(Table(["Why the run did not pass"], [[cause] for cause in run["causes"]]))
    return blocks if report["lenses"] else [*blocks, NO_LENSES]


def _lenses(lenses: list[Report]) -> list[Block]:
    """Those that failed come first. Static gates that passed share a line, as idle lenses do."""
    idle = [lens["name"] for lens in lenses if lens["status"] == IDLE]
    clean = [lens["name"] for lens in lenses if lens["status"] == PASS and lens["name"] in GATES]
    rows = [
        [lens["name"], Badge(lens["status"]), lens["evidence"]]
        for lens in sorted(lenses, key=lambda lens: WORST_FIRST.index(Badge(lens["status"]).tone))
        if lens["name"] not in idle + clean
    ]
    blocks: list[Block] = [Table(["Lens", "Status", "Evidence"], rows)] if rows else []
    groups = {"Gates that passed": clean, "Lenses with nothing to look at": idle}
    return blocks + [f"{title}: {', '.join(names)}." for title, names in groups.items() if names]


def _files(report: Report) -> list[Block]:
    files = report["files"][:MOST_FILES]
    blocks: list[Block] = [_listing(report, file) for file in files if file["lines"]]
    rest = [[Code(f["path"]), f["status"], f["unshown"]] for f in files if not f["lines"]]
    if rest:
        blocks.append(Table(["File", "Change", "Not shown because"], rest))
    return [*blocks, *left_out(report["files"], MOST_FILES, "file")]


def _listing(report: Report, file: Report) -> Listing:
    path = file["path"]
    coverage = report["coverage"].get(path, {"covered": [], "missed": []})
    run = dict.fromkeys(coverage["covered"], True) | dict.fromkeys(coverage["missed"], False)
    survivors = [m for m in (report["mutants"] or {}).get("survivors", ()) if m["path"] == path]
    notes = _notes([found for found in report["findings"] if found["path"] == path], survivors)
    lines = [
        Line(**line, covered=run.get(line["number"]), notes=notes.get(line["number"], ()))
        for line in file["lines"]
    ]
    summary = [file["status"]]
    if run:
        summary.append(f"{len(coverage['covered'])} of {plural(len(run), 'line')} run")
    if survivors:
        summary.append(plural(len(survivors), "surviving mutant"))
    return Listing(path, ", ".join(filter(None, [*summary, file["unshown"]])), lines)


def _notes(findings: list[Report], survivors: list[Report]) -> dict[int, list[Note]]:
    notes: dict[int, list[Note]] = {}
    for found in findings[:MOST_FINDINGS]:
        severity = Badge(found["severity"])
        note = Note(severity.capitalize(), found["message"], severity.tone)
        notes.setdefault(found["line"], []).append(note)
    for mutant in survivors:
        before = code_span(mutant["before"])
        after = code_span(mutant["after"])
        text = f"no test failed when {before} became {after}"
        notes.setdefault(mutant["line"], []).append(Note("Mutant", text, UNSURE))
    return notes


def _radius(impact: Report) -> list[Block]:
    files = impact["files"]
    if not files:
        return ["No other file was found to depend on the changed code."]
    tests, others = ([file for file in files if file["test"] is wanted] for wanted in (True, False))
    drawn = others[:MOST_DRAWN] + tests[:MOST_DRAWN]
    counts = f"{plural(len(tests), 'test file')} and {plural(len(others), 'other file')}"
    reach = f"The change reaches {counts}."
    if len(files) > len(drawn):
        reach += " The likeliest tests and the nearest code are shown."
    if not impact["complete"]:
        reach += " The search stopped early, so there may be more."
    return [reach, RadiusDiagram(drawn, impact["mermaid"])]


def _waivers(waived: list[Report]) -> list[Block]:
    rows = [
        [Code(w["id"]), f"{w.get('gate')}/{w.get('rule')}", place(w), str(w.get("reason", ""))]
        for w in waived
    ]
    return [Table(["Finding", "Rule", "File", "Reason"], rows)] if rows else []
