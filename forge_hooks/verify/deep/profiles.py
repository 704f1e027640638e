"""Coverage that another tool measured: a runner's own profile, or a suite's lcov files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import slashed, suffix
from forge_hooks.core.text import decode
from forge_hooks.runners.driver import Hit, Request, driver_of
from forge_hooks.runners.layout import Suite
from forge_hooks.verify.process import Log
from forge_hooks.verify.workspace import Workspace

Lines = dict[str, dict[int, bool]]  # by path and line: whether a test executed it

LCOV_NAMES = (".lcov", "lcov.info", "coverage.info")
NO_STATEMENT = re.compile(r"//.*|[)}\],;]*|\} else \{|func .*\{|default:")


def may_measure(suite: Suite, path: str) -> bool:
    """Whether the suite may write a profile of a file that takes no probes."""
    runner = suite.runner
    if runner.language is None:
        return True
    has_profile = driver_of(runner).measures_coverage or path.endswith(runner.language.embedded)
    return has_profile and suffix(path) in runner.suffixes


def options(copy: Workspace, suite: Suite) -> list[str]:
    return driver_of(suite.runner).coverage_options(_request(copy, suite))


def _request(copy: Workspace, suite: Suite) -> Request:
    return Request(suite, copy, copy.beside("cover"))


def _hits(copy: Workspace, suite: Suite) -> Iterable[Hit]:
    """From the runner's own profile if it wrote one, and else from lcov files."""
    driver = driver_of(suite.runner)
    request = _request(copy, suite)
    if not driver.measures_coverage:
        return _lcov_hits(copy, suite)
    is_written = os.path.exists(request.report)
    return driver.coverage(request, Log(request.report).lines()) if is_written else ()


def add(lines: Lines, copy: Workspace, suite: Suite, files: Sequence[ChangedFile]) -> None:
    """Add what the suite's run says of the changed lines of these files."""
    if not files:
        return
    texts = {file.path: decode(file.content or b"").split("\n") for file in files}
    by_path = {file.path: file for file in files}
    for path, line, executed in _hits(copy, suite):
        file = by_path.get(path)
        if file:
            known = lines.setdefault(path, {})
            text = texts[path][line - 1] if 0 < line <= len(texts[path]) else ""
            if file.adds(line) and not NO_STATEMENT.fullmatch(text.strip()):
                known[line] = executed or known.get(line, False)


def _lcov_hits(copy: Workspace, suite: Suite) -> Iterator[Hit]:
    for report in _lcov_files(copy):
        for path, line, executed in lcov(Log(report).lines()):
            full = os.path.join(copy.root, suite.folder, path)
            yield slashed(os.path.relpath(full, copy.root)), line, executed


def _lcov_files(copy: Workspace) -> Iterator[str]:
    """Only those that this run wrote. The copy's `.git` was made just before it."""
    began = os.path.getmtime(copy.path(".git/config"))
    for folder, below, names in os.walk(copy.root):
        below[:] = set(below) - {".git", "node_modules"}
        reports = (f"{folder}/{name}" for name in names if name.endswith(LCOV_NAMES))
        yield from (path for path in reports if os.path.getmtime(path) >= began)


def lcov(rows: Iterable[str]) -> Iterator[Hit]:
    path = ""
    for row in rows:
        if row.startswith("SF:"):
            path = row[3:]
        elif found := re.match(r"DA:(\d{1,9}),(\d+)", row):
            yield path, int(found[1]), bool(found[2].strip("0"))
