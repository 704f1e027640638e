"""Which tests execute which changed statements.

A probe is written in front of each changed statement, in a scratch copy. So the project needs no
coverage tool, the rest of its code runs at full speed, and a hit proves that the copy is what ran.
"""

from __future__ import annotations

import glob
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, product

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import is_inside, upward
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import FAIL, INCOMPLETE, PASS
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import FAILED, SKIPPED, Outcome
from forge_hooks.verify import confine, scratch
from forge_hooks.verify.deep import profiles
from forge_hooks.verify.deep.changed import Altered, altered, needs_tests
from forge_hooks.verify.deep.recorded import Users, recorded_users
from forge_hooks.verify.deep.reruns import only_failing, unfinished
from forge_hooks.verify.process import Log
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.variables import PROBE, source_folders
from forge_hooks.verify.workspace import Workspace

ANY_TEST = ""  # ran outside any test that we can name, as at import
BUILD_FOLDERS = ("dist", "lib", "build")


@dataclass
class Trace:
    altered: dict[str, list[Altered]]
    tests: dict[Altered, dict[Suite, list[str]]] = field(default_factory=dict)  # who ran it
    lines: profiles.Lines = field(default_factory=dict)  # every measured line of the change
    passed: dict[Suite, Outcome] = field(default_factory=dict)  # whole runs that pass in the copy
    broken: dict[Suite, Outcome] = field(default_factory=dict)  # runs that fail only in the copy
    narrowed: set[Suite] = field(default_factory=set)  # only their recorded users were run
    fault: str = ""  # why nothing could be measured
    not_isolated: str = ""  # why no faulty code may run

    def require_sound(self) -> None:
        """Before a lens blames the tests: a test that broke in the copy may have been the one."""
        for outcome in self.broken.values():
            first = "".join(f" ({case.name})" for case in outcome.cases(FAILED)[:1])
            raise Incomplete(f"{unfinished(outcome)}{first}")


def trace(
    files: Sequence[ChangedFile], space: Workspace, strict: bool, skips: Mapping[Suite, int]
) -> Trace:
    """`skips` are those of the base run."""
    changed = altered(files, strict)
    found = Trace({path: changed[path] for path in changed if _has_suite(space, path)})
    others = [file for file in files if needs_tests(file) and file.path not in found.altered]
    probed = [path for path, statements in found.altered.items() if statements]
    suites = [
        suite
        for suite in space.suites
        if any(suite.runner.tests_file(path) for path in probed)
        or any(profiles.may_measure(suite, file.path) for file in others)
    ]
    if suites:
        found = _measure_isolated_first(found.altered, space, suites, others, skips)
    for path, statements in found.altered.items():
        missed = {a.statement.line for a in statements if a not in found.tests}
        found.lines[path] = {a.statement.line: a.statement.line not in missed for a in statements}
    return found


def _measure_isolated_first(
    changed: dict[str, list[Altered]],
    space: Workspace,
    suites: list[Suite],
    others: list[ChangedFile],
    skips: Mapping[Suite, int],
) -> Trace:
    """One run also shows that the suites pass in isolation. If not, a second one measures."""
    users = recorded_users(space, suites, changed)

    def attempt(isolate: bool) -> Trace:
        found = Trace(changed)
        try:
            with scratch.copy_of(space, faulty=isolate) as copy:
                _measure(found, copy, suites, others, users)
        except Incomplete as error:
            found.fault = str(error)
        return found

    isolated = attempt(isolate=True)
    if not space.config["confine"] or not _trouble(isolated, skips):
        return isolated
    free = attempt(isolate=False)
    if _trouble(isolated, skips) != _trouble(free, skips):  # or the copy itself is the cause
        free.not_isolated = confine.why_no_fault(_trouble(isolated, skips))
    return free


def _trouble(found: Trace, skips: Mapping[Suite, int]) -> str:
    """How these runs fell short of the base run, or nothing."""
    causes = [found.fault] if found.fault else []
    for outcome in found.broken.values():
        first = "".join(f" ({case.name})" for case in outcome.cases(FAILED)[:1])
        causes.append(f"{outcome.account}{first}")
    for suite, outcome in found.passed.items():
        # A test of a database may skip itself when it cannot connect.
        more = (outcome.counts or {}).get(SKIPPED, 0) - skips.get(suite, 0)
        if more > 0:
            causes.append(f"`{outcome.command}`: it skipped {plural(more, 'more test')}")
    return "; ".join(causes)


def _has_suite(space: Workspace, path: str) -> bool:
    return any(suite.runner.tests_file(path) for suite in space.suites)


def _measure(
    found: Trace,
    copy: Workspace,
    suites: list[Suite],
    others: list[ChangedFile],
    users: Users,
) -> None:
    log = Log(copy.beside("hits"))
    loaded = set[str]()
    probes = _plant(found, copy, log.path)

    def note_hits(suite: Suite) -> None:
        for number, test in _hits(log, copy.path(suite.folder)):
            probe = probes[number]
            if isinstance(probe, str):
                loaded.add(probe)
            else:
                found.tests.setdefault(probe, {}).setdefault(suite, []).append(test)

    for suite in suites:
        # The records only save time: whatever those tests miss is put to the whole suite.
        only = [] if others else users[suite]
        if only and _all_pass(_run(copy, suite, only)):
            note_hits(suite)
            if _is_all_run(found, suite):
                found.narrowed.add(suite)
                continue
        _observe(found, copy, suite, others)
        note_hits(suite)
    for path in {probe for probe in probes.values() if isinstance(probe, str)} - loaded:
        find_twin = _build_of if path.endswith(JAVASCRIPT.suffixes) else _install_of
        twin = find_twin(copy, path)
        if twin:
            raise Incomplete(f"the tests never load {path}; they seem to run its build in {twin}")


def _all_pass(outcome: Outcome) -> bool:
    """A test may skip itself in isolation, and only a whole run can be compared for that."""
    return outcome.status == PASS and not (outcome.counts or {}).get(SKIPPED)


def _is_all_run(found: Trace, suite: Suite) -> bool:
    paths = filter(suite.runner.tests_file, found.altered)
    return all(statement in found.tests for path in paths for statement in found.altered[path])


def _observe(found: Trace, copy: Workspace, suite: Suite, others: list[ChangedFile]) -> None:
    """Run one suite with the probes in place. `others` are the files that have none."""
    outcome = _run(copy, suite)
    profiles.add(found.lines, copy, suite, others)
    if outcome.status == PASS:
        found.passed[suite] = outcome
    if outcome.status == FAIL:  # it has just passed outside the copy, so perhaps a flake
        outcome = _run(copy, suite, only_failing(suite, outcome))
        profiles.add(found.lines, copy, suite, others)
    if outcome.status == INCOMPLETE:
        raise unfinished(outcome)
    if outcome.status == FAIL:
        found.broken[suite] = outcome


def _plant(found: Trace, copy: Workspace, log: str) -> dict[int, Altered | str]:
    """Each probe's number, with its statement, or with the path whose loading it reports."""
    numbers = count()
    probes = dict[int, Altered | str]()
    for path, statements in found.altered.items():
        if statements:
            own = {next(numbers): a for a in statements}
            loaded = next(numbers)
            numbered = {number: a.statement for number, a in own.items()}
            copy.write(path, statements[0].source.with_probes(numbered, log, loaded))
            probes |= {**own, loaded: path}
    return probes


def _run(copy: Workspace, suite: Suite, only: Sequence[str] = ()) -> Outcome:
    recorder = shutil.copy(f"{PROBE}/hits.js", copy.beside("hits.cjs"))
    node = f'{os.environ.get("NODE_OPTIONS", "")} --require "{recorder}"'
    variables = {
        "FORGE_HITS": copy.beside("hits"),
        "FORGE_RECORDER": recorder,
        "NODE_OPTIONS": node,
    }
    options = profiles.options(copy, suite)
    return run_suite(copy, suite, only, trial=True, options=options, variables=variables)


def _hits(log: Log, folder: str) -> Iterator[tuple[int, str]]:
    if os.path.exists(log.path):
        for line in log.lines():
            number, _, test = line.partition(" ")
            for phase in (" (setup)", " (call)", " (teardown)"):
                test = test.removesuffix(phase)
            if number.isdecimal():
                yield int(number), test.removeprefix(f"{folder}/")
        os.remove(log.path)


def _build_of(copy: Workspace, path: str) -> str | None:
    """Where a compiled version of a script lies, if there is one."""
    stem = glob.escape(os.path.splitext(os.path.basename(path))[0])
    for folder, output in product(upward(os.path.dirname(path)), BUILD_FOLDERS):
        pattern = os.path.join(glob.escape(folder), output, "**", f"{stem}.*js")
        for built in glob.glob(pattern, root_dir=copy.root, recursive=True):
            if built not in copy.snapshot.entries:
                return built
    return None


def _install_of(copy: Workspace, path: str) -> str | None:
    """The folder with an installed version of a package's module, unless the source goes first."""
    module = path.rpartition("src/")[2]
    sources = (source for suite in copy.suites for source in source_folders(copy, suite.folder))
    if "/" not in module or any(is_inside(copy.path(path), folder) for folder in sources):
        return None
    sites = copy.site_packages(os.path.dirname(path))
    return next((site for site in sites if os.path.exists(f"{site}/{module}")), None)
