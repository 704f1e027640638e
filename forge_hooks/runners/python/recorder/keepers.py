"""Telling from its source whether a function keeps what it works out, and on which lines.

There are two shapes. A fill is skipped once it is done: `if key not in memo: memo[key] = load()`.
A store outlives the call whatever came before: `global rate; rate = load()`.
"""

from __future__ import annotations

import ast
import re
import sys
from dis import opmap

from .journal import Keeper
from .places import FILLERS, Scope, expressions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from types import CodeType

    from .places import Place

STORES = {opmap[name] for name in ("STORE_GLOBAL", "STORE_SUBSCR", "STORE_ATTR", "STORE_DEREF")}
# Django's `@never_cache` and `@cache_control` only set a response's headers.
CACHING = re.compile(rb"(?i)(?<!never_)cache(?!_control)|memo|lazy|once|reify|singleton")
ASKS = re.compile(rb"if (?:not |.* is |.* not in )|:\s+return\s*\n")
SHORT_BRANCH = 4  # statements
IDLE = (ast.Name, ast.Constant, ast.Tuple, ast.List, ast.expr_context)  # they run no code of ours


def keeper_in(code: CodeType, lines: list[bytes]) -> Keeper | None:
    """`lines` are those of the function's file."""
    if code.co_name == "__missing__" or (code.co_name == "__getattr__" and may_store(code)):
        return Keeper(is_hidden=True)  # next time, the answer is found without a call
    if is_cached(code, lines):
        is_attribute = re.search(rb"(?i)propert|attr|reify", b"".join(_decorators(code, lines)))
        return Keeper([code.co_name], is_hidden=not is_attribute)
    text = _source(code, lines)
    if not (may_store(code) or ASKS.search(text)):
        return None
    function = _parsed(text)
    if function is None:
        return Keeper() if may_store(code) else None
    scope = Scope(code, function)
    filling = set(_filling(scope))
    stores = list(_lasting_stores(scope, filling))
    kept = filling | _with_sources(scope, {statement for statement, _ in stores})
    if not kept:
        return None
    keeper = Keeper(place[-1] for _, place in stores if place[0] not in code.co_freevars)
    offset = code.co_firstlineno - min(each.lineno for each in [function, *function.decorator_list])
    keeper.lines = {line + offset for statement in kept for line in _busy_lines(statement)}
    return keeper


def may_store(code: CodeType) -> bool:
    return bool(STORES.intersection(code.co_code[::2]) or FILLERS.intersection(code.co_names))


def is_cached(code: CodeType, lines: list[bytes]) -> bool:
    """Whether one of its decorators says so."""
    return any(map(CACHING.search, _decorators(code, lines)))


def _decorators(code: CodeType, lines: list[bytes]) -> Iterator[bytes]:
    """The lines that name them, from the function's first line down to its `def`."""
    for index in range(code.co_firstlineno - 1, len(lines)):
        line = lines[index].lstrip()
        if line.startswith((b"def ", b"async ")):
            return
        if line.startswith(b"@"):
            yield line.partition(b"(")[0]


def _source(code: CodeType, lines: list[bytes]) -> bytes:
    """Its last line of code may be followed by a closing bracket."""
    own = lines[code.co_firstlineno - 1 :]
    last = max((line for _, _, line in code.co_lines() if line), default=code.co_firstlineno)
    end = last - code.co_firstlineno + 1
    while end < len(own) and _indent(own[end]) > _indent(own[0]):
        end += 1
    return b"".join(own[:end])


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else sys.maxsize


def _parsed(text: bytes) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    try:
        module = ast.parse(b"if 1:\n" + text if text[:1].isspace() else text)
    except (SyntaxError, ValueError, RecursionError):
        return None
    functions = (ast.FunctionDef, ast.AsyncFunctionDef)
    return next((node for node in ast.walk(module) if isinstance(node, functions)), None)


def _filling(scope: Scope) -> Iterator[ast.stmt]:
    """The statements that are skipped once they have changed what their guard looks at."""
    for condition, holds, skipped in _guards(scope):
        asked = scope.asked(condition) if skipped else set()
        fills = {each for each in skipped if not asked.isdisjoint(scope.filled(each))}
        if fills:
            yield from (each for each in skipped if not _is_only_returned(each, fills))
            # `if isinstance(value, Alias): value = value.resolve()` may come ahead of the guard.
            yield from _with_sources(scope, fills).difference(scope.unconditional)
        elif 0 < len(skipped) <= SHORT_BRANCH:
            # `if self.rows is None: self.reload()` leaves the filling to a call.
            place = scope.found_empty(condition[0], holds=holds)
            calls = filter(_is_bare_call, skipped) if place else ()
            yield from (c for c in calls if scope.is_outer(place) or place[0] in scope.sources(c))


def _is_only_returned(statement: ast.stmt, fills: set[ast.stmt]) -> bool:
    """As the view's answer is in `request.user = user; return view(request)`."""
    is_last = all(fill.lineno < statement.lineno for fill in fills)
    return isinstance(statement, ast.Return) and is_last


def _guards(scope: Scope) -> Iterator[tuple[Sequence[ast.AST], bool, list[ast.stmt]]]:
    """Each condition, with one outcome of it, and the statements that need that outcome."""
    for node in scope.statements:
        if isinstance(node, ast.If):
            for holds, branch in ((True, node.body), (False, node.orelse)):
                yield [node.test], holds, scope.within(branch)
                if _leaves(scope.within(branch)):
                    yield [node.test], not holds, scope.after(node)
        elif isinstance(node, (ast.Try, ast.With)):  # the second, for `suppress(KeyError)`
            handlers = [part for each in getattr(node, "handlers", ()) for part in each.body]
            yield node.body, True, scope.within(handlers)
            if _leaves(scope.within(node.body + getattr(node, "orelse", []))):
                yield node.body, True, scope.after(node)
        elif isinstance(getattr(node, "value", None), (ast.BoolOp, ast.IfExp)):
            yield [node], True, [node]  # `self._rows = self._rows or load()`


def _leaves(statements: list[ast.stmt]) -> bool:
    return any(isinstance(each, (ast.Return, ast.Continue)) for each in statements)


def _is_bare_call(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, (ast.Call, ast.Await))


def _lasting_stores(scope: Scope, filling: set[ast.stmt]) -> Iterator[tuple[ast.stmt, Place]]:
    """The stores that other code may read without calling this function."""
    returned = scope.asked(each for each in scope.statements if isinstance(each, ast.Return))
    for statement in scope.statements:
        # `self._rows = load(); return self._rows`: whoever calls it holds the guard.
        is_unguarded = isinstance(statement, ast.Assign) and statement not in filling
        for place in scope.stored(statement):
            if scope.is_outer(place) or (is_unguarded and place in returned and len(place) > 1):
                yield statement, place


def _with_sources(scope: Scope, stores: set[ast.stmt]) -> set[ast.stmt]:
    """These, and the statements that work out what they store."""
    found = set(stores)
    new = stores
    while new:
        needed = set().union(*map(scope.sources, new)) - scope.parameters
        others = (each for each in scope.statements if each not in found)
        new = {each for each in others if not needed.isdisjoint(scope.altered(each))}
        found |= new
    return found


def _busy_lines(statement: ast.stmt) -> Iterable[int]:
    """Its own lines, without those of its blocks. Nothing, if it can run none of our code."""
    parts = expressions(statement)
    value = getattr(statement, "value", None)
    nodes = ast.walk(value) if isinstance(statement, ast.Assign) and value else [statement]
    if not parts or all(isinstance(node, IDLE) for node in nodes):
        return ()
    return range(statement.lineno, max(getattr(part, "end_lineno", 0) for part in parts) + 1)
