"""Giving each test of a suite its number."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from forge_hooks.core.secrets.masking import mask_lines
from forge_hooks.project.evidence.database import Store, key_of
from forge_hooks.project.evidence.model import UNRUN, Result

LONGEST_NAME = 300


class Numbering:
    def __init__(self, store: Store, suite: str) -> None:
        self.store = store
        self.suite = suite
        self.entries = store.entries(suite)
        self.numbers: dict[str, int] = dict(
            store.rows("key, number from tests where suite = ?", suite)
        )

    def of_files(self, files: Iterable[str]) -> None:
        """Give an entry to each file that has none."""
        for file in sorted(set(files) - self.entries.keys()):
            key = key_of(file)
            number = self.numbers.setdefault(key, len(self.numbers))
            self.entries[file] = number
            self.put([(number, key, *_masked([file]), number, 0.0)])
            row = (self.suite, os.fsencode(file), number)
            self.store.connection.execute("insert into entries values (?, ?, ?)", row)

    def of_results(self, results: Sequence[Result]) -> list[int]:
        """The number of each result's test. How long each took is noted."""
        self.of_files(result.file for result in results)
        keys = [key_of(result.name) for result in results]
        new = {key: r for key, r in zip(keys, results, strict=True) if key not in self.numbers}
        names = _masked([result.name for result in new.values()])
        rows = []
        for (key, result), name in zip(new.items(), names, strict=True):
            self.numbers[key] = len(self.numbers)
            rows.append((self.numbers[key], key, name, self.entries[result.file], result.seconds))
        self.put(rows)
        known = [
            (result.seconds, self.entries[result.file], self.suite, self.numbers[key])
            for key, result in zip(keys, results, strict=True)
            if result.fate != UNRUN and key not in new
        ]
        update = "update tests set seconds = ?, entry = ? where suite = ? and number = ?"
        self.store.connection.executemany(update, known)
        return [self.numbers[key] for key in keys]

    def put(self, rows: Iterable[tuple[object, ...]]) -> None:
        """Each row has a number, a key, a name, the number of its file's entry, and seconds."""
        whole_rows = ((self.suite, *row) for row in rows)
        self.store.connection.executemany("replace into tests values (?,?,?,?,?,?)", whole_rows)


def _masked(names: list[str]) -> list[str]:
    lines = [name.replace("\n", "\\n").encode(errors="replace").decode() for name in names]
    return [name[:LONGEST_NAME] for name in mask_lines(lines)] if names else []
