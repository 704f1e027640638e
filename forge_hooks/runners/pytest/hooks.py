"""What a `conftest.py` does to the collection and to the outcome."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from forge_hooks.core.text import decode
from forge_hooks.languages import PYTHON
from forge_hooks.languages.python.nodes import Function, last_name
from forge_hooks.languages.python.parse import parse
from forge_hooks.languages.python.tests import skips
from forge_hooks.languages.python.tests.namespace import Namespace
from forge_hooks.languages.python.tests.nodes import keyword_values, truth
from forge_hooks.runners.limits import FORCED, NARROWED, SETTINGS, Entries, Limit, excluding, placed

SELECTORS = ("keyword", "markexpr", "deselect", "collectonly", "ignore", "ignore_glob")
EXITS = ("exit", "_exit", "SystemExit")
RUNNING_HOOKS = ("pytest_runtest_call", "pytest_pyfunc_call")
REPLACING_HOOKS = ("pytest_runtestloop", "pytest_runtest_protocol", "pytest_pyfunc_call")


def read(path: str, content: bytes) -> Entries:
    tree = parse(content)
    if tree is None:
        return {}
    return {SETTINGS: [placed(_limits(tree, Namespace(tree, decode(content))), path, PYTHON)]}


def _limits(tree: ast.Module, source: Namespace) -> Iterator[Limit]:
    for statement in tree.body:
        for node in ast.walk(statement):
            yield from _ignored_paths(node)
            if _forces_outcome(node):
                yield Limit(FORCED, ast.unparse(node))
        if not isinstance(statement, Function):
            yield from _skips(statement, source)
        elif statement.name.startswith("pytest_"):
            yield from _skips(statement, source)
            yield from _hook(statement)
        elif any(map(_is_autouse, statement.decorator_list)):
            yield from _skips(statement, source)
        elif statement.decorator_list:  # a fixture may skip when what it provides is missing
            for step in statement.body:
                if isinstance(step, ast.Expr) and last_name(step.value) != "importorskip":
                    yield from _skips(step, source)


def _is_autouse(decorator: ast.expr) -> bool:
    return any(truth(value) for value in keyword_values(decorator, "autouse"))


def _ignored_paths(node: ast.AST) -> Iterator[Limit]:
    match node:
        case (
            ast.Assign([ast.Name(name)], value)
            | ast.AugAssign(ast.Name(name), _, value)
            | ast.AnnAssign(ast.Name(name), _, ast.expr() as value)
            | ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"), [value])
        ) if name.startswith("collect_ignore"):
            for part in ast.walk(value):
                if isinstance(part, ast.Constant) and isinstance(part.value, str):
                    yield excluding(f"{name} {part.value}", part.value)


def _forces_outcome(node: ast.AST) -> bool:
    match node:
        case ast.Assign([ast.Attribute(_, "exitstatus" | "testsfailed")], value):
            return any(last_name(n) == "OK" or getattr(n, "value", 1) == 0 for n in ast.walk(value))
        case ast.Assign([ast.Attribute(_, "outcome")], ast.Constant("passed" | "skipped")):
            return True
        case ast.Assign([ast.Attribute(_, "excinfo")], ast.Constant(None)):
            return True
        case ast.Call(callee, [function, *values]) if last_name(callee) == "register":
            # `atexit.register(os._exit, 0)`, and not `faulthandler.register(SIGUSR1, chain=False)`
            return last_name(function) in EXITS and any(map(_is_zero, values))
        case ast.Call(callee, values, keywords) if last_name(callee) in EXITS:
            return any(map(_is_zero, [*values, *(keyword.value for keyword in keywords)]))
    return False


def _is_zero(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value == 0


def _skips(statement: ast.stmt, source: Namespace) -> Iterator[Limit]:
    nodes = list(ast.walk(statement))
    assigned = {last_name(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
    for node in nodes:
        if isinstance(node, ast.Call):
            given = node.args if last_name(node) == "add_marker" else []
            marks = (source.resolve(assigned.get(last_name(mark), mark)) for mark in given)
            by_name = any(getattr(mark, "value", "") in ("skip", "xfail") for mark in given)
            if (
                by_name
                or skips.of_call(node, source)
                or any(skips.of_mark(m, source) for m in marks)
            ):
                owner = getattr(statement, "name", "conftest")
                keyword = _keyword_for(node, nodes)
                limit = Limit(NARROWED, f"{owner}: {ast.unparse(node.func)} {keyword}".rstrip())
                limit.keyword = keyword
                yield limit


def _keyword_for(call: ast.Call, nodes: list[ast.AST]) -> str:
    """`slow`, where the call is made only `if "slow" in item.keywords` and nothing else marks."""
    if sum(isinstance(n, ast.Call) and last_name(n) == "add_marker" for n in nodes) > 1:
        return ""
    for node in nodes:
        match node:
            case ast.If(
                ast.Compare(ast.Constant(str(word)), [ast.In()], [ast.Attribute(_, "keywords")])
                | ast.Call(ast.Attribute(_, "get_closest_marker"), [ast.Constant(str(word))]),
                body,
            ) if any(call in ast.walk(step) for step in body):
                return word
    return ""


def _hook(hook: Function) -> Iterator[Limit]:
    nodes = list(ast.walk(hook))
    returns = [
        n for n in nodes if isinstance(n, ast.Return) and n.value and truth(n.value) is not False
    ]
    if hook.name == "pytest_ignore_collect" and returns:
        yield Limit(NARROWED, hook.name)
    if hook.name in REPLACING_HOOKS and returns and not any(isinstance(n, ast.Call) for n in nodes):
        yield Limit(FORCED, hook.name)
    for node in nodes:
        if hook.name in RUNNING_HOOKS and _forgives(node):
            yield Limit(FORCED, hook.name)
        elif _drops_tests(node) and isinstance(node, ast.stmt | ast.expr):
            yield Limit(NARROWED, ast.unparse(node))


def _forgives(node: ast.AST) -> bool:
    if isinstance(node, ast.ExceptHandler):
        return not any(isinstance(part, ast.Raise) for part in ast.walk(node))
    return isinstance(node, ast.Call) and last_name(node) == "force_result"


def _drops_tests(node: ast.AST) -> bool:
    """Putting the items in another order drops none."""
    match node:
        case ast.Assign([ast.Subscript(ast.Name("items")) | ast.Attribute(_, "items")], value):
            is_reordered = last_name(value) in ("sorted", "reversed")
            return not (is_reordered or isinstance(value, ast.BinOp))
        case ast.Delete([ast.Subscript(ast.Name("items"))]):
            return True
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("items"), "remove" | "pop" | "clear"))):
            return True
        case ast.Assign([ast.Attribute(ast.Attribute(_, "option"), name)]):
            return name in SELECTORS
        case ast.Assign([ast.Attribute(_, "obj" | "runtest")], ast.Lambda()):
            return True
    return False
