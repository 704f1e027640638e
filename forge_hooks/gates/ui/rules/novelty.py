"""Telling the faults that a change adds from those that were there before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import Place

Fault = TypeVar("Fault")


@dataclass
class Earlier:
    """The design before a change, and whether the change wrote a line of the new one."""

    design: Design
    is_rewritten: Callable[[Place], bool]

    def added(
        self,
        faults: list[Fault],
        find: Callable[[Design], list[Fault]],
        place: Callable[[Fault], Place],
        *identities: Callable[[Fault], Hashable],
    ) -> list[Fault]:
        """The `faults` that are new. Each old fault cancels one with the same identity.

        The `identities` are tried in order, from the strictest.
        """
        if not faults:
            return []
        old = find(self.design)
        # Of several faults that are alike, those on untouched lines are the old ones.
        faults = sorted(faults, key=lambda fault: self.is_rewritten(place(fault)))
        for identity in identities:
            faults, old = _unmatched(faults, old, identity), _unmatched(old, faults, identity)
        return faults


def _unmatched(
    faults: list[Fault], others: list[Fault], identity: Callable[[Fault], Hashable]
) -> list[Fault]:
    spare = Counter(map(identity, others))
    left = []
    for fault in faults:
        key = identity(fault)
        if spare[key]:
            spare[key] -= 1
        else:
            left.append(fault)
    return left
