"""Which changed lines did no test execute?"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from posixpath import join

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.text import clip, plural
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Severity, Verdict
from forge_hooks.runners.driver import driver_of
from forge_hooks.verify.deep.consensus import NOT_APPLICABLE, LensResult
from forge_hooks.verify.deep.subject import LensInput
from forge_hooks.verify.deep.tracing import Trace
from forge_hooks.verify.source.guards import is_guard, is_guard_exit


def run(subject: LensInput) -> LensResult:
    trace = subject.trace()
    if trace.fault:
        raise Incomplete(trace.fault)
    executed = [hit for lines in trace.lines.values() for hit in lines.values()]
    if not executed:
        why = "no changed statement that can be measured"
        return LensResult(why, measured=trace.lines, skipped=NOT_APPLICABLE)
    threshold = subject.config["coverageThreshold"]
    # Whoever asks for 100% means every line.
    guards = sum(_unrun_guards(trace, path) for path in trace.altered) if threshold < 100 else 0
    percent = 100 * sum(executed) / (len(executed) - guards)
    too_low = percent < threshold
    if too_low:
        trace.require_sound()
    findings = _findings(subject, trace, ERROR if too_low else WARNING)
    share = f"{int(percent)}% without {plural(guards, 'guard')}" if guards else f"{int(percent)}%"
    if too_low:
        share += f"; {threshold:g}% is needed"
    evidence = f"tests ran {sum(executed)} of {plural(len(executed), 'changed line')} ({share})"
    return LensResult(
        evidence, Verdict(findings, details={"coverage": _details(trace)}), trace.lines
    )


def _unrun_guards(trace: Trace, path: str) -> int:
    """How many missed lines only leave a function whose changed work the tests did run.

    Where the guard is all that changed, it is what needs a test.
    """
    statements = {altered.statement: altered in trace.tests for altered in trace.altered[path]}
    worked = {s.function for s, ran in statements.items() if ran and not is_guard(s.node)}
    missed = [s for s, ran in statements.items() if not ran]
    excused = {s for s in missed if s.function in worked and is_guard_exit(s.node)}
    return len({s.line for s in excused} - {s.line for s in missed if s not in excused})


def _findings(subject: LensInput, trace: Trace, severity: Severity) -> Iterator[Finding]:
    for path, lines in trace.lines.items():
        missed = sorted(line for line, hit in lines.items() if not hit)
        if missed:
            text = (subject.change.by_path[path].content or b"").split(b"\n")
            yield Finding(
                "coverage",
                "untested-lines",
                severity,
                f"no test executes {plural(len(missed), 'changed line')}: {_spans(lines)}",
                path=path,
                line=missed[0],
                fix="add a test that runs this code and checks what it does",
                anchor=ascii([text[line - 1].strip() for line in missed]),
            )


def _spans(lines: dict[int, bool]) -> str:
    """The lines that were missed, as in `3, 7-9`. Only a line that ran ends a span."""
    spans = []
    for hit, run in groupby(sorted(lines), lambda line: lines[line]):
        if not hit:
            first, *rest = run
            spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    return clip(", ".join(spans), 200)


def _details(trace: Trace) -> dict[str, object]:
    return {
        path: {
            "covered": sorted(line for line, hit in lines.items() if hit),
            "missed": sorted(line for line, hit in lines.items() if not hit),
            "tests": _test_files(trace, path),
        }
        for path, lines in trace.lines.items()
        if lines
    }


def _test_files(trace: Trace, path: str) -> dict[str, list[str]]:
    """For each changed function of a file, the test files that ran it."""
    found: dict[str, set[str]] = {}
    for altered in trace.altered.get(path, ()):
        for suite, tests in trace.tests.get(altered, {}).items():
            files = found.setdefault(altered.statement.function, set())
            if driver_of(suite.runner).names_files:
                files.update(join(suite.folder, test.partition("::")[0]) for test in tests if test)
    return {function: sorted(files) for function, files in found.items() if function}
