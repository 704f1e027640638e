"""How JavaScript and TypeScript spell each shortcut."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.javascript.nodes import (
    CLASSES,
    FUNCTION_VALUES,
    key_of,
    parameters_of,
    string_of,
)
from forge_hooks.languages.model.shortcuts import Stub, Suppression
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    descendants,
    enclosing,
    field,
    field_text,
    first,
    kind,
    line_of,
    parts,
)
from forge_hooks.languages.treesitter.shortcuts.dialect import (
    Dialect,
    Patch,
    arguments,
    assigned,
    bare,
    chain,
    last_value,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

DECLARED = ("function_declaration", "generator_function_declaration", "method_definition")
ENVIRONMENT = r"""(process|import\.meta)\??\.env(\??\.|\[["'])"""
TEST_PROBE = (
    rf"""{ENVIRONMENT}(JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)(["']\])?"""
    rf"""|{ENVIRONMENT}(NODE_ENV|MODE|npm_lifecycle_event)(["']\])? *[=!]==? *["']test["']"""
    r"""|["'](JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT)["'] in process\.env"""
    r"""|(process\.(argv|execArgv)|.*\.stack)\S*\.(includes|some)\(.*["'./-](jest|vitest|test)\b.*\)"""
    r"|typeof (\w+\.)?(jest|vitest) *[=!]==? *\S+|global(This)?\.(jest|__vitest\w+)"
)
# The group holds the rules that it names.
FILE_WIDE = (
    r"(?s)/[/*]\s*@ts-nocheck\b.*|/\*\s*(?:es|ox)lint-disable(?:\s+([@\w].*?))?\s*(?:--.*)?\*/"
    r"|//\s*biome-ignore-all lint(/\S+)?:.*|//\s*deno-lint-ignore-file( .+)?"
)
# These give a mock its result. A bare `spyOn` still calls the real function.
ANSWERING = (
    r"mock(Return|Resolved)Value(Once)?|mockImplementation(Once)?|returns|resolves|callsFake"
)
SET_UP = ("beforeEach", "beforeAll", "before")


class Script(Dialect):
    functions = (*DECLARED, *FUNCTION_VALUES)
    classes = CLASSES
    test_probe = TEST_PROBE
    breakpoint = r"debugger\s*;?"

    def name_of(self, function: Node | None) -> str:
        holder = function.parent if function else None
        if holder and holder.type == "assignment_expression":  # `exports.parse = () => {}`
            return "".join(chain(field(holder, "left"))[-1:])
        is_named = kind(holder) in ("variable_declarator", "pair") or "field" in kind(holder)
        return field_text(function, "name") or (holder and is_named and key_of(holder)) or ""

    def describe(self, stub: Stub, function: Node) -> None:
        holder = enclosing(function, (*CLASSES, "object", *self.functions))
        owner = holder if kind(holder) in CLASSES else None
        stub.owner = field_text(owner, "name")
        stub.is_abstract = kind(owner) == "abstract_class_declaration"
        is_decorated = kind(function.prev_named_sibling) == "decorator" or first(
            function, "decorator"
        )
        is_constructor = stub.function == "constructor"
        stub.is_hook = bool(first(owner, "class_heritage") or is_decorated or is_constructor)
        is_variable = kind(function.parent) == "variable_declarator"
        stub.is_callback |= kind(holder) == "object" or not (
            function.type in DECLARED or is_variable
        )

    def catch_all(self, node: Node) -> tuple[Node | None, Node, str] | None:
        if node.type == "catch_clause":
            guarded = field(node.parent, "body") or node
            return field(node, "body"), guarded, field_text(node, "parameter")
        is_catch = node.type == "call_expression" and chain(node)[-1:] == ["catch"]
        callback = next(iter(arguments(node)), None) if is_catch else None
        if kind(callback) not in FUNCTION_VALUES:
            return None
        guarded = field(node, "function", "object") or node
        return field(callback, "body"), guarded, "".join(parameters_of(callback)[:1])

    def patches(self, node: Node) -> list[Patch]:
        targets = _patch_targets(node)
        if not targets:
            return []
        scopes = (n for n in ancestors(node) if n.type in (*self.functions, "program"))
        scope = next(n for n in scopes if not _is_set_up(n))
        return [Patch(node, "".join(names[-2:-1]), names[-1], scope) for names in targets if names]

    def operands(self, node: Node) -> list[Node]:
        if node.type != "call_expression" or kind(node.parent) == "member_expression":
            return []
        called = chain(node)
        if called[:1] == ["expect"]:
            calls = (n for n in descendants(node) if n.type == "call_expression")
            subject = next((n for n in calls if field_text(n, "function") == "expect"), node)
            return [*arguments(subject)[:1], *arguments(node)[:1]]
        is_of_context = called[:1] == ["t"] and called[-1] in ("is", "equal", "deepEqual", "true")
        return arguments(node)[:2] if "assert" in called[:2] or is_of_context else []

    def suppression(self, node: Node) -> Suppression | None:
        found = re.fullmatch(FILE_WIDE, text_of(node).strip()) if node.type == "comment" else None
        if not found:
            return None
        later = (n for n in descendants(list(ancestors(node))[-1]) if n.start_byte > node.end_byte)
        comments = (text_of(n) for n in later if n.type == "comment")
        if "lint-disable" in found[0] and any("lint-enable" in text for text in comments):
            return None
        suppression = Suppression(line_of(node), found[0])
        suppression.is_blanket = not any(found.groups())
        return suppression

    def defined_name(self, node: Node) -> str:
        definition = field(node, "declaration") or node
        if definition.type not in DECLARED or kind(node.parent) == "export_statement":
            return ""
        roles = [
            child.type for child in definition.children if child.type in ("static", "get", "set")
        ]
        return " ".join([*roles, field_text(definition, "name")])


def _is_set_up(function: Node) -> bool:
    call = function.parent and function.parent.parent
    return "".join(chain(call)[-1:]) in SET_UP


def _patch_targets(node: Node) -> list[list[str]]:
    """The dotted names that a call or an assignment replaces."""
    if node.type in ("assignment_expression", "variable_declarator"):
        target, value = assigned(node)
        is_method = kind(value) in FUNCTION_VALUES and kind(target) == "member_expression"
        return [chain(target)] if is_method or chain(value)[1:2] == ["fn"] else []
    called = chain(node) if node.type == "call_expression" else []
    given = arguments(node)
    if called in (["vi", "mock"], ["jest", "mock"]) and len(given) == 2:
        return [[name] for name in _factory_names(given[1])]
    if called[-2:] in (["mock", "method"], ["sinon", "replace"]) and len(given) > 2:
        return [_member(given)]
    if not (called and re.fullmatch(ANSWERING, called[-1])):
        return []
    mock = bare(field(node, "function", "object") or node)
    if mock.type == "identifier":  # `const spy = jest.spyOn(...)`
        test = enclosing(node, FUNCTION_VALUES)
        spy = last_value(mock, test) if test else None
        mock = spy if spy and chain(spy)[-1:] in (["spyOn"], ["stub"]) else mock
    if mock.type != "call_expression":  # `convert.mockReturnValue(1)`
        return [chain(mock)]
    if chain(mock)[-1:] in (["spyOn"], ["stub"]):
        return [_member(arguments(mock))]
    return [chain(arguments(mock)[0])] if chain(mock)[-1:] == ["mocked"] and arguments(mock) else []


def _member(given: list[Node]) -> list[str]:
    """What `spyOn(Invoice.prototype, "total")` names."""
    name = string_of(given[1]) if len(given) > 1 else None
    return [*(part for part in chain(given[0]) if part != "prototype"), name] if name else []


def _factory_names(factory: Node) -> list[str]:
    """The exports that a module's factory gives stand-ins for."""
    exports = next((node for node in descendants(factory) if node.type == "object"), None)
    return [key_of(member) or "" for member in parts(exports, "pair", "method_definition")]


DIALECT = Script()
