"""The lock: one entry for each requirement, with its text, its symbols and its tests.

Where two branches edit neighbouring lines, git keeps both versions of each. So a key ends in a
revision, as in `pricing: Discounts #2`, the highest counts, and a removal is an empty entry.
"""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.core import mergeable
from forge_hooks.core.errors import BadInput
from forge_hooks.gates.spec import LOCK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from forge_hooks.gates.spec.contract import Requirement
    from forge_hooks.gates.spec.symbols import Symbols
    from forge_hooks.gates.spec.ties import Pin, Ties

    class Entry(TypedDict):
        path: str
        text: str
        symbols: dict[str, str | None]  # each `PATH::name`, with its signature
        tests: dict[str, dict[str, Pin]]  # by scenario, and then by `PATH::name`

    Row = Any  # an `Entry` as it is stored, or `{}` for a removal


VERSION = 1
# An empty entry that marks a lock in which `### Rounding` is pinned too. Those of 0.1.0 lack it.
# It is no new version, because a union merge with an older branch would keep both version lines.
PLAIN_HEADINGS = "plain headings"


def parse(content: bytes | None) -> dict[str, Entry]:
    return {key: entry for key, (_, entry) in _newest(content).items() if entry}


def covers_plain_headings(content: bytes | None) -> bool:
    return PLAIN_HEADINGS in _newest(content)


def save(root: str, earlier: bytes | None, entries: dict[str, Entry]) -> bytes:
    """Write the lock that follows `earlier`, and return its bytes."""
    known = _newest(earlier)
    known.setdefault(PLAIN_HEADINGS, (1, {}))
    rows = {}
    for key in known.keys() | entries.keys():
        revision, was = known.get(key, (0, {}))
        entry: Row = entries.get(key, {})
        rows[f"{key} #{revision + (entry != was)}"] = entry
    return mergeable.save(root, LOCK, VERSION, rows)


def entry_for(requirement: Requirement, symbols: Symbols, ties: Ties) -> Entry:
    from forge_hooks.gates.spec.symbols import CodeReference
    from forge_hooks.gates.spec.ties import pin

    mentions = CodeReference.among(requirement.quoted)
    named = sorted({found for mention in mentions for found in symbols.resolve(mention)})
    tests = {
        scenario: {
            test.full_name: pin(test) for test in ties.tied_to(requirement.capability, scenario)
        }
        for scenario in requirement.scenarios
    }
    return {
        "path": requirement.path,
        "text": requirement.text,
        "symbols": {f"{path}::{name}": symbols.signature(path, name) for path, name in named},
        "tests": tests,
    }


def places(entry: Entry) -> Iterator[str]:
    """Each pinned symbol and test, as `PATH::name`."""
    yield from entry["symbols"]
    for tests in entry["tests"].values():
        yield from tests


def _newest(content: bytes | None) -> dict[str, tuple[int, Row]]:
    """Each requirement's highest revision, with its entry."""
    newest: dict[str, tuple[int, Row]] = {}
    for row, entry in mergeable.parse(content, LOCK, VERSION).items():
        key, _, revision = row.rpartition(" #")
        if not revision.isdecimal() or (entry and not _is_entry(entry)):
            raise BadInput(f"{LOCK}: the entry {row!r} is damaged; restore the file from git")
        if key not in newest or newest[key][0] < int(revision):
            newest[key] = int(revision), entry
    return newest


def _is_entry(entry: object) -> bool:
    match entry:
        case {"path": str(), "text": str(), "symbols": dict(symbols), "tests": dict(scenarios)}:
            return all(isinstance(signature, str) for signature in symbols.values()) and all(
                isinstance(tests, dict) and all(map(_is_pin, tests.values()))
                for tests in scenarios.values()
            )
    return False


def _is_pin(pin: object) -> bool:
    match pin:
        case {"checks": list(checks), "cases": int(), "skip_conditions": int() | None}:
            return all(map(_is_check, checks))
    return False


def _is_check(check: object) -> bool:
    """An assertion's strength, subject, expected value and slack, and whether it is guarded."""
    match check:
        case [int(), str(), str(), int() | float(), bool()]:
            return True
    return False
