"""The special methods that operators and some well-known functions call: `a + b` uses `__add__`."""

from __future__ import annotations

import ast

from forge_hooks.languages.model.outline import BUILTIN, CALLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.python.outline.uses import UseCollector

ARITHMETIC = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}
# The method of the left operand, and that of the right one.
BINARY: dict[type, tuple[str, str]] = {
    **{kind: (f"__{name}__", f"__r{name}__") for kind, name in ARITHMETIC.items()},
    ast.Eq: ("__eq__", ""),
    ast.NotEq: ("__ne__", ""),
    ast.Is: ("", ""),
    ast.IsNot: ("", ""),
    ast.Lt: ("__lt__", "__gt__"),
    ast.Gt: ("__gt__", "__lt__"),
    ast.LtE: ("__le__", "__ge__"),
    ast.GtE: ("__ge__", "__le__"),
    ast.In: ("", "__contains__"),
    ast.NotIn: ("", "__contains__"),
}
UNARY = {ast.USub: "__neg__", ast.UAdd: "__pos__", ast.Invert: "__invert__", ast.Not: ""}
SUBSCRIPT = {ast.Load: "__getitem__", ast.Store: "__setitem__", ast.Del: "__delitem__"}
NAMESAKES = (
    "abs", "bool", "dir", "float", "hash", "int", "iter", "len", "next", "repr", "reversed",
    "round", "str",
)  # fmt: skip
PICKLING = ("__reduce_ex__", "__reduce__", "__getnewargs__", "__getstate__", "__setstate__")
# What a function calls on its first argument.
FUNCTIONS = {
    **{name: (f"__{name}__",) for name in NAMESAKES},
    **dict.fromkeys(("list", "set", "sorted", "tuple"), ("__iter__",)),
    **dict.fromkeys(("copy", "copy.copy"), ("__copy__", *PICKLING)),
    **dict.fromkeys(("deepcopy", "copy.deepcopy"), ("__deepcopy__", *PICKLING)),
    "pickle.dumps": PICKLING,
}


def binary(walker: UseCollector, node: ast.BinOp, how: int) -> str:
    text = getattr(node.left, "value", None)
    if type(text) is str and "%r" in text:
        walker.imply("", "__repr__", node, how)
    held = _operation(walker, node.left, node.op, node.right, how)
    return held if held == BUILTIN else ""


def comparison(walker: UseCollector, node: ast.Compare, how: int) -> None:
    _operation(walker, node.left, node.ops[0], node.comparators[0], how)
    walker.each(node.comparators[1:], how)


def augmented(walker: UseCollector, node: ast.AugAssign, how: int) -> None:
    held = _operation(walker, node.target, node.op, node.value, how)
    walker.imply(held, f"__i{ARITHMETIC[type(node.op)]}__", node, how)


def unary(walker: UseCollector, node: ast.UnaryOp, how: int) -> None:
    walker.imply(walker.visit(node.operand, how), UNARY[type(node.op)], node, how)


def subscript(walker: UseCollector, node: ast.Subscript, how: int) -> None:
    walker.imply(walker.visit(node.value, how), SUBSCRIPT[type(node.ctx)], node, how)
    if type(node.slice) is not ast.Constant:
        walker.visit(node.slice, how & ~CALLED)


def formatted(walker: UseCollector, node: ast.FormattedValue, how: int) -> None:
    method = "__repr__" if node.conversion == ord("r") else "__str__"
    walker.imply(walker.visit(node.value, how), method, node, how)
    walker.visit(node.format_spec, how)


def _operation(
    walker: UseCollector, left: ast.expr, operator: ast.AST, right: ast.expr, how: int
) -> str:
    """The type of the left operand."""
    forward, reflected = BINARY[type(operator)]
    held = walker.visit(left, how)
    walker.imply(held, forward, left, how)
    if type(right) is not ast.Constant:
        walker.imply(walker.visit(right, how), reflected, right, how)
    return held
