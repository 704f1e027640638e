"""The statements of JavaScript and TypeScript. Probes in the source survive any transpiler."""

from __future__ import annotations

import re
from importlib.resources import files

from tree_sitter import Node

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.edits import Edit, apply
from forge_hooks.languages.model.statements import ARITHMETIC_SWAPS, PRAGMA, Dialect, exchanging
from forge_hooks.languages.treesitter.nodes import field, field_text, kind

LISTS = ("program", "statement_block", "switch_case", "switch_default")
RUNNING = {
    "expression_statement", "return_statement", "throw_statement", "break_statement",
    "continue_statement", "if_statement", "for_statement", "for_in_statement", "while_statement",
    "do_statement", "switch_statement", "lexical_declaration", "variable_declaration",
}  # fmt: skip
# A condition under which code is not meant to run in this test run.
ELSEWHERE = re.compile(r"process\.(platform|version)|require\.main|import\.meta\.(main|vitest)")
# Gives the function in `probe/hits.js`, or one that does nothing. Test sandboxes hide our globals,
# but each passes `process` on. Node has loaded the file already; Bun loads it here.
RECORDER = (
    "(function(p){return p&&(p.__forge__||p.getBuiltinModule&&p.env.FORGE_RECORDER&&"
    "p.getBuiltinModule('module').createRequire('/')(p.env.FORGE_RECORDER))||Object})"
    "(globalThis.process)"
)
PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:#!.*\n)?")  # nothing may come before these


class ScriptDialect(Dialect):
    functions = (
        "function_declaration", "function_expression", "arrow_function", "method_definition",
        "generator_function", "generator_function_declaration",
    )  # fmt: skip
    classes = ("class_declaration", "abstract_class_declaration", "class")
    types = (
        "type_annotation", "type_arguments", "type_parameters", "interface_declaration",
        "type_alias_declaration", "ambient_declaration",
    )  # fmt: skip
    numbers = ("number",)
    operations = ("binary_expression", "augmented_assignment_expression")
    swaps = (
        ARITHMETIC_SWAPS
        | {"%": "*", "in": "==="}
        | exchanging(("&&", "||"), ("===", "!=="), ("true", "false"))
    )
    null = "undefined"
    false = "false"
    negation = "!"
    nothing = ";"

    def is_statement(self, node: Node) -> bool:
        if node.type not in RUNNING:
            return node.type == "statement_block" or _is_arrow_result(node)
        if kind(node.parent) == "for_statement":
            return node == field(node.parent, "body")
        return kind(node.parent) not in ("export_statement", "labeled_statement")

    def runs(self, statement: Node) -> bool:
        directive = statement.type == "expression_statement" and text_of(statement)[0] in "'\""
        return statement.type != "statement_block" and not directive

    def is_excused(self, node: Node) -> bool:
        before = node.prev_named_sibling
        if before and before.type == "comment" and PRAGMA.search(before.text or b""):
            return True
        return node.type == "if_statement" and bool(ELSEWHERE.search(field_text(node, "condition")))

    def probe(self, statement: Node, number: int) -> tuple[Edit, Edit]:
        hit = _hit(number)
        if _is_arrow_result(statement):
            return Edit.around(statement, f"({hit},", ")")
        if kind(statement.parent) in LISTS:
            return Edit.around(statement, f";{hit};")
        return Edit.around(statement, f"{{{hit};", "}")

    def prologue(self, root: Node, log: str, number: int) -> Edit:
        """It goes last, as directives must come first. The recorder knows the log already."""
        return Edit.inserting(root.end_byte, f"\n;{_hit(number)};\n")

    def distorted(self, expression: str) -> str:
        code = files("forge_hooks.languages.javascript").joinpath("distort.js").read_text()
        return f"({' '.join(code.split())})(({expression}))"

    def unchecked(self, content: bytes) -> bytes:
        preamble = PREAMBLE.match(content)
        start = preamble.end() if preamble else 0
        return apply(content, [Edit.inserting(start, "/* eslint-disable */ // @ts-nocheck\n")])


def _hit(number: int) -> str:
    return f"{RECORDER}({number},globalThis)"


def _is_arrow_result(node: Node) -> bool:
    is_body = kind(node.parent) == "arrow_function" and node == field(node.parent, "body")
    return is_body and node.type != "statement_block"


DIALECT: Dialect = ScriptDialect()
