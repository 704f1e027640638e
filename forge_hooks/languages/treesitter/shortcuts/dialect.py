"""What the search for shortcuts must know of a grammar. The defaults suit those with braces."""

from __future__ import annotations

import re
from itertools import islice

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    descendants,
    enclosing,
    field,
    field_text,
    kind,
    parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from forge_hooks.languages.model.shortcuts import Stub, Suppression

# Kinds of node, in all the grammars.
BLOCKS = ("block", "statement_block", "statement_list", "constructor_body", "else_clause")
CALLS = ("call", "call_expression", "method_invocation", "macro_invocation", "new_expression")
MEMBERS = ("attribute", "member_expression")
RETURNS = ("return_statement", "return_expression")
RAISES = ("raise_statement", "throw_statement")
ASSIGNMENTS = ("assignment", "assignment_expression", "variable_declarator")
IFS = ("if_statement", "if_expression", "elif_clause")
TERNARIES = ("conditional_expression", "ternary_expression")
WRAPPERS = (
    "parenthesized_expression", "await", "await_expression", "expression_statement",
    "as_expression", "non_null_expression", "expression_list",
)  # fmt: skip
STRINGS = (
    "string", "template_string", "string_literal", "interpreted_string_literal",
    "raw_string_literal",
)  # fmt: skip
SCALARS = (
    "integer", "float", "number", "int_literal", "float_literal", "integer_literal",
    "decimal_integer_literal", "decimal_floating_point_literal", "true", "false", "none", "null",
    "undefined", "nil", "null_literal", "boolean_literal",
)  # fmt: skip
CONTAINERS = (
    "list", "tuple", "set", "dictionary", "array", "object", "pair", "unary_operator",
    "unary_expression", "parenthesized_expression", "expression_list", "case_pattern",
    "union_pattern", "tuple_pattern", "list_pattern",
)  # fmt: skip
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Patch:
    """A replacement of `owner.name`, or of a bare name, that holds within `scope`."""

    def __init__(self, node: Node, owner: str, name: str, scope: Node) -> None:
        self.node = node
        self.owner = owner
        self.name = name
        self.scope = scope
        self.fixture = ""  # if set, it holds only for the tests that ask for this


class Dialect:
    functions: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    test_probe = ""  # a pattern for the whole of an expression that asks whether tests are running
    breakpoint = ""  # a pattern for the whole of a statement that stops in a debugger

    def name_of(self, function: Node | None) -> str:
        return field_text(function, "name")

    def function_around(self, node: Node) -> str:
        """The name of the nearest function that has one."""
        around = (above for above in ancestors(node) if above.type in self.functions)
        return next(filter(None, map(self.name_of, around)), "")

    def docstring(self, _function: Node) -> Node | None:
        return None

    def is_idle(self, statement: Node) -> bool:
        """Whether it does nothing, as `pass` does."""
        return statement.type == "empty_statement"

    def raises(self, statement: Node) -> bool:
        return statement.type in RAISES

    def describe(self, stub: Stub, function: Node) -> None:
        """Fill in what the function's place says of it."""
        stub.owner = field_text(enclosing(function, self.classes), "name")
        stub.is_hook = bool(stub.owner)

    def catch_all(self, _node: Node) -> tuple[Node | None, Node, str] | None:
        """For a handler of every error: its body, what it guards, and its name for the error."""
        return None

    def patches(self, _node: Node) -> list[Patch]:
        """What a call or an assignment replaces with a stand-in."""
        return []

    def operands(self, _node: Node) -> list[Node]:
        """What an assertion compares. Nothing for any other node."""
        return []

    def suppression(self, _node: Node) -> Suppression | None:
        return None

    def defined_name(self, _node: Node) -> str:
        """What a member of a block defines, if a later one of that name would silently hide it."""
        return ""


def outward(node: Node, steps: int) -> list[Node]:
    """The node and the nearest ones around it."""
    return [node, *islice(ancestors(node), steps)]


def bare(node: Node) -> Node:
    """An expression without its brackets, `await` and casts."""
    while node.type in WRAPPERS and parts(node):
        if node.type == "expression_list" and len(parts(node)) > 1:
            break
        node = parts(node)[0]
    return node


def statements(block: Node | None) -> list[Node]:
    """Those of a block. Anything else stands for itself."""
    if block is None:
        return []
    if block.type not in BLOCKS:
        return [block]
    return [statement for part in parts(block) for statement in statements(part)]


def arguments(call: Node) -> list[Node]:
    return parts(field(call, "arguments"))


def chain(node: Node | None) -> list[str]:
    """The names in `a.b(1).c`, from the left."""
    node = node and bare(node)
    if kind(node) in MEMBERS:
        member = field_text(node, "attribute") or field_text(node, "property")
        return [*chain(field(node, "object")), member]
    if kind(node) in CALLS:
        return chain(field(node, "function") or field(node, "constructor"))
    return [text_of(node)] if kind(node) in ("identifier", "this") else []


def values(node: Node) -> tuple[str, ...] | None:
    """The values in a literal, however nested. None for anything that is computed."""
    if node.type in SCALARS or node.type == "property_identifier":
        return (text_of(node),)
    if node.type in STRINGS:
        if parts(node, "interpolation", "template_substitution"):
            return None
        pieces = parts(node)
        text = "".join(text_of(p) for p in pieces if not p.type.endswith(("_start", "_end")))
        return (re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), text),)
    if node.type in CONTAINERS:
        inner = parts(node)
    elif node.type in CALLS and _wraps_value(node):
        inner = arguments(node)
    else:
        return None
    found = [values(part) for part in inner]
    return None if None in found else tuple(value for each in found for value in each or ())


def _wraps_value(call: Node) -> bool:
    """`Decimal("1.5")`, `Some(1)`, `Promise.resolve(1)` and `dict()`."""
    name = ".".join(chain(call))
    is_type = name.isidentifier() and name[0].isupper() and bool(arguments(call))
    return is_type or name in ("Promise.resolve", "dict", "list", "set")


def assigned(node: Node) -> tuple[Node | None, Node | None]:
    """The target and the value of an assignment or a declaration."""
    return field(node, "left") or field(node, "name"), field(node, "right") or field(node, "value")


def last_value(variable: Node, function: Node) -> Node | None:
    """What the function has last assigned to a variable, before this use of it."""
    earlier = (node for node in descendants(function) if node.end_byte <= variable.start_byte)
    pairs = [assigned(node) for node in earlier if node.type in ASSIGNMENTS]
    return next((v for target, v in reversed(pairs) if text_of(target) == text_of(variable)), None)


def arms(conditional: Node) -> tuple[Node | None, list[Node]]:
    """The condition of an `if` or a ternary, and its arms. The first is taken when it holds."""
    if conditional.type == "conditional_expression":  # Python's, which names no fields
        then, condition, *otherwise = parts(conditional)
        return condition, [then, *otherwise]
    names = ("consequence", "alternative")
    found = [arm for name in names for arm in conditional.children_by_field_name(name)]
    return field(conditional, "condition"), found
