"""A claim, and how far it can be trusted today."""

from __future__ import annotations

import time
from functools import cached_property

from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.secrets import mask
from forge_hooks.core.text import clip, printable
from forge_hooks.core.verdict import FAIL
from forge_hooks.memory.ledger import ACTIVE, DORMANT, code, entries
from forge_hooks.memory.ledger.entries import PASSED, RATIFIED, RETRACTED, Entry
from forge_hooks.project import evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypedDict

    class ClaimJson(TypedDict):
        id: str
        kind: str
        text: str
        paths: list[str]
        confidence: float
        status: str


# The confidence after tests have passed on 0, 1, and 2 or more states of the code. Tests never
# read the claim, so it stays below that of a person's ruling.
BY_PASSES = (0.5, 0.65, 0.75)
BY_A_PERSON = 0.95
HALF_LIFE = 180 * 24 * 3600 * 1000  # milliseconds
# The share of the confidence that is kept when the claim's files have changed, or are gone.
KEPT_IF_CHANGED = 0.6
KEPT_IF_GONE = 0.2
DORMANT_BELOW = 0.25


class Claim:
    """All the entries of one claim, in any order. `text` is bounded, masked and on one line."""

    def __init__(self, root: str, history: Iterable[Entry]) -> None:
        self.root = root
        self.history = sorted(history, key=lambda entry: (entry.when, entry.name))
        first = self.history[0]
        self.id = first.claim
        self.kind = first.kind
        self.paths = sorted(first.code)

    @classmethod
    def load(cls, root: str, id: str) -> Claim | None:
        history = list(entries.intact(root, entries.names(root, id)))
        return cls(root, history) if history else None

    @cached_property
    def text(self) -> str:
        return clip(printable(mask(self.history[0].text)), entries.MOST_TEXT)

    @cached_property
    def ruling(self) -> str | None:
        """A person's latest ruling: `ratified`, `retracted` or None."""
        events = (entry.event for entry in reversed(self.history))
        return next((event for event in events if event in (RATIFIED, RETRACTED)), None)

    @cached_property
    def passes(self) -> list[Entry]:
        """One passing entry for each state of the code, unless tests have since failed on it."""
        runs = {str(e.evidence.get("fingerprint")): e for e in self.history if e.event == PASSED}
        return [entry for entry in runs.values() if not self._is_overturned(entry)]

    @cached_property
    def code_now(self) -> dict[str, str]:
        return code.digests(self.root, self.paths)

    @cached_property
    def backing(self) -> Entry:
        """The latest ratification or pass, or else the first entry. Age is measured from it."""
        backed = (e for e in reversed(self.history) if e.event == RATIFIED or e in self.passes)
        return next(backed, self.history[0])

    @property
    def changed(self) -> list[str]:
        """The paths whose content differs from that at the backing entry."""
        return [path for path in self.paths if self.code_now[path] != self.backing.code[path]]

    @cached_property
    def confidence(self) -> float:
        if self.ruling == RETRACTED:
            return 0.0
        by_passes = BY_PASSES[min(len(self.passes), len(BY_PASSES) - 1)]
        strength = BY_A_PERSON if self.ruling == RATIFIED else by_passes
        age = max(0.0, time.time() * 1000 - self.backing.when)
        lost = sum(
            1 - (KEPT_IF_GONE if self.code_now[path] == code.ABSENT else KEPT_IF_CHANGED)
            for path in self.changed
        )
        freshness: float = 0.5 ** (age / HALF_LIFE) * (1 - lost / max(1, len(self.paths)))
        return round(strength * freshness, 2)

    @property
    def status(self) -> str:
        if self.ruling == RETRACTED:
            return RETRACTED
        return DORMANT if self.confidence < DORMANT_BELOW else ACTIVE

    def why_withheld(self) -> str | None:
        """Why it is not offered as a solution, or None. The cheap checks come first."""
        if self.status != ACTIVE:
            return f"it is {self.status}"
        if not self.passes:
            return "no passing test run backs it"
        proofs = [entry for entry in self.passes if entry.code == self.code_now]
        if not proofs:
            return "its code has changed since the tests passed"
        try:
            missing = code.unresolved(self.root, self.paths)
        except (BadInput, Incomplete) as error:
            return f"its dependencies could not be checked: {error}"
        if any(id not in proofs[-1].facts.get("unresolved", []) for id in missing):
            return "something that it uses no longer exists"
        return None

    def as_json(self) -> ClaimJson:
        return {
            "id": self.id,
            "kind": self.kind,
            "text": self.text,
            "paths": self.paths,
            "confidence": self.confidence,
            "status": self.status,
        }

    def _is_overturned(self, passed: Entry) -> bool:
        """Whether the latest run on the same code failed, or had more failing tests."""
        run = evidence.latest(self.root, str(passed.evidence.get("fingerprint")))
        if run is None:
            return False
        # `verify` passes when its only failures are also failures of the base commit.
        return run.status == FAIL or _failures(run.counts) > _failures(
            passed.evidence.get("counts")
        )


def _failures(counts: object) -> int:
    match counts:
        case {"failed": int(failed)}:
            return failed
    return 0
