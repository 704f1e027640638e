"""Jest's JSON, which Vitest writes too."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any

from forge_hooks.core.errors import Incomplete
from forge_hooks.runners.reports.model import FAILED, PASSED, SKIPPED, Case, Report


def read(path: str, folder: str) -> Report | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            results = json.load(file)["testResults"]
        return Report([case for result in results for case in _cases(result, folder)])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Incomplete("its JSON report is damaged") from None


def _cases(result: dict[str, Any], folder: str) -> Iterator[Case]:
    """Those of one test file."""
    source = os.path.relpath(result["name"], folder)
    for test in result["assertionResults"]:
        fate = test["status"] if test["status"] in (PASSED, FAILED) else SKIPPED
        trace = "\n".join(test.get("failureMessages") or ())
        name = " > ".join(filter(None, [source, *test["ancestorTitles"], test["title"]]))
        yield Case(name, fate, trace, trace, source)
    if result["status"] == FAILED and not result["assertionResults"]:
        trace = result["message"]
        message = trace.replace("● Test suite failed to run", "")
        yield Case(source, FAILED, message, trace, source, loaded=False)
