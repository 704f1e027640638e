"""Following a Python function from top to bottom, to see what it checks and whether that counts."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from itertools import islice

from forge_hooks.languages.model.assertions import (
    CONSTANT,
    INERT,
    PARTIAL,
    SWALLOWED,
    UNREACHABLE,
    Assertion,
    Call,
    Reach,
)
from forge_hooks.languages.model.atoms import NOTHING
from forge_hooks.languages.model.tests import Body, Skip
from forge_hooks.languages.python.nodes import Function, last_name, walk
from forge_hooks.languages.python.tests import skips
from forge_hooks.languages.python.tests.claims import PythonClaims, is_raising
from forge_hooks.languages.python.tests.failures import catches_failure, is_failure, swallows
from forge_hooks.languages.python.tests.namespace import Namespace
from forge_hooks.languages.python.tests.nodes import (
    calls_in,
    items_of,
    keyword_values,
    names_in,
    truth,
)
from forge_hooks.languages.python.tests.variables import PythonVariables

MOST_CASES = 10_000


class BodyReader:
    def __init__(self, source: Namespace) -> None:
        self.source = source
        self.body = Body()
        self.variables = PythonVariables(source)
        self.atoms = self.variables.atoms
        self.claims = PythonClaims(self.variables)
        self.mentioned: set[str] = set()

    def read(self, node: Function, marks: list[ast.expr], fixtures: list[str]) -> Body:
        self.mentioned = names_in(node)
        for mark in marks:
            if isinstance(mark, ast.Call) and last_name(mark) == "parametrize" and mark.args[1:]:
                self._parametrize(mark)
            elif isinstance(mark, ast.Call) and "mark" not in map(last_name, walk(mark.func)):
                self.body.atoms |= self.atoms(mark) - {"fixture"}
        asked_for = [arg.arg for arg in node.args.args if arg.arg not in self.variables.bound]
        for name in (*fixtures, *asked_for):
            self.body.calls.append(Call(name, NOTHING, Reach(), node.lineno))
        self.block(node.body, Reach())
        called = {call.name for call in self.body.calls} | self.variables.bound.keys()
        known = self.source.functions.keys() | self.source.origins.keys()
        passed_along = sorted((self.mentioned & known) - called)
        self.body.calls += [Call(name, NOTHING, Reach(), node.lineno) for name in passed_along]
        return self.body

    def block(self, statements: Sequence[ast.stmt], reach: Reach) -> Reach:
        """Read the statements, and return the reach of whatever follows them."""
        for node in _with_searches_closed(statements):
            reach = self._statement(node, reach)
        self.variables.fresh.clear()
        return reach

    def _statement(self, node: ast.stmt, reach: Reach) -> Reach:
        match node:
            case ast.If():
                reach = self._branch(node, reach)
            case ast.Try():
                reach = self._attempt(node, reach)
            case ast.With() | ast.AsyncWith():
                reach = self._context(node, reach)
            case ast.For() | ast.AsyncFor() | ast.While():
                self._loop(node, reach)
            case ast.Match(_, cases):
                for case in cases:
                    self.block(case.body, reach)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._nested(node, reach)
            case ast.Assert(condition) if truth(condition) is not False:
                self._record(self.claims.of_condition(condition), node, reach)
                self._note(condition, reach)
            case ast.Expr(ast.Constant()) | ast.Pass() | ast.Import() | ast.ImportFrom():
                pass
            case _:
                return self._simple(node, reach)
        return reach

    def _simple(self, node: ast.stmt, reach: Reach) -> Reach:
        value = getattr(node, "value", None) or getattr(node, "exc", None)
        skip = value and skips.of_call(value, self.source, guarded=reach.guarded)
        if skip and not reach.fault:
            self.body.skips.append(skip)
            return reach
        if is_failure(node):  # the condition that leads here is the real assertion
            claim = Assertion(PARTIAL if reach.guarded else INERT, self.body.atoms)
            self._record([claim], node, Reach(reach.fault))
            return reach
        asserted = self._note(node, reach)
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and value:
            self.variables.assign(node, value)
        elif not asserted:
            self.variables.fresh.clear()
        leaves = isinstance(node, ast.Return | ast.Continue | ast.Break)
        if leaves or last_name(value) in ("exit", "_exit"):
            return reach.within(UNREACHABLE)
        return reach

    def _branch(self, node: ast.If, reach: Reach) -> Reach:
        known = truth(self.source.resolve(self.variables.value(node.test)))
        if known is not None:
            self.block(node.orelse if known else node.body, reach.within(UNREACHABLE))
            return self.block(node.body if known else node.orelse, reach)
        self._note(node.test, reach)
        if any(map(is_failure, node.body)):
            self._record(self.claims.of_condition(ast.UnaryOp(ast.Not(), node.test)), node, reach)
            return self.block(node.orelse, reach)
        then = partial(self.block, node.body)
        otherwise = partial(self.block, node.orelse)
        return self.body.branch(reach, then, otherwise)

    def _attempt(self, node: ast.Try, reach: Reach) -> Reach:
        inside = reach.within(SWALLOWED if swallows(node) else "")
        if any(map(is_failure, (*node.body, *node.orelse))):  # `raises`, spelled out
            subject = self.atoms(*(step for step in node.body if not is_failure(step)))
            errors = self.atoms(*(handler.type for handler in node.handlers if handler.type))
            self._record([Assertion(PARTIAL, subject, errors)], node, reach)
        after = self.block(node.body, inside)
        leaves = False
        for handler in node.handlers:
            self.variables.bound[handler.name or ""] = self.atoms(*node.body)
            leaves |= bool(self.block(handler.body, reach.within(guarded=True)).fault)
        self.block([*node.orelse, *node.finalbody], reach)
        if after.fault == UNREACHABLE and not node.handlers:
            return after
        return reach.within(guarded=leaves)

    def _context(self, node: ast.With | ast.AsyncWith, reach: Reach) -> Reach:
        inside = reach
        for item in node.items:
            manager = item.context_expr
            name = self.source.callee(item.context_expr)
            made_from = self.atoms(manager)
            if isinstance(manager, ast.Call) and (name == "suppress" or is_raising(name)):
                self.body.atoms |= made_from - {name}
                if any(map(catches_failure, manager.args)):
                    inside = reach.within(SWALLOWED)
                if is_raising(name):
                    made_from = self.atoms(*node.body)
                    claim = self.claims.of_raising(manager, name, made_from)
                    self._record([claim], node, reach.within(CONSTANT if _is_staged(node) else ""))
                    self.body.statements.append("raises")
            else:
                self._note(manager, reach)
            if item.optional_vars:
                self.variables.bind(item.optional_vars, made_from)
                if is_raising(name):
                    self.variables.caught.add(last_name(item.optional_vars))
        earlier_skips = len(self.body.skips)
        after = self.block(node.body, inside)
        if any(re.search(r"raises\(.*[Ss]kip", ast.unparse(item)) for item in node.items):
            del self.body.skips[earlier_skips:]  # the skip is what is being tested
        return after if inside is reach else reach

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While, reach: Reach) -> None:
        over = node.test if isinstance(node, ast.While) else node.iter
        self._note(over, reach)
        table = self.source.resolve(self.variables.value(over))
        if not isinstance(node, ast.While):
            self.variables.bind(node.target, self.atoms(over))
        self.variables.fresh.clear()
        start = len(self.body.assertions)
        self.block(node.body, reach.within(UNREACHABLE if truth(table) is False else ""))
        if isinstance(table, ast.List | ast.Tuple) and len(self.body.assertions) > start:
            self.body.cases += map(self.atoms, table.elts)
        is_search = any(map(is_failure, node.orelse))
        if is_search:  # it fails unless some round gets past the conditions
            for assertion in self.body.assertions[start:]:
                assertion.reach = Reach(assertion.reach.fault, guarded=reach.guarded)
        self.block(node.orelse, reach.within(guarded=is_search))

    def _nested(self, node: Function | ast.ClassDef, reach: Reach) -> None:
        for decorator in node.decorator_list:
            self._note(decorator, reach)
        used = node.decorator_list or node.name in self.mentioned
        self.variables.fresh.clear()
        if isinstance(node, ast.ClassDef):
            self.mentioned |= {n.name for n in node.body if isinstance(n, Function)}
        self.block(node.body, reach.within("" if used else UNREACHABLE))
        self.variables.bound[node.name] = frozenset([node.name])

    def _parametrize(self, mark: ast.Call) -> None:
        table = self.source.resolve(mark.args[1])
        if truth(table) is False:
            self.body.skips.append(Skip(mark.lineno))
        if isinstance(table, ast.List | ast.Tuple):
            rows = [self.atoms(row) for row in table.elts if not self._is_skipped(row)]
            earlier = self.body.cases or [NOTHING]  # stacked marks give every combination
            combined = (row | other for row in rows for other in earlier)
            self.body.cases = list(islice(combined, MOST_CASES))
        self.body.atoms |= (values := self.atoms(table))
        for part in walk(mark.args[0]):
            if isinstance(part, ast.Constant):
                for name in str(part.value).split(","):
                    self.variables.bound[name.strip()] = values | {name.strip()}

    def _is_skipped(self, row: ast.expr) -> bool:
        marks = (mark for given in keyword_values(row, "marks") for mark in items_of(given))
        return any(skips.of_mark(self.source.resolve(mark), self.source) for mark in marks)

    def _note(self, node: ast.stmt | ast.expr, reach: Reach) -> bool:
        """Take down what a statement is made of and what it calls. True if it is an assertion."""
        value = getattr(node, "value", node) if isinstance(node, ast.stmt) else node
        self.body.atoms |= self.atoms(value or node)
        calls = list(calls_in(node))
        asserted = False
        for call in calls:
            name = self.source.callee(call)
            self.variables.note_patch(call)
            claims = self.claims.of_call(call, name)
            if claims:
                self._record(claims, call, reach)
                asserted = True
            elif name:
                self.body.calls.append(self._use(call, name, node, reach))
        if calls and not (asserted or reach.fault or last_name(value) == "print"):
            subject = node.left if isinstance(node, ast.Compare) else value or node
            self.body.statements.append(_shape(subject))
        return asserted

    def _use(self, call: ast.Call, name: str, statement: ast.AST, reach: Reach) -> Call:
        use = Call(name, self.atoms(call) - {name}, reach, call.lineno)
        match statement:
            case ast.Expr(ast.Await(unused) | unused) if unused is call:
                use.text = self._first_line(call)
        if isinstance(call.func, ast.Attribute):
            use.on_object = last_name(call.func.value) not in ("self", "cls", *self.source.origins)
        return use

    def _record(self, claims: Iterable[Assertion], node: ast.stmt | ast.expr, reach: Reach) -> None:
        for assertion in claims:
            if self.variables.is_foregone(assertion, node):
                assertion.reach = Reach(CONSTANT)
            assertion.end = node.end_lineno or 0
            self.body.record(assertion, reach, node.lineno, self._first_line(node))

    def _first_line(self, node: ast.stmt | ast.expr) -> str:
        text = self.source.text(node)
        return " ".join((text.partition("\n")[0] if hasattr(node, "body") else text).split())


def _with_searches_closed(statements: Sequence[ast.stmt]) -> Sequence[ast.stmt]:
    """A failure after a loop that returns on a find is that loop's `else`."""
    match statements:
        case [*earlier, ast.For(orelse=[]) as loop, last] if is_failure(last):
            closed = copy(loop)
            closed.orelse = [last]
            return [*earlier, closed]
    return statements


def _is_staged(node: ast.With | ast.AsyncWith) -> bool:
    """Whether the test raises the error itself, and no other context manager is under test."""
    is_alone = len(node.items) == 1 and not node.items[0].optional_vars
    return is_alone and any(isinstance(step, ast.Raise) for step in node.body)


def _shape(node: ast.AST) -> str:
    """The structure of an expression. Names are left out, and every value looks the same."""
    if not names_in(node):
        return ""
    return f"{type(node).__name__}({','.join(map(_shape, ast.iter_child_nodes(node)))})"
