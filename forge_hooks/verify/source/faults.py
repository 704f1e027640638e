"""The small faults that can be planted in a statement."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.statements import Dialect, Statement
from forge_hooks.languages.treesitter.nodes import field, first, kind, parts

Fault = tuple[str, Node, str]  # its kind, the node to replace, and the replacement

# From the kind that a test is likeliest to notice to the least likely.
KINDS = ("condition", "result", "operator", "effect", "constant", "value")
SUBTLE = ("operator", "constant")  # these may happen to change nothing
BLUNT = "value"  # it mostly crashes the code, which even a test with no assertion notices

# No sensible test pins these down.
REMARK = re.compile(
    r"(\w+\.)*_?(log|logger|logging|LOG|LOGGER|console|warnings)\.\w+\(|assert\b"
    r"|(\w+\.)*(debug|warn|deprecate|sleep|flush)\("
)
TUNING = re.compile(r"stacklevel|timeout|maxsize|(buf|buffer|chunk)_?size", re.IGNORECASE)
EMPTY = ("None", "null", "undefined", "NotImplemented")
TEXT_COMPARISONS = ("==", "!=", "===", "!==", "in", "not in")  # the only ones swapped beside text

# Kinds of node, in both grammars.
LOOPS = ("while_statement", "do_statement", "for_statement")
YIELDS = ("yield", "yield_expression")
CALLS = ("call", "call_expression", "await", "await_expression")
UPDATES = ("augmented_assignment", "augmented_assignment_expression", "update_expression")
HOLDERS = ("assignment", "assignment_expression", "variable_declarator", "keyword_argument", "pair")
MEMBERS = ("attribute", "subscript", "member_expression", "subscript_expression")
EXITS = ("raise_statement", "throw_statement", "break_statement", "continue_statement")


def faults(statement: Statement, dialect: Dialect) -> Iterator[Fault]:
    node = statement.node
    if REMARK.match(text_of(node)):
        return
    if node.type in (*EXITS, "delete_statement"):
        yield "effect", node, dialect.nothing
        return
    yield from _of_whole(node, dialect)
    for part in statement.parts:
        yield from _of_condition(part, dialect)
        yield from _of_part(part, dialect)


def _of_whole(node: Node, dialect: Dialect) -> Iterator[Fault]:
    inner = first(node)
    if node.type == "return_statement":
        if inner is None:
            yield "effect", node, dialect.nothing
        elif text_of(inner) not in (*EMPTY, *dialect.swaps):
            yield "result", inner, dialect.null
    elif kind(node.parent) == "arrow_function":
        yield "result", node, dialect.null
    elif node.type == "expression_statement":
        if kind(inner) in YIELDS:
            yield BLUNT, node, dialect.nothing
        # Dropping an assignment to a plain name would only raise a name error.
        elif kind(inner) in CALLS + UPDATES or kind(field(inner, "left")) in MEMBERS:
            yield "effect", node, dialect.nothing
    elif node.type.startswith("for_") and (items := field(node, "right")):
        yield "effect", items, "[]"


def _of_condition(node: Node, dialect: Dialect) -> Iterator[Fault]:
    condition = _condition(node)
    if not condition:
        return
    if node.type in LOOPS:  # with the opposite condition it might never end
        yield "condition", condition, f"({dialect.false})"
    else:
        yield "condition", condition, f"({dialect.negation}({text_of(condition)}))"


def _condition(node: Node) -> Node | None:
    if node.type in ("conditional_expression", "if_clause"):  # Python's, which name no fields
        inner = parts(node)
        return inner[len(inner) // 2]
    return None if node.type == "for_statement" else field(node, "condition")


def _of_part(node: Node, dialect: Dialect) -> Iterator[Fault]:
    parent = node.parent
    if parent is None or _is_tuning(parent):
        return
    if not node.is_named:
        if _is_swappable(node, parent, dialect):
            yield "operator", node, dialect.swaps[node.type]
    elif node.type in ("true", "false"):
        yield "constant", node, dialect.swaps[text_of(node)]
    elif node.type in dialect.numbers and re.fullmatch(r"[0-9]{1,100}", text_of(node)):
        yield "constant", node, str(int(text_of(node)) + 1)
    elif _is_value(node, parent) and text_of(node) not in EMPTY:
        yield BLUNT, node, dialect.null


def _is_swappable(operator: Node, operation: Node, dialect: Dialect) -> bool:
    if operation.type not in dialect.operations or operator.type not in dialect.swaps:
        return False
    is_about_text = any("string" in operand.type for operand in operation.children)
    return operator.type in TEXT_COMPARISONS or not is_about_text


def _is_tuning(parent: Node) -> bool:
    return bool(TUNING.search(text_of(field(parent, "name") or field(parent, "key"))))


def _is_value(node: Node, parent: Node) -> bool:
    """What is assigned or passed, unless it is text or a function."""
    if re.search("string|function|lambda|splat|spread|keyword_argument|generator", node.type):
        return False
    if parent.type in ("argument_list", "arguments"):
        return not re.match(r"(\w+\.)?(cast|isinstance|super)\(", text_of(parent.parent))
    return parent.type in HOLDERS and node in (field(parent, "right"), field(parent, "value"))
