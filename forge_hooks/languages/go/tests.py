"""The tests of `go test`, with testify's assertions and suites."""

from __future__ import annotations

import re
from functools import partial
from posixpath import basename

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.assertions import Assertion, Reach
from forge_hooks.languages.model.collection import Collection
from forge_hooks.languages.model.tests import Body, Function, Override, Skip, TestFile
from forge_hooks.languages.treesitter.nodes import descendants, field, field_text, line_of, parts
from forge_hooks.languages.treesitter.tests.nodes import Chain, bare, lines_of, parse
from forge_hooks.languages.treesitter.tests.walker import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

FAILING = ("Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")
TESTIFY = ("assert", "require")
SUITE_METHODS = r"(Not|No)?(Equal|True|False|Nil|Error|Contains|Len|Empty|Greater|Less|Panics)\w*"
UNARY_METHODS = r"(Not|No)?(Nil|Error|Empty|True|False|Zero)f?"  # what follows is a message
TEST_STATE = r"t\w?|b|\w+\.T\(\)"  # testify's first argument
TABLE_TYPE = r"(\[\]|map\[string\])(struct\b|\w*([cC]ase|[tT]est)\b)"


def read(path: str, content: bytes, collection: Collection) -> TestFile | None:
    tree = parse("go", content)
    if tree is None:
        return None
    variables = parts(tree, "var_declaration", "const_declaration")
    shared = {
        field_text(spec, "name"): values[0]
        for variable in variables
        for spec in descendants(variable)
        if spec.type.endswith("_spec") and (values := parts(field(spec, "value")))
    }
    declarations = parts(tree, "function_declaration", "method_declaration")
    functions = [_function(node, shared) for node in declarations]
    constraints = [
        Skip(line_of(comment), conditions=0 if "ignore" in text_of(comment).split() else 1)
        for comment in parts(tree, "comment")
        if text_of(comment).startswith("//go:build")
    ]
    name = basename(path)
    for function in functions:
        function.skips += constraints
        if not name.endswith("_test.go") or name[0] in "._" or "/testdata/" in f"/{path}":
            function.hidden = "`go test` does not read a file of that name"
    return TestFile(path, functions, map(text_of, variables))


def _function(node: Node, shared: dict[str, Node]) -> Function:
    title = field_text(node, "name")
    source = text_of(node)
    is_test = bool(re.match(r"(Test|Fuzz)(?![a-z])", title)) and title != "TestMain"
    owner = re.findall(r"(\w+)\)", field_text(node, "receiver"))
    read = partial(_body, node, shared)
    function = Function(owner, title, lines_of(node), source, read, is_test=is_test)
    if title == "TestMain" and _hides_outcome(source):
        what = "lets the run pass whatever the tests say"
        function.override = Override("exit-status-forced", what, function.line)
    return function


def _hides_outcome(main: str) -> bool:
    """A `TestMain` that never uses its argument, or that always ends in success."""
    return not re.search(r"(?s)\((\w+) \*.*\b\1\b", main) or "\n\tos.Exit(0)" in main


def _body(node: Node, shared: dict[str, Node]) -> Body:
    return GoWalker(shared).read(field(node, "body"))


class GoWalker(Walker):
    def asserted_by(self, chain: Chain, node: Node) -> list[Assertion]:
        operands = chain.arguments
        if not operands or len(chain.links) < 2:
            return []
        if chain.owner in TESTIFY:
            if re.fullmatch(TEST_STATE, text_of(operands[0])):
                operands = operands[1:]
        elif chain.owner not in ("s", "suite") or not re.fullmatch(SUITE_METHODS, chain.name):
            return []
        if re.fullmatch(UNARY_METHODS, chain.name):
            operands = operands[:1]
        return self.claims.of_matcher(chain.name, operands) if operands else []

    def fails(self, chain: Chain) -> bool:
        is_message = chain.name == "Error" and not chain.arguments  # as in `err.Error()`
        if chain.name not in FAILING or is_message or chain.owner in ("fmt", "errors", "http"):
            return False
        return chain.owner not in TESTIFY or chain.name.startswith("Fail")

    def skip(self, chain: Chain, line: int) -> Skip | None:
        is_skip = len(chain.links) > 1 and chain.name in ("Skip", "Skipf", "SkipNow")
        return Skip(line) if is_skip else None

    def rows(self, node: Node) -> list[Node]:
        """A table is a slice or a map of structs that are declared for the purpose."""
        if node.type == "identifier":
            node = self.variables.value(node)
        if node.type == "composite_literal" and re.match(TABLE_TYPE, field_text(node, "type")):
            return [bare(row) for row in parts(field(node, "body"))]
        return []

    def walk(self, node: Node, reach: Reach) -> Reach:
        """A `case` that fails the test is an assertion, as an `if` is."""
        if node.type == "expression_case" and self.leads_to_failure(parts(node)[-1]):
            condition = parts(field(node, "value"))[0]
            self.record(self.claims.of_condition(condition, holds=False), condition, reach)
        return super().walk(node, reach)
