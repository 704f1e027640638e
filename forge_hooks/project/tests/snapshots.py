"""The files that hold what tests expect, and the lines that a change replaces in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED, ChangedFile
from forge_hooks.core.paths import TEST, suffix
from forge_hooks.core.text import decode, words_in
from forge_hooks.languages import language_of
from forge_hooks.project.files import files_of
from forge_hooks.project.tests.values import Expectation, changed_lines

SUFFIXES = (".snap", ".ambr", ".golden", ".snapshot")
PLACE_WORDS = {"snapshot", "snapshots", "golden", "goldens", "expected", "approved", "baseline"}
# Jest, Vitest and `node:test`, then syrupy, keep the snapshots of many tests in one file.
HEADING = r"(?m)^(?:exports\[`(?=.*`\] = )|# name: )(.+?)(?:(?: \d+)?`\] = `?|\r?$)"


def changed_snapshots(change: Change) -> Iterator[Expectation]:
    for file in change.judged:
        if file.status != ADDED and file.is_regular and _is_snapshot(file.path, change):
            yield from _changes_in(file)


def _is_snapshot(path: str, change: Change) -> bool:
    files = files_of(change)
    if suffix(path) in SUFFIXES:
        return True
    if language_of(path):  # `tests/golden/out.js` is one, and `tests/snapshot_tools.py` a helper
        is_placed = not PLACE_WORDS.isdisjoint(path.split("/"))
        return is_placed and files.kind(path) == TEST and not files.is_collected(path)
    is_named = not PLACE_WORDS.isdisjoint(words_in(path))
    return is_named and (files.kind(path) == TEST or files.is_fixture(path))


def _changes_in(file: ChangedFile) -> Iterator[Expectation]:
    name = basename(file.path)
    was = file.old_content
    now = file.content
    if was is None or now is None or b"\0" in was + now:  # an image, or too large to read
        yield Expectation(file.path, None, name, "its old content", "its new content")
        return
    earlier = _entries(decode(was), name)
    for (test, count), text in _entries(decode(now), name).items():
        for old, new in changed_lines(earlier.get((test, count), text), text):
            yield Expectation(file.path, None, test, old, new)


def _entries(text: str, name: str) -> dict[tuple[str, int], str]:
    """Each snapshot, by its test and its place among that test's. With no heading there is one."""
    _, *parts = re.split(HEADING, text)
    if not parts:
        return {(name, 0): text}
    entries = {}
    counts: dict[str, int] = {}
    for test, body in zip(parts[::2], parts[1::2], strict=True):
        counts[test] = counts.get(test, 0) + 1
        entries[test, counts[test]] = body.rstrip().removesuffix("`;")
    return entries
