"""Statements that fail a Python test, and those that keep a failure from getting out."""

from __future__ import annotations

import ast

from forge_hooks.languages.python.nodes import last_name, walk
from forge_hooks.languages.python.tests.nodes import items_of, truth

ANY_ERROR = {"Exception", "BaseException"}
CATCHES_FAILURE = {"AssertionError", *ANY_ERROR}


def is_failure(node: ast.AST) -> bool:
    match node:
        case ast.Assert(condition):
            return truth(condition) is False
        case ast.Raise(error):
            return last_name(error) == "AssertionError"
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("pytest" | "self"), "fail"))):
            return True
    return False


def _passes_on(node: ast.AST) -> bool:
    return is_failure(node) or (isinstance(node, ast.Raise) and last_name(node.exc) != "SkipTest")


def catches_failure(errors: ast.expr | None) -> bool:
    """Whether these kinds of error take in a failed assertion. A bare `except` has none."""
    return errors is None or not CATCHES_FAILURE.isdisjoint(map(last_name, items_of(errors)))


def swallows(node: ast.Try) -> bool:
    quiet = (h for h in node.handlers if not any(map(_passes_on, walk(h))))
    always_returns = any(isinstance(step, ast.Return) for step in node.finalbody)
    return always_returns or any(catches_failure(handler.type) for handler in quiet)
