"""The tests of `cargo test`, which live among the code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from forge_hooks.core import grammars
from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.assertions import EXACT, PARTIAL, SWALLOWED, Assertion, Reach
from forge_hooks.languages.model.collection import Collection
from forge_hooks.languages.model.tests import Body, Function, Skip, TestFile
from forge_hooks.languages.treesitter.nodes import field, field_text, line_of, parts
from forge_hooks.languages.treesitter.tests.nodes import Chain, lines_of, one_line, parse
from forge_hooks.languages.treesitter.tests.walker import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

# A macro's arguments are mere tokens to the grammar. These take expressions, so without the `!`
# they parse as calls.
CALL_LIKE = rb"\b((?:debug_)?assert(?:_eq|_ne)?|panic|unreachable)!(?=\()"
TEST_MARK = r"#\[(\w+::)*(\w*_?test|rstest|test_case)\b"
NAMING_MACRO = r"(?s)\w+!\s*[({]\s*(?:#\[.*?\]\s*)*([a-z]\w*),"
NEVER = r"cfg\((any\(\)|false|FALSE|never|ignore|not\(test\)|all\(test, *(any\(\)|false)\))\)"


def read(path: str, content: bytes, collection: Collection) -> TestFile | None:
    as_calls = re.sub(CALL_LIKE, rb"\1 ", content)
    tree = parse("rust", as_calls) or parse("rust", content)
    if tree is None:
        return None
    return TestFile(path, list(_items(tree, [], [], testing="/tests/" in f"/{path}")))


def _items(
    parent: Node, scope: list[str], outer: list[Node], *, testing: bool
) -> Iterator[Function]:
    """`testing` says that all here is test code, so that a plain function may be a helper."""
    marks: list[Node] = []
    for node in parts(parent):
        if node.type == "inner_attribute_item":
            outer = [*outer, node]
            continue
        if node.type == "attribute_item":
            marks.append(node)
            continue
        name = field_text(node, "name")
        body = field(node, "body")
        for_tests = testing or any("test" in text_of(mark) for mark in marks)
        if node.type == "function_item" and for_tests:
            yield _function(node, scope, name, [*outer, *marks])
        elif node.type in ("mod_item", "impl_item") and body:
            inner = [*scope, name] if name else scope
            yield from _items(body, inner, [*outer, *marks], testing=for_tests or name == "tests")
        elif node.type in ("macro_invocation", "expression_statement"):
            yield from _expanded(node, scope, [*outer, *marks], testing=for_tests)
        marks = []


def _expanded(
    node: Node, scope: list[str], marks: list[Node], *, testing: bool
) -> Iterator[Function]:
    """The tests that a macro holds, or the one that it is given the name of."""
    text = text_of(node)
    if re.search(TEST_MARK, text):
        bracketed = text.partition("!")[2].rstrip(";").strip(" ")
        inside = "\n" * (line_of(node) - 1) + bracketed[1:-1]  # so that no line moves
        yield from _items(grammars.parse("rust", inside.encode()), scope, marks, testing=testing)
    elif testing and (named := re.match(NAMING_MACRO, text)):
        test = Function(scope, named[1], lines_of(node), text, partial(_opaque, node), is_test=True)
        test.skips = list(_skips(marks))
        yield test


def _function(node: Node, scope: list[str], name: str, marks: list[Node]) -> Function:
    labels = "\n".join(map(text_of, marks))
    is_test = bool(re.search(TEST_MARK, labels))
    source = labels + text_of(node)
    read = partial(_body, node, marks)
    function = Function(scope, name, lines_of(node), source, read, is_test=is_test)
    function.skips = list(_skips(marks))
    return function


def _skips(marks: list[Node]) -> Iterator[Skip]:
    for mark in marks:
        text = text_of(mark)
        if re.match(rf"#!?\[(ignore|{NEVER})", text):
            yield Skip(line_of(mark))
        elif re.match(r"(?s)#!?\[(cfg\((?!test\))|cfg_attr\(.*\bignore\b)", text):
            yield Skip(line_of(mark), conditions=1)


def _body(node: Node, marks: list[Node]) -> Body:
    walker = Rust({})
    panics = next((mark for mark in marks if text_of(mark).startswith("#[should_panic")), None)
    body = walker.read(field(node, "body"), SWALLOWED if panics else "")
    if panics:
        claim = Assertion(EXACT if "=" in text_of(panics) else PARTIAL, body.atoms)
        body.record(claim, Reach(), line_of(panics), text_of(panics))
    body.cases += [walker.atoms(m) for m in marks if re.match(r"#\[(test_)?case\b", text_of(m))]
    body.atoms = body.atoms.union(*body.cases)
    return body


def _opaque(node: Node) -> Body:
    """What a macro checks is not ours to see."""
    return Body.opaque(Rust({}).atoms(node), line_of(node), text_of(node).partition(",")[0])


class Rust(Walker):
    def asserted_by(self, chain: Chain, node: Node) -> list[Assertion]:
        if not chain.arguments or not re.fullmatch(r"(debug_)?assert(_eq|_ne)?", chain.name):
            return []
        count = 1 if chain.name.endswith("assert") else 2  # the rest is a message
        made = self.claims.of_matcher(chain.name, chain.arguments[:count])
        for assertion in made:
            assertion.text = one_line(node).replace(" ", "!", 1)
        return made

    def fails(self, chain: Chain) -> bool:
        return chain.owner in ("panic", "unreachable")

    def walk(self, node: Node, reach: Reach) -> Reach:
        if node.type != "macro_invocation":
            return super().walk(node, reach)
        if re.match(r"[\w:]*(assert|check|expect|eq)\w*!", text_of(node)):
            self.record([Assertion(EXACT, self.atoms(node))], node, reach)
        return reach
