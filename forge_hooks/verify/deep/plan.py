"""Choosing the faults to plant in each changed function, and the order in which to try them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from forge_hooks.verify.deep.changed import Altered
from forge_hooks.verify.deep.tracing import Trace
from forge_hooks.verify.deep.trials import Tests
from forge_hooks.verify.source.faults import BLUNT, KINDS, SUBTLE
from forge_hooks.verify.source.file import Mutant

MOST_PER_FUNCTION = 8
MOST_WITH_BLUNT = 3
MOST_RESULTS = 3
Item = TypeVar("Item")


@dataclass
class FunctionPlan:
    mutants: dict[Mutant, Tests] = field(default_factory=dict)  # each with the tests that run it
    caught: dict[Mutant, bool] = field(default_factory=dict)  # those that were tried
    # The faults that drop one of its results, be that line changed or not.
    results: dict[Mutant, Tests] = field(default_factory=dict)
    vague: Mutant | None = None  # one of those whose result the tests want, but of any value
    unsettled: str = "not tried"  # why it is not yet known whether the tests catch any

    @property
    def survivors(self) -> list[Mutant]:
        return [mutant for mutant, caught in self.caught.items() if not caught]

    @property
    def is_unchecked(self) -> bool:
        return not self.unsettled and not any(self.caught.values())


def functions_to_try(trace: Trace) -> list[FunctionPlan]:
    """Those with a changed statement that a test runs, and that can take a fault."""
    found: dict[tuple[str, str], dict[Mutant, Tests]] = {}
    for altered, tests in trace.tests.items():
        for mutant in _mutants(altered):
            found.setdefault((mutant.path, mutant.function), {})[mutant] = tests
    return [
        FunctionPlan({mutant: tests[mutant] for mutant in _chosen(tests)}, results=_results(tests))
        for _, tests in sorted(found.items())
    ]


def in_turn(sources: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """One item from each before a second from any. None is started before it is needed."""
    waiting: Iterable[Iterator[Item]] = map(iter, sources)
    while waiting:
        alive = []
        for source in waiting:
            for item in islice(source, 1):
                alive.append(source)
                yield item
        waiting = alive


def _results(mutants: dict[Mutant, Tests]) -> dict[Mutant, Tests]:
    """The last few results that changed. With none, the last that the changed lines lead to."""
    changed = [mutant for mutant in mutants if mutant.kind == "result"]
    if changed:
        return {mutant: mutants[mutant] for mutant in changed[-MOST_RESULTS:]}
    some, tests = next(iter(mutants.items()))
    own = (s for s in some.source.statements if s.function == some.function)
    later = (mutant for s in own if s.line > some.line for mutant in some.source.mutants(s))
    return dict.fromkeys([mutant for mutant in later if mutant.kind == "result"][-1:], tests)


def _mutants(altered: Altered) -> Iterator[Mutant]:
    """The faults that lie in what is new of a statement."""
    if altered.reworded:
        return
    is_all_new = all(map(altered.file.adds, altered.statement.lines))
    for mutant in altered.source.mutants(altered.statement):
        if altered.renamed and mutant.kind in ("effect", BLUNT):
            continue  # that no test misses the assignment is nothing new
        if is_all_new or altered.file.adds(mutant.line, mutant.last_line):
            yield mutant


def _chosen(mutants: Iterable[Mutant]) -> list[Mutant]:
    """One of each kind before a second of any. Blunt ones serve only where others are lacking."""
    ranked = sorted(mutants, key=lambda mutant: (KINDS.index(mutant.kind), mutant.edit.start))
    sharp = [mutant for mutant in ranked if mutant.kind != BLUNT]
    # A lone subtle fault may change nothing, so it must not fail the function by itself.
    if len(sharp) < 2 and all(mutant.kind in SUBTLE for mutant in sharp):
        return ranked[:MOST_WITH_BLUNT]
    by_kind = [[mutant for mutant in sharp if mutant.kind == kind] for kind in KINDS]
    return list(islice(in_turn(by_kind), MOST_PER_FUNCTION))
