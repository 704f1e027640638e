"""The marks, calls and decorators that skip a Python test, under any name and from any file."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from posixpath import dirname

from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode
from forge_hooks.languages.model.atoms import NOTHING, Atoms, literal
from forge_hooks.languages.model.tests import PROBES, Skip, skip_if, skip_unless
from forge_hooks.languages.python.imports import files_at, places, roots_above
from forge_hooks.languages.python.nodes import Function, walk
from forge_hooks.languages.python.parse import parse
from forge_hooks.languages.python.tests.failures import swallows
from forge_hooks.languages.python.tests.namespace import MAX_HOPS, Namespace
from forge_hooks.languages.python.tests.nodes import calls_in, keyword_values, truth

SKIPPING = rb"[Ss]kip|xfail|expectedFailure"
LIBRARIES = ("pytest", "unittest", "mock")  # not worth looking for in the repository


def of_mark(mark: ast.expr, source: Namespace) -> Skip | None:
    """A mark of pytest or unittest that skips, or expects failure."""
    name = source.callee(mark)
    fails = name in ("xfail", "expectedFailure")
    is_label = name.startswith("skip_") and ".mark." in ast.unparse(mark)
    if is_label or not (fails or name.lower().startswith("skip")):
        return None
    given = [*getattr(mark, "args", ()), *keyword_values(mark, "condition")]
    if name == "skip" or (not given and (fails or name == "skipif")):
        return Skip(mark.lineno, expects_failure=fails)
    condition = source.resolve(given[0]) if given else mark
    skip = _under(condition, mark.lineno, unless=name == "skipUnless")
    if skip:
        skip.expects_failure = fails
        skip.tools = _tools(condition, source)
    return skip


def _under(condition: ast.expr, line: int, *, unless: bool) -> Skip | None:
    is_source = isinstance(condition, ast.Constant) and isinstance(condition.value, str)
    known = None if is_source else truth(condition)  # pytest evaluates a text
    if known is not None:
        return skip_unless(known, line) if unless else skip_if(known, line)
    skip = Skip(line, conditions=1)
    if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.Or):
        skip.conditions = len(condition.values)
    premise, negations = re.subn(r"^not |!(?==)", "", ast.unparse(condition))
    skip.premise = premise.replace("==", "=")  # as `!=` now reads
    skip.negated = (negations % 2 == 1) != unless
    return skip


def of_call(node: ast.expr, source: Namespace, *, guarded: bool = False) -> Skip | None:
    """A call, or an exception, that ends the test as skipped."""
    name = source.callee(node)
    match node:
        case ast.Call(ast.Attribute(owner)) if name in ("skip", "xfail"):
            is_skip = source.callee(owner) == "pytest"
        case ast.Call():
            is_skip = name in ("skip", "xfail", "skipTest", "SkipTest", "importorskip")
        case _:
            is_skip = name == "SkipTest"
    if not is_skip:
        return None
    conditions = 1 if guarded or name == "importorskip" else 0
    skip = Skip(node.lineno, conditions=conditions, expects_failure=name == "xfail")
    skip.tools = _tools(node, source)
    return skip


def _tools(condition: ast.AST, source: Namespace, hops: int = MAX_HOPS) -> Atoms:
    """The programs and packages that a condition looks for, itself or through the file's names."""
    found: set[str] = set()
    for node in walk(condition):
        match node:
            case ast.Call(_, [ast.Constant(str(tool)), *_]) if source.callee(node) in PROBES:
                found.add(literal(tool))
            case ast.Name(name) if name in source.optional:
                found |= set(map(literal, source.optional[name]))
            case ast.Name(name) if hops:
                definition = source.values.get(name) or source.functions.get(name)
                found |= _tools(definition, source, hops - 1) if definition else NOTHING
    return frozenset(found)


def of_decorator(
    mark: ast.expr, source: Namespace, path: str, snapshot: Snapshot, hops: int = MAX_HOPS
) -> Skip | None:
    """Any decorator, which is followed to its definition in this file or in another."""
    mark = source.resolve(mark)
    skip = of_mark(mark, source)
    if skip:
        return skip
    if isinstance(mark, ast.Lambda):
        return Skip(mark.lineno, expects_failure=True)
    callee = mark.func if isinstance(mark, ast.Call) else mark
    if not isinstance(callee, ast.Name | ast.Attribute):
        return None
    head, dot, rest = ast.unparse(callee).partition(".")
    if head in source.functions:
        skip = _within(source.functions[head], source)
    elif hops and (dot or head in source.origins):
        dotted = source.origins.get(head, head) + dot + rest
        name = dotted.rpartition(".")[2]
        found = _module(dotted.removesuffix(name), dirname(path), snapshot)
        if found:
            skip = of_decorator(_renamed(mark, name), *found, snapshot, hops - 1)
    if skip:
        skip.line = mark.lineno
    return skip


def _renamed(mark: ast.expr, name: str) -> ast.expr:
    """The mark as the module that defines it would write it."""
    there: ast.expr = ast.copy_location(ast.Name(name), mark)
    if isinstance(mark, ast.Call):
        there = ast.copy_location(ast.Call(there, mark.args, mark.keywords), mark)
    return there


def _within(decorator: Function, source: Namespace) -> Skip | None:
    """One that skips, or that catches the test's failure and does not retry."""
    nodes = walk(decorator)
    kinds = set(map(type, nodes))
    guarded = not kinds.isdisjoint((ast.If, ast.IfExp, ast.Try))
    for call in calls_in(decorator):
        is_mark = re.match(r"(pytest\.)?mark\.|unittest\.", ast.unparse(call.func))
        skip = of_call(call, source, guarded=guarded) or (is_mark and of_mark(call, source))
        if skip:
            skip.conditions = skip.conditions or int(guarded)
            return skip
    absorbs = any(isinstance(node, ast.Try) and swallows(node) for node in nodes)
    retries = not kinds.isdisjoint((ast.For, ast.While))
    return Skip(decorator.lineno, expects_failure=True) if absorbs and not retries else None


@lru_cache(maxsize=64)
def _module(dotted: str, folder: str, snapshot: Snapshot) -> tuple[Namespace, str] | None:
    """The repository's module of this name, as seen from a folder, if it speaks of skipping."""
    name = dotted.lstrip(".")
    if name.partition(".")[0] in LIBRARIES:
        return None
    module = dotted.removesuffix(".") if name else dotted
    for place in places(module, folder, lambda: roots_above(folder, snapshot.holds)):
        for path in filter(snapshot.holds, files_at(place)):
            content = snapshot.read(path) or b""
            tree = parse(content) if re.search(SKIPPING, content) else None
            return (Namespace(tree, decode(content)), path) if tree else None
    return None
