"""One stored file at its path. A definition is decoded only when something asks for it."""

from __future__ import annotations

from functools import cached_property
from json import JSONDecoder, dumps

from forge_hooks import languages
from forge_hooks.languages.model.outline import Definition, Import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_decode = JSONDecoder().raw_decode  # `loads` takes twice as long over a short line


class Symbol(Definition):
    """A definition in its file. An atlas holds each once, so they compare by identity."""

    __slots__ = ("bare_name", "file")
    bare_name: str  # without its class
    file: SourceFile

    @property
    def position(self) -> int:
        """Among the definitions of its name in its file."""
        return self.file.named(self.name).index(self)

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def address(self) -> str:
        """`PATH::Qualified.name`, or the path of a module."""
        return f"{self.file.path}::{self.name}" if self.name else self.file.path

    def __repr__(self) -> str:
        return f"<{self.address}>"


class SourceFile:
    def __init__(self, path: str, facts: bytes) -> None:
        self.path = path
        self.language = languages.BY_SUFFIX[path[path.rfind(".") :]]
        header, _, self._body = facts.partition(b"\n")
        self.names: list[str]
        self.skipped: str  # why the file was not parsed
        self.has_tests: bool
        self.names, self._imports, self.has_tests, self.skipped = _decode(header.decode())[0]
        self._symbols: dict[int, Symbol] = {}

    def symbol(self, index: int) -> Symbol:
        return self._symbols.get(index) or self._keep(index, _decode(self._lines[index])[0])

    def _keep(self, index: int, fields: list[Any]) -> Symbol:
        name = self.names[index]
        found = self._symbols[index] = Symbol(name, *fields)
        found.file = self
        found.bare_name = name.rpartition(".")[2]
        return found

    @property
    def module(self) -> Symbol:
        return self.symbol(0)

    @cached_property
    def symbols(self) -> list[Symbol]:
        """Every definition, with the module first."""
        rows = enumerate(_decode(f"[{','.join(self._lines)}]")[0])
        return [self._symbols.get(index) or self._keep(index, fields) for index, fields in rows]

    def named(self, name: str) -> list[Symbol]:
        """A name has several definitions when it is overloaded or bound under conditions."""
        return [self.symbol(index) for index in self._by_name.get(name, ())]

    def ending_in(self, name: str) -> list[Symbol]:
        tail = f".{name}"
        return [self.symbol(i) for i, n in enumerate(self.names) if n == name or n.endswith(tail)]

    def members(self, owner: str) -> list[Symbol]:
        return [self.symbol(index) for index in self._by_owner.get(owner, ())]

    def members_named(self, bare_name: str) -> list[Symbol]:
        """In any of its classes."""
        return [self.symbol(index) for index in self._by_member.get(bare_name, ())]

    def has_members(self, owner: str) -> bool:
        return owner in self._by_owner

    def mentioning(self, word: str) -> list[Symbol]:
        """A superset of the definitions that have a reference in which some name ends so."""
        text = word if word.isascii() else dumps(word)[1:-1]
        last = f'{text}"'
        inner = f"{text}."
        lines = enumerate(self._lines)
        holding = [
            index for index, line in lines if text in line and (last in line or inner in line)
        ]
        return list(map(self.symbol, holding))

    @cached_property
    def imports(self) -> list[Import]:
        return [Import(*fields) for fields in self._imports]

    @cached_property
    def bindings(self) -> dict[str, list[Import]]:
        """The imports by the name that they bind. Those that bind every name are under `*`."""
        bound: dict[str, list[Import]] = {}
        for item in self.imports:
            bound.setdefault(item.alias or item.name, []).append(item)
        return bound

    @cached_property
    def _lines(self) -> list[str]:
        return self._body.decode().split("\n")

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return _positions(self.names)

    @cached_property
    def _by_owner(self) -> dict[str, list[int]]:
        return _positions([name.rpartition(".")[0] if name else "." for name in self.names])

    @cached_property
    def _by_member(self) -> dict[str, list[int]]:
        return _positions([name.rpartition(".")[2] if "." in name else "." for name in self.names])


def _positions(keys: list[str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for index, key in enumerate(keys):
        found.setdefault(key, []).append(index)
    return found
