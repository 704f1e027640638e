"""The store's file: its tables, and a typed view of each. No question about tests is settled here.

Each test of a suite has a number, and each set of tests is a mask. For each file, a run keeps which
tests used which part of it. So a question reads only the rows of the files that have changed.
"""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from forge_hooks.core import state
from forge_hooks.project.evidence.masks import mask_of, numbers_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME = state.RESULTS
TIMEOUT = 30  # seconds
MANY = 500  # beyond this many rows, a scan is quicker than asking for each
TABLES = """
pragma auto_vacuum = full;
create table if not exists suites (suite text primary key, paths text);
create table if not exists tests (
    suite text, number integer, key text, name text, entry integer, seconds real,
    primary key (suite, number)) without rowid;
create index if not exists by_entry on tests (suite, entry);
create table if not exists entries (
    suite text, file blob, number integer, primary key (suite, file)) without rowid;
create table if not exists runs (
    id integer primary key autoincrement, suite text, at integer, size integer,
    facts blob, stamps blob);
create table if not exists uses (run integer, subject blob, parts blob);
create index if not exists by_run on uses (run, subject);
create table if not exists copies (stamp text primary key, content blob);
create table if not exists digests (stamp text primary key, parts blob);
"""
DAMAGE = (sqlite3.DatabaseError, zlib.error, ValueError, KeyError)
# Stands in `uses` for all the tests of a run, so that the commonest mask takes no room.
EVERY_TEST = -1


def packed(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 3)


def unpacked(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


class Fates:
    """The masks of one run."""

    FIELDS = ("passed", "failed", "skipped", "unrun", "lists", "members", "gone", "void")

    def __init__(self, masks: Mapping[str, int]) -> None:
        self.masks = masks
        self.passed = masks["passed"]
        self.failed = masks["failed"]
        self.skipped = masks["skipped"]
        self.lists = masks["lists"]  # the entries whose tests are all named
        self.members = masks["members"]  # those tests
        self.gone = masks["gone"]  # what those entries once had, and have no longer
        self.void = masks["void"]  # the results that stand for no code at all
        self.settled = self.passed | self.failed | self.skipped


class StoredRun:
    def __init__(self, store: Store, id: int, at: int, size: int, facts: bytes) -> None:
        self.store = store
        self.id = id
        self.at = at  # nanoseconds
        self.size = size  # bytes
        self.facts = unpacked(facts)
        self.fates = Fates({field: int(self.facts[field], 16) for field in Fates.FIELDS})
        self.is_aside: bool = self.facts["aside"]
        self.messages: dict[str, str] = self.facts["messages"]  # by the test's number

    @cached_property
    def stamps(self) -> dict[str, str]:
        """How each file or folder that was used stood then."""
        stamps: dict[str, str] = unpacked(self.store.one("stamps from runs where id = ?", self.id))
        return stamps

    def uses(self, subject: str) -> dict[str, int]:
        """Each part of a file or folder that was used, with the tests that used it."""
        query = "parts from uses where run = ? and subject = ?"
        parts = self.store.one(query, self.id, os.fsencode(subject))
        return {part: int(mask, 16) for part, mask in unpacked(parts).items()} if parts else {}


class Store:
    def __init__(self, path: str) -> None:
        self.connection = sqlite3.connect(path, timeout=TIMEOUT, isolation_level=None)
        self.connection.execute("pragma trusted_schema = off")
        self.connection.execute("pragma synchronous = off")  # it can all be made again

    @classmethod
    def find(cls, root: str) -> Store | None:
        path = state.local_path(root, NAME)
        return cls(path) if os.path.isfile(path) and not os.path.islink(path) else None

    @classmethod
    def create(cls, root: str) -> Store:
        """The repository's store, made anew if there is none."""
        path = state.prepare_file(root, f"{state.LOCAL}/{NAME}")
        if os.path.islink(path):
            os.remove(path)
        store = cls(path)
        store.connection.executescript(TABLES)
        return store

    def close(self) -> None:
        self.connection.close()

    def rows(self, query: str, *values: object) -> sqlite3.Cursor:
        return self.connection.execute(f"select {query}", values)

    def one(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next(self.rows(query, *values), (None,))[0]

    def suites(self) -> list[str]:
        return [suite for (suite,) in self.rows("suite from suites")]

    def runs(self, suite: str) -> Iterator[StoredRun]:
        """Newest first."""
        query = "id, at, size, facts from runs where suite = ? order by at desc"
        return (StoredRun(self, *row) for row in self.rows(query, suite).fetchall())

    def entries(self, suite: str) -> dict[str, int]:
        """Each file that is known to be the suite's, with the number of its entry."""
        rows = self.rows("file, number from entries where suite = ?", suite)
        return {os.fsdecode(file): number for file, number in rows}

    def column(self, column: str, suite: str, tests: int) -> dict[int, Any]:
        """One column of these tests' rows, by their numbers."""
        numbers = list(numbers_in(tests))
        query = f"number, {column} from tests where suite = ?"
        if len(numbers) <= MANY:
            return dict(self.rows(f"{query} and number in ({_listed(numbers)})", suite))
        every = dict(self.rows(query, suite))
        return {number: every[number] for number in numbers}

    def entries_of(self, suite: str, tests: int) -> set[int]:
        """The entries of the files that these tests are in."""
        if tests.bit_count() <= MANY:
            return set(self.column("entry", suite, tests).values())
        digits = f"{tests:b}".encode()  # SQLite picks from 50,000 far sooner than we can
        is_chosen = "substr(?, -1 - number, 1) = cast('1' as blob)"
        query = f"distinct entry from tests indexed by by_entry where suite = ? and {is_chosen}"
        return {entry for (entry,) in self.rows(query, suite, digits)}

    def members(self, suite: str, entries: int) -> int:
        """Every test that was ever seen in the files of these entries, and the entries too."""
        chosen = _listed(list(numbers_in(entries)))
        query = f"number from tests indexed by by_entry where suite = ? and entry in ({chosen})"
        return mask_of([number for (number,) in self.rows(query, suite)])

    def copy(self, stamp: str) -> bytes | None:
        """What had this stamp, if it was kept."""
        content = self.one("content from copies where stamp = ?", stamp)
        return None if content is None else zlib.decompress(content)

    def keep(self, stamp: str, content: bytes) -> None:
        if not self.one("1 from copies where stamp = ?", stamp):
            row = (stamp, zlib.compress(content, 3))
            self.connection.execute("insert into copies values (?, ?)", row)


def key_of(name: str) -> str:
    """What identifies a test. Its name cannot, as a secret in there is masked."""
    from hashlib import blake2b

    return blake2b(name.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def _listed(numbers: Collection[int]) -> str:
    return ",".join(map(str, numbers))
