"""Telling from its source whether a function keeps what it works out."""

from __future__ import annotations

import ast
import re
from dis import opmap

from .journal import Keeper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

STORES = {opmap[name] for name in ("STORE_GLOBAL", "STORE_SUBSCR", "STORE_ATTR")}
STORE_DEREF = opmap["STORE_DEREF"]
FILLERS = {"setdefault", "update", "append", "extend", "add", "set", "setattr"}
CACHING = re.compile(rb"(?i)cache|memo|lazy|once|reify|singleton")
ASKS_IF_EMPTY = re.compile(rb"if (?:not |.* is None|.* not in )")
CONSTRUCTORS = ("__init__", "__post_init__", "__setstate__")


def keeper_in(code: CodeType, lines: list[bytes]) -> Keeper | None:
    """`lines` are those of the function's file."""
    if code.co_name == "__missing__":  # its dictionary answers the next time
        return Keeper(is_hidden=True)
    decorators = b"".join(_decorators(code, lines))
    if CACHING.search(decorators):
        is_attribute = re.search(rb"(?i)propert|attr|reify", decorators)
        return Keeper([code.co_name], is_hidden=not is_attribute)
    text = b"".join(lines[code.co_firstlineno - 1 : _last_line(code)])
    may_store = _may_store(code)
    if not (may_store or ASKS_IF_EMPTY.search(text)):
        return None
    try:
        parsed = ast.parse(b"if 1:\n" + text if text[:1].isspace() else text)
    except (SyntaxError, ValueError, RecursionError):  # its last line of code may not end it
        return Keeper() if may_store else None
    return _judge(code, list(ast.walk(parsed)))


def _decorators(code: CodeType, lines: list[bytes]) -> Iterator[bytes]:
    """The lines that name them, from the function's first line down to its `def`."""
    for index in range(code.co_firstlineno - 1, len(lines)):
        line = lines[index].lstrip()
        if line.startswith((b"def ", b"async ")):
            return
        if line.startswith(b"@"):
            yield line.partition(b"(")[0]


def _may_store(code: CodeType) -> bool:
    operations = set(code.co_code[::2])
    if code.co_freevars and STORE_DEREF in operations:
        return True
    return bool(operations & STORES or FILLERS.intersection(code.co_names))


def _last_line(code: CodeType) -> int:
    ends = (end for _, end, _, _ in code.co_positions() if end)
    return max(ends, default=code.co_firstlineno)


def _judge(code: CodeType, nodes: list[ast.AST]) -> Keeper | None:
    local = {*code.co_varnames, *code.co_cellvars} - {"cls", "mcs"} - _filled_defaults(nodes)
    aliases = dict(_aliases(nodes))
    returned = {
        _place(part, aliases)
        for node in nodes
        if isinstance(node, ast.Return)
        for part in ast.walk(node)
    }
    keeper = Keeper() if _has_another_fill(nodes, local) else None
    for target in _targets(nodes):
        place = _place(target, {} if isinstance(target, ast.Name) else aliases)
        if not place:
            continue
        if place[0] not in local or "__class__" in place:
            keeper = keeper or Keeper()
            if place[0] not in code.co_freevars:
                keeper.handles.add(place[-1])
        elif len(place) > 1 and code.co_name not in CONSTRUCTORS:
            # `if self._table is None: self._table = ...`. Most other stores are a plain update.
            is_lazy = place in returned or _is_guarded_fill(place, nodes)
            if is_lazy:
                keeper = keeper or Keeper()
    return keeper


def _is_guarded_fill(place: tuple[str, ...], nodes: list[ast.AST]) -> bool:
    """Whether the code asks if the place is filled, or if it is empty."""
    bare = (_place(node.test, {}) for node in nodes if isinstance(node, ast.If))  # `if self.ready:`
    return place in bare or any(_asked_about(node) == place for node in nodes)


def _has_another_fill(nodes: list[ast.AST], local: set[str]) -> bool:
    """Whether a call is left to do the filling: `if self.rows is None: self.reload()`."""
    for node in nodes:
        if isinstance(node, ast.If) and any(map(_is_bare_call, node.body)):
            place = _asked_about(node.test)
            if place and (len(place) > 1 or place[0] not in local):
                return True
    return False


def _is_bare_call(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)


def _asked_about(node: ast.AST) -> tuple[str, ...]:
    """The place in `not x`, `x is None`, `key in x` or `hasattr(self, "x")`. Else empty."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return _place(node.operand, {}) or _asked_about(node.operand)
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Is, ast.IsNot)):
        return _place(node.left, {})
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.In, ast.NotIn)):
        return _place(node.comparators[0], {})
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "hasattr" and node.args:
        name = node.args[-1]
        if isinstance(name, ast.Constant):
            return (*_place(node.args[0], {}), str(name.value))
    return ()


def _targets(nodes: list[ast.AST]) -> Iterator[ast.AST]:
    """What is assigned to, or filled by a method."""
    declarations = [node for node in nodes if isinstance(node, (ast.Global, ast.Nonlocal))]
    outer = {name for node in declarations for name in node.names}
    for node in nodes:
        if isinstance(getattr(node, "ctx", None), ast.Store):
            if not isinstance(node, ast.Name) or node.id in outer:
                yield node
        elif isinstance(node, ast.Call):
            if isinstance(node.func, ast.Attribute) and node.func.attr in FILLERS:
                yield node.func.value
            elif isinstance(node.func, ast.Name) and node.func.id == "setattr" and node.args:
                yield node.args[0]


def _filled_defaults(nodes: list[ast.AST]) -> set[str]:
    """Parameters such as `_memo={}`, which outlive the call."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.arguments):
            positional = zip(reversed(node.args), reversed(node.defaults))  # noqa: B905 - for 3.8
            named = zip(node.kwonlyargs, node.kw_defaults)  # noqa: B905
            pairs = [*positional, *named]
            names |= {arg.arg for arg, value in pairs if isinstance(value, (ast.Dict, ast.List))}
    return names


def _aliases(nodes: list[ast.AST]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Local names for a place: `memo = self._memo`, `value = self._memo.get(key)`."""
    for node in nodes:
        if isinstance(node, ast.Assign):
            value = node.value
            if isinstance(value, ast.Call) and getattr(value.func, "attr", "") == "get":
                value = value.func.value  # type: ignore[attr-defined]
            others = [each for each in node.targets if not isinstance(each, ast.Name)]
            place = _place(others[0] if others else value, {})
            for target in node.targets:
                if place and isinstance(target, ast.Name):
                    yield target.id, place


def _place(node: ast.AST, aliases: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    """`self.a[key].b` as `("self", "a", "b")`. Empty for anything but names and their parts."""
    if isinstance(node, ast.Name):
        return aliases.get(node.id, (node.id,))
    if isinstance(node, ast.Subscript):
        return _place(node.value, aliases)
    if isinstance(node, ast.Attribute):
        owner = _place(node.value, aliases)
        return (*owner, node.attr) if owner else ()
    return ()
