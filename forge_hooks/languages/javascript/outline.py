"""The definitions of a JavaScript or TypeScript file, and what each of them uses."""

from __future__ import annotations

from forge_hooks.core.grammars import text_of
from forge_hooks.core.text import clip
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.module import DEFAULT, Module, loaded_by
from forge_hooks.languages.model import outline
from forge_hooks.languages.model.outline import Definition, Import, Outline
from forge_hooks.languages.treesitter.nodes import (
    doc_of,
    field,
    field_text,
    first,
    has_token,
    kind,
    line_of,
    occurrences,
    parts,
)
from forge_hooks.languages.treesitter.outline import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import ClassVar

    from tree_sitter import Node

    from forge_hooks.languages.treesitter.outline import Locals

FUNCTIONS = (*nodes.FUNCTION_VALUES, *nodes.FUNCTION_DECLARATIONS, *nodes.METHODS)
WITH_MEMBERS = (*nodes.CLASSES, "interface_declaration", "enum_declaration", "object")
IMPLICIT_METHODS = ("constructor", "toString", "toJSON", "valueOf", "then")
TEST_CALLS = ("test.", "it.", "specify.", "Deno.test.", "QUnit.test.", "t.test.")
SELF = {"this": "self"}


def read(source: bytes, suffix: str) -> Outline:
    return ScriptReader(Module(source, suffix)).read()


class ScriptReader(Reader):
    NAMES = frozenset(
        ("identifier", "type_identifier", "shorthand_property_identifier", "this", "super")
    )
    MEMBERS: ClassVar = {
        "member_expression": ("object", "property"),
        "nested_type_identifier": ("module", "name"),
    }
    CALLS: ClassVar = {
        "call_expression": "function",
        "new_expression": "constructor",
        "jsx_opening_element": "name",
        "jsx_self_closing_element": "name",
    }
    WRAPPERS = frozenset((*nodes.WRAPPERS, "type_annotation", "generic_type", "union_type"))
    SCOPES = frozenset((*FUNCTIONS, "statement_block", "for_in_statement", "catch_clause"))
    BINDERS = frozenset(
        (*FUNCTIONS, "variable_declarator", "for_in_statement", "catch_clause", "type_parameter")
    )
    BRANCHES = frozenset(("if_statement", "ternary_expression", "switch_statement", "catch_clause"))
    USE_FLAGS: ClassVar = {
        "type_annotation": outline.MENTIONED,
        "type_arguments": outline.MENTIONED,
        "throw_statement": outline.RARE,
        "catch_clause": outline.RARE,
    }
    SPECIAL = frozenset({"call_expression"})
    SKIPPED = frozenset({"jsx_closing_element", "import_statement", "string"})

    def __init__(self, module: Module) -> None:
        super().__init__()
        self.module = module

    def read(self) -> Outline:
        self.facts.imports += (Import(k.module, k.name, k.alias, k.line) for k in self.module.links)
        for statement in self.module.statements:
            self._statement(statement, "")
        self._exports()
        return self.facts

    def bindings(self, node: Node, scope: Locals) -> Iterator[tuple[str, str]]:
        if node.type in FUNCTIONS:
            yield from self._parameters(node, scope)
        elif not _is_import(node):
            target = field(node, "name") or field(node, "left") or field(node, "parameter")
            if kind(target) in self.NAMES:
                yield text_of(target), self._held(node, scope)
            else:
                yield from ((name, "") for name in nodes.bound_by(target))

    def enter(self, node: Node, owner: Definition, scope: Locals) -> Definition | None:
        """The callback of `test("title", ...)` is a definition of its own."""
        if owner is not self.facts.module or not self._is_test(node):
            return owner
        given = parts(field(node, "arguments"))
        title = " ".join(text_of(given[0])[1:-1].replace(".", " ").split())
        test = self.define(
            f"test: {clip(title, 100).rstrip('.')}", outline.FUNCTION, node, given[0]
        )
        test.signature = ""
        test.traits = outline.TEST
        return test

    def _parameters(self, function: Node, scope: Locals) -> Iterator[tuple[str, str]]:
        yield from ((lone, "") for lone in nodes.bound_by(field(function, "parameter")))
        for parameter in parts(field(function, "parameters")):
            name = field(parameter, "pattern")
            if kind(name) in self.NAMES:
                yield text_of(name), self._held(parameter, scope)
            else:
                yield from ((bound, "") for bound in nodes.bound_by(parameter))

    def _is_test(self, call: Node) -> bool:
        given = parts(field(call, "arguments"))
        if len(given) < 2 or "string" not in given[0].type:
            return False
        callee = self.reference(call, {}) + "."
        has_callback = any(argument.type in FUNCTIONS for argument in given)
        return has_callback and callee.startswith(TEST_CALLS) and "describe" not in callee

    def _held(self, node: Node | None, scope: Locals) -> str:
        return self.type_of(scope, field(node, "type"), field(node, "value"))

    def _statement(self, statement: Node, prefix: str) -> None:
        node = nodes.declaration_in(statement)
        count = len(self.facts.definitions)
        if node.type in nodes.VARIABLES:
            for declarator in parts(node, "variable_declarator"):
                self._variable(declarator, prefix, constant=has_token(node, "const"))
        elif node.type in nodes.NAMESPACES:
            name = prefix + field_text(node, "name")
            named = kind(field(node, "name")) != "string"
            if named:
                self.define(name, outline.CLASS, node)
            for inner in parts(field(node, "body")):
                self._statement(inner, f"{name}." if named else prefix)
        elif node.type in nodes.NAMED_DECLARATIONS:
            self._value(prefix + field_text(node, "name"), outline.TYPE, node, node)
        elif node.type == "export_statement":
            value = nodes.unwrap(self.module.exports.names.get(DEFAULT))
            if has_token(node, DEFAULT) and kind(value) != "identifier":
                self._value(DEFAULT, outline.CONSTANT, node, value)
        elif not self._assignment(first(node, "assignment_expression")):
            self.collect(statement, self.facts.module)
        for definition in self.facts.definitions[count : count + 1]:
            definition.doc = definition.doc or doc_of(statement)
            for decorator in parts(statement, "decorator"):
                self.collect(decorator, definition)

    def _variable(self, declarator: Node, prefix: str, *, constant: bool) -> None:
        if _is_import(declarator):
            return
        target = field(declarator, "name")
        value = nodes.unwrap(field(declarator, "value"))
        role = outline.CONSTANT if constant else outline.VARIABLE
        if kind(target) == "identifier":
            self._value(prefix + text_of(target), role, declarator, value)
            return
        whole = Definition("", role, 0, 0)  # each name of a pattern rests on all of the value
        self.collect(declarator, whole, SELF)
        for name in nodes.bound_by(target):
            definition = self.define(prefix + name, role, declarator, field(declarator, "value"))
            definition.uses = {reference: list(use) for reference, use in whole.uses.items()}

    def _assignment(self, node: Node | None) -> bool:
        """`exports.a = ...` and `Owner.prototype.a = function ...` define things."""
        if not node or kind(field(node, "left")) != "member_expression":
            return False
        name = field_text(node, "left").replace(".prototype", "")
        value = field(node, "right")
        while kind(value) == "assignment_expression":
            value = field(value, "right")
        head, _, exported = name.removeprefix("module.").partition(".")
        if head == "exports":
            self._commonjs_export(exported, node, value)
            return True
        if kind(value) in (*FUNCTIONS, "object") and head in self.defined:
            self._value(name, outline.ATTRIBUTE, node, value)
            return True
        return False

    def _commonjs_export(self, name: str, node: Node, value: Node | None) -> None:
        """One that only gives a second name to something is an import, and no definition."""
        if value and value.type == "object" and not name:
            for key, member in nodes.members_of(value):
                inner = field(member, "value") or member
                if key and "identifier" not in inner.type:
                    self._value(key, outline.CONSTANT, member, inner)
        elif kind(value) != "identifier" and loaded_by(value) is None:
            self._value(name or DEFAULT, outline.CONSTANT, node, value)

    def _value(self, name: str, plain: str, node: Node, value: Node | None) -> Definition:
        """Define a name by what it holds. `plain` is its kind when that is just data."""
        if value and value.type in FUNCTIONS:
            return self._function(name, node, value)
        if value and value.type in WITH_MEMBERS and (value.type != "object" or _has_methods(value)):
            return self._class(name, node, value)
        definition = self.define(name, plain, node, field(node, "value") or value)
        definition.type = self.type_of(SELF, field(node, "type"), value)
        self.collect(node, definition, SELF)
        definition.uses.pop(name, None)
        return definition

    def _function(self, name: str, node: Node, function: Node) -> Definition:
        owner, _, own_name = name.rpartition(".")
        role = outline.METHOD if owner else outline.FUNCTION
        definition = self.define(name, role, node, field(function, "body"))
        definition.parameters = nodes.parameters_of(function)
        returned = first(field(function, "return_type"))
        if field_text(returned, "name") == "Promise":
            returned = first(field(returned, "type_arguments"))
        definition.type = self.type_of(SELF, returned)
        definition.traits = outline.IMPLICIT if owner and own_name in IMPLICIT_METHODS else 0
        scope = SELF | dict(self.bindings(function, SELF))
        self.collect_function(function, definition, scope, field(function, "return_type"))
        return definition

    def _class(self, name: str, node: Node, owner: Node) -> Definition:
        definition = self.define(name, outline.CLASS, node, field(owner, "body") or owner)
        for base in nodes.bases_of(owner, "implements_clause"):
            definition.bases += filter(None, [self.type_of({}, base)])
            self.collect(field(base, "arguments"), definition)  # a mixin's
        inside = parts(field(owner, "body"), "decorator", "class_static_block")
        for extra in parts(owner, "decorator") + inside:
            self.collect(extra, definition, SELF)
        members = list(nodes.members_of(owner))
        for key, member in members:
            value = member if member.type in nodes.METHODS else nodes.unwrap(field(member, "value"))
            if key:
                held = self._value(f"{name}.{key}", outline.ATTRIBUTE, member, value)
                if member.type == "shorthand_property_identifier":
                    held.type = key
            else:
                self.collect(member, definition, SELF)
        self._attributes(name, dict(members))
        return definition

    def _attributes(self, owner: str, members: dict[str | None, Node]) -> None:
        """What the constructor stores on `this` without declaring it."""
        constructor = members.get("constructor")
        if not constructor:
            return
        scope = SELF | dict(self.bindings(constructor, SELF))
        for word in occurrences(constructor, "this"):
            key = field_text(word.parent, "property")
            store = word.parent and word.parent.parent
            if store and key and key not in members and field(store, "left") == word.parent:
                members[key] = store
                value = field(store, "right")
                attribute = self.define(f"{owner}.{key}", outline.ATTRIBUTE, store, value)
                attribute.type = self.type_of(scope, value)

    def _exports(self) -> None:
        """Second names, and the modules that CommonJS passes on whole."""
        exports = self.module.exports
        for name, value in exports.names.items():
            if value and kind(value) in self.NAMES and text_of(value) != name:
                self.facts.imports.append(Import("", text_of(value), name, line_of(value)))
        if exports.commonjs:
            self.facts.imports += (Import(star, "*", "", 1) for star in exports.stars)


def _is_import(declarator: Node) -> bool:
    value = nodes.unwrap(field(declarator, "value"))
    return loaded_by(field(value, "object") or value) is not None


def _has_methods(value: Node) -> bool:
    return any(kind(field(member, "value") or member) in FUNCTIONS for member in parts(value))
