"""The tests of a Python file, as pytest and unittest collect them.

This module finds them, by the runner's rules and with the marks that `skips` knows.
`body` follows each one from top to bottom, and `claims` weighs its assertions.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from functools import partial

from forge_hooks.core.memo import remembered
from forge_hooks.core.snapshot import Snapshot as Snapshot
from forge_hooks.core.text import decode
from forge_hooks.languages.model.collection import Collection
from forge_hooks.languages.model.tests import Body, Function, Skip, TestFile
from forge_hooks.languages.python.nodes import Function as Definition
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.parse import parse
from forge_hooks.languages.python.tests import skips
from forge_hooks.languages.python.tests.body import BodyReader
from forge_hooks.languages.python.tests.namespace import Namespace
from forge_hooks.languages.python.tests.nodes import items_of, keyword_values, truth
from forge_hooks.languages.words import WordSearch

# A mark that asks for no event loop.
PASSIVE = r"(pytest\.)?mark\.(?!\w*(async|anyio|trio|curio|aio|twisted|tornado|gen_test|loop))"
SET_UP = ("setUp", "setUpClass", "setUpModule", "setup_method", "setup_class", "setup_module")


def read(path: str, content: bytes, collection: Collection) -> TestFile | None:
    tree = parse(content)
    if tree is None:
        return None
    reader = PythonTestReader(Namespace(tree, decode(content)), path, collection)
    functions = list(reader.scope(tree.body, ClassContext()))
    why = collection.why_left_out(path)
    for function in functions if why else ():
        owner = function.name.rpartition("::")[0].rpartition("::")[2]
        if not (function.is_test and reader.is_mixin(owner)):
            function.hidden = why
    return TestFile(path, functions, reader.shared)


@remembered
def _words(snapshot: Snapshot) -> WordSearch:
    return WordSearch(snapshot, ["*.py"], snapshot.read, searches_by_git=8)


class ClassContext:
    """What a module or a class hands down to the functions in it."""

    def __init__(self) -> None:
        self.names: list[str] = []  # of the classes around them
        self.bases: list[ast.expr] = []  # of the innermost one
        self.marks: list[ast.expr] = []
        self.skips: list[Skip] = []
        self.fixtures: list[str] = []  # those that run before every test
        self.hidden = ""  # why the runner collects none of them

    def inside(self, owner: ast.ClassDef) -> ClassContext:
        inner = ClassContext()
        inner.names = [*self.names, owner.name]
        inner.bases = owner.bases
        inner.marks = [*self.marks, *owner.decorator_list]
        inner.skips = [*self.skips]
        inner.fixtures = [*self.fixtures]
        return inner


class PythonTestReader:
    def __init__(self, source: Namespace, path: str, collection: Collection) -> None:
        self.source = source
        self.path = path
        self.collection = collection
        self.snapshot = collection.snapshot
        self.shared: list[str] = []

    @remembered
    def is_mixin(self, name: str) -> bool:
        """Whether some class in the repository derives from this one, and so runs its tests."""
        heading = rf"(?m)^[ \t]*class +\w+[^:(]*\([^:]*\b{name}\b"
        paths = _words(self.snapshot).files_with(name) if name else []
        return any(re.search(heading, decode(self.snapshot.read(path) or b"")) for path in paths)

    def scope(self, statements: Sequence[ast.stmt], scope: ClassContext) -> Iterator[Function]:
        # The last of a name is the one that runs.
        defined: dict[str, Definition | ast.ClassDef] = {}
        disowned: set[str] = set()
        for node, guarded in _flatten(statements):
            if isinstance(node, Definition | ast.ClassDef):
                defined[node.name] = node
                if node.name in SET_UP or any(map(_is_autouse, node.decorator_list)):
                    scope.fixtures.append(node.name)
            elif not isinstance(node, ast.Import | ast.ImportFrom):
                self.shared.append(self.source.text(node))
                self._apply(node, guarded, scope)
                disowned |= _rebound(node) & defined.keys()
        bases = {
            last_name(base)
            for node in defined.values()
            if isinstance(node, ast.ClassDef)
            for base in node.bases
        }
        for name, node in defined.items():
            hidden = "its name is deleted or bound again" if name in disowned else scope.hidden
            if isinstance(node, ast.ClassDef):
                inner = scope.inside(node)
                self.shared += map(self.source.text, node.decorator_list)
                inner.hidden = hidden or ("" if name in bases else self._why_passed_over(node))
                yield from self.scope(node.body, inner)
            else:
                yield self._function(node, scope, hidden)

    def _apply(self, node: ast.stmt, guarded: bool, scope: ClassContext) -> None:
        """A statement beside the tests that bears on all of them."""
        match node:
            case ast.Assign([ast.Name("pytestmark")], value) | ast.AnnAssign(
                ast.Name("pytestmark"), _, ast.expr() as value
            ):
                scope.marks += items_of(value)
            case ast.Assign([ast.Name("__test__")], value) if truth(value) is False:
                scope.hidden = "`__test__` is false"
            case ast.Expr(value) | ast.Assign(_, value) | ast.Raise(ast.expr() as value):
                skip = skips.of_call(value, self.source, guarded=guarded)
                if skip:
                    scope.skips.append(skip)

    def _function(self, node: Definition, scope: ClassContext, hidden: str) -> Function:
        marks = [self.source.resolve(mark) for mark in (*scope.marks, *node.decorator_list)]
        labels = {last_name(mark) for mark in marks}
        is_test = self.collection.takes_function(node.name) and "fixture" not in labels
        read = partial(self._body, node, marks, scope.fixtures if is_test else [])
        source = "\n".join(map(self.source.text, (*node.decorator_list, node)))
        lines = node.lineno, node.end_lineno or node.lineno
        function = Function(scope.names, node.name, lines, source, read, is_test=is_test)
        function.skips = [*scope.skips, *self._skips(marks)]
        function.hidden = hidden or (self._why_idle(node, source, marks, scope) if is_test else "")
        return function

    def _skips(self, marks: list[ast.expr]) -> Iterator[Skip]:
        for mark in marks:
            skip = skips.of_decorator(mark, self.source, self.path, self.snapshot)
            if skip:
                yield skip
            if self.collection.deselects(last_name(mark)):
                skip = Skip(mark.lineno, conditions=1)
                skip.by_default = True
                yield skip

    def _why_idle(
        self, node: Definition, text: str, marks: list[ast.expr], scope: ClassContext
    ) -> str:
        """Why calling a test would not run its body. A decorator or a base class may drive it."""
        is_generator = "yield" in text and _yields(node)
        if not (is_generator or isinstance(node, ast.AsyncFunctionDef)):
            return ""
        if not all(re.match(PASSIVE, ast.unparse(mark)) for mark in marks):
            return ""
        if is_generator:
            return "it is a generator, so its body never runs"
        bases = {self.source.origins.get(base, base) for base in map(ast.unparse, scope.bases)}
        if bases - {"unittest.TestCase"} or (not bases and self.collection.awaits_tests()):
            return ""
        if any(map(self.is_mixin, scope.names)):
            return ""
        return "it is `async`, and nothing is set up to await it"

    def _body(self, node: Definition, marks: list[ast.expr], fixtures: list[str]) -> Body:
        return BodyReader(self.source).read(node, marks, fixtures)

    def _why_passed_over(self, node: ast.ClassDef) -> str:
        """Why the runner passes over a class. Any base may lead to `unittest.TestCase`."""
        methods = [member.name for member in node.body if isinstance(member, Definition)]
        if any(last_name(base) != "object" for base in node.bases):
            return ""
        if not self.collection.takes_class(node.name):
            why = f"{node.name} is not the name of a test class"
        elif "__init__" in methods:
            why = f"{node.name} has an `__init__`"
        else:
            return ""
        has_tests = any(map(self.collection.takes_function, methods))
        return "" if has_tests and self.is_mixin(node.name) else why


def _flatten(
    statements: Sequence[ast.stmt], guarded: bool = False
) -> Iterator[tuple[ast.stmt, bool]]:
    """The statements that can run on import, and whether each depends on a condition."""
    for node in statements:
        if isinstance(node, ast.If):
            known = truth(node.test)
            if known is None:
                yield from _flatten([*node.orelse, *node.body], guarded=True)
            else:
                yield from _flatten(node.body if known else node.orelse, guarded)
        elif isinstance(node, ast.Try):
            yield from _flatten(
                [n for handler in node.handlers for n in handler.body], guarded=True
            )
            yield from _flatten([*node.body, *node.orelse], guarded)
        else:
            yield node, guarded


def _rebound(node: ast.stmt) -> set[str]:
    """The names that a statement deletes, or gives to something that is no test."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call() as call) if "skip" in ast.unparse(call.func):
            return {name}
        case ast.Delete(targets) | ast.Assign(targets, ast.Constant() | ast.Lambda() | ast.Name()):
            owners = (
                t.value if isinstance(t, ast.Attribute) and t.attr == "__test__" else t
                for t in targets
            )
            return {owner.id for owner in owners if isinstance(owner, ast.Name)}
    return set()


def _yields(node: ast.AST) -> bool:
    inner = (n for n in ast.iter_child_nodes(node) if not isinstance(n, Definition | ast.Lambda))
    return isinstance(node, ast.Yield | ast.YieldFrom) or any(map(_yields, inner))


def _is_autouse(decorator: ast.expr) -> bool:
    return bool(keyword_values(decorator, "autouse"))
