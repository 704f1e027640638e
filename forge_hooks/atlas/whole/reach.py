"""Which tests reach some definitions: one walk forward from every test file at once.

Each test file is a bit of a mask, and nodes are visited in order of doubt. A method is reached by
a test only when that test reaches both a call of its name and an instance of a class that has it.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property, reduce
from operator import and_

from forge_hooks.atlas import users
from forge_hooks.atlas.facts import CLASS, FUNCTION, METHOD, MODULE
from forge_hooks.atlas.whole.cues import Cues, words_of
from forge_hooks.atlas.whole.flow import CALL, EXISTS, LOADS, MISTYPED, PARTIAL, RUNS, STARTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from forge_hooks.atlas.source import Symbol
    from forge_hooks.atlas.whole.network import Network

    Dispatch = tuple[int, int, int]  # a call, an instance, and the method that runs given both
    Arrival = tuple[int, int, int]  # its place in the walk's order, its doubt, the tests

MOST_DOUBT = 120


class Reach:
    """`groups` holds each set of targets that `doubts` will be asked about.

    The walk leaves out whatever cannot lead to one, and each test once it has reached them all.
    """

    def __init__(self, network: Network, groups: Sequence[Sequence[Symbol]]) -> None:
        self._network, self._nodes, self.tests = network, network.nodes, list(network.tests)
        self.sizes = {test: size for test, (_, size, _) in network.tests.items()}
        self.words = {test: set(words.split()) for test, (_, _, words) in network.tests.items()}
        self._cues = Cues(list(self.words.values()))
        keys = self._nodes.keys
        self._names = [called or name.rpartition(".")[2] for _, _, name, _, called in keys]
        self._dispatches = list(self._find_dispatches())
        useful = self._leading_to(self._nodes_of(t for group in groups for t in group))
        goals = [self._nodes_of(t for t in group if t.kind != MODULE) for group in groups]
        self._arrivals = self._walk(useful, goals)

    def doubts(self, targets: Iterable[Symbol]) -> dict[str, tuple[int, int]]:
        """For each test file that reaches a target: its least doubt, and the node it arrives at."""
        nodes = self._nodes_of(targets)
        arrivals = sorted((arrival, node) for node in nodes for arrival in self._arrivals[node])
        found, seen = {}, 0
        for (_, doubt, tests), node in arrivals:
            for bit in _bits(tests & ~seen):
                found[self.tests[bit]] = doubt, node
            seen |= tests
        return found

    def saying(self, name: str) -> list[str]:
        """The test files that hold every word of a name."""
        wanted = words_of(name)
        return [test for test, said in self.words.items() if wanted and wanted <= said]

    def path(self, test: str, node: int) -> list[users.Use]:
        """The hops from a test file to a node that it reaches."""
        network, bit = self._network, 1 << self.tests.index(test)
        hops, used, certain = list[users.Use](), self._nodes.node(node)[1], True
        while True:
            origin = self._origin(node, bit)
            stage, user, _ = self._nodes.node(origin)
            if stage == STARTS:
                return hops[::-1]
            if stage == CALL:
                certain = user is not None
            elif user and used and user is not used:
                line = network.line_between(origin, node)
                hops.append(users.Use(user, line, _verb(user, used), used, certain))
                used, certain = user, True
            node = origin

    def _nodes_of(self, targets: Iterable[Symbol]) -> set[int]:
        found = (
            self._nodes.find((stage, t, "")) for t in targets for stage in (RUNS, LOADS, EXISTS)
        )
        return {node for node in found if node is not None}

    def _find_dispatches(self) -> Iterator[Dispatch]:
        """Pair each call with the classes that could receive it."""
        network, names = self._network, self._names
        having = defaultdict[str, list[tuple[int, int]]](list)
        for instance, (_, members) in network.classes.items():
            for member in members:
                having[names[member]].append((instance, member))
        lineages = {
            instance: {self._nodes.keys[ancestor][1:4] for ancestor in lineage}
            for instance, (lineage, _) in network.classes.items()
        }
        for call in network.edges:
            key = self._nodes.keys[call]
            if called := key[4]:
                receiver, is_untyped = key[1:4], not key[1]
                for name in _matching(called, having):
                    for instance, member in having[name]:
                        if is_untyped or receiver in lineages[instance]:
                            yield call, instance, member

    def _leading_to(self, nodes: set[int]) -> set[int]:
        before: list[list[int]] = [[] for _ in self._names]
        for origin, edges in self._network.edges.items():
            for _, following in edges:
                for node in following:
                    before[node].append(origin)
        for call, _, member in self._dispatches:
            before[member].append(call)
        found = set[int]()
        while nodes:
            found |= nodes
            nodes = set().union(*(before[node] for node in nodes)) - found
        return found

    def _walk(self, useful: set[int], goals: list[set[int]]) -> dict[int, list[Arrival]]:
        """This loop is most of a query, so it calls no function of ours."""
        every_test = (1 << len(self.tests)) - 1
        absent, cued = [0] * len(self._names), [0] * len(self._names)
        for node in useful:
            absent[node], cued[node] = every_test, self._cues.for_name(self._names[node])
        edges, partners = self._network.edges, self._partners(useful)
        waiting = defaultdict[int, dict[int, int]](dict)  # by doubt: the tests due at each node
        waiting[0] = {test[0]: 1 << bit for bit, test in enumerate(self._network.tests.values())}
        arrivals, order = defaultdict[int, list["Arrival"]](list), 0
        for doubt in range(MOST_DOUBT + 1):
            due = waiting[doubt]
            walking = _short_of(goals, absent, every_test) if due else 0
            while due:
                for node in list(due):
                    if not (tests := due.pop(node) & absent[node] & walking):
                        continue
                    absent[node] ^= tests
                    arrivals[node].append((order := order + 1, doubt, tests))
                    for extra, following in edges[node]:
                        later = waiting[doubt + extra]
                        for other in following:
                            if new := tests & absent[other]:
                                later[other] = later.get(other, 0) | new
                                if (new := new & cued[other]) and 0 < extra < MISTYPED:
                                    sooner = waiting[doubt + extra // 2]
                                    sooner[other] = sooner.get(other, 0) | new
                    for partner, method, favoured in partners.get(node, ()):
                        if both := tests & absent[method] & ~absent[partner]:
                            due[method] = due.get(method, 0) | both & favoured
                            if both & ~favoured:
                                later = waiting[doubt + PARTIAL]
                                later[method] = later.get(method, 0) | both
        return arrivals

    def _partners(self, useful: set[int]) -> dict[int, list[tuple[int, int, int]]]:
        """For each half of a dispatch: the other half, the method, and who gets there at once."""
        found = defaultdict[int, list[tuple[int, int, int]]](list)
        for call, instance, method in self._dispatches:
            if method in useful:
                favoured = self._favoured(self._names[call], self._names[method])
                found[call].append((instance, method, favoured))
                found[instance].append((call, method, favoured))
        return found

    def _favoured(self, called: str, method: str) -> int:
        """`visit_*` likelier runs `visit_Block` for a test that says "block". Otherwise, all."""
        by_prefix = called.endswith("*") and self._cues.for_name(method.removeprefix(called[:-1]))
        return by_prefix or -1

    @cached_property
    def _ways_in(self) -> dict[int, list[tuple[int, int, int]]]:
        """For each node: where it follows from, what else that needs, and the doubt of the step."""
        found = defaultdict[int, list[tuple[int, int, int]]](list)
        for call, instance, method in self._dispatches:
            found[method].append((call, instance, 0))
        for origin, edges in self._network.edges.items():
            for extra, following in edges:
                for node in following:
                    found[node].append((origin, origin, extra))
        return found

    def _origin(self, node: int, bit: int) -> int:
        """Of the nodes that a test had reached before this one, the least doubtful way in."""

        def arrival(at: int) -> Arrival | None:
            return next((found for found in self._arrivals[at] if found[2] & bit), None)

        own, ways = arrival(node), []
        for origin, needed, extra in self._ways_in[node]:
            first, second = arrival(origin), arrival(needed)
            if own and first and second and (last := max(first, second)) < own:
                ways.append((last[1] + extra, first, origin))
        return min(ways)[2]


def _short_of(goals: list[set[int]], absent: list[int], every_test: int) -> int:
    """The tests that have yet to reach any node of some goal."""
    short = 0
    for goal in goals:
        short |= reduce(and_, (absent[node] for node in goal), every_test)
    return short


def _matching(called: str, names: dict[str, list[tuple[int, int]]]) -> list[str]:
    if called.endswith("*"):
        return [name for name in names if name.startswith(called[:-1])]
    return [called] if called in names else []


def _verb(user: Symbol, used: Symbol) -> str:
    if used.kind == MODULE:
        return users.IMPORTS
    if user.kind == CLASS and used.name.startswith(f"{user.name}."):
        return users.HAS
    return users.CALLS if used.kind in (FUNCTION, METHOD) and user.kind != CLASS else users.USES


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1
