"""A number for each node, so that a graph can be stored and walked without its definitions."""

from __future__ import annotations

from forge_hooks.atlas.whole.flow import RUNS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Any

    from forge_hooks.atlas.index import AtlasIndex
    from forge_hooks.atlas.source import Symbol
    from forge_hooks.atlas.whole.flow import Node

    # The stage, the definition's path, name and position, and the name that is called.
    Key = tuple[str, str, str, int, str]


class Nodes:
    """Lines are no part of a key, so a number outlasts the edits around its definition."""

    def __init__(self, index: AtlasIndex, keys: Iterable[Any]) -> None:
        self._index = index
        self.keys: list[Key] = list(map(tuple, keys))
        self._numbers = {key: number for number, key in enumerate(self.keys)}
        self._met: dict[Node, int] = {}

    def number(self, node: Node) -> int:
        number = self._met.get(node)
        if number is None:
            key = _key(node)
            number = self._met[node] = self._numbers.setdefault(key, len(self.keys))
            if number == len(self.keys):
                self.keys.append(key)
        return number

    def of(self, symbol: Symbol) -> int:
        """The number that stands for the definition itself."""
        return self.number((RUNS, symbol, ""))

    def find(self, node: Node) -> int | None:
        return self._numbers.get(_key(node))

    def node(self, number: int) -> Node:
        stage, path, *_, called = self.keys[number]
        return stage, self.symbol(number) if path else None, called

    def symbol(self, number: int) -> Symbol:
        _, path, name, position, _ = self.keys[number]
        return self._index.file(path).named(name)[position]

    def bare_name(self, number: int) -> str:
        """The name that it calls, or its definition's without the class."""
        key = self.keys[number]
        return key[4] or key[2].rpartition(".")[2]

    def named(self, path: str, names: Collection[str]) -> list[int]:
        """Every node of these definitions, whether or not they still exist."""
        return [n for n, key in enumerate(self.keys) if key[1] == path and key[2] in names]


def _key(node: Node) -> Key:
    stage, symbol, called = node
    if symbol is None:
        return stage, "", "", 0, called
    return stage, symbol.file.path, symbol.name, symbol.position, called
