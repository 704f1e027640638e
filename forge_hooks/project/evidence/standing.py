"""What stands for a snapshot: the results whose inputs are unchanged, and what is left to run."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.project.evidence.database import DAMAGE, TABLES, Store, StoredRun, key_of
from forge_hooks.project.evidence.expected import new_test_files, suites_of
from forge_hooks.project.evidence.masks import mask_of, numbers_in
from forge_hooks.project.evidence.model import FAILED, FILE, FOLDER, LOOSE, PASSED, SKIPPED, WHOLE
from forge_hooks.project.evidence.view import DISK, View
from forge_hooks.runners.layout import Suite


class Failure:
    """A test that has failed, and has not been seen to pass since."""

    def __init__(self, name: str, file: str, message: str, *, is_current: bool) -> None:
        self.name = name
        self.file = file
        self.message = message
        self.is_current = is_current  # nothing that the test depends on has changed since


def standings(snapshot: Snapshot, config: Config) -> dict[Suite, Standing]:
    return _read(snapshot, config, suites_of(snapshot, config))


def standing(
    snapshot: Snapshot, config: Config, suite: Suite, variables: Mapping[str, str] | None = None
) -> Standing:
    """`variables` are those that the tests would get, if that is known."""
    return _read(snapshot, config, [suite], variables)[suite]


def _read(
    snapshot: Snapshot,
    config: Config,
    suites: list[Suite],
    variables: Mapping[str, str] | None = None,
) -> dict[Suite, Standing]:
    """With a store that is absent or damaged, nothing stands."""
    try:
        store = Store.find(snapshot.repo.root)
        if store:
            view = View(snapshot, config, store, variables)
            return {suite: Standing(view, config, suite) for suite in suites}
    except DAMAGE:
        pass
    empty = Store(":memory:")
    empty.connection.executescript(TABLES)
    return {suite: Standing(View(snapshot, config, empty), config, suite) for suite in suites}


class Standing:
    """One suite. For each test, the newest result whose inputs are unchanged counts."""

    def __init__(self, view: View, config: Config, suite: Suite) -> None:
        self.suite = suite
        self._view = view
        self._config = config
        self._store = view.store
        self._runs = list(self._store.runs(suite.key))
        self._entries = self._store.entries(suite.key)
        self._all_entries = mask_of(self._entries.values())
        self._valid: dict[int, int] = {}
        self._fates = {PASSED: 0, FAILED: 0, SKIPPED: 0}
        self._listed = 0  # the entries for which we know which tests there are now
        self._present = 0  # those tests
        self._stated_counts: dict[str, int] | None = None  # by a run of the suite as one unit
        self._sources: list[StoredRun] = []  # those in which a result stands
        self.at = 0  # of the newest run in which a result stands, in nanoseconds
        self._weigh_runs()

    def _weigh_runs(self) -> None:
        removed = self._removed()
        settled = removed
        for run in self._runs:
            fates = run.fates
            wanted = fates.settled & ~settled
            if wanted:
                fresh = wanted & self._still_valid(run)
                self._fates[PASSED] |= fresh & fates.passed
                self._fates[FAILED] |= fresh & fates.failed
                self._fates[SKIPPED] |= fresh & fates.skipped
                lists = fresh & fates.lists
                if self._is_whole(lists) and not self.at:
                    self._stated_counts = run.facts.get("counts")
                if fresh:
                    self.at = self.at or run.at
                    self._sources.append(run)
                self._listed |= lists
                self._present |= self._members(run, lists) & ~removed
                settled |= fresh | self._gone(run, lists)
            if self._is_whole(self._listed) and not self._present & ~settled:
                break
        self._settled = settled

    def _removed(self) -> int:
        """The tests whose files are not there."""
        lost = [number for file, number in self._entries.items() if not self._is_there(file)]
        return self._store.members(self.suite.key, mask_of(lost)) if lost else 0

    def _is_there(self, file: str) -> bool:
        snapshot = self._view.snapshot
        if file == WHOLE or file in snapshot.entries:
            return True
        is_on_disk = os.path.isfile(snapshot.repo.path(file))  # tests may be generated and ignored
        return is_on_disk and any(DISK + file in run.stamps for run in self._runs)

    def _still_valid(self, run: StoredRun) -> int:
        """The results of a run whose inputs are all as they were."""
        if run.id not in self._valid:
            valid = run.fates.settled & ~run.fates.void
            for subject, stamp in run.stamps.items():
                if not valid:
                    break
                is_changed = subject != LOOSE and self._view.changes(subject, stamp)
                if is_changed:
                    for part, users in run.uses(subject).items():
                        if users & valid and is_changed(part):
                            valid &= ~users
            # A hook does not send an agent back to its passes over an edit to the changelog.
            is_hook = self._view.variables is None
            asked = valid & run.fates.failed if is_hook else valid
            self._valid[run.id] = valid & ~self._loose(run, asked)
        return self._valid[run.id]

    def _loose(self, run: StoredRun, tests: int) -> int:
        """Those of the tests whose child process may have read a file that has changed."""
        users = tests & run.uses(LOOSE).get("", 0) if tests and LOOSE in run.stamps else 0
        return users if users and self._view.changes(LOOSE, run.stamps[LOOSE]) else 0

    def _members(self, run: StoredRun, entries: int) -> int:
        return self._within(run, entries, run.fates.members)

    def _gone(self, run: StoredRun, entries: int) -> int:
        return self._within(run, entries, run.fates.gone)

    def _within(self, run: StoredRun, entries: int, tests: int) -> int:
        """Those of a run's tests that belong to some of its entries."""
        others = run.fates.lists & ~entries
        if not (entries and tests):
            return 0
        if not others or self._is_whole(entries):
            return tests
        if others.bit_count() < entries.bit_count():
            return tests & ~self._store.members(self.suite.key, others)
        return tests & self._store.members(self.suite.key, entries)

    def _is_whole(self, entries: int) -> bool:
        return WHOLE in self._entries and bool(entries >> self._entries[WHOLE] & 1)

    @cached_property
    def _unlisted(self) -> list[str]:
        """The files that have to be collected before we know their tests."""
        if self._is_whole(self._listed):
            return []
        unlisted = set(numbers_in(self._all_entries & ~self._listed))
        known = [file for file, number in self._entries.items() if number in unlisted]
        view = self._view
        new = new_test_files(view.snapshot, self._config, self.suite, self._store, self._entries)
        return [file for file in known if file and self._is_there(file)] + new

    @cached_property
    def _left(self) -> int:
        return self._present & ~self._settled

    @cached_property
    def _counted(self) -> int:
        """The tests that are there, as far as we know."""
        if self._is_whole(self._listed):
            return self._present | self._listed
        absent = self._store.members(self.suite.key, self._listed) if self._has_orphans else 0
        return ~(absent & ~self._present & ~self._listed)

    @property
    def _has_orphans(self) -> bool:
        """Whether a result stands for a test that no standing entry names."""
        results = self._fates[PASSED] | self._fates[FAILED] | self._fates[SKIPPED]
        return bool((results | self._unmended) & ~self._present & ~self._listed)

    @cached_property
    def _unmended(self) -> int:
        """The tests with no standing result, whose newest result is a failure."""
        failed = 0
        seen = self._settled
        for run in self._runs:
            if not run.is_aside:
                failed |= run.fates.failed & ~seen
                seen |= run.fates.settled | run.fates.gone
        return failed

    @property
    def is_complete(self) -> bool:
        """Whether every test has a standing result, be it a failure."""
        return bool(self._listed) and not self._left and not self._unlisted

    @property
    def is_verified(self) -> bool:
        """Whether every test has a standing pass or skip."""
        return self.is_complete and not self._failing

    @property
    def is_blank(self) -> bool:
        """Whether no result stands at all."""
        return not any(self._fates.values())

    @property
    def counts(self) -> dict[str, int]:
        """How many tests have each standing fate. A file that failed to load counts as one."""
        if self._stated_counts:
            return self._stated_counts
        counts = {}
        for fate, tests in self._fates.items():
            entries = 0 if fate == FAILED else self._all_entries
            counts[fate] = (tests & self._counted & ~entries).bit_count()
        return counts

    @property
    def _failing(self) -> int:
        unmended = self._unmended
        # A script that once failed as a whole, say in its linter, names no test that could pass.
        if self._is_whole(unmended) and self.is_complete:
            unmended &= ~(1 << self._entries[WHOLE])
        failing = self._fates[FAILED] | unmended
        return failing and failing & self._counted

    @cached_property
    def failures(self) -> list[Failure]:
        names = self._store.column("name", self.suite.key, self._failing)
        files = self._files_of(self._failing)
        return [
            Failure(
                name,
                files[number],
                self._message(number),
                is_current=bool(self._fates[FAILED] >> number & 1),
            )
            for number, name in names.items()
        ]

    def _message(self, number: int) -> str:
        runs = [run for run in self._runs if str(number) in run.messages]
        current = [run for run in runs if self._still_valid(run) >> number & 1]
        return next((run.messages[str(number)] for run in current + runs), "")

    @cached_property
    def flaky(self) -> list[str]:
        """The tests that have both passed and failed with the inputs that they have now."""
        failed = 0
        for run in self._runs:
            if run.fates.failed:
                failed |= run.fates.failed & self._still_valid(run)
        passed = 0
        for run in self._runs:
            if run.fates.passed & failed & ~passed:
                passed |= run.fates.passed & self._still_valid(run) & ~self._loose(run, failed)
        return self._names(failed & passed)

    @cached_property
    def left_tests(self) -> list[str]:
        """The tests with no standing result, in the files whose tests are known."""
        return self._names(self._left)

    @cached_property
    def left_files(self) -> list[str]:
        """The files that have a test with no standing result, or have to be collected anew."""
        entries = self._store.entries_of(self.suite.key, self._left)
        files = (file for file, number in self._entries.items() if number in entries)
        return sorted({*self._unlisted, *files} - {WHOLE})

    @cached_property
    def settled_files(self) -> list[str]:
        """The files in which every test has a standing pass or skip."""
        open_files = {*self.left_files, *self._files_of(self._failing).values(), WHOLE}
        listed = set(numbers_in(self._listed))
        return [
            f for f, number in self._entries.items() if number in listed and f not in open_files
        ]

    def settled_keys(self) -> list[str]:
        """The key of each test that has a standing pass or skip, outside the settled files."""
        done = mask_of([self._entries[file] for file in self.settled_files])
        in_open_files = self._store.members(self.suite.key, self._all_entries & ~done)
        tests = (self._fates[PASSED] | self._fates[SKIPPED]) & in_open_files & ~self._all_entries
        return list(self._store.column("key", self.suite.key, tests).values())

    def fate(self, name: str) -> str | None:
        """The standing result of a test, if it has one. The name may be a masked one."""
        test = self._find(name)
        return next((fate for fate, tests in self._fates.items() if tests & test), None)

    def has_passed_last(self, name: str) -> bool:
        """Whether a test's newest result is a pass, though it may have lapsed."""
        test = self._find(name)
        runs = (run.fates for run in self._runs if not run.is_aside)
        return next((bool(fates.passed & test) for fates in runs if fates.settled & test), False)

    @cached_property
    def edited_files(self) -> set[str]:
        """The files that the newest run used, and that differ now."""
        stamps = self._runs[0].stamps if self._runs else {}
        files = (subject for subject in stamps if subject[0] == FILE)
        return {each[1:] for each in files if self._view.stamp(each) != stamps[each]}

    def was_run_with(self, packages: str) -> bool:
        """Whether each standing result comes of a run that used this folder of packages."""
        root = os.path.realpath(self._view.snapshot.repo.root)
        subjects = {FOLDER + packages, FOLDER + packages.removeprefix(f"{root}/")}
        return all(not subjects.isdisjoint(run.stamps) for run in self._sources)

    def _find(self, name: str) -> int:
        """The mask of one test, or of none."""
        if name == WHOLE:  # Stop asks for it, and the query below reads every row
            return 1 << self._entries[WHOLE] if WHOLE in self._entries else 0
        query = "number from tests where suite = ? and (key = ? or name = ?) order by key = ? desc"
        key = key_of(name)
        printable = name.encode(errors="replace").decode()
        number = self._store.one(query, self.suite.key, key, printable, key)
        return 0 if number is None else 1 << number

    def _names(self, tests: int) -> list[str]:
        return list(self._store.column("name", self.suite.key, tests).values())

    def _files_of(self, tests: int) -> dict[int, str]:
        files = {number: file for file, number in self._entries.items()}
        entries = self._store.column("entry", self.suite.key, tests)
        return {number: files[entry] for number, entry in entries.items()}
