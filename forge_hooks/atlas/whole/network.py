"""The flow graph as numbers: all of it that some test can reach."""

from __future__ import annotations

from collections import defaultdict

from forge_hooks.atlas.whole.flow import CALL, EXISTS, STARTS, Flow
from forge_hooks.atlas.whole.test_words import words_of
from forge_hooks.core.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Mapping
    from typing import Any

    from forge_hooks.atlas.suite import SuiteGraph
    from forge_hooks.atlas.whole.flow import Node
    from forge_hooks.atlas.whole.nodes import Nodes
    from forge_hooks.atlas.whole.revision import GraphUpdate

    Edges = list[tuple[int, list[int]]]  # each doubt, with the nodes that follow at that doubt
    Dispatch = tuple[int, int, int]  # a call, an instance, and the method that runs given both


class Network:
    def __init__(self, suite: SuiteGraph, nodes: Nodes, record: Mapping[str, Any]) -> None:
        self._suite = suite
        self.nodes = nodes
        self._flow = Flow(suite)
        self.edges: dict[int, Edges] = dict(record.get("edges", ()))
        # For each instance: the classes of its lineage, and its members.
        self.classes: dict[int, tuple[list[int], list[int]]] = dict(record.get("classes", ()))
        # For each test file: the node that it starts at, its length, and the words that it says.
        self.tests: dict[str, tuple[int, int, str]] = record.get("tests", {})

    def record(self) -> dict[str, object]:
        edges = list(self.edges.items())
        classes = list(self.classes.items())
        return {"edges": edges, "classes": classes, "tests": self.tests}

    def dispatches(self) -> Iterator[Dispatch]:
        """Each call, paired with the classes that could receive it."""
        keys = self.nodes.keys
        having = defaultdict[str, list[tuple[int, int]]](list)
        for instance, (_, members) in self.classes.items():
            for member in members:
                having[self.nodes.bare_name(member)].append((instance, member))
        lineages = {
            instance: {keys[ancestor][1:4] for ancestor in lineage}
            for instance, (lineage, _) in self.classes.items()
        }
        for call in (number for number in self.edges if keys[number][0] == CALL):
            _, path, owner, position, called = keys[call]
            for name in _matching(called, having):
                for instance, member in having[name]:
                    if not path or (path, owner, position) in lineages[instance]:
                        yield call, instance, member

    def line_between(self, origin: int, following: int) -> int:
        """Where one node leads to another. Lines move with every edit, so they are not kept."""
        edges = self._flow.edges(self.nodes.node(origin))
        node = self.nodes.node(following)
        return min((doubt, line) for doubt, other, line in edges if other == node)[1]

    def revise(self, revision: GraphUpdate) -> None:
        """Forget the edges of what was edited, and of whatever lists its members."""
        owners = {name.rpartition(".")[0] for name in revision.reshaped}
        heirs = {
            instance
            for instance, (lineage, _) in self.classes.items()
            if any(self.nodes.keys[ancestor][2] in owners for ancestor in lineage)
        }
        starts = [start for start, _, _ in self.tests.values() if start in self.edges]
        self._forget([start for start in starts if not heirs.isdisjoint(self._following(start))])
        self._forget(heirs)
        self._forget(self.nodes.named(revision.file.path, revision.edited))

    def complete(self, changed: Iterable[str]) -> None:
        """Read these files again, and link whatever the tests reach that has no edges."""
        for path in changed:
            self._read_test(path)
        self.tests = dict(sorted(self.tests.items()))
        waiting = {start for start, _, _ in self.tests.values()}
        seen = set[int]()
        while waiting:
            for number in waiting.difference(self.edges):
                self._link(number)
            seen |= waiting
            waiting = set().union(*map(self._following, waiting)) - seen
        self._forget(self.edges.keys() - seen)

    def _following(self, number: int) -> list[int]:
        return [node for _, nodes in self.edges[number] for node in nodes]

    def _forget(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.edges.pop(number, None)
            self.classes.pop(number, None)

    def _read_test(self, path: str) -> None:
        self.tests.pop(path, None)
        if self._suite.collects(path):
            index = self._suite.index
            start = self.nodes.number((STARTS, index.file(path).module, ""))
            text = decode(index.project.read(path) or b"")
            self.tests[path] = start, len(text), " ".join(sorted(words_of(text)))

    def _link(self, number: int) -> None:
        stage, symbol, _ = node = self.nodes.node(number)
        least: dict[Node, int] = {}
        for doubt, following, _line in self._flow.edges(node):
            if following not in least or doubt < least[following]:
                least[following] = doubt
        by_doubt: dict[int, list[int]] = {}
        for following, doubt in least.items():
            by_doubt.setdefault(doubt, []).append(self.nodes.number(following))
        self.edges[number] = sorted(by_doubt.items())
        if stage == EXISTS and symbol:
            lineage = self._suite.linker.lineage(symbol)
            members = self._suite.linker.members(symbol)
            self.classes[number] = [*map(self.nodes.of, lineage)], [*map(self.nodes.of, members)]


def _matching(called: str, names: Collection[str]) -> list[str]:
    if called.endswith("*"):
        return [name for name in names if name.startswith(called[:-1])]
    return [called] if called in names else []
