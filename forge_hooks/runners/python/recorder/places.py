"""What the statements of one function read and write. `self.a[key].b` is `("self", "a", "b")`."""

from __future__ import annotations

import ast
from collections import Counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import CodeType

    Place = tuple[str, ...]

FILLERS = {"setdefault", "update", "append", "extend", "add", "set", "put", "setattr"}
CONSTRUCTORS = ("__init__", "__post_init__", "__setstate__")
NEW_VALUES = (ast.Dict, ast.List, ast.Set, ast.DictComp, ast.ListComp, ast.SetComp)
BUILDERS = ("dict", "list", "set", "defaultdict")
INNER_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Scope:
    def __init__(self, code: CodeType, function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.statements = self.within(function.body)
        self.unconditional = function.body
        self.parameters = {arg.arg for arg in ast.walk(function.args) if isinstance(arg, ast.arg)}
        self._local = {*code.co_varnames, *code.co_cellvars} - {"cls", "mcs"}
        self._local -= _filled_defaults(function.args)
        self._aliases: dict[str, Place] = {}  # `memo = self._memo`, `value = self._memo.get(key)`
        self._fresh: set[str] = set()  # names for what the call itself makes
        self._bindings: Counter[str] = Counter()
        self._stored: dict[ast.stmt, list[Place]] = {}
        if code.co_name in CONSTRUCTORS:
            self._fresh.update(code.co_varnames[:1])
        self._nodes = {each: _nodes_of(each) for each in self.statements}
        for nodes in self._nodes.values():
            self._note_names(nodes)

    def _note_names(self, nodes: list[ast.AST]) -> None:
        for node in nodes:
            if isinstance(node, ast.comprehension):  # its variables are local to it
                self._local |= {n.id for n in ast.walk(node.target) if isinstance(n, ast.Name)}
            elif isinstance(node, ast.Assign):
                self._bind(node.targets, node.value)
            elif isinstance(node, (ast.AnnAssign, ast.NamedExpr)) and node.value:
                self._bind([node.target], node.value)

    def _bind(self, targets: list[ast.expr], value: ast.expr) -> None:
        others = [each for each in targets if not isinstance(each, ast.Name)]
        place = self._place(others[0]) if others else self._looked_up(value)
        for name in (each.id for each in targets if isinstance(each, ast.Name)):
            self._bindings[name] += 1
            if name not in self._local:
                continue
            if place:
                self._aliases.setdefault(name, place)
            elif isinstance(value, NEW_VALUES) or _is_class(_called(value)):
                self._fresh.add(name)

    def within(self, block: Iterable[ast.AST]) -> list[ast.stmt]:
        """The statements of a block at any depth, in order."""
        found: list[ast.stmt] = []
        for node in block:
            if isinstance(node, ast.stmt):
                found.append(node)
            if not isinstance(node, (ast.expr, *INNER_SCOPES)):
                found += self.within(ast.iter_child_nodes(node))
        return found

    def after(self, statement: ast.stmt) -> list[ast.stmt]:
        return [each for each in self.statements if each.lineno > (statement.end_lineno or 0)]

    def sources(self, statement: ast.stmt) -> set[str]:
        """The names that it reads, apart from those that only say where to assign."""
        is_assignment = isinstance(statement, (ast.Assign, ast.AnnAssign))
        value = getattr(statement, "value", None) if is_assignment else None
        nodes = ast.walk(value) if value else self._nodes[statement]
        return {node.id for node in nodes if isinstance(node, ast.Name)}

    def is_outer(self, place: Place) -> bool:
        return place[0] not in self._local or "__class__" in place

    def stored(self, statement: ast.stmt) -> list[Place]:
        """What it assigns to or fills, and was there before the call."""
        if statement not in self._stored:
            places = filter(None, map(self._target, self._nodes[statement]))
            self._stored[statement] = [p for p in places if self._is_older(p)]
        return self._stored[statement]

    def _target(self, node: ast.AST) -> Place:
        if isinstance(getattr(node, "ctx", None), ast.Store):
            if isinstance(node, ast.Name):
                return () if node.id in self._local else (node.id,)
            return self._place(node)
        if isinstance(node, ast.Call) and _called(node) in FILLERS:
            return self._place(node.func)[:-1] or self._by_name(node)
        return ()

    def _is_older(self, place: Place) -> bool:
        return place[0] not in self._fresh or place[0] in self._aliases or self.is_outer(place)

    def filled(self, statement: ast.stmt) -> list[Place]:
        """What it stores, and the answers that it hands on: `row = load(); self.save(key, row)`."""
        if isinstance(statement, ast.AugAssign):  # a count goes up each time
            return []
        value = getattr(statement, "value", None)
        value = value.value if isinstance(value, ast.Await) else value
        handed: list[ast.expr] = []
        if isinstance(statement, ast.Expr) and isinstance(value, ast.Call):
            handed = value.args[1:]
        elif value and self.stored(statement):
            handed = [value]
        names = (each.id for each in handed if isinstance(each, ast.Name))
        return self.stored(statement) + [("=", name) for name in names if self._bindings[name] > 1]

    def altered(self, statement: ast.stmt) -> set[str]:
        """The local names that it may bind or fill."""
        nodes = self._nodes[statement]
        if isinstance(statement, ast.Expr):
            return self.sources(statement) & self._local
        targets = (node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store))
        return {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}

    def asked(self, condition: Iterable[ast.AST]) -> set[Place]:
        """What a condition looks at."""
        places: set[Place] = set()
        for node in condition:
            if isinstance(node, ast.Name):
                places.add(("=", node.id))
            if not isinstance(getattr(node, "ctx", None), ast.Store):
                places.add(self._looked_up(node))
            if isinstance(node, ast.Call):
                places |= self.asked(node.args)
            elif not isinstance(node, ast.Attribute):
                places |= self.asked(ast.iter_child_nodes(node))
        return places

    def found_empty(self, node: ast.AST, *, holds: bool) -> Place:
        """The lasting place that a condition with this outcome shows to be empty, if any."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.found_empty(node.operand, holds=not holds)
        place: Place = ()
        if isinstance(node, ast.Compare):
            kind = type(node.ops[0])
            if kind is (ast.Is if holds else ast.IsNot):
                place = self._place(node.left)
            elif kind is (ast.NotIn if holds else ast.In):
                place = self._place(node.comparators[0])
        elif not holds:
            place = self._place(node) or self._by_name(node)
        is_lasting = place and (len(place) > 1 or self.is_outer(place)) and self._is_older(place)
        return place if is_lasting else ()

    def _looked_up(self, node: ast.AST) -> Place:
        """The place that an expression reads, as in `memo.get(key)` or `getattr(self, "x")`."""
        if isinstance(node, ast.Call) and _called(node) in ("get", "setdefault", "__contains__"):
            return self._place(node.func)[:-1]
        return self._place(node) or self._by_name(node)

    def _by_name(self, node: ast.AST) -> Place:
        """The place in `hasattr(self, "x")` and its kin."""
        if not (isinstance(node, ast.Call) and _called(node) in ("getattr", "hasattr", "setattr")):
            return ()
        owner = self._place(node.args[0]) if node.args[1:] else ()
        if owner and isinstance(node.args[1], ast.Constant):
            return (*owner, str(node.args[1].value))
        return owner

    def _place(self, node: ast.AST) -> Place:
        """Empty for anything but names and their parts."""
        if isinstance(node, ast.Name):
            return self._aliases.get(node.id, (node.id,))
        if isinstance(node, (ast.Subscript, ast.NamedExpr)):
            return self._place(node.value)
        if isinstance(node, ast.Attribute):
            owner = self._place(node.value)
            return (*owner, node.attr) if owner else ()
        if isinstance(node, ast.Call) and _called(node) in ("type", "vars") and node.args:
            owner = self._place(node.args[0])
            return (*owner, "__class__" if _called(node) == "type" else "__dict__") if owner else ()
        return ("__globals__",) if _called(node) == "globals" else ()


def expressions(statement: ast.AST) -> list[ast.AST]:
    """Those of a statement itself, and not of its blocks."""
    found: list[ast.AST] = []
    for node in () if isinstance(statement, INNER_SCOPES) else ast.iter_child_nodes(statement):
        if isinstance(node, ast.expr):
            found.append(node)
        elif isinstance(node, ast.withitem):
            found += expressions(node)
    return found


def _nodes_of(statement: ast.stmt) -> list[ast.AST]:
    return [statement, *(node for part in expressions(statement) for node in ast.walk(part))]


def _is_class(name: str) -> bool:
    return name in BUILDERS or name[:1].isupper()


def _called(node: ast.AST) -> str:
    """The last name of what a call calls."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", "") or getattr(function, "id", "")


def _filled_defaults(arguments: ast.arguments) -> set[str]:
    """Parameters such as `_memo={}`, which outlive the call."""
    positional = zip(reversed(arguments.args), reversed(arguments.defaults))  # noqa: B905 - for 3.8
    named = zip(arguments.kwonlyargs, arguments.kw_defaults)  # noqa: B905
    return {arg.arg for arg, value in [*positional, *named] if isinstance(value, NEW_VALUES)}
