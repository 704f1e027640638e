"""Questions about past runs, whatever the code is now. A damaged store has no answers."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.project.evidence.database import DAMAGE, Store
from forge_hooks.project.evidence.masks import mask_of
from forge_hooks.project.evidence.model import BYTES, FILE, SYNTAX
from forge_hooks.project.evidence.view import DISK


class Test:
    __test__ = False  # pytest would take it for a class of tests

    def __init__(self, suite: str, name: str, file: str, message: str = "") -> None:
        self.suite = suite  # its key
        self.name = name
        self.file = file
        self.message = message  # of its last failure, where that is asked for


def turned_green(snapshot: Snapshot, config: Config, since: int = 0) -> list[Test]:
    """The tests that failed in a run after `since`, and whose failure no longer stands."""
    failed = failed_since(snapshot.repo.root, since)
    if not failed:
        return []
    from forge_hooks.project.evidence.standing import standings

    red = {
        (suite.key, failure.name)
        for suite, standing in standings(snapshot, config).items()
        for failure in standing.failures
    }
    return [test for test in failed if (test.suite, test.name) not in red]


def failed_since(root: str, since: int) -> list[Test]:
    """The tests that failed in some run after `since`, whatever became of them."""

    def find(store: Store, suite: str) -> Iterator[Test]:
        for run in store.runs(suite):
            if run.at >= since:
                yield from _tests(store, suite, run.fates.failed, run.messages)

    return _ask(root, find)


def users_of(root: str, path: str, function: str | None = None) -> list[Test]:
    """The tests that used a file when they last ran, or one function or class in it."""

    def concerns(part: str) -> bool:
        return not function or part in (BYTES, SYNTAX) or f"{part}.".startswith(f"{function}.")

    def find(store: Store, suite: str) -> Iterator[Test]:
        seen = mask_of(store.entries(suite).values())
        users = 0
        for run in store.runs(suite):
            newest = 0 if run.is_aside else run.fates.settled & ~seen
            if newest:
                parts = run.uses(FILE + path) | run.uses(DISK + path)
                for part in filter(concerns, parts):
                    users |= parts[part] & newest
            if not run.is_aside:
                seen |= run.fates.settled | run.fates.gone
        return _tests(store, suite, users, {})

    return _ask(root, find)


def files_on_record(root: str) -> set[str]:
    """The files that have a test with a result of its own."""

    def find(store: Store, suite: str) -> Iterator[Test]:
        query = "distinct entry from tests where suite = ? and number != entry"
        filled = {entry for (entry,) in store.rows(query, suite)}
        return (Test(suite, file, file) for file, n in store.entries(suite).items() if n in filled)

    return {test.file for test in _ask(root, find)}


def files_of_suite(root: str, suite: str) -> list[str]:
    """The files that were ever expected to hold its tests, or seen to."""
    try:
        store = Store.find(root)
        return [file for file in store.entries(suite) if file] if store else []
    except DAMAGE:
        return []


def seconds_by_file(root: str, suite: str) -> dict[str, float]:
    """How long the tests of each file took when they last ran."""
    seconds: dict[str, float] = {}
    try:
        store = Store.find(root)
        if store:
            query = "entry, total(seconds) from tests where suite = ? group by entry"
            totals = dict(store.rows(query, suite))
            seconds.update({file: totals[n] for file, n in store.entries(suite).items()})
    except DAMAGE:
        return {}
    return {file: total for file, total in seconds.items() if total}


def _ask(root: str, find: Callable[[Store, str], Iterator[Test]]) -> list[Test]:
    try:
        store = Store.find(root)
        return [test for suite in store.suites() for test in find(store, suite)] if store else []
    except DAMAGE:
        return []


def _tests(store: Store, suite: str, tests: int, messages: dict[str, str]) -> Iterator[Test]:
    if not tests:
        return
    files = {number: file for file, number in store.entries(suite).items()}
    entries = store.column("entry", suite, tests)
    for number, name in store.column("name", suite, tests).items():
        yield Test(suite, name, files[entries[number]], messages.get(str(number), ""))
