"""JUnit XML, which pytest, Mocha, Bun, Maven and Gradle write, each naming tests in its own way."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from xml.etree import ElementTree

from forge_hooks.core.errors import Incomplete
from forge_hooks.runners.reports.model import FAILED, PASSED, SKIPPED, Case, Report

# Gives a test's name and its file, from the attributes of its element.
Naming = Callable[[Mapping[str, str]], tuple[str, str | None]]
PYTEST_UNLOADED = "collection failure"
BUN_UNLOADED = "(unhandled error)"


def java_naming(test: Mapping[str, str]) -> tuple[str, None]:
    return _joined(".", test.get("classname"), test.get("name")), None


def mocha_naming(test: Mapping[str, str]) -> tuple[str, None]:
    return _joined(" > ", test.get("classname"), test.get("name")), None


def bun_naming(test: Mapping[str, str]) -> tuple[str, str | None]:
    """As Jest's tests are named. Bun lists the `describe` blocks from the inside out."""
    file = test.get("file")
    title = test.get("name")
    groups = reversed(test.get("classname", "").split(" > "))
    return _joined(" > ", file, *groups, "" if title == BUN_UNLOADED else title), file


def pytest_naming(folder: str) -> Naming:
    """pytest writes `a/b.py::C` as `a.b.C`. The files in its root folder tell which was which."""

    @cache
    def file_and_classes(dotted: str) -> tuple[str | None, list[str]]:
        parts = dotted.split(".")
        for end in range(len(parts), 0, -1):
            path = "/".join(parts[:end]) + ".py"
            if os.path.isfile(os.path.join(folder, path)):
                return path, parts[end:]
        return None, [dotted]

    def naming(test: Mapping[str, str]) -> tuple[str, str | None]:
        group = test.get("classname")
        name = test.get("name", "")
        path, classes = file_and_classes(group or name)  # a file that did not load has only a name
        return _joined("::", path, *classes, name if group else ""), path

    return naming


def read(path: str, naming: Naming = java_naming) -> Report | None:
    if not os.path.isfile(path):
        return None
    report = Report()
    try:
        for _, element in ElementTree.iterparse(path):
            if element.tag == "testcase":
                _add(report.cases, _case(element, naming))
                element.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # the last two: its encoding
        raise Incomplete(f"its JUnit report is damaged: {error}") from None
    return report


def _add(cases: list[Case], case: Case) -> None:
    """pytest-rerunfailures writes each failed try as a pass, and then the try that counts."""
    if cases and "::" in case.name and (cases[-1].name, cases[-1].fate) == (case.name, PASSED):
        cases.pop()
    cases.append(case)


def _case(element: ElementTree.Element, naming: Naming) -> Case:
    name, path = naming(element.attrib)
    fault = next((child for child in element if child.tag in ("failure", "error")), None)
    if fault is None:
        return Case(name, PASSED if element.find("skipped") is None else SKIPPED, path=path)
    trace = fault.text or ""
    case = Case(name, FAILED, fault.get("message") or trace, trace, path)
    case.loaded = case.message != PYTEST_UNLOADED and element.get("name") != BUN_UNLOADED
    if case.message == PYTEST_UNLOADED:
        case.message = _first_error(trace) or case.message
    if path and (place := re.search(rf"(?m)^(?: +at )?{re.escape(path)}:(\d{{1,9}}):", trace)):
        case.line = int(place[1])
    return case


def _first_error(trace: str) -> str:
    """pytest marks errors with `E`. A syntax error's name comes after its place and its line."""
    lines: list[str] = re.findall(r"(?m)^E +(.+)", trace)
    named = [line for line in lines if re.match(r"[\w.]+: ", line)]
    return next(iter(named or lines), "")


def _joined(separator: str, *parts: str | None) -> str:
    return separator.join(part for part in parts if part)
