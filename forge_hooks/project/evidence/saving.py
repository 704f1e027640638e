"""Putting a run in the store, and dropping the runs that no longer matter."""

from __future__ import annotations

import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing

from forge_hooks.core import state
from forge_hooks.core.config import Config
from forge_hooks.core.paths import is_inside
from forge_hooks.core.secrets import mask
from forge_hooks.core.snapshot import Snapshot, WorkTree
from forge_hooks.languages import language_of
from forge_hooks.project.evidence import pruning
from forge_hooks.project.evidence.database import DAMAGE, EVERY_TEST, NAME, Store, packed
from forge_hooks.project.evidence.expected import new_test_files, suites_of
from forge_hooks.project.evidence.masks import mask_of
from forge_hooks.project.evidence.model import (
    DOUBT,
    FAILED,
    FILE,
    FOLDER,
    LOOSE,
    PASSED,
    SKIPPED,
    TREE,
    UNRUN,
    WHOLE,
    WITHOUT,
    Input,
    Result,
    Run,
    tree,
)
from forge_hooks.project.evidence.numbering import Numbering
from forge_hooks.project.evidence.view import ABSENT, DISK, View, rows_of, stamp_of

MOST_MESSAGES = 500
LONGEST_MESSAGE = 300

Uses = Mapping[str, Mapping[str, int]]  # for each subject, each part with the tests that used it


def save_run(snapshot: Snapshot, config: Config, run: Run) -> None:
    """`snapshot` holds the code that was tested. It may be taken before the run or after it."""
    write(snapshot.repo.root, lambda store: _add(View(snapshot, config, store), config, run))


def write(root: str, change: Callable[[Store], None]) -> None:
    """Make a change, whole or not at all. A damaged store is begun again."""
    try:
        try:
            _transact(root, change)
        except sqlite3.OperationalError:  # it is locked, or the disk is full
            raise
        except DAMAGE:
            os.remove(state.local_path(root, NAME))
            _transact(root, change)
    except sqlite3.Error as error:
        raise OSError(f"{state.LOCAL}/{NAME}: {error}") from None


def _transact(root: str, change: Callable[[Store], None]) -> None:
    with closing(Store.create(root)) as store:
        store.connection.execute("begin immediate")
        change(store)
        store.connection.execute("commit")


def insert_run(
    store: Store, suite: str, at: int, facts: object, stamps: Mapping[str, str], uses: Uses
) -> None:
    rows = [
        (os.fsencode(subject), packed({part: f"{users:x}" for part, users in parts.items()}))
        for subject, parts in uses.items()
    ]
    blobs = (packed(facts), packed(stamps))
    size = sum(map(len, blobs)) + sum(2 * len(subject) + len(parts) for subject, parts in rows)
    added = store.connection.execute(
        "insert into runs values (null, ?, ?, ?, ?, ?)", (suite, at, size, *blobs)
    )
    store.connection.executemany(f"insert into uses values ({added.lastrowid}, ?, ?)", rows)


def _add(view: View, config: Config, run: Run) -> None:
    store = view.store
    numbering = Numbering(store, run.suite)
    numbers = numbering.of_results(run.results)
    users = _users(run, numbers)
    if tree() in users and all(result.name != WHOLE for result in run.results):
        users[LOOSE, "", ""] = users[tree()]  # those that started a child process
    users = {_less_litter(used, run): tests for used, tests in users.items()}
    void = users.pop(DOUBT, 0)
    uses = _by_subject(view, users)
    for subject, parts in uses.items():
        if run.began is not None and _was_written(view, subject, run.began, run.written):
            for tests in parts.values():
                void |= tests
    masks = _fates(store, run, numbers)
    masks["void"] = void
    facts = {field: f"{tests:x}" for field, tests in masks.items()}
    details = {"aside": run.is_aside, "by": mask(run.by), "messages": _messages(run, numbers)}
    details["counts"] = run.counts
    # After the newest, even if the clock was set back.
    at = max(time.time_ns(), (store.one("max(at) from runs") or 0) + 1)
    insert_run(store, run.suite, at, facts | details, _stamps(view, run, uses), uses)
    _note_test_files(view, config, run.suite, numbering)
    pruning.prune(store, run.suite)


def _users(run: Run, numbers: Sequence[int]) -> dict[Input, int]:
    """Each input, with the tests that have it."""
    alike: dict[frozenset[Input], list[int]] = defaultdict(list)
    in_file: dict[str, list[int]] = defaultdict(list)
    for result, number in zip(run.results, numbers, strict=True):
        in_file[result.file].append(number)
        if not result.is_entry:
            alike[frozenset(result.inputs)].append(number)
    direct: dict[Input, list[int]] = defaultdict(list)
    for inputs, group in alike.items():
        for used in inputs:
            direct[used] += group
    users = defaultdict(int, {used: mask_of(tests) for used, tests in direct.items()})
    later: dict[int, int] = defaultdict(int)
    for result, number in zip(reversed(run.results), reversed(numbers), strict=True):
        if result.is_entry:
            tests = EVERY_TEST if result.name == WHOLE else mask_of(in_file[result.file])
            for used in result.inputs:
                users[used] |= tests
        elif result.fate != UNRUN:
            later[result.process] |= 1 << number
            for used in result.lasting:
                users[used] |= later[result.process]
    return users | dict.fromkeys(run.inputs, EVERY_TEST)


def _less_litter(used: Input, run: Run) -> Input:
    """A tree's one part lists the files in it that do not count."""
    kind, path, _ = used
    if kind != TREE:
        return used
    return kind, path, "\0".join(sorted(each for each in run.written if not os.path.isabs(each)))


def _by_subject(view: View, users: Mapping[Input, int]) -> Uses:
    uses: dict[str, dict[str, int]] = defaultdict(dict)
    for (kind, path, part), tests in users.items():
        is_held = kind != FILE or path in view.snapshot.entries
        uses[(kind if is_held else DISK) + path][part] = tests
    return uses


def _fates(store: Store, run: Run, numbers: Sequence[int]) -> dict[str, int]:
    numbered = list(zip(run.results, numbers, strict=True))

    def where(holds: Callable[[Result], bool]) -> int:
        return mask_of([number for result, number in numbered if holds(result)])

    # Two tests may share a name. Then the worse fate counts.
    failed = where(lambda result: result.fate == FAILED)
    unrun = where(lambda result: result.fate == UNRUN) & ~failed
    passed = where(lambda result: result.fate == PASSED) & ~failed & ~unrun
    skipped = where(lambda result: result.fate == SKIPPED) & ~failed & ~unrun & ~passed
    files = {result.file for result in run.results if result.is_entry and result.fate != UNRUN}
    is_whole = WHOLE in files
    lists = where(lambda result: result.is_entry and result.file in files)
    members = where(lambda result: not result.is_entry and (is_whole or result.file in files))
    scope = mask_of(store.entries(run.suite).values()) if is_whole else lists
    gone = store.members(run.suite, scope) & ~(failed | unrun | passed | skipped)
    if run.is_whole and not is_whole and WHOLE in store.entries(run.suite):
        gone |= 1 << store.entries(run.suite)[WHOLE]
    return {
        PASSED: passed,
        FAILED: failed,
        SKIPPED: skipped,
        UNRUN: unrun,
        "lists": lists,
        "members": members,
        "gone": gone,
    }


def _messages(run: Run, numbers: Sequence[int]) -> dict[int, str]:
    failures = [(n, r) for r, n in zip(run.results, numbers, strict=True) if r.fate == FAILED]
    return {
        number: mask(result.message[:10_000]).strip().partition("\n")[0][:LONGEST_MESSAGE]
        for number, result in failures[:MOST_MESSAGES]
    }


def _stamps(view: View, run: Run, subjects: Iterable[str]) -> dict[str, str]:
    """Each subject's stamp. What git cannot give back later is kept, to compare with."""
    store = view.store
    snapshot = view.snapshot
    earlier = next((newest.stamps for newest in store.runs(run.suite)), {})
    unstaged = set(snapshot.unstaged) if isinstance(snapshot, WorkTree) else set()
    stamps = {}
    for subject in subjects:
        kind = subject[0]
        path = subject[1:]
        stamp = view.stamp(subject)
        if kind == FILE:
            _keep_digests(view, unstaged & {path})
        elif kind in (FOLDER, TREE):
            store.keep(stamp, view.listing(subject))
            if kind == TREE:
                top = path.partition(WITHOUT)[0]
                _keep_digests(view, (each for each in unstaged if is_inside(each, top)))
        elif kind == DISK and stamp != ABSENT:
            known = earlier.get(subject, "")
            stamp = known if known.startswith(f"{stamp} ") else f"{stamp} {view.checksum(path)}"
        stamps[subject] = stamp
    return stamps


def _keep_digests(view: View, paths: Iterable[str]) -> None:
    """Git may never see these versions. Their source is not kept, as it may hold a secret."""
    entries = view.snapshot.entries
    for path in paths:
        if path in entries and language_of(path):
            view.digests.of(path, entries[path][1])


def _was_written(view: View, subject: str, since: int, own: Collection[str]) -> bool:
    kind = subject[0]
    if kind == TREE:
        paths = [row.split(" ", 2)[2] for row in rows_of(view.listing(subject))]
    else:
        paths = [subject[1:]] if kind in (FILE, DISK) else []
    return any(
        _changed_at(view.snapshot.repo.path(path)) > since for path in paths if path not in own
    )


def _changed_at(path: str) -> int:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0


def _note_test_files(view: View, config: Config, key: str, numbering: Numbering) -> None:
    """Give an entry to each file that is expected, so that a question judges only newer ones."""
    snapshot = view.snapshot
    store = view.store
    paths = os.fsencode("\0".join(sorted(snapshot.entries)))
    stamp = stamp_of(paths)
    if stamp == store.one("paths from suites where suite = ?", key):
        return
    for suite in suites_of(snapshot, config):
        if suite.key == key:
            numbering.of_files(new_test_files(snapshot, config, suite, store, store.entries(key)))
    store.keep(stamp, paths)
    store.connection.execute("replace into suites values (?, ?)", (key, stamp))
