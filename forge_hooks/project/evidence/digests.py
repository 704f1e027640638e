"""The digests of a source file's parts, worked out once for each version of the file."""

from __future__ import annotations

import sqlite3

from forge_hooks.core.git import blob_id
from forge_hooks.core.paths import suffix
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages import language_of
from forge_hooks.project.evidence.database import TIMEOUT, Store, packed, unpacked
from forge_hooks.project.evidence.model import SYNTAX, TOP_LEVEL

LARGEST_SOURCE = 2_000_000  # bytes


class Digests:
    def __init__(self, snapshot: Snapshot, store: Store) -> None:
        self.snapshot = snapshot
        self.store = store
        self._known: dict[str, dict[str, str]] = {}

    def of(self, path: str, blob: str) -> dict[str, str]:
        """Each part of one version of a file, with its digest. Empty if it cannot be read."""
        key = blob + suffix(path)
        if key not in self._known:
            stored = self.store.one("parts from digests where stamp = ?", key)
            self._known[key] = unpacked(stored) if stored else self._work_out(path, blob, key)
        return self._known[key]

    def _work_out(self, path: str, blob: str, key: str) -> dict[str, str]:
        language = language_of(path)
        if not (language and language.digests):
            return {}
        source = self._source(path, blob)
        if source is None or len(source) > LARGEST_SOURCE:
            return {}
        found = language.digests.read(source, suffix(path))
        if found is None:
            return {}
        parts = {SYNTAX: found.whole, TOP_LEVEL: found.top_level, **found.functions}
        self._remember(key, parts)
        return parts

    def _source(self, path: str, blob: str) -> bytes | None:
        if self.snapshot.as_run.get(path, ("", ""))[1] == blob:
            source = self.snapshot.read(path)
            # The file may have been saved again since the snapshot was listed.
            if source is not None and _is_blob(source, blob):
                return source
        return self.snapshot.repo.read(blob)

    def _remember(self, key: str, parts: dict[str, str]) -> None:
        """A reader never waits for a writer, and may have no right to write."""
        connection = self.store.connection
        connection.execute("pragma busy_timeout = 0")
        try:
            connection.execute("insert or ignore into digests values (?, ?)", (key, packed(parts)))
        except sqlite3.OperationalError:
            return
        finally:
            connection.execute(f"pragma busy_timeout = {TIMEOUT * 1000}")


def _is_blob(content: bytes, blob: str) -> bool:
    """Whether git gives this content that id, with or without a change of line endings."""
    versions = (content, content.replace(b"\r\n", b"\n"))
    return any(blob_id(version, like=blob) == blob for version in versions)
