"""Starting `preload/recorder.js` by environment variables, and reading the logs that it leaves."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from forge_hooks.core.paths import slashed
from forge_hooks.runners.node import RECORDER
from forge_hooks.runners.reports.model import (
    FAILED,
    PASSED,
    Case,
    Recording,
    Report,
    Uses,
    numbered,
)

RUN = "node-"  # how the folder of one run's logs is named
# `node --test` passes any file that ends well. One with no test counts if it checks something.
CHECKS_SOMETHING = rb"(?m)^(?!\s*(?://|/?\*)).*(?:\b(?:assert|expect|chai)\b|\bthrow\b)"
BUNDLE = r"\.timestamp-[\w-]+\.mjs$"  # of Vite's settings, which it loads and then removes
# These check types across files, with a cache of their own, so a file's reads tell too little.
WHOLE_PROGRAM_TOOLS = r"/node_modules/(?:ts-jest|ts-node)/"

NOT_OWN = ("node_modules", ".git", ".forge")


@dataclass
class Segment:
    """What one thread did: in all, or for one of Jest's test files."""

    process: str
    is_child: bool  # a test started it
    rows: defaultdict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))


@dataclass
class Start:
    """How a runner was started."""

    tool: str
    words: list[str]
    began: float  # in milliseconds
    folder: str
    script: str  # the text of the package's script, if one started it


def variables(root: str, folder: str, inherited: Mapping[str, str]) -> dict[str, str]:
    """What to add to the environment, so that each run leaves a folder of logs in `folder`."""
    preload = json.dumps(RECORDER, ensure_ascii=False)
    return {
        "NODE_OPTIONS": f"--require {preload} {inherited.get('NODE_OPTIONS', '')}".strip(),
        "FORGE_NODE_LOGS": folder,
        "FORGE_NODE_ROOT": root,
        "FORGE_NODE_ROLE": "",
        "FORGE_NODE_RUN": "",
    }


def runs_in(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in sorted(names) if name.startswith(RUN)]


def drop(folder: str) -> None:
    """Remove the logs of the runs that have ended."""
    for run in filter(has_ended, runs_in(folder)):
        shutil.rmtree(run, ignore_errors=True)


def has_ended(run: str) -> bool:
    """Whether the runner's process, which names the folder, is gone."""
    if os.name != "posix":  # there, any signal ends the process
        return True
    try:
        os.kill(int(run.rpartition(RUN)[2]), 0)
    except (OSError, ValueError):
        return True
    return False


def starts_in(segments: list[Segment]) -> list[Start]:
    return [Start(**start) for segment in segments for start in segment.rows["start"]]


def segments_in(folder: str) -> list[Segment]:
    names = sorted(name for name in os.listdir(folder) if name.endswith(".log"))
    return [segment for name in names for segment in _segments(folder, name)]


def _segments(folder: str, name: str) -> Iterator[Segment]:
    segment = Segment(name.partition("-")[0], is_child=False)
    with open(os.path.join(folder, name), "rb") as file:
        for line in file:
            try:
                kind, value = json.loads(line)
            except ValueError:  # it was killed as it wrote
                segment.rows["doubt"].append("its log is cut short")
                continue
            if kind == "fresh":
                yield segment
                segment = Segment(segment.process, segment.is_child)
            segment.is_child |= (kind, value) == ("role", "child")
            segment.rows[kind].append(value)
    yield segment


def recording_of(segments: list[Segment]) -> Recording:
    """What no test file can be shown to own is shared by all."""
    recording = Recording()
    own = [segment for segment in segments if not segment.is_child]
    for segment in own:
        files = segment.rows["test"]
        # A loader such as tsx reads modules in a second thread of the test's process.
        threads = [s for s in segments if s.is_child and s.process == segment.process]
        for file in files:
            for part in (segment, *threads):
                _add(recording.files.setdefault(file, Uses()), part)
        if segment.rows["fresh"]:  # Jest keeps what Node itself loads, such as a transformer
            recording.shared.loaded.update(segment.rows["node-read"])
            recording.shared.is_partial |= bool(segment.rows["native"])
    workers = [segment for segment in own if segment.rows["test"]]
    served = {path for each in workers for path in (*_evaluated(each), *each.rows["node-read"])}
    for segment in own:
        if not segment.rows["test"]:
            _add(recording.shared, segment, served)
    recording.shared.loaded = {p for p in recording.shared.loaded if not re.search(BUNDLE, p)}
    children = [segment for segment in segments if segment.is_child]
    for uses in recording.files.values():
        for child in children if uses.is_partial else ():
            _add(uses, child)
    recording.installed = {path for segment in segments for path in segment.rows["installed"]}
    recording.written = {path for segment in segments for path in segment.rows["write"]}
    recording.programs = {path for segment in own for path in segment.rows["program"]}
    if any(re.search(WHOLE_PROGRAM_TOOLS, path) for path in recording.installed):
        recording.shared.is_partial = True
    return recording


def _add(uses: Uses, segment: Segment, served: Iterable[str] = ()) -> None:
    """`served` are the modules that Vitest's main process reads only to hand them to a worker."""
    rows = segment.rows
    evaluated = _evaluated(segment)
    by_runner = set(rows["runner-read"]).difference(served, evaluated)
    uses.loaded.update(rows["node-read"], evaluated)
    uses.read.update(rows["read"], filter(os.path.isfile, rows["named"]))
    # What Vitest's worker reads and does not evaluate is data: `toMatchFileSnapshot("a.js")`.
    is_vitest_worker = rows["test"] and evaluated and not rows["fresh"]
    (uses.read if is_vitest_worker else uses.loaded).update(by_runner)
    uses.sought.update(rows["runner-probe"], rows["node-probe"])
    uses.probed.update(rows["probe"])
    uses.listed.update(rows["list"], rows["runner-list"], rows["node-list"])
    for top in {*rows["walk"], *rows["copy"]}:
        uses.probed.add(top)
        for folder, files in walk(top):
            uses.listed.add(folder)
            if top in rows["copy"]:
                uses.read.update(os.path.join(folder, name) for name in files)
    uses.is_partial |= bool(rows["doubt"] or rows["native"])


def walk(top: str) -> Iterator[tuple[str, list[str]]]:
    """Each folder of the project's own from `top` down, with the names of its files."""
    for folder, inner, files in os.walk(top) if os.path.basename(top) not in NOT_OWN else ():
        inner[:] = set(inner).difference(NOT_OWN)
        yield folder, files


def _evaluated(segment: Segment) -> list[str]:
    return [name.partition("?")[0] for name in segment.rows["evaluated"]]  # `icon.svg?raw`


def node_test_report(segments: list[Segment], folder: str) -> Report | None:
    """The results of `node --test`, file by file. None if no test was seen in a process."""
    report = Report()
    for segment in segments:
        for file in segment.rows["node-test"]:
            source = slashed(os.path.relpath(file, folder))
            report.cases += numbered(_cases(segment, file, source))
            report.seconds[source] = sum(ending["seconds"] for ending in segment.rows["exit"])
    was_seen = report.seconds or any(segment.rows["left-out"] for segment in segments)
    return report if was_seen else None


def _cases(segment: Segment, file: str, source: str) -> list[Case]:
    cases = [
        Case(f"{source} > {test['name']}", test["fate"], test["trace"], test["trace"], source)
        for test in segment.rows["case"]
    ]
    has_ended_well = [ending["status"] for ending in segment.rows["exit"]][-1:] == [0]
    if not has_ended_well and all(case.fate != FAILED for case in cases):
        trace = "\n".join(segment.rows["crash"])
        cause = re.search(r"(?m)^\w*Error\b.*", trace)
        message = cause[0] if cause else trace or "its process did not end with status 0"
        return [*cases, Case(source, FAILED, message, trace, source, loaded=bool(cases))]
    if not cases and _checks_something(file):
        return [Case(f"{source} > (the script)", PASSED, path=source)]
    return cases


def _checks_something(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError:
        return False
    return b"node:test" not in source and bool(re.search(CHECKS_SOMETHING, source))
