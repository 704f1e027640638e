"""Keeping the store small."""

from __future__ import annotations

from forge_hooks.project.evidence.database import Store

RECENT_RUNS = 40  # kept even when superseded, for a return to earlier code and for `history`
RECENT_BYTES = 15_000_000
MOST_RUNS = 300
MOST_DIGESTS = 2000
SWEEP_EVERY = 20  # runs


def prune(store: Store, suite: str) -> None:
    """Drop the older runs that hold the newest result of no test."""
    seen = 0
    size = 0
    for age, run in enumerate(store.runs(suite)):
        size += run.size
        is_recent = not age or (age < RECENT_RUNS and size < RECENT_BYTES)
        is_needed = not run.is_aside and run.fates.settled & ~seen and age < MOST_RUNS
        if not (is_recent or is_needed):
            store.connection.execute("delete from runs where id = ?", (run.id,))
            store.connection.execute("delete from uses where run = ?", (run.id,))
        if not run.is_aside:
            seen |= run.fates.settled | run.fates.gone
    if store.one("max(id) from runs") % SWEEP_EVERY == 0:
        _sweep(store)


def _sweep(store: Store) -> None:
    """Drop the listings that no run refers to, and the oldest digests."""
    used = {stamp for (stamp,) in store.rows("paths from suites")}
    for suite in store.suites():
        for run in store.runs(suite):
            used.update(run.stamps.values())
    unused = [row for row in store.rows("stamp from copies") if row[0] not in used]
    store.connection.executemany("delete from copies where stamp = ?", unused)
    newest = store.one("max(rowid) from digests") or 0
    store.connection.execute("delete from digests where rowid < ?", (newest - MOST_DIGESTS,))
