"""What a piece of Python code refers to, following the types of its local variables.

This walk visits every node of every file, so it dispatches by exact class and builds nothing else.
Each handler returns a reference to the type of its expression, or nothing.
"""

from __future__ import annotations

import ast

from forge_hooks.languages.model.outline import (
    BUILTIN,
    CALLED,
    CONDITIONAL,
    INFERRED,
    LATE,
    MENTIONED,
    NESTED,
    RARE,
    Definition,
    Outline,
)
from forge_hooks.languages.python.nodes import dotted_name
from forge_hooks.languages.python.nodes import parameters as parameters_of
from forge_hooks.languages.python.outline import operators
from forge_hooks.languages.python.outline.expressions import (
    BUILTIN_TYPES,
    declared,
    fixed_prefix,
    imports_of,
    needs_windows,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Function = ast.FunctionDef | ast.AsyncFunctionDef
    Handler = Callable[["UseCollector", Any, int], str | None]

LONGEST_CHAIN = 5
MOCK_SHAPES = ("spec", "spec_set")  # a mock looks like this class and runs none of it


class UseCollector:
    """Notes on `user` what the code that it is shown refers to."""

    def __init__(self, facts: Outline, user: Definition) -> None:
        self.facts = facts
        self.user = user
        self.use = user.use
        self.locals: dict[str, str] = {}  # name: type
        self.results: set[str] = set()  # the types that it returns or yields
        self.fields: list[tuple[str, int, str]] = []  # `self.name = ...`: name, line, type

    def visit(self, node: Any, how: int) -> str:
        return HANDLERS[type(node)](self, node, how) or ""

    def each(self, nodes: Iterable[Any], how: int) -> None:
        for node in nodes:
            kind = type(node)
            if kind is not ast.Constant:
                HANDLERS[kind](self, node, how)

    def parameters(self, arguments: ast.arguments, how: int) -> list[str]:
        defaults = arguments.defaults + arguments.kw_defaults
        if defaults:
            self.each(defaults, how | CONDITIONAL)
        names = []
        for parameter in parameters_of(arguments):
            names.append(parameter.arg)
            self.locals[parameter.arg] = self.annotation(parameter.annotation)
        return names

    def annotation(self, node: ast.expr | None) -> str:
        if node is None:
            return ""
        self.visit(node, MENTIONED)
        return declared(node)

    def bind(self, target: ast.expr, held: str, how: int) -> None:
        if type(target) is ast.Name:
            unsure = how & CONDITIONAL and self.locals.get(target.id, held) != held
            self.locals[target.id] = "" if unsure else held
        elif type(target) is ast.Tuple or type(target) is ast.List:
            for part in target.elts:
                self.bind(part, "", how)
        elif type(target) is ast.Starred:
            self.bind(target.value, BUILTIN, how)
        else:
            self.visit(target, how)
            if (
                type(target) is ast.Attribute
                and self.locals.get(dotted_name(target.value)) == "self"
            ):
                self.fields.append((target.attr, target.lineno, held))

    def imply(self, held: str, method: str, node: ast.expr | ast.stmt, how: int) -> None:
        """Note a special method that runs though the code does not name it."""
        if method and held != BUILTIN and not how & MENTIONED:
            self.use(f"{held}.{method}", node.lineno, how & ~CALLED | INFERRED)

    def _name(self, node: ast.Name, how: int) -> str:
        name = node.id
        held = self.locals.get(name)
        if held is None:
            self.use(name, node.lineno, how)
            return name
        if held and how & CALLED:
            if held == "self":  # `cls()`
                self.use(held, node.lineno, how)
            self.imply(held, "__call__", node, how)
        return held

    def _attribute(self, node: ast.Attribute, how: int) -> str:
        rest = node.attr
        base = node.value
        while type(base) is ast.Attribute:
            rest = f"{base.attr}.{rest}"
            base = base.value
        if type(base) is not ast.Name:
            head = HANDLERS[type(base)](self, base, how & ~CALLED) or ""
            how |= INFERRED
        elif (held := self.locals.get(head := base.id)) is not None:
            head = held
            how |= INFERRED
        if head == BUILTIN:
            return ""
        reference = f"{head}.{rest}"
        self.use(reference, node.end_lineno or 0, how)
        return reference if head and reference.count(".") < LONGEST_CHAIN else ""

    def _call(self, node: ast.Call, how: int) -> str:
        result = HANDLERS[type(node.func)](self, node.func, how | CALLED) or ""
        arguments = node.args
        if result in operators.FUNCTIONS and arguments:
            held = self.visit(arguments[0], how)
            arguments = arguments[1:]
            for method in operators.FUNCTIONS[result]:
                self.imply(held, method, node, how)
        elif result in ("isinstance", "issubclass"):
            self.each(arguments[1:], how | MENTIONED)
            arguments = arguments[:1]
        elif result == "getattr" and len(arguments) > 1:
            self._getattr(arguments[0], arguments[1], how)
        for argument in arguments:
            kind = type(argument)
            if kind is not ast.Constant:
                HANDLERS[kind](self, argument, how)
        for keyword in node.keywords:
            kind = type(keyword.value)
            if kind is not ast.Constant:
                mood = MENTIONED if keyword.arg in MOCK_SHAPES else 0
                HANDLERS[kind](self, keyword.value, how | mood)
        return BUILTIN if result in BUILTIN_TYPES else result

    def _getattr(self, holder: ast.expr, name: ast.expr, how: int) -> None:
        head = self.visit(holder, how)
        pattern = name.value if isinstance(name, ast.Constant) else f"{fixed_prefix(name)}*"
        # With no prefix to go by, only an object's own members are few enough to follow.
        narrow = pattern != "*" or (head == "self" and "__" not in self.user.name)
        if isinstance(pattern, str) and head != BUILTIN and narrow:
            self.use(f"{head}.{pattern}", name.lineno, how | INFERRED)

    def _sequence(self, node: ast.List | ast.Tuple | ast.Set, how: int) -> str:
        for part in node.elts:
            kind = type(part)
            if kind is not ast.Constant:
                HANDLERS[kind](self, part, how)
        return BUILTIN

    def _literal(self, node: ast.Dict | ast.JoinedStr, how: int) -> str:
        self._children(node, how)
        return BUILTIN

    def _assign(self, node: ast.Assign, how: int) -> None:
        held = HANDLERS[type(node.value)](self, node.value, how) or ""
        for target in node.targets:
            self.bind(target, held, how)

    def _annotated(self, node: ast.AnnAssign, how: int) -> None:
        held = self.visit(node.value, how)
        self.bind(node.target, self.annotation(node.annotation) or held, how)

    def _walrus(self, node: ast.NamedExpr, how: int) -> str:
        self.bind(node.target, held := self.visit(node.value, how), how)
        return held

    def _result(self, node: ast.Return | ast.Yield, how: int) -> None:
        held = self.visit(node.value, how)
        if node.value and not how & NESTED and getattr(node.value, "value", 0) is not None:
            self.results.add(held)

    def block(self, body: list[ast.stmt], how: int) -> None:
        """What follows `if ...: return` runs only when that did not."""
        for node in body:
            if type(node) is ast.Expr:  # most statements are, and this spares two calls
                HANDLERS[type(node.value)](self, node.value, how)
                continue
            HANDLERS[type(node)](self, node, how)
            if type(node) is ast.If and type(node.body[-1]) in (ast.Return, ast.Continue):
                how |= LATE

    def _if(self, node: ast.If, how: int) -> None:
        self.visit(node.test, how)
        self.block(node.body, how | CONDITIONAL | (RARE if needs_windows(node.test) else 0))
        self.block(node.orelse, how | CONDITIONAL)

    def _while(self, node: ast.While, how: int) -> None:
        self.visit(node.test, how)
        self.block(node.body, how)
        self.each(node.orelse, how | CONDITIONAL)

    def _choice(self, node: ast.IfExp, how: int) -> None:
        self.visit(node.test, how)
        self.each((node.body, node.orelse), how | CONDITIONAL)

    def _either(self, node: ast.BoolOp, how: int) -> None:
        self.visit(node.values[0], how)
        self.each(node.values[1:], how | CONDITIONAL)

    def _for(self, node: ast.For, how: int) -> None:
        self.imply(self.visit(node.iter, how), "__iter__", node, how)
        self.bind(node.target, "", how)
        self.block(node.body, how)
        self.each(node.orelse, how | CONDITIONAL)

    def _with(self, node: ast.With, how: int) -> None:
        for item in node.items:
            held = self.visit(item.context_expr, how)
            self.imply(held, "__enter__", node, how)
            self.imply(held, "__exit__", node, how)
            if item.optional_vars:
                self.bind(item.optional_vars, held, how)
        self.each(node.body, how)

    def _handler(self, node: ast.ExceptHandler, how: int) -> None:
        self.visit(node.type, how | MENTIONED)
        if node.name:
            self.locals[node.name] = dotted_name(node.type)
        self.each(node.body, how | CONDITIONAL | RARE)

    def _comprehension(self, node: Any, how: int) -> str:
        for loop in node.generators:
            self.imply(self.visit(loop.iter, how), "__iter__", node, how)
            self.bind(loop.target, "", how | CONDITIONAL)
            self.each(loop.ifs, how)
        self.each((node.key, node.value) if type(node) is ast.DictComp else (node.elt,), how)
        return BUILTIN

    def _closure(self, node: Function | ast.Lambda, how: int) -> None:
        if not isinstance(node, ast.Lambda):
            self.each(node.decorator_list, how | CALLED)
            self.locals[node.name] = ""
        outer = self.locals
        self.locals = dict(self.locals)
        self.parameters(node.args, how)
        self.each([node.body] if isinstance(node, ast.Lambda) else node.body, how | NESTED)
        self.facts.words.update(self.locals)
        self.locals = outer

    def _local_class(self, node: ast.ClassDef, how: int) -> None:
        self.each((*node.decorator_list, *node.bases, *node.keywords), how)
        self.locals[node.name] = dotted_name(node.bases[0]) if len(node.bases) == 1 else ""
        outer = self.locals
        self.locals = dict(self.locals)
        self.each(node.body, how)
        self.locals = outer

    def _import(self, node: ast.Import | ast.ImportFrom, how: int) -> None:
        lazy = self.user is not self.facts.module or bool(how & MENTIONED)
        for alias in node.names:
            self.locals.pop(alias.asname or alias.name, None)
            self.facts.imports += imports_of(node, alias, lazy=lazy)

    def _children(self, node: ast.AST, how: int) -> None:
        for field in node._fields:
            child = getattr(node, field)
            if type(child) is list:
                self.each(child, how)
            elif isinstance(child, ast.AST):
                HANDLERS[type(child)](self, child, how)


class _Handlers(dict[type, "Handler"]):
    """Any other node is searched for children, and anything with none is passed over."""

    def __missing__(self, kind: type) -> Handler:
        self[kind] = UseCollector._children if getattr(kind, "_fields", ()) else lambda *_: None
        return self[kind]


_TABLE: list[tuple[tuple[type, ...], Handler]] = [
    ((ast.Name,), UseCollector._name),
    ((ast.Attribute,), UseCollector._attribute),
    ((ast.Call,), UseCollector._call),
    ((ast.Constant,), lambda _, node, how: "" if node.value is None else BUILTIN),
    ((ast.List, ast.Tuple, ast.Set), UseCollector._sequence),
    ((ast.Dict, ast.JoinedStr), UseCollector._literal),
    ((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), UseCollector._comprehension),
    ((ast.Expr, ast.Await), lambda walker, node, how: walker.visit(node.value, how)),
    ((ast.Assign,), UseCollector._assign),
    ((ast.AnnAssign,), UseCollector._annotated),
    ((ast.NamedExpr,), UseCollector._walrus),
    ((ast.Return, ast.Yield), UseCollector._result),
    ((ast.If,), UseCollector._if),
    ((ast.While,), UseCollector._while),
    ((ast.BinOp,), operators.binary),
    ((ast.Compare,), operators.comparison),
    ((ast.AugAssign,), operators.augmented),
    ((ast.UnaryOp,), operators.unary),
    ((ast.FormattedValue,), operators.formatted),
    ((ast.Subscript,), operators.subscript),
    ((ast.IfExp,), UseCollector._choice),
    ((ast.BoolOp,), UseCollector._either),
    ((ast.match_case,), lambda walker, node, how: walker._children(node, how | CONDITIONAL)),
    ((ast.For, ast.AsyncFor), UseCollector._for),
    ((ast.With, ast.AsyncWith), UseCollector._with),
    ((ast.Raise,), lambda walker, node, how: walker._children(node, how | RARE)),
    ((ast.ExceptHandler,), UseCollector._handler),
    ((ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda), UseCollector._closure),
    ((ast.ClassDef,), UseCollector._local_class),
    ((ast.Import, ast.ImportFrom), UseCollector._import),
]
HANDLERS = _Handlers({kind: handler for kinds, handler in _TABLE for kind in kinds})
