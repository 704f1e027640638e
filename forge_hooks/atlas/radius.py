"""The near part of a blast radius: a short walk backwards from some definitions, nearest first."""

from __future__ import annotations

from heapq import heappop, heappush
from math import inf

from forge_hooks.atlas.hops import Hops, onward_distance
from forge_hooks.atlas.users import users_by_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.atlas.source import Symbol
    from forge_hooks.atlas.suite import SuiteGraph
    from forge_hooks.atlas.users import Use

ONE_SHARE = 0.7  # of the effort that is left, so that a common name cannot use it all
FADING = 0.25  # what is left of a use's worth after each hop
FIRST_RATE = 0.2  # the direct users of the first target matter most, so they are charged less


class Radius:
    """`effort` bounds the work, in files opened and uses found. `farthest` bounds the distance."""

    def __init__(
        self, suite: SuiteGraph, targets: list[Symbol], effort: float, farthest: float = inf
    ) -> None:
        self._linker = suite.linker
        self._hops = Hops(suite)
        self._nearest: dict[str, tuple[int, Use]] = {}  # by file: the distance, and the first hop
        self.ties: dict[str, float] = {}  # by file: its uses, where a direct one is worth 1
        self._next: dict[Symbol, Use | None] = dict.fromkeys(targets)  # the hop toward a target
        self._queue = [(0, order, target) for order, target in enumerate(targets)]
        self.complete = self._walk(effort, farthest)
        self.distances = {path: distance for path, (distance, _) in self._nearest.items()}

    def path(self, file: str) -> list[Use]:
        """The hops from a file of the radius to a target."""
        hops = [self._nearest[file][1]]
        while hop := self._next[hops[-1].used]:
            hops.append(hop)
        return hops

    def _walk(self, effort: float, farthest: float) -> bool:
        """Whether the effort was enough."""
        complete = True
        while self._queue and self._queue[0][0] < farthest:
            if effort <= 0:
                return False
            allowed = effort * ONE_SHARE
            for spent in self._follow(*heappop(self._queue)):
                effort -= spent
                allowed -= spent
                if allowed < 0:
                    complete = False
                    break
        return complete

    def _follow(self, distance: int, order: int, symbol: Symbol) -> Iterator[float]:
        """Note its users one file at a time, and tell what each file cost."""
        held = self._hops.to_holder(symbol)
        if held:
            self._note(distance + held[0], held[1])
        if self._hops.only_through_holder(symbol):
            return
        for uses in users_by_file(self._linker, symbol):
            for use in uses:
                length = self._hops.length(use)
                if length:
                    self._note(distance + length, use)
            yield (1 + len(uses)) * (1 if order else FIRST_RATE)

    def _note(self, distance: int, use: Use) -> None:
        user = use.user
        self.ties[user.path] = self.ties.get(user.path, 0) + FADING ** (distance - 1)
        if user.path not in self._nearest or distance < self._nearest[user.path][0]:
            self._nearest[user.path] = distance, use
        if user not in self._next and self._hops.leads_on(use):
            self._next[user] = use
            heappush(self._queue, (onward_distance(distance, user.name), len(self._next), user))
