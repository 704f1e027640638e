"""Coverage that another tool measured: Go's profiles, and lcov files that a suite writes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import upward
from forge_hooks.core.text import decode
from forge_hooks.project.suites import Suite, is_ours
from forge_hooks.verify.process import Log
from forge_hooks.verify.selection import speaks
from forge_hooks.verify.workspace import Workspace

Lines = dict[str, dict[int, bool]]  # by path and line: whether a test executed it
Hit = tuple[str, int, bool]  # the path is the tool's own spelling

LCOV_NAMES = (".lcov", "lcov.info", "coverage.info")
GO_MODULE = r'(?m)^module\s+"?([^\s"]+)'
GO_BLOCK = re.compile(r"(.+):(\d{1,7})\.\d+,(\d{1,7})\.\d+ [1-9]\d* (\d+)$")
NO_STATEMENT = re.compile(r"//.*|[)}\],;]*|\} else \{|func .*\{|default:")


def may_measure(suite: Suite, path: str) -> bool:
    """Whether the suite may write a profile of a file that takes no probes."""
    if suite.runner == "command":
        return True
    own_language = path.endswith((".go", ".vue", ".svelte"))
    return own_language and speaks(suite, path)


def options(copy: Workspace, suite: Suite) -> list[str]:
    if suite.runner != "go":
        return []
    packages = ",".join(["./...", *(f"{module}/..." for module in _go_modules(copy))])
    return [f"-coverprofile={copy.beside('cover')}", f"-coverpkg={packages}"]


def add(lines: Lines, copy: Workspace, suite: Suite, files: Sequence[ChangedFile]) -> None:
    """Add what the suite's run says of the changed lines of these files."""
    if not files:
        return
    texts = {file.path: decode(file.content or b"").split("\n") for file in files}
    by_path = {file.path: file for file in files}
    hits = _go_hits(copy) if suite.runner == "go" else _lcov_hits(copy, suite)
    for path, line, executed in hits:
        if file := by_path.get(path):
            known = lines.setdefault(path, {})
            text = texts[path][line - 1] if 0 < line <= len(texts[path]) else ""
            if file.adds(line) and not NO_STATEMENT.fullmatch(text.strip()):
                known[line] = executed or known.get(line, False)


def _go_modules(copy: Workspace) -> dict[str, str]:
    """The folder of each module, since the tests of one may run the code of another."""
    manifests = (path for path in copy.snapshot.entries if os.path.basename(path) == "go.mod")
    return {
        module: os.path.dirname(path)
        for path in manifests
        if is_ours(os.path.dirname(path))
        for module in re.findall(GO_MODULE, decode(copy.snapshot.read(path) or b""))
    }


def _go_hits(copy: Workspace) -> Iterator[Hit]:
    modules = _go_modules(copy)
    if os.path.exists(profile := copy.beside("cover")):
        for path, line, executed in go_profile(Log(profile).lines()):
            if module := next((above for above in upward(path) if above in modules), None):
                yield os.path.join(modules[module], path.removeprefix(f"{module}/")), line, executed


def _lcov_hits(copy: Workspace, suite: Suite) -> Iterator[Hit]:
    for report in _lcov_files(copy):
        for path, line, executed in lcov(Log(report).lines()):
            full = os.path.join(copy.root, suite.folder, path)
            yield os.path.relpath(full, copy.root), line, executed


def _lcov_files(copy: Workspace) -> Iterator[str]:
    """Only those that this run wrote. The copy's `.git` was made just before it."""
    began = os.path.getmtime(copy.path(".git/config"))
    for folder, below, names in os.walk(copy.root):
        below[:] = set(below) - {".git", "node_modules"}
        reports = (f"{folder}/{name}" for name in names if name.endswith(LCOV_NAMES))
        yield from (path for path in reports if os.path.getmtime(path) >= began)


def go_profile(rows: Iterable[str]) -> Iterator[Hit]:
    for block in filter(None, map(GO_BLOCK.match, rows)):
        for line in range(int(block[2]), int(block[3]) + 1):
            yield block[1], line, block[4] != "0"


def lcov(rows: Iterable[str]) -> Iterator[Hit]:
    path = ""
    for row in rows:
        if row.startswith("SF:"):
            path = row[3:]
        elif found := re.match(r"DA:(\d{1,9}),(\d+)", row):
            yield path, int(found[1]), bool(found[2].strip("0"))
