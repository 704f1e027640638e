"""The tests of JUnit and TestNG, with AssertJ, Truth, Hamcrest and Mockito."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.assertions import EXACT, PARTIAL, VAGUE, Assertion, Reach
from forge_hooks.languages.model.atoms import literal, texts
from forge_hooks.languages.model.collection import Collection
from forge_hooks.languages.model.tests import Body, Function, Skip, TestFile, skip_if, skip_unless
from forge_hooks.languages.treesitter.nodes import (
    descendants,
    field,
    field_text,
    first,
    has_token,
    line_of,
    parts,
)
from forge_hooks.languages.treesitter.tests.nodes import Chain, chain_of, lines_of, parse, truth
from forge_hooks.languages.treesitter.tests.walker import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

TEST_MARK = r"@([\w.]*Test|TestFactory|TestTemplate|Theory|Property)\b"
JUNIT = r"assert(Not)?(Equals|Same|Null|True|False|ArrayEquals|IterableEquals|InstanceOf)"
ANY_ERROR = ("Exception.class", "Throwable.class")


def read(path: str, content: bytes, collection: Collection) -> TestFile | None:
    tree = parse("java", content)
    return TestFile(path, list(_members(tree, [], [], by_name=False))) if tree else None


def _members(
    parent: Node, scope: list[str], outer: list[Node], *, by_name: bool
) -> Iterator[Function]:
    """`by_name` is for JUnit 3, where a test has no annotation."""
    for node in parts(parent):
        name = field_text(node, "name")
        body = field(node, "body")
        modifiers = first(node, "modifiers")
        marks = parts(modifiers)
        if node.type == "class_declaration" and body:
            old_style = field_text(node, "superclass").endswith("TestCase")
            yield from _members(body, [*scope, name], [*outer, *marks], by_name=old_style)
        elif node.type == "method_declaration":
            marked = any(re.match(TEST_MARK, text_of(mark)) for mark in marks)
            is_test = marked or (by_name and name.startswith("test"))
            read = partial(_body, node, marks)
            function = Function(scope, name, lines_of(node), text_of(node), read, is_test=is_test)
            function.skips = list(_skips([*outer, *marks]))
            if modifiers and (has_token(modifiers, "private") or has_token(modifiers, "static")):
                function.hidden = "JUnit passes over a private or static method"
            yield function


def _skips(marks: list[Node]) -> Iterator[Skip]:
    for mark in marks:
        if re.match(r"@([\w.]+\.)?((Disabled|Ignore)\b|Test\(.*enabled *= *false)", text_of(mark)):
            yield Skip(line_of(mark))
        elif re.match(r"@([\w.]+\.)?(Dis|En)abled[A-Z]", text_of(mark)):
            yield Skip(line_of(mark), conditions=1)


def _body(node: Node, marks: list[Node]) -> Body:
    walker = Java({})
    for row in map(walker.atoms, _rows(marks)):
        walker.body.cases.append(row)
        cells = (cell for text in texts(row) for cell in text.split(","))  # as in `@CsvSource`
        walker.body.atoms |= {literal(cell.strip()) for cell in cells}
    body = walker.read(field(node, "body"))
    for mark in marks:
        if re.match(r"@Test\(.*expected", text_of(mark)):
            body.record(Assertion(PARTIAL, body.atoms), Reach(), line_of(mark), text_of(mark))
    return body


def _rows(marks: list[Node]) -> Iterator[Node]:
    """The cases that `@ValueSource` and its kin list."""
    sources = (mark for mark in marks if "Source" in field_text(mark, "name"))
    for node in (node for source in sources for node in descendants(source)):
        if node.type == "element_value_array_initializer":
            yield from parts(node)


class Java(Walker):
    def asserted_by(self, chain: Chain, node: Node) -> list[Assertion]:
        if not chain.calls or not chain.calls[0].arguments:
            return []
        opening = chain.calls[0]
        last = chain.calls[-1]
        name = opening.name
        arguments = opening.arguments
        if name.startswith("assertThrows") and len(arguments) > 1:
            error, attempt = arguments[:2]
            strength = VAGUE if text_of(error) in ANY_ERROR else PARTIAL
            return [Assertion(strength, self.atoms(attempt), self.atoms(error))]
        if name == "assertThat" and len(arguments) > 1:
            return self._hamcrest(arguments[-2], chain_of(arguments[-1]))
        if name.startswith(("assertThat", "assertWith")) and last is not opening:
            subject = next((call for call in chain.calls if call.name == "that"), opening)
            operands = [*subject.arguments[:1], *last.arguments]
            return self.claims.of_matcher(last.name, operands) if operands else []
        if name == "verify" and last is not opening:
            return [Assertion(EXACT, self.atoms(node))]
        return self._junit(name, arguments) if re.fullmatch(JUNIT, name) else []

    def _hamcrest(self, subject: Node, matcher: Chain) -> list[Assertion]:
        name = "equals" if matcher.name in ("is", "") else matcher.name.removesuffix("Value")
        return self.claims.of_matcher(name, [subject, *matcher.arguments])

    def _junit(self, name: str, arguments: list[Node]) -> list[Assertion]:
        is_unary = name.endswith(("True", "False", "Null"))
        has_more = len(arguments) > (1 if is_unary else 2)
        if has_more and _is_text(arguments[0]) and not _is_text(arguments[-1]):
            arguments = arguments[1:]  # JUnit 4 puts the message first
        return self.claims.of_matcher(name, arguments[:1] if is_unary else arguments)

    def fails(self, chain: Chain) -> bool:
        return chain.name == "fail"

    def skip(self, chain: Chain, line: int) -> Skip | None:
        if not any(name.startswith("assume") for name in chain.names):
            return None
        known = truth(chain.arguments[0]) if chain.arguments else None
        return skip_unless(known, line) if chain.name == "assumeTrue" else skip_if(known, line)

    def catches_failure(self, handler: Node) -> bool:
        return bool(re.search(r"\b(Throwable|\w*Error)\b", text_of(first(handler))))

    def walk(self, node: Node, reach: Reach) -> Reach:
        if node.type == "assert_statement":
            self.record(self.claims.of_condition(parts(node)[0]), node, reach)
        return super().walk(node, reach)


def _is_text(node: Node) -> bool:
    return node.type == "string_literal"
