"""Each way in which a snapshot departs from the lock."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.change import RANGE, TREE, Change
from forge_hooks.core.paths import CODE, TEST
from forge_hooks.core.text import decode
from forge_hooks.core.verdict import WARNING, Finding
from forge_hooks.gates.spec import LOCK, contract, lock
from forge_hooks.project.files import kind_of


def of_change(change: Change, content: bytes, *, touched_only: bool) -> Iterator[Finding]:
    entries = lock.parse(content)
    yield from _lock_edits(change, content)
    if touched_only and LOCK not in change.by_path:
        touched = {path for file in change.files for path in (file.path, file.old_path)}
        code = (decode(f.old_content or b"") for f in change.files if kind_of(f) in (CODE, TEST))
        words = {word for text in code for word in re.findall(r"\w+", text)}
        specs = {entry["path"] for entry in entries.values() if _is_affected(touched, words, entry)}
        specs.update(filter(contract.is_spec, touched))
        if not specs:
            return
        entries = {key: entry for key, entry in entries.items() if entry["path"] in specs}
    else:
        specs = set(change.after.entries)
    from forge_hooks.gates.spec.comparison import LockComparison

    yield from LockComparison(change).findings(
        entries,
        contract.read(change.after, specs),
        covers_plain_headings=lock.covers_plain_headings(content),
    )


def _is_affected(touched: set[str], words: set[str], entry: lock.Entry) -> bool:
    """Whether the change touches a pin's file, or its name, since the pin may have moved."""
    places = (place.partition("::") for place in lock.places(entry))
    return any(
        path in touched or words.issuperset(re.findall(r"\w+", name)) for path, _, name in places
    )


def _lock_edits(change: Change, applied: bytes) -> Iterator[Finding]:
    """A finding for an agent's edit to the lock, and a warning for any edit in a range."""
    file = None if change.scope == TREE else change.by_path.get(LOCK)
    if not file or not file.old_content:
        return
    if change.scope == RANGE:
        message = "the lock changes in this range; review what it accepts"
        yield Finding("spec", "lock-edited", WARNING, message, path=LOCK)
    elif change.by_agent and lock.parse(file.content) != lock.parse(applied):
        message = "an agent's edit to the lock does not apply"
        fix = "undo it, and ask the user"
        yield Finding("spec", "lock-edited", change.conduct_severity, message, path=LOCK, fix=fix)
