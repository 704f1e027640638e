"""What uses each definition, as numbers, and the complete blast radius that follows from it."""

from __future__ import annotations

from collections import defaultdict
from heapq import heappop, heappush

from forge_hooks.atlas.hops import Hops, onward_distance
from forge_hooks.atlas.users import uses_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any

    from forge_hooks.atlas.source import SourceFile, Symbol
    from forge_hooks.atlas.suite import SuiteGraph
    from forge_hooks.atlas.users import Use
    from forge_hooks.atlas.whole.nodes import Nodes
    from forge_hooks.atlas.whole.revision import GraphUpdate

    # Hops of one kind: their user, their length, whether a walk goes on, and what they use.
    Row = tuple[int, int, bool, list[int]]


class Dependents:
    """Each definition has a row for what it uses, and one for the class that uses it unnamed."""

    def __init__(self, suite: SuiteGraph, nodes: Nodes, record: Mapping[str, Any]) -> None:
        self._suite = suite
        self.nodes = nodes
        self._hops = Hops(suite)
        self.rows: dict[int, list[Row]] = dict(record.get("uses", ()))
        self._outdated: set[Symbol] = set()

    def record(self) -> dict[str, object]:
        return {"uses": list(self.rows.items())}

    def revise(self, revision: GraphUpdate) -> None:
        """What a member of an unknown type may be depends on every definition of its name."""
        file = revision.file
        index = self._suite.index
        for number in self.nodes.named(file.path, revision.edited):
            self.rows.pop(number, None)
        if revision.rebound:  # and on the classes that its file imports
            self._outdated.update(file.symbols)
        words = {name.rpartition(".")[2].lower() for name in revision.reshaped}
        if words:
            self._outdated.update(file.mentioning("_*"))
            for path in {path for word in words for path in index.holding(word)}:
                self._outdated.update(_spelling(index.file(path), words))

    def complete(self, changed: Iterable[str]) -> None:
        """Link what is outdated, and the definitions of these files that have no rows."""
        symbols = (symbol for path in changed for symbol in self._suite.index.file(path).symbols)
        for symbol in {*self._outdated, *(s for s in symbols if self.nodes.of(s) not in self.rows)}:
            self.rows[self.nodes.of(symbol)] = self._rows_of(symbol)

    def hop(self, user: int, used: int) -> Use:
        """The nearest way in which one uses the other. Lines and verbs are not kept."""
        ends = self.nodes.symbol(user), self.nodes.symbol(used)
        hops = (hop for end in ends for hop in self._hops_of(end))
        between = [(length, use) for length, use in hops if (use.user, use.used) == ends]
        return min(between, key=lambda hop: (not self._hops.leads_on(hop[1]), hop[0]))[1]

    def _hops_of(self, symbol: Symbol) -> Iterator[tuple[int, Use]]:
        held = self._hops.to_holder(symbol)
        if held:
            yield held
        for use in uses_by(self._suite.linker, symbol):
            length = self._hops.length(use)
            if length:
                yield length, use

    def _rows_of(self, symbol: Symbol) -> list[Row]:
        kinds = defaultdict[tuple["Symbol", int, bool], set["Symbol"]](set)
        for length, use in self._hops_of(symbol):
            kinds[use.user, length, self._hops.leads_on(use)].add(use.used)
        return [
            (self.nodes.of(user), length, leads_on, list(map(self.nodes.of, used)))
            for (user, length, leads_on), used in kinds.items()
        ]


class CompleteRadius:
    """As `Radius`, with no bound on the work."""

    def __init__(self, dependents: Dependents, targets: list[Symbol]) -> None:
        self._dependents = dependents
        self._keys = dependents.nodes.keys
        self.distances: dict[str, int] = {}
        self._first: dict[str, int] = {}  # by file: the nearest definition that it uses
        self._next: dict[int, int | None] = {}  # by definition: what it uses, toward a target
        self._users = defaultdict[int, list["Row"]](list)
        for rows in dependents.rows.values():
            for row in rows:
                for used in row[3]:
                    self._users[used].append(row)
        self._walk([dependents.nodes.of(target) for target in targets])

    def path(self, file: str) -> list[Use]:
        """The hops from a file of the radius to a target."""
        used = self._first[file]
        rows = [row for row in self._users[used] if self._keys[row[0]][1] == file]
        nearest = min(row[1] for row in rows)
        firsts = [self._dependents.hop(row[0], used) for row in rows if row[1] == nearest]
        hops = [min(firsts, key=lambda use: (not use.user.name, use.line, use.user.name))]
        while (following := self._next[used]) is not None:
            hops.append(self._dependents.hop(used, following))
            used = following
        return hops

    def _walk(self, targets: list[int]) -> None:
        """The queue holds keys so that ties do not depend on how the nodes came to be numbered."""
        keys = self._keys
        least = dict.fromkeys(targets, 0)
        self._next = dict.fromkeys(targets)
        queue = sorted((0, keys[target], target) for target in targets)
        while queue:
            distance, _, used = heappop(queue)
            if distance > least[used]:
                continue
            for user, length, leads_on, _ in self._users[used]:
                _, path, name, _, _ = keys[user]
                if path not in self.distances or distance + length < self.distances[path]:
                    self.distances[path] = distance + length
                    self._first[path] = used
                if leads_on:
                    onward = onward_distance(distance + length, name)
                    if user not in least or onward < least[user]:
                        least[user] = onward
                        self._next[user] = used
                        heappush(queue, (onward, keys[user], user))


def _spelling(file: SourceFile, words: set[str]) -> Iterator[Symbol]:
    """The definitions that have or use one of these names, in any letter case."""
    for symbol in file.symbols:
        if not words.isdisjoint(".".join([symbol.name, *symbol.uses]).lower().split(".")):
            yield symbol
