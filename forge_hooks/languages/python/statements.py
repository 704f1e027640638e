"""Python's statements, and the probes that tell which test ran them."""

from __future__ import annotations

import re
from importlib.resources import files

from tree_sitter import Node

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.edits import Edit
from forge_hooks.languages.model.statements import ARITHMETIC_SWAPS, PRAGMA, Dialect, exchanging
from forge_hooks.languages.treesitter.nodes import field, field_text, kind, parts

# Each compound statement, with the field that it evaluates first.
HEADS = {
    "if_statement": "condition",
    "elif_clause": "condition",
    "while_statement": "condition",
    "for_statement": "right",
    "match_statement": "subject",
}
SIMPLE = {
    "expression_statement", "return_statement", "raise_statement", "assert_statement",
    "delete_statement", "break_statement", "continue_statement",
}  # fmt: skip
# A condition under which code is not meant to run in this test run.
ELSEWHERE = re.compile(
    r"TYPE_CHECKING|__name__ *== *.__main__|sys\.(platform|version_info|implementation)|os\.name"
    r"|platform\.\w+\(|\b_?(IS_)?(WIN|WINDOWS|WIN32|MACOS|CYGWIN|PYPY|PY\d+)\b"
)
UNREACHED = re.compile(r"raise (NotImplementedError|AssertionError)|(\w+\.)?assert_never\(")


class PythonDialect(Dialect):
    functions = ("function_definition",)
    classes = ("class_definition",)
    types = ("type", "type_parameter")
    numbers = ("integer",)
    operations = (
        "binary_operator",
        "boolean_operator",
        "comparison_operator",
        "augmented_assignment",
    )
    swaps = (
        ARITHMETIC_SWAPS
        | {"//": "*", "%": "//", "**": "*", "&": "|"}
        | exchanging(("<<", ">>"), ("and", "or"), ("in", "not in"), ("is", "is not"))
        | exchanging(("True", "False"))
    )
    null = "None"
    false = "False"
    negation = "not "
    nothing = "pass"

    def is_statement(self, node: Node) -> bool:
        held = kind(node.parent) in ("module", "block")
        return node.is_named and (held or node.type in ("elif_clause", "else_clause", "block"))

    def runs(self, statement: Node) -> bool:
        if statement.type != "expression_statement":
            return statement.type in SIMPLE or statement.type in (*HEADS, "with_statement")
        inner = statement.named_children[0]
        declares = inner.type == "assignment" and not field(inner, "right")
        return not declares and inner.type not in ("string", "concatenated_string", "ellipsis")

    def is_excused(self, node: Node) -> bool:
        if node.type == "module" or not (self.is_statement(node) or "clause" in node.type):
            return False
        if node.type != "block" and PRAGMA.search(_first_line(node)):
            return True
        if node.type in ("if_statement", "elif_clause"):
            return bool(ELSEWHERE.search(field_text(node, "condition")))
        if node.type == "except_clause":
            return bool(re.search(rb"ImportError|ModuleNotFoundError", _first_line(node)))
        return node.type in SIMPLE and bool(UNREACHED.match(text_of(node)))

    def probe(self, statement: Node, number: int) -> tuple[Edit, Edit]:
        if statement.type in SIMPLE:
            return Edit.around(statement, f"__forge__({number}); ")
        return Edit.around(_head(statement), f"(__forge__({number}) or (", "))")

    def prologue(self, root: Node, log: str, number: int) -> Edit:
        """It needs nothing from the environment, so it works in any process that a test starts."""
        opening = (node for node in root.named_children if not _must_come_first(node))
        first = next(opening)
        recorder = files("forge_hooks.languages.python").joinpath("hits.py").read_text()
        code = (
            f"__forge__ = {{'__name__': 'forge', 'LOG': {log!a}}}; exec({recorder!a}, __forge__); "
            f"__forge__ = __forge__['hit']; __forge__({number})"
        )
        is_simple = first.type in SIMPLE or "import" in first.type  # then no line needs to move
        return Edit.inserting(first.start_byte, code + ("; " if is_simple else "\n"))

    def distorted(self, expression: str) -> str:
        code = files("forge_hooks.languages.python").joinpath("distort.py").read_text()
        function = f"globals().get('__distort__') or exec({code!a}, globals()) or __distort__"
        return f"({function})(({expression}))"

    def unchecked(self, content: bytes) -> bytes:
        return content


def _must_come_first(node: Node) -> bool:
    is_text = node.type == "expression_statement" and "string" in node.named_children[0].type
    return is_text or node.type in ("comment", "future_import_statement")


def _first_line(node: Node) -> bytes:
    """With its comment, which after a simple statement is the next node."""
    after = node.next_named_sibling
    beside = after.text if after and after.start_point.row == node.start_point.row else b""
    return (node.text or b"").partition(b"\n")[0] + (beside or b"")


def _head(statement: Node) -> Node:
    """The expression that a compound statement evaluates first."""
    if statement.type in HEADS:
        return statement.children_by_field_name(HEADS[statement.type])[0]
    head = parts(statement, "with_clause")[0]
    wrappers = ("with_clause", "with_item", "as_pattern", "parenthesized_expression", "tuple")
    while head.type in wrappers and parts(head):
        head = parts(head)[0]
    return head


DIALECT: Dialect = PythonDialect()
