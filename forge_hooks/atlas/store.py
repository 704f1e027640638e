"""The SQLite file. A row describes one blob and never changes, so writers cannot disagree."""

from __future__ import annotations

import os
import sqlite3
import time
from binascii import crc32
from contextlib import suppress

from forge_hooks import __version__
from forge_hooks.atlas import STORE, has_store
from forge_hooks.core import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    Row = tuple[str, bytes, bytes, str, str]  # key, facts, exported, defined words, used words

FORMAT = 16  # raise it when a reader, a row or a rule of linking changes
VERSION = crc32(f"{FORMAT} {__version__}".encode()) >> 1  # a release may read code differently
ENDINGS = ("", "-wal", "-shm")  # of the files that SQLite keeps
TIMEOUT = 60  # seconds to wait for another writer
SCHEMA = f"""
    PRAGMA page_size = 16384;
    PRAGMA journal_mode = WAL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS blobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, facts BLOB, exported BLOB
    );
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
        defined, used, detail = column, columnsize = 0, tokenize = "ascii tokenchars '_$#'"
    );
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


class DamagedStore(sqlite3.DatabaseError):
    """The file is not what we wrote."""


def is_damage(error: sqlite3.Error) -> bool:
    """As opposed to a full disk, a lock or missing rights, which a new file would not cure."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def discard(root: str) -> None:
    for ending in ENDINGS:
        with suppress(OSError):
            os.remove(state.local_path(root, STORE) + ending)


def sealed(text: str) -> bytes:
    """With a checksum in front, since SQLite does not notice a changed byte inside a value."""
    content = text.encode()
    return crc32(content).to_bytes(4) + content


def _unsealed(value: bytes) -> bytes:
    if not isinstance(value, bytes) or crc32(content := value[4:]).to_bytes(4) != value[:4]:
        raise DamagedStore("a row does not match its checksum")
    return content


class Store:
    """Where the checkout cannot be written to, this is a copy in memory."""

    def __init__(self, root: str) -> None:
        path = state.local_path(root, STORE)
        self.db = _connect(path) if _make_room(root) else _copy_of(path)
        self.db.executescript("PRAGMA synchronous = OFF; PRAGMA trusted_schema = OFF")
        version = self.db.execute("PRAGMA user_version").fetchone()[0]
        if not version:
            self._create()
        elif version != VERSION:
            raise DamagedStore("another version wrote it")

    def _create(self) -> None:
        """SQLite does not wait when two processes set the journal's mode at once, so we do."""
        deadline = time.monotonic() + TIMEOUT
        while True:
            try:
                self.db.executescript(SCHEMA)
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def check(self) -> None:
        """Look for damage in the word index, where it would only make names go missing."""
        self.db.execute("INSERT INTO words (words) VALUES ('integrity-check')")

    def ids(self, after: int = 0) -> dict[str, int]:
        """By key. Asking for all reads only the index of keys, and no row."""
        newer = f" WHERE id > {after:d}" if after else ""
        return dict(self.db.execute(f"SELECT key, id FROM blobs{newer}"))

    def add(self, rows: Iterable[Row]) -> None:
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            for row in rows:
                added = self.db.execute("INSERT OR IGNORE INTO blobs VALUES (NULL,?,?,?)", row[:3])
                if added.rowcount:
                    query = "INSERT INTO words (rowid, defined, used) VALUES (?,?,?)"
                    self.db.execute(query, (added.lastrowid, *row[3:]))

    def settle(self) -> None:
        """Empty the log. We exit without closing, and the next process would replay all of it."""
        self.db.executescript(
            "PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE);"
            f"PRAGMA busy_timeout = {TIMEOUT * 1000}"
        )

    def remove(self, ids: Collection[int]) -> None:
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            for table in ("blobs", "words"):
                self.db.executemany(f"DELETE FROM {table} WHERE rowid = ?", ((i,) for i in ids))

    def read(self, column: str, id: int) -> bytes:
        row = self.db.execute(f"SELECT {column} FROM blobs WHERE id = ?", (id,)).fetchone()
        return _unsealed(row and row[0])

    def holding(self, word: str, column: str | None = None) -> list[int]:
        """The blobs that hold an identifier, in any letter case."""
        phrase = '"{}"'.format(word.replace('"', "").encode(errors="replace").decode())
        query = f"SELECT rowid FROM words WHERE {column or 'words'} MATCH ?"
        return [id for (id,) in self.db.execute(query, (phrase,))]

    def defined_words(self) -> Iterator[tuple[int, str]]:
        return self.db.execute("SELECT rowid, defined FROM words")


def _make_room(root: str) -> bool:
    """Whether the file can be written where it belongs."""
    try:
        path, *_ = [state.prepare_file(root, f"{state.LOCAL}/{STORE}{end}") for end in ENDINGS]
    except OSError:
        return False
    if os.path.islink(path):  # a cloned repository could aim our writes elsewhere
        discard(root)
    if has_store(root) and not os.access(path, os.W_OK):
        return False
    return os.access(os.path.dirname(path), os.W_OK)


def _connect(path: str, *, uri: bool = False) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=TIMEOUT, isolation_level=None, uri=uri)


def _copy_of(path: str) -> sqlite3.Connection:
    from urllib.parse import quote

    copy = _connect(":memory:")
    with suppress(sqlite3.Error):  # what cannot be read is made anew
        original = _connect(f"file:{quote(os.fsencode(path))}?immutable=1", uri=True)
        if original.execute("PRAGMA user_version").fetchone()[0] == VERSION:
            original.backup(copy)
    return copy
