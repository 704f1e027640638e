"""One walk forward from every test file at once.

Each test file is a bit of a mask, and nodes are visited in order of doubt. A method is reached by
a test only when that test reaches both a call of its name and an instance of a class that has it.
"""

from __future__ import annotations

from collections import defaultdict
from functools import reduce
from operator import and_

from forge_hooks.atlas.whole.flow import MISTYPED, PARTIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from forge_hooks.atlas.whole.network import Dispatch, Network
    from forge_hooks.atlas.whole.test_words import Cues

    Arrival = tuple[int, int, int]  # its place in the walk's order, its doubt, the tests

MOST_DOUBT = 120
ALL = -1  # the mask of every test


class Walk:
    """It leaves out whatever cannot lead to one of `targets`."""

    def __init__(self, network: Network, cues: Cues, targets: set[int]) -> None:
        self._network = network
        self._edges = network.edges
        self._every_test = (1 << len(network.tests)) - 1
        self.arrivals = defaultdict[int, list["Arrival"]](list)
        dispatches = list(network.dispatches())
        # By node: the tests that have yet to reach it, and those that say a word of its name.
        self._absent = [0] * len(network.nodes.keys)
        self._cued = [0] * len(network.nodes.keys)
        self.origins = _origins(network, dispatches)
        for node in self._leading_to(targets):
            self._absent[node] = self._every_test
            self._cued[node] = cues.for_name(network.nodes.bare_name(node))
        # For each half of a dispatch: the other half, the method, and who gets there at once.
        self.partners = defaultdict[int, list[tuple[int, int, int]]](list)
        for call, instance, method in dispatches:
            if self._absent[method]:
                favoured = self._favoured(cues, call, method)
                self.partners[call].append((instance, method, favoured))
                self.partners[instance].append((call, method, favoured))
        self._waiting = defaultdict[int, dict[int, int]](dict)  # by doubt, then node: the tests

    def run(self, goals: list[set[int]]) -> None:
        """A test stops once it has reached some node of each goal."""
        absent = self._absent
        order = 0
        starts = (start for start, _, _ in self._network.tests.values())
        self._waiting[0] = {start: 1 << bit for bit, start in enumerate(starts)}
        for doubt in range(MOST_DOUBT + 1):
            due = self._waiting[doubt]
            walking = self._short_of(goals) if due else 0
            for node, tests in _drained(due):
                tests = tests & absent[node] & walking
                if tests:
                    absent[node] ^= tests
                    order += 1
                    self.arrivals[node].append((order, doubt, tests))
                    self._spread(node, doubt, tests)
                    if node in self.partners:
                        self._dispatch(node, doubt, tests)

    def _spread(self, node: int, doubt: int, tests: int) -> None:
        """A step is half as doubtful for a test that says a word of where it leads."""
        absent = self._absent
        cued = self._cued
        for extra, following in self._edges[node]:
            later = self._waiting[doubt + extra]
            for other in following:
                new = tests & absent[other]
                if new:
                    later[other] = later.get(other, 0) | new
                    if new & cued[other] and 0 < extra < MISTYPED:
                        self._send(other, doubt + extra // 2, new & cued[other])

    def _dispatch(self, node: int, doubt: int, tests: int) -> None:
        absent = self._absent
        for partner, method, favoured in self.partners[node]:
            new = tests & absent[method]
            if new and (both := new & ~absent[partner]):
                self._send(method, doubt, both & favoured)
                if favoured != ALL:
                    self._send(method, doubt + PARTIAL, both)

    def _send(self, node: int, doubt: int, tests: int) -> None:
        due = self._waiting[doubt]
        due[node] = due.get(node, 0) | tests

    def _favoured(self, cues: Cues, call: int, method: int) -> int:
        """`visit_*` likelier runs `visit_Block` for a test that says "block"."""
        nodes = self._network.nodes
        called = nodes.bare_name(call)
        if not called.endswith("*"):
            return ALL
        return cues.for_name(nodes.bare_name(method).removeprefix(called[:-1])) or ALL

    def _short_of(self, goals: list[set[int]]) -> int:
        short = 0
        for goal in goals:
            short |= reduce(and_, (self._absent[node] for node in goal), self._every_test)
        return short

    def _leading_to(self, nodes: set[int]) -> set[int]:
        found = set[int]()
        while nodes:
            found |= nodes
            nodes = set().union(*(self.origins[node] for node in nodes)) - found
        return found


def _origins(network: Network, dispatches: Iterable[Dispatch]) -> list[list[int]]:
    """By node. A method's instance is among them already, as it has an edge to each member."""
    before: list[list[int]] = [[] for _ in network.nodes.keys]
    for origin, edges in network.edges.items():
        for _, following in edges:
            for node in following:
                before[node].append(origin)
    for call, _, method in dispatches:
        before[method].append(call)
    return before


def _drained(due: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Each item as it is when its turn comes, including those that are added meanwhile."""
    while due:
        for node in list(due):
            yield node, due.pop(node)
