"""Small questions about Python's syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from forge_hooks.languages.model import constants
from forge_hooks.languages.python.nodes import walk


def items_of(node: ast.expr) -> list[ast.expr]:
    """The items of a list or a tuple. Any other expression is its own only item."""
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]


def keyword_values(node: ast.expr, name: str) -> list[ast.expr]:
    """What a call passes by that name."""
    keywords = node.keywords if isinstance(node, ast.Call) else []
    return [keyword.value for keyword in keywords if keyword.arg == name]


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in walk(node) if isinstance(part, ast.Name)}


def calls_in(node: ast.AST) -> Iterator[ast.Call]:
    return (part for part in walk(node) if isinstance(part, ast.Call))


def truth(node: ast.expr) -> bool | None:
    """Whether a condition always holds, never holds, or (None) depends on something."""
    match node:
        case ast.Constant(value):
            return bool(value)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return None if any(isinstance(item, ast.Starred) for item in items) else bool(items)
        case ast.Lambda() | ast.GeneratorExp() | ast.JoinedStr([ast.Constant(), *_]):
            return True
        case ast.Call(ast.Name("all"), [ast.GeneratorExp(_, [source, *_])]):
            return True if truth(source.iter) is False else None
        case ast.Call(ast.Name("range"), [ast.Constant(count)]):
            return bool(count)
        case ast.UnaryOp(ast.Not(), operand):
            return constants.negation(truth(operand))
        case ast.BoolOp(ast.And(), operands):
            return constants.conjunction(map(truth, operands))
        case ast.BoolOp(ast.Or(), operands):
            return constants.disjunction(map(truth, operands))
        case ast.Compare(ast.Constant(left), [ast.Eq() | ast.NotEq() as op], [ast.Constant(right)]):
            return (left == right) == isinstance(op, ast.Eq)
    return None
