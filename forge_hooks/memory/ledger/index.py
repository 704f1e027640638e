"""Finding claims by word and by path, through a full-text index that is only a cache.

It holds no confidence and serves no text: whatever it finds is then read from the ledger itself.
"""

from __future__ import annotations

import math
import os
import re
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress
from itertools import pairwise

from forge_hooks.core import state
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import upward
from forge_hooks.memory.ledger import FOLDER, KINDS, entries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

STORE = f"{state.LOCAL}/ledger-3.db"
SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS shards (name TEXT PRIMARY KEY, stamp INTEGER);
CREATE TABLE IF NOT EXISTS claims (claim INTEGER PRIMARY KEY, id TEXT UNIQUE, size INTEGER);
CREATE TABLE IF NOT EXISTS paths (path TEXT, claim INT, PRIMARY KEY (path, claim)) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS texts
    USING fts5(words, content='', detail=none, columnsize=0, tokenize='porter unicode61');
"""
MOST_WORDS = 24
MOST_MATCHES = 100  # of each kind
PATH_WEIGHT = 8.0  # as much as a word that one claim in 3,000 holds
UNSPACED = r"[\u3041-\u30ff\u4e00-\u9fff]{2,}"  # Chinese and Japanese
SETTLED = 2 * 10**9  # nanoseconds; a folder can change twice within one tick of its clock


class SearchHit:
    """`shared` of the query's `asked` words are among the claim's `size` words."""

    def __init__(
        self, id: str, kind: str, size: int, shared: int, asked: int, by_path: bool
    ) -> None:
        self.id = id
        self.kind = kind
        self.size = size
        self.shared = shared
        self.asked = asked
        self.by_path = by_path


def search(root: str, words: Iterable[str], paths: Iterable[str]) -> list[SearchHit]:
    """The claims that share a word or a path with the query, best first."""
    terms = list(dict.fromkeys(split(" ".join(words))))[:MOST_WORDS]
    places = {place for path in filter(entries.is_plain_path, paths) for place in upward(path)}

    def ask(store: str) -> list[SearchHit]:
        with closing(sqlite3.connect(store, timeout=5)) as db:
            db.executescript(SCHEMA)
            _refresh(db, root)
            return _ranked(db, terms, places)

    with suppress(OSError, BadInput):  # the checkout cannot be written
        store = state.prepare(root, STORE)
        with suppress(sqlite3.Error):
            if not os.path.islink(store):  # a clone could bring one, to lead our writes elsewhere
                return ask(store)
        os.remove(store)
    return ask(":memory:")


def split(text: str) -> list[str]:
    """The lower-case words in prose and identifiers. Chinese and Japanese give character pairs."""
    if not text.isascii():
        text = re.sub(UNSPACED, lambda run: f" {' '.join(map(''.join, pairwise(run[0])))} ", text)
    return re.findall(r"[^\W_]{2,}", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text).lower())


def _refresh(db: sqlite3.Connection, root: str) -> None:
    """Index the folders that have changed. Claims that a branch switch removed stay listed."""
    known = dict(db.execute("SELECT name, stamp FROM shards"))
    folder = os.path.join(root, FOLDER)
    stamps = {shard: os.lstat(f"{folder}/{shard}").st_ctime_ns for shard in entries.shards(root)}
    changed = [shard for shard, stamp in stamps.items() if known.get(shard) != stamp]
    if not changed:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")  # so that two hooks do not both add a claim
        for shard in changed:
            settled = time.time_ns() - stamps[shard] > SETTLED
            if _index_shard(db, root, shard) and settled:
                db.execute("REPLACE INTO shards VALUES (?, ?)", (shard, stamps[shard]))


def _index_shard(db: sqlite3.Connection, root: str, shard: str) -> bool:
    """Index a folder's new claims, and return whether all could be read.

    If not, the folder must be read again next time: repairing a file does not change its stamp.
    """
    listed = db.execute("SELECT id FROM claims WHERE id BETWEEN ?1 AND ?1 || 'g'", (shard,))
    ids = {id for (id,) in listed}
    new = [name for name in entries.names(root, shard) if entries.claim_of(name) not in ids]
    found = []
    for name in new:
        with suppress(BadInput):  # damaged, or in a newer format
            found.append(entries.read(root, name))
    for entry in {entry.claim: entry for entry in found}.values():
        words = split(entry.text)
        row = _count(db) * len(KINDS) + KINDS.index(entry.kind)  # so that a row tells its kind
        db.execute("INSERT INTO claims VALUES (?, ?, ?)", (row, entry.claim, len(set(words))))
        db.execute("INSERT INTO texts (rowid, words) VALUES (?, ?)", (row, " ".join(words)))
        db.executemany("INSERT INTO paths VALUES (?, ?)", [(path, row) for path in entry.code])
    return len(found) == len(new)


def _count(db: sqlite3.Connection) -> int:
    (last,) = db.execute("SELECT max(claim) FROM claims").fetchone()
    return 0 if last is None else int(last) // len(KINDS) + 1


def _ranked(db: sqlite3.Connection, terms: list[str], places: set[str]) -> list[SearchHit]:
    """The hits, best first. A word scores more the fewer claims hold it."""
    about: set[int] = set()
    for place in places:
        about.update(_rows(db, "SELECT group_concat(claim) FROM paths WHERE path = ?", place))
    scores = dict.fromkeys(about, PATH_WEIGHT)
    shared = Counter[int]()
    total = _count(db)
    for term in terms:
        holding = _rows(db, "SELECT group_concat(rowid) FROM texts(?)", f'"{term}"')
        shared.update(holding)
        rarity = math.log(1 + total / max(1, len(holding)))
        for row in holding:
            scores[row] = scores.get(row, 0) + rarity
    best = _best_of_each_kind(scores)
    wanted = f"SELECT claim, id, size FROM claims WHERE claim IN ({', '.join(map(str, best))})"
    found = {
        row: SearchHit(id, KINDS[row % len(KINDS)], size, shared[row], len(terms), row in about)
        for row, id, size in db.execute(wanted)
    }
    return [found[row] for row in best]


def _best_of_each_kind(scores: dict[int, float]) -> list[int]:
    best = []
    room = [MOST_MATCHES] * len(KINDS)
    for row in sorted(scores, key=scores.__getitem__, reverse=True):
        kind = row % len(KINDS)
        if room[kind]:
            room[kind] -= 1
            best.append(row)
    return best


def _rows(db: sqlite3.Connection, query: str, value: str) -> list[int]:
    """The row ids of a `group_concat` query. One string is quicker to fetch than many tuples."""
    (found,) = db.execute(query, (value,)).fetchone()
    return list(map(int, found.split(","))) if found else []
