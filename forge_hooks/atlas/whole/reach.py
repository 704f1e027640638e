"""Which tests reach some definitions, with what doubt, and by which hops."""

from __future__ import annotations

from forge_hooks.atlas import users
from forge_hooks.atlas.whole.flow import CALL, EXISTS, LOADS, RUNS, STARTS
from forge_hooks.atlas.whole.test_words import Cues, words_of
from forge_hooks.atlas.whole.walk import Walk
from forge_hooks.languages.model.outline import CLASS, FUNCTION, METHOD, MODULE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from forge_hooks.atlas.source import Symbol
    from forge_hooks.atlas.whole.network import Network
    from forge_hooks.atlas.whole.walk import Arrival


class Reachability:
    """`groups` holds each set of targets that `doubts` will be asked about."""

    def __init__(self, network: Network, groups: Sequence[Sequence[Symbol]]) -> None:
        self._network = network
        self._nodes = network.nodes
        self.tests = list(network.tests)
        self.sizes = {test: size for test, (_, size, _) in network.tests.items()}
        self.words = {test: set(words.split()) for test, (_, _, words) in network.tests.items()}
        targets = self._nodes_of(target for group in groups for target in group)
        self._walk = Walk(network, Cues(list(self.words.values())), targets)
        self._walk.run([self._nodes_of(t for t in group if t.kind != MODULE) for group in groups])

    def doubts(self, targets: Iterable[Symbol]) -> dict[str, tuple[int, int]]:
        """For each test file that reaches a target: its least doubt, and the node it arrives at."""
        nodes = self._nodes_of(targets)
        arrivals = sorted((each, node) for node in nodes for each in self._walk.arrivals[node])
        found = {}
        seen = 0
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
        network = self._network
        bit = 1 << self.tests.index(test)
        hops = list[users.Use]()
        used = self._nodes.node(node)[1]
        certain = True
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
                used = user
                certain = True
            node = origin

    def _nodes_of(self, targets: Iterable[Symbol]) -> set[int]:
        found = (
            self._nodes.find((stage, t, "")) for t in targets for stage in (RUNS, LOADS, EXISTS)
        )
        return {node for node in found if node is not None}

    def _origin(self, node: int, bit: int) -> int:
        """Of the nodes that a test had reached before this one, the least doubtful way in."""
        own = self._arrival(node, bit)
        ways = []
        for origin, needed, extra in self._ways_in(node):
            first = self._arrival(origin, bit)
            second = self._arrival(needed, bit)
            if own and first and second and (last := max(first, second)) < own:
                ways.append((last[1] + extra, first, origin))
        return min(ways)[2]

    def _ways_in(self, node: int) -> Iterator[tuple[int, int, int]]:
        """Where it follows from, what else that needs, and the doubt of the step."""
        for origin in set(self._walk.origins[node]):
            for extra, following in self._network.edges[origin]:
                if node in following:
                    yield origin, origin, extra
            if self._nodes.keys[origin][0] == CALL:
                for instance, method, _ in self._walk.partners[origin]:
                    if method == node:
                        yield origin, instance, 0

    def _arrival(self, node: int, bit: int) -> Arrival | None:
        return next((found for found in self._walk.arrivals[node] if found[2] & bit), None)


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
