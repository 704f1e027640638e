"""Finding the tests of Jest, Vitest, Mocha, Jasmine, AVA, tape, Playwright and `node:test`."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from forge_hooks.core.grammars import text_of
from forge_hooks.core.text import decode
from forge_hooks.languages import grammar_of
from forge_hooks.languages.javascript.nodes import key_of
from forge_hooks.languages.javascript.parse import parse_script
from forge_hooks.languages.javascript.tests.body import ScriptWalker, looped_over
from forge_hooks.languages.model.atoms import Atoms, literals
from forge_hooks.languages.model.collection import Collection
from forge_hooks.languages.model.tests import (
    PROBES,
    Body,
    Function,
    Override,
    Skip,
    TestFile,
    skip_if,
    skip_unless,
)
from forge_hooks.languages.treesitter.nodes import descendants, field, kind, line_of, parts
from forge_hooks.languages.treesitter.tests.nodes import (
    CLOSURES,
    Chain,
    ChainLink,
    any_field,
    bare,
    chain_of,
    lines_of,
    truth,
)
from forge_hooks.languages.treesitter.tests.variables import Variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

DECLARING = r"(?P<prefix>[xf]?)(?:it|test|specify|(?P<group>describe|suite|context))(?:[A-Z]\w*)?"
SKIPPING = r"x(it|test|describe)|(it|test|describe)\.(skip|todo|only)"
MAX_HOPS = 2
MODIFIERS = {
    "", "test", "describe", "only", "skip", "todo", "fixme", "fails", "failing", "each", "for",
    "skipIf", "runIf", "if", "concurrent", "sequential", "serial", "parallel", "shuffle", "ignore",
}  # fmt: skip


def read(path: str, content: bytes, collection: Collection) -> TestFile | None:
    _, tree = parse_script(grammar_of(path) or "javascript", decode(content).encode())
    if tree.has_error:
        return None
    reader = ScriptTestReader()
    functions = list(reader.find(tree, DescribeContext()))
    why = collection.why_left_out(path)
    for function in functions if why else ():
        function.hidden = why
    return TestFile(path, functions, map(text_of, reader.values))


class DescribeContext:
    """What the `describe` blocks and the conditions around a test hand down to it."""

    def __init__(self) -> None:
        self.titles: list[str] = []
        self.skips: list[Skip] = []
        self.tables: list[Node] = []
        self.override: Override | None = None
        self.shared: ChainMap[str, Node] = ChainMap()  # each block may reuse a table's name
        self.definitions: dict[str, Node] = {}  # of every name in the file so far

    def inner(self) -> DescribeContext:
        inner = DescribeContext()
        inner.titles = [*self.titles]
        inner.skips = [*self.skips]
        inner.tables = [*self.tables]
        inner.override = self.override
        inner.shared = self.shared.new_child()
        inner.definitions = self.definitions
        return inner

    def tools(self, condition: Node | None, hops: int = MAX_HOPS) -> Atoms:
        """The programs that a condition looks for, itself or through the file's names."""
        found: set[str] = set()
        for node in descendants(condition) if condition else ():
            if node.type == "call_expression" and not PROBES.isdisjoint(chain_of(node).names):
                found |= literals(Variables({}).atoms(*chain_of(node).arguments[:1]))
            elif node.type == "identifier" and hops:
                found |= self.tools(self.definitions.get(text_of(node)), hops - 1)
        return frozenset(found)

    def apply(self, modifier: str, argument: Node | None, line: int) -> None:
        if modifier in ("skip", "todo", "fixme", "ignore", "fails", "failing"):
            self.skips.append(Skip(line, expects_failure=modifier.startswith("fail")))
        elif modifier in ("skipIf", "runIf", "if"):
            make = skip_if if modifier == "skipIf" else skip_unless
            skip = make(truth(argument), line)
            if skip:
                skip.tools = self.tools(argument)
                self.skips.append(skip)
        elif modifier == "only":
            self.override = Override("test-focused", "is marked `only`, so other tests stop", line)
        elif modifier in ("each", "for") and argument:
            self.tables.append(argument)


class ScriptTestReader:
    def __init__(self) -> None:
        self.values: list[Node] = []  # the tables and plain values that the file names
        self.aliases: dict[str, list[ChainLink]] = {}  # other names for `it.skip` and its kin

    def find(self, node: Node, scope: DescribeContext) -> Iterator[Function]:
        if node.type == "call_expression" and _declares(chain := self._unaliased(chain_of(node))):
            yield from self._declared(node, chain, scope.inner())
            return
        name = field(node, "name")
        if name:
            yield from self._named(node, name, scope)
        if node.type == "if_statement":
            scope = scope.inner()
            condition = field(node, "condition")
            skip = Skip(line_of(node), conditions=0 if truth(condition) is False else 1)
            skip.tools = scope.tools(condition)
            scope.skips.append(skip)
        elif table := looped_over(node):
            scope = scope.inner()
            scope.tables.append(table)
        for child in node.named_children:
            yield from self.find(child, scope)
            if child.type == "return_statement":
                scope = scope.inner()
                scope.skips.append(Skip(line_of(child)))

    def _named(self, node: Node, name: Node, scope: DescribeContext) -> Iterator[Function]:
        """A declaration beside the tests: of an alias, a table, a plain value or a helper."""
        value = bare(field(node, "value") or node)
        scope.definitions[text_of(name)] = value
        if node.type == "import_specifier":
            self._note_alias(field(node, "alias"), name)
        else:
            self._note_alias(name, value)
        if value.type in ("array", "string", "number"):
            scope.shared[text_of(name)] = value
            self.values.append(value)
        elif value.type in CLOSURES:
            read = partial(_body, value, [], scope.shared)
            title = text_of(name)
            source = text_of(node)
            yield Function(scope.titles, title, lines_of(node), source, read, is_test=False)

    def _note_alias(self, alias: Node | None, meaning: Node) -> None:
        if alias and re.fullmatch(SKIPPING, text_of(meaning)):
            self.aliases[text_of(alias)] = chain_of(meaning).links

    def _unaliased(self, chain: Chain) -> Chain:
        if chain.owner not in self.aliases:
            return chain
        *path, last = self.aliases[chain.owner]
        return Chain([*path, chain.links[0].renamed(last.name), *chain.links[1:]])

    def _declared(self, node: Node, chain: Chain, scope: DescribeContext) -> Iterator[Function]:
        heading, *rest = chain.arguments
        title = re.sub(r"""(?s)^(['"`])(.*)\1$""", r"\2", text_of(heading))
        line = line_of(node)
        work = next((a for a in reversed(chain.arguments) if a.type in CLOSURES), None)
        for modifier, argument in _modifiers(chain):
            scope.apply(modifier, argument, line)
        if _is_group(chain):
            scope.titles.append(title)
            if work:
                yield from self.find(work, scope)
            return
        if not work and rest:  # a function that is given by its name
            work = rest[-1]
        source = "".join(map(text_of, (*scope.tables, node)))
        read = partial(_body, work, scope.tables, scope.shared)
        test = Function(scope.titles, title, lines_of(node), source, read, is_test=True)
        test.skips = scope.skips
        test.override = scope.override
        if not work:
            test.skips.append(Skip(line))
        elif work.type == "generator_function" and "yield" not in source:
            test.hidden = "it is a generator, so its body never runs"
        yield test


def _body(work: Node | None, tables: list[Node], shared: ChainMap[str, Node]) -> Body:
    walker = ScriptWalker(shared)
    tables = [bare(walker.variables.value(table)) for table in tables]
    for table in tables:
        if table.type == "array":
            walker.body.cases += map(walker.atoms, parts(table))
        elif table.type == "template_string":  # a row to a line
            rows = groupby(parts(table, "template_substitution"), line_of)
            walker.body.cases += (walker.atoms(*cells) for _, cells in rows)
    if not work:
        return walker.body
    if tables and (parameters := any_field(work, "parameters", "parameter")):
        walker.variables.bind(parameters, tables[-1])
    return walker.read(field(work, "body") or work)


def _declares(chain: Chain) -> bool:
    """Whether the call declares a test or a group of them."""
    names = chain.names[1:] if chain.owner in ("Deno", "QUnit") else chain.names
    is_known = names and re.fullmatch(DECLARING, names[0]) and MODIFIERS.issuperset(names[1:])
    if not (is_known and chain.arguments):
        return False
    is_titled = chain.arguments[0].type in ("string", "template_string")
    if not names[0].islower():  # such as `itOnLinux`, and not `testResponse(reply)`
        return is_titled and chain.arguments[-1].type in CLOSURES
    return is_titled or any(argument.type in CLOSURES for argument in chain.arguments[1:])


def _is_group(chain: Chain) -> bool:
    """The last word decides, as in `test.describe`."""
    *_, last = filter(None, (re.fullmatch(DECLARING, name) for name in chain.names))
    return bool(last["group"])


def _modifiers(chain: Chain) -> Iterator[tuple[str, Node | None]]:
    """Each with its argument. All of `xit`, `it.skip` and `it(title, {skip: true})` give "skip"."""
    declared = re.fullmatch(DECLARING, chain.owner)
    if declared and declared["prefix"]:
        yield "skip" if declared["prefix"] == "x" else "only", None
    for link in chain.links[1:]:
        has_own_argument = link.arguments and link is not chain.links[-1]
        yield link.name, link.arguments[0] if has_own_argument else None
    for options in (argument for argument in chain.arguments if argument.type == "object"):
        for option in parts(options, "pair"):
            name = key_of(option) or ""
            value = field(option, "value")
            if truth(value) or kind(value) == "string":
                yield name, None
            elif name == "skip":
                yield "skipIf", value
