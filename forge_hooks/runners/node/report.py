"""Jest's JSON, which Vitest writes too."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import slashed
from forge_hooks.runners.reports.model import FAILED, PASSED, SKIPPED, Case, Report, numbered


def read(path: str, folder: str, *, has_lost_a_worker: bool = False) -> Report | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            results = json.load(file)["testResults"]
        return report_of(list(map(_if_lost, results)) if has_lost_a_worker else results, folder)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Incomplete("its JSON report is damaged") from None


def _if_lost(result: dict[str, Any]) -> dict[str, Any]:
    """Vitest calls a file passed whose worker died, as out of memory, and its tests pending."""
    if any(test["status"] == "pending" for test in result["assertionResults"]):
        return result | {"status": FAILED, "message": "its worker died before its tests ended"}
    return result


def report_of(results: list[dict[str, Any]], folder: str) -> Report:
    report = Report()
    for result in results:
        report.cases += numbered(list(_cases(result, folder)))
        milliseconds = result.get("endTime", 0) - result.get("startTime", 0)
        source = slashed(os.path.relpath(result["name"], folder))
        report.seconds[source] = max(milliseconds, 0) / 1000
    return report


def _cases(result: dict[str, Any], folder: str) -> Iterator[Case]:
    """Those of one test file."""
    source = slashed(os.path.relpath(result["name"], folder))
    for test in result["assertionResults"]:
        fate = test["status"] if test["status"] in (PASSED, FAILED) else SKIPPED
        trace = "\n".join(test.get("failureMessages") or ())
        name = " > ".join(filter(None, [source, *test["ancestorTitles"], test["title"]]))
        yield Case(name, fate, trace, trace, source)
    has_failed_test = any(test["status"] == FAILED for test in result["assertionResults"])
    if result["status"] == FAILED and not has_failed_test:  # it did not load, or `afterAll` threw
        trace = result["message"]
        message = trace.replace("● Test suite failed to run", "")
        yield Case(source, FAILED, message, trace, source, loaded=bool(result["assertionResults"]))
