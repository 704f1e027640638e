"""A coroutine that is used without `await`, and `await` on what is no coroutine."""

from __future__ import annotations

import ast
import re

from forge_hooks.languages.model.candidates import MISSING_AWAIT, NOT_AWAITABLE
from forge_hooks.languages.python import ty
from forge_hooks.languages.python.nodes import last_name, statements, walk
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import binders, callees, displayed, scopes
from forge_hooks.languages.python.undefined.callees import Callee
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.project import Project

COROUTINE = "CoroutineType["
PLAIN_VALUES = (
    ast.Constant, ast.BinOp, ast.Compare, ast.JoinedStr, ast.List, ast.ListComp, ast.Dict,
    ast.DictComp, ast.Tuple,
)  # fmt: skip
# Types that a coroutine could be meant for, as in `create_task(load())`.
MAY_WANT_COROUTINE = r"Await|Corou|Future|Task|Generator|Async|Callable|->|Unknown|Any"


def is_about_a_coroutine(said: ty.Diagnostic) -> bool:
    """Whether ty complains of a coroutine in the place of its result."""
    if said.rule not in (*ty.MISUSES, ty.ATTRIBUTE) or COROUTINE not in said.message:
        return False
    # An abstract `async def` has no `yield`, though each subclass makes it a generator.
    if re.search(r"async-iterable|`(?:__anext__|__aiter__|aclose|asend)`", said.message):
        return False
    others = [kind for kind in said.quoted if not kind.startswith(COROUTINE)]
    if len(others) == len(said.quoted):
        return False
    return said.rule == ty.ATTRIBUTE or not re.search(MAY_WANT_COROUTINE, " ".join(others))


def missing(project: Project, source: Source, value: ast.AST) -> NodeCandidate | None:
    """The candidate for a call whose coroutine is misused, or for the variable that holds it."""
    call = value
    if isinstance(value, ast.Name):
        bound = scopes.lookup(source, value, value.id)[1]
        call = getattr(source.parent(bound[0]), "value", value) if len(bound) == 1 else value
    if not isinstance(call, ast.Call):
        return None
    callee = callees.callee_of(project, source, call)
    if (callee and callee.is_altered) or _may_be_swapped(project, call):
        return None
    return unawaited(source, call, at=value)


def unawaited(source: Source, call: ast.Call, at: ast.AST) -> NodeCandidate:
    name = last_name(call.func)
    message = f"{name}() is a coroutine, and is not awaited"
    return NodeCandidate(MISSING_AWAIT, source, call.func if at is call else at, name, message, "")


def needless(project: Project, source: Source, node: ast.Await, kind: str) -> NodeCandidate | None:
    """The candidate for `await` on a `kind` of value. None if it may be awaitable after all."""
    value = node.value
    name = last_name(value)
    if kind.startswith(("bound method ", "def ")):
        message = f"{name} is awaited without being called"
        return NodeCandidate(NOT_AWAITABLE, source, value, name, message, f"call it: {name}()")
    is_plain = kind == "None" or (" | " not in kind and displayed.class_names(kind))
    if not is_plain or not isinstance(value, ast.Call) or _may_be_swapped(project, value):
        return None
    callee = callees.callee_of(project, source, value)
    possible = [callee] if callee else []
    if isinstance(value.func, ast.Attribute):  # a subclass may have made it a coroutine
        possible += callees.methods_named(project, name)
    if any(each.is_async or each.is_altered or _returns_a_call(each) for each in possible):
        return None
    return not_awaitable(source, value) if possible or kind == "None" else None


def on_plain_function(project: Project, source: Source, node: ast.Await) -> NodeCandidate | None:
    """The candidate for `await` on an unannotated function that returns only plain values."""
    call = node.value
    callee = callees.callee_of(project, source, call) if isinstance(call, ast.Call) else None
    if not (callee and callee.node and isinstance(call, ast.Call)) or callee.is_async:
        return None
    if callee.is_method and _is_blank(callee.node.body[-1]):
        return None  # a hook, for subclasses to fill in
    inside = walk(callee.node)
    results = [each.value for each in inside if isinstance(each, ast.Return) and each.value]
    if callee.node.name == "__init__" or not all(isinstance(r, PLAIN_VALUES) for r in results):
        return None
    if callee.node.returns or any(isinstance(each, ast.Yield | ast.YieldFrom) for each in inside):
        return None
    return needless(project, source, node, "None")


def not_awaitable(source: Source, call: ast.Call) -> NodeCandidate:
    name = last_name(call.func)
    message = f"{name}() is awaited, and is no coroutine"
    return NodeCandidate(NOT_AWAITABLE, source, call.func, name, message, "")


def _is_blank(statement: ast.stmt) -> bool:
    """`pass`, `...`, a docstring or `raise`."""
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass | ast.Raise)


def _returns_a_call(callee: Callee) -> bool:
    """`def load(self) -> Order: return self._request()` often passes a coroutine on."""
    if not callee.node:
        return False
    returned = (node.value for node in statements(callee.node) if isinstance(node, ast.Return))
    return any(isinstance(value, ast.Call) for value in returned)


def _may_be_swapped(project: Project, call: ast.Call) -> bool:
    """Whether an assignment such as `client.load = Mock()` may have replaced the method."""
    if not isinstance(call.func, ast.Attribute):
        return False
    return last_name(call.func.value) in binders.attached_to(project, call.func.attr)
