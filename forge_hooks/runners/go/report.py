"""The events that `go test -json` prints, one to a line."""

from __future__ import annotations

import json
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress

from forge_hooks.runners.reports.model import FAILED, PASSED, SKIPPED, Case, Report

FATES = {"pass": PASSED, "fail": FAILED, "skip": SKIPPED}
LINES_KEPT = 40  # of each test's output


def read(lines: Iterable[str]) -> Report | None:
    report = Report()
    has_events = False
    said: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=LINES_KEPT))
    for event in map(_event, lines):
        has_events |= "Package" in event
        if "Package" not in event or "Test" not in event:
            continue
        name = f"{event['Package']}.{event['Test']}"
        output = event.get("Output", "")
        if not output.lstrip().startswith(("===", "---")):
            said[name].append(output)
        fate = FATES.get(event.get("Action", ""))
        if fate:
            kept = "".join(said.pop(name, ()))
            trace = kept if fate == FAILED else ""
            report.cases.append(Case(name, fate, trace, trace))
    return report if has_events else None


def remarks(output: str) -> str:
    """What Go said besides each test's progress, such as a compiler's errors."""
    events = map(_event, output.splitlines())
    return "".join(event.get("Output", "") for event in events if "Test" not in event)


def _event(line: str) -> dict[str, str]:
    """A line that is no event counts as plain output."""
    if line.startswith(('{"Time"', '{"ImportPath"')):
        with suppress(ValueError):
            return {key: str(value) for key, value in json.loads(line).items()}
    return {"Output": f"{line}\n"}
