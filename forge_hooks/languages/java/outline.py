"""The imports and definitions of a Java file, and what each definition uses."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import parse, text_of
from forge_hooks.languages.java.parse import readable
from forge_hooks.languages.model import outline
from forge_hooks.languages.model.outline import Definition, Import, Outline
from forge_hooks.languages.treesitter.nodes import (
    field,
    field_text,
    first,
    has_token,
    line_of,
    parts,
)
from forge_hooks.languages.treesitter.outline import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import ClassVar

    from tree_sitter import Node

    from forge_hooks.languages.treesitter.outline import Locals

TYPES = (
    "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
    "annotation_type_declaration",
)  # fmt: skip
CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
METHODS = ("method_declaration", "annotation_type_element_declaration", *CONSTRUCTORS)
FIELDS = ("field_declaration", "constant_declaration")
IMPLICIT_METHODS = (
    "toString", "equals", "hashCode", "compareTo", "iterator", "close", "run", "setUp", "tearDown",
)  # fmt: skip
QUALIFIED = r"((?:[a-z]\w*\.){2,}[A-Z]\w*)"
SELF = {"this": "self"}


def imports_of(root: Node) -> Iterator[Import]:
    for node in parts(root, "import_declaration"):
        name = "".join(text_of(first(node)).split())
        if first(node, "asterisk"):
            yield Import(name, "*", "", line_of(node))
        else:
            yield Import(name, "", name.rpartition(".")[2], line_of(node))


def bases_of(declaration: Node) -> list[Node]:
    clauses = parts(declaration, "superclass", "super_interfaces", "extends_interfaces")
    return [base for clause in clauses for base in parts(first(clause, "type_list") or clause)]


def members_of(declaration: Node) -> list[Node]:
    """With a record's components, and what follows an enum's constants."""
    body = field(declaration, "body")
    further = parts(first(body, "enum_body_declarations"))
    own = [member for member in parts(body) if member.type != "enum_body_declarations"]
    return parts(field(declaration, "parameters")) + own + further


def annotations_of(declaration: Node) -> list[str]:
    marks = parts(first(declaration, "modifiers"), "annotation", "marker_annotation")
    return [field_text(mark, "name").rpartition(".")[2] for mark in marks]


def names_of(declaration: Node) -> list[str]:
    holders = parts(declaration, "variable_declarator") or [declaration]
    return [name for holder in holders if (name := field_text(holder, "name"))]


def read(source: bytes, suffix: str) -> Outline:
    return JavaReader().read(parse("java", readable(source)))


class JavaReader(Reader):
    NAMES = frozenset(("identifier", "type_identifier", "this", "super"))
    MEMBERS: ClassVar = {
        "field_access": ("object", "field"),
        "method_invocation": ("object", "name"),
        "scoped_type_identifier": ("", ""),
        "method_reference": ("", ""),
    }
    CALLS: ClassVar = {"method_invocation": "name", "object_creation_expression": "type"}
    WRAPPERS = frozenset(("parenthesized_expression", "generic_type", "cast_expression"))
    SCOPES = frozenset(("block", "lambda_expression", "method_declaration", "catch_clause"))
    BINDERS = frozenset((
        "formal_parameter", "spread_parameter", "local_variable_declaration", "resource",
        "enhanced_for_statement", "catch_formal_parameter", "lambda_expression",
    ))  # fmt: skip
    BRANCHES = frozenset(("if_statement", "ternary_expression", "switch_expression"))
    USE_FLAGS: ClassVar = {
        "formal_parameters": outline.MENTIONED,
        "throws": outline.MENTIONED,
        "throw_statement": outline.RARE,
        "catch_clause": outline.RARE,
        "class_body": outline.NESTED,
    }

    def read(self, root: Node) -> Outline:
        self.facts.imports += imports_of(root)
        self._imported = {item.module for item in self.facts.imports}
        for declaration in parts(root, *TYPES):
            self._type(field_text(declaration, "name"), declaration)
        return self.facts

    def split(self, node: Node) -> tuple[Node | None, Node | None]:
        if node.type in ("scoped_type_identifier", "method_reference"):
            return node.children[0], node.children[-1]
        return super().split(node)

    def reference(self, node: Node | None, scope: Locals) -> str:
        """A name that spells out its package is read as if it were imported."""
        if node and node.type == "method_invocation" and not field(node, "object"):
            return field_text(node, "name")  # a variable never hides a method
        reference = super().reference(node, scope)
        match = re.match(QUALIFIED, reference)
        if match and node and text_of(node).startswith(match[1]):
            package, _, name = match[1].rpartition(".")
            if match[1] not in self._imported:
                self._imported.add(match[1])
                self.facts.imports.append(Import(match[1], "", name, line_of(node)))
            return reference.removeprefix(f"{package}.")
        return reference.removesuffix(".new")

    def bindings(self, node: Node, scope: Locals) -> Iterator[tuple[str, str]]:
        given = field(node, "parameters")
        if given:
            return ((text_of(name), "") for name in parts(given, "identifier") or [given])
        inferred = field_text(node, "type") == "var"
        clue = field(node, "declarator", "value") if inferred else field(node, "type")
        return ((name, self.type_of(scope, clue)) for name in names_of(node))

    def _type(self, name: str, declaration: Node) -> None:
        definition = self.define(name, outline.CLASS, declaration)
        definition.bases += filter(None, (self.type_of({}, b) for b in bases_of(declaration)))
        self.collect(first(declaration, "modifiers"), definition)
        for member in members_of(declaration):
            key = f"{name}.{field_text(member, 'name')}"
            if member.type in TYPES:
                self._type(key, member)
            elif member.type in METHODS:
                self._method(key, member)
            elif names_of(member):
                self._fields(name, member)
            else:
                self.collect(member, definition, SELF)

    def _fields(self, owner: str, node: Node) -> None:
        """`int a = 1, b = 2;` has a declarator for each. An enum's constant is its own."""
        modifiers = first(node, "modifiers")
        declared = field(node, "type")
        fixed = modifiers and has_token(modifiers, "static") and has_token(modifiers, "final")
        constant = fixed or node.type in ("enum_constant", "constant_declaration")
        role = outline.CONSTANT if constant else outline.ATTRIBUTE
        first_value = field(node, "declarator", "value") or field(node, "arguments")
        for declarator in parts(node, "variable_declarator") or [node]:
            key = field_text(declarator, "name")
            definition = self.define(f"{owner}.{key}", role, node, first_value)
            definition.type = self.type_of({}, declared)
            for part in (modifiers, declared, declarator):
                self.collect(part, definition, SELF | {key: ""})

    def _method(self, name: str, node: Node) -> None:
        definition = self.define(name, outline.METHOD, node)
        given = parts(field(node, "parameters"))
        definition.parameters = [key for parameter in given for key in names_of(parameter)]
        definition.type = self.type_of({}, field(node, "type"))
        _set_traits(definition, node)
        scope = SELF | dict(bound for parameter in given for bound in self.bindings(parameter, {}))
        self.collect_function(node, definition, scope, field(node, "type"))


def _set_traits(definition: Definition, method: Node) -> None:
    name = field_text(method, "name")
    marks = annotations_of(method)
    by_name = re.match(r"test[A-Z_]", name) and "public void" in definition.signature
    if by_name or any(mark.endswith(("Test", "TestFactory")) for mark in marks):
        definition.traits = outline.TEST
    elif (
        method.type in CONSTRUCTORS
        or name in IMPLICIT_METHODS
        or any(mark.startswith(("Before", "After")) for mark in marks)
    ):
        definition.traits = outline.IMPLICIT
