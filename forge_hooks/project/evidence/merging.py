"""Joining another store to ours, as when several machines have each run a part of the suite."""

from __future__ import annotations

import os
from contextlib import closing
from functools import cache

from forge_hooks.core.errors import BadInput
from forge_hooks.project.evidence.database import DAMAGE, Fates, Store
from forge_hooks.project.evidence.masks import mask_of, numbers_in
from forge_hooks.project.evidence.numbering import Numbering
from forge_hooks.project.evidence.saving import insert_run, write


def merge(root: str, path: str) -> None:
    """Add the runs of the store in the file `path`. Those that we have are passed over."""
    if not os.path.isfile(path):
        raise BadInput(f"{path} is not a file")

    def add(ours: Store) -> None:
        try:
            with closing(Store(path)) as theirs:
                for suite in theirs.suites():
                    _merge_suite(ours, theirs, suite)
                for table in ("suites", "copies", "digests"):
                    rows = theirs.rows(f"* from {table}")
                    ours.connection.executemany(f"insert or ignore into {table} values (?,?)", rows)
        except DAMAGE:
            raise BadInput(f"{path} is not a store of test results, or is damaged") from None

    write(root, add)


def _merge_suite(ours: Store, theirs: Store, suite: str) -> None:
    numbers = _renumber(ours, theirs, suite)

    @cache
    def translated(tests: int) -> int:
        if tests < 0:  # every test of its run
            return tests
        return mask_of([numbers[number] for number in numbers_in(tests)])

    known = {at for (at,) in ours.rows("at from runs where suite = ?", suite)}
    for run in theirs.runs(suite):
        if run.at in known:
            continue
        masks = {field: f"{translated(run.fates.masks[field]):x}" for field in Fates.FIELDS}
        messages = {numbers[int(number)]: text for number, text in run.messages.items()}
        uses = {
            subject: {part: translated(tests) for part, tests in run.uses(subject).items()}
            for subject in run.stamps
        }
        facts = run.facts | masks | {"messages": messages}
        insert_run(ours, suite, run.at, facts, run.stamps, uses)


def _renumber(ours: Store, theirs: Store, suite: str) -> dict[int, int]:
    """Our number for each of theirs."""
    numbering = Numbering(ours, suite)
    numbering.of_files(theirs.entries(suite))
    query = "number, key, name, entry, seconds from tests where suite = ?"
    rows = theirs.rows(query, suite).fetchall()
    known = set(numbering.numbers)
    numbers = {}
    for number, key, *_ in rows:
        numbers[number] = numbering.numbers.setdefault(key, len(numbering.numbers))
    numbering.put(
        (numbers[number], key, name, numbers[entry], seconds)
        for number, key, name, entry, seconds in rows
        if seconds or key not in known
    )
    return numbers
