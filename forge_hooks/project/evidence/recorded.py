"""Turning what the Python recorder wrote into runs for the store."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import chain
from posixpath import dirname, join

from forge_hooks.core.config import Config
from forge_hooks.core.paths import is_inside, slashed, upward
from forge_hooks.core.snapshot import Index, Snapshot
from forge_hooks.languages import PYTHON, language_of
from forge_hooks.project.evidence import model
from forge_hooks.project.evidence.expected import suites_of, test_files
from forge_hooks.project.evidence.history import files_of_suite
from forge_hooks.project.evidence.model import (
    ALL_NAMES,
    BYTES,
    DOUBT,
    FAILED,
    FILE,
    FOLDER,
    MODE,
    NAMED,
    SKIPPED,
    UNRUN,
    Input,
    Result,
    Run,
)
from forge_hooks.project.evidence.saving import save_run
from forge_hooks.project.evidence.view import LITTER
from forge_hooks.project.files import files_in
from forge_hooks.runners import PYTEST
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.python.recording import Recording, Row, take

MANIFESTS = (
    r"(?:requirements/|[\w-]*requirements|constraints)[^/]*\.(?:txt|in)|pylock[^/]*\.toml"
    r"|(?:uv|poetry|pdm|pixi|Pipfile)\.lock|pyproject\.toml|setup\.cfg|Pipfile"
)
SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/")


def take_in(
    snapshot: Snapshot, config: Config, folder: str, by: str = "", *, is_aside: bool = False
) -> list[Run]:
    """Save the runs of this repository that were recorded in a folder, and remove them from it.

    With `is_aside`, they tried the snapshot's code, which is no longer what is on disk.
    """
    runs = []
    for session in take(folder, snapshot.repo.root):
        for suite in _suites_in(snapshot, config, session):
            run = run_of(snapshot, config, suite, session)
            if run:
                run.by = by
                run.is_aside = is_aside
                run.began = None if is_aside else run.began
                if not all(each.has_usual_options(suite.command) for each in session):
                    run.inputs = {*run.inputs, DOUBT}
                save_run(snapshot, config, run)
                runs.append(run)
    return runs


def _suites_in(snapshot: Snapshot, config: Config, session: list[Recording]) -> list[Suite]:
    """Those that a run speaks for. A shell command may do more than call the runner."""
    runner = session[0].runner
    # pytest runs the tests of the others too, but one that needs Django set up is no plain test.
    return [
        suite
        for suite in suites_of(snapshot, config)
        if suite.runner.language is PYTHON and (suite.runner.name, runner) != ("django", "unittest")
    ]


def run_of(
    snapshot: Snapshot,
    config: Config,
    suite: Suite,
    session: list[Recording],
    *,
    left_out: Collection[str] | None = None,
) -> Run | None:
    """None if it has no test of the suite's. `left_out` are the files that our own plan named."""
    readers = [_Reader(snapshot, config, suite, each, n) for n, each in enumerate(session)]
    results = _joined([result for reader in readers for result in reader.results()])
    if left_out is None:
        own = set(_own_files(snapshot, config, suite, {result.file for result in results}))
        results = [result for result in results if result.file in own]
    if not (results or left_out):
        return None
    is_whole = any(reader.is_whole for reader in readers)
    if is_whole:
        known = {result.file for result in results}.union(left_out or ())
        results += _passed_over(snapshot, config, suite, known)
    inputs = set(_manifests(snapshot, suite)).union(*(reader.shared() for reader in readers))
    run = Run(suite.key, results, inputs=inputs, is_whole=is_whole)
    if readers[0].is_in_place:
        run.began = min(recording.began for recording in session)
        run.written = {path for reader in readers for path in reader.written()}
    return run


def _own_files(snapshot: Snapshot, config: Config, suite: Suite, files: set[str]) -> Iterator[str]:
    """Of several suites in one folder, each has the files where its runner starts to look."""
    for file in files:
        around = [
            other
            for other in suites_of(snapshot, config)
            if other.runner.language is PYTHON and is_inside(file, _start_of(other))
        ]
        depth = max((len(_start_of(other)) for other in around), default=0)
        if suite in around and len(_start_of(suite)) == depth:
            yield file


def _start_of(suite: Suite) -> str:
    inner = suite.target if suite.runner.name == "unittest" else ""
    return join(suite.folder, inner).rstrip("/")


def _joined(results: list[Result]) -> list[Result]:
    """Each worker of pytest-xdist names every test, and runs some."""
    runners = {result.name: result.process for result in results if result.fate != UNRUN}

    def ran_elsewhere(result: Result) -> bool:
        return result.fate == UNRUN and runners.get(result.name, result.process) != result.process

    return [result for result in results if result.is_entry or not ran_elsewhere(result)]


def _passed_over(
    snapshot: Snapshot, config: Config, suite: Suite, known: set[str]
) -> Iterator[Result]:
    """An entry for each file that we expected, and that the runner's search did not take."""
    expected = {*files_of_suite(snapshot.repo.root, suite.key)} & snapshot.entries.keys()
    unknown = snapshot.entries.keys() - known - expected
    for file in sorted((expected - known).union(test_files(snapshot, config, suite, unknown))):
        # unittest searches only packages.
        marks = [model.presence(join(folder, "__init__.py")) for folder in upward(dirname(file))]
        yield Result(file, SKIPPED, file, inputs=[model.code(file), *marks])


def _manifests(snapshot: Snapshot, suite: Suite) -> Iterator[Input]:
    """A change of dependencies needs a run, even before anything is installed."""
    folders = "|".join(re.escape(join(folder, "")) for folder in upward(suite.folder))
    pattern = re.compile(f"(?:{folders})(?:{MANIFESTS})")
    return map(model.content, filter(pattern.fullmatch, snapshot.entries))


class _Reader:
    """One process's recording, with its paths as the store names them."""

    def __init__(
        self, snapshot: Snapshot, config: Config, suite: Suite, recording: Recording, process: int
    ) -> None:
        self.files = files_in(snapshot, config)
        self.snapshot = snapshot
        self.suite = suite
        self.recording = recording
        self.process = process
        self.roots = (recording.root, os.path.realpath(snapshot.repo.root))
        self.is_in_place = self.roots[0] == self.roots[1]
        self._real_folder = cache(os.path.realpath)
        self._places = cache(self._find_places)
        self._has_changed = cache(self._differs_from_seen)
        inputs = [tuple(self._translated(*used)) for used in recording.inputs]
        self._groups = [
            frozenset(chain.from_iterable(map(inputs.__getitem__, group)))
            for group in recording.groups
        ]

    @property
    def is_whole(self) -> bool:
        recording = self.recording
        is_at_top = self._relative(os.path.realpath(recording.start)) == self.suite.folder
        return recording.is_whole and is_at_top and not self._may_overlook

    @property
    def _may_overlook(self) -> bool:
        return self.suite.runner is PYTEST and self.recording.runner != PYTEST.name

    def shared(self) -> frozenset[Input]:
        return self._groups[self.recording.shared]

    def written(self) -> Iterator[str]:
        """What the run itself wrote, so that a newer time shows no edit by anyone else."""
        return map(self._relative, self.recording.made)

    def results(self) -> Iterator[Result]:
        files = {row.file: self._relative(row.file) for row in self.recording.files}
        for row in [*self.recording.files, *self.recording.tests]:
            file = files.get(row.file)
            if file and not os.path.isabs(file):
                yield self._result(row, file)

    def _result(self, row: Row, file: str) -> Result:
        name = row.name or file
        fate = row.fate
        if row.name.startswith("::"):
            name = file.removeprefix(f"{self.suite.folder}/") + row.name
        elif not row.name and self._may_overlook and row.file in self.recording.overlooked:
            fate = fate if fate == FAILED else UNRUN
        return Result(
            name,
            fate,
            file,
            seconds=row.seconds,
            message=row.message,
            inputs=self._groups[row.inputs],
            lasting=self._groups[row.lasting],
            process=self.process,
        )

    def _translated(self, kind: str, path: str, part: str) -> Iterator[Input]:
        if kind == NAMED:
            yield from map(model.content, self._data_files.get(path, ()))
            return
        if kind not in (FILE, FOLDER):
            yield kind, path, part
            return
        is_name = kind == FOLDER and "/" not in part
        if self._has_changed(os.path.join(path, part) if is_name else path):
            yield DOUBT
        if kind == FILE and path in self.recording.made and self._is_untracked(path):
            return  # the tests update what an earlier run of theirs left behind
        if part == MODE:
            # `if exists(output): remove(output)` does not depend on what an earlier run wrote.
            if path in self.recording.made or not os.path.isfile(path):
                return
            part = MODE if path.endswith(PYTHON.suffixes) else BYTES  # its size may be what counts
        for place in self._places(path):
            if kind == FOLDER or not os.path.isabs(place) or self._is_lasting(place):
                yield kind, place, part
            if part == ALL_NAMES:  # as in `for path in glob("*.xml"): etree.parse(path)`
                yield from map(model.content, self._data_files.get(f"{place}/", ()))

    @cached_property
    def _data_files(self) -> dict[str, list[str]]:
        """By their names, and by their folders. A C extension may open them, and we cannot tell."""
        found = defaultdict(list)
        written = set(self.written())
        for path in self.snapshot.entries:
            folder, _, name = path.rpartition("/")
            if not language_of(path) and self.files.affects_tests(path) and path not in written:
                found[name].append(path)
                if folder:
                    found[f"{folder}/"].append(path)
        return found

    def _find_places(self, path: str) -> list[str]:
        """A link is an input, and so is what it leads to."""
        return [self._relative(each) for each in {self._real(path), path}]

    def _is_untracked(self, path: str) -> bool:
        name = self._relative(path)
        return name in self.snapshot.entries and not Index(self.snapshot.repo).holds(name)

    def _real(self, path: str) -> str:
        folder, name = os.path.split(path)
        if "-packages" not in folder and os.path.islink(path):
            return os.path.realpath(path)
        return os.path.join(self._real_folder(folder), name)

    def _differs_from_seen(self, path: str) -> bool:
        """Whether something else made or removed it, or a name in it, since the run looked."""
        seen = self.recording.seen.get(path)
        if seen is None or path in self.recording.made or not is_inside(path, self.roots[0]):
            return False
        if isinstance(seen, bool) or not os.path.isdir(path):
            return os.path.exists(path) != (seen is not False)
        differing = set(seen).symmetric_difference(os.listdir(path)) - LITTER
        return any(os.path.join(path, name) not in self.recording.made for name in differing)

    def _is_lasting(self, path: str) -> bool:
        """Whether a file outside the repository is no temporary one."""
        try:
            is_old = os.stat(path).st_ctime_ns < self.recording.began
        except (OSError, ValueError):
            return False
        return is_old and not path.startswith(SYSTEM_FOLDERS)

    def _relative(self, path: str) -> str:
        root = next((root for root in self.roots if is_inside(path, root)), None)
        return path if root is None else slashed(path[len(root) + 1 :])
