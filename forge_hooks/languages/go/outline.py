"""The imports and definitions of a Go file, and what each definition uses."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import parse, text_of
from forge_hooks.languages.model import outline
from forge_hooks.languages.model.outline import Import, Outline
from forge_hooks.languages.treesitter.nodes import (
    descendants,
    doc_of,
    field,
    field_text,
    first,
    kind,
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

PARAMETERS = ("parameter_declaration", "variadic_parameter_declaration")
SPECS = {
    "const_spec": outline.CONSTANT,
    "var_spec": outline.VARIABLE,
    "type_spec": outline.CLASS,
    "type_alias": outline.TYPE,
}
TEST_NAME = r"(Test|Fuzz|Example)(?![a-z])"
# The standard library calls these through its interfaces.
IMPLICIT_METHODS = (
    "String", "Error", "Unwrap", "MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText",
    "ServeHTTP", "Read", "Write", "Len", "Less", "Swap",
)  # fmt: skip


def imports_of(root: Node) -> Iterator[Import]:
    for declaration in parts(root, "import_declaration"):
        for spec in (node for node in descendants(declaration) if node.type == "import_spec"):
            package = field_text(spec, "path")[1:-1]
            alias = field_text(spec, "name") or _usual_name(package)
            yield Import(package, "*" if alias == "." else "", alias.strip("._"), line_of(spec))


def _usual_name(package: str) -> str:
    """`example.com/go-yaml/v3` is known as `yaml`."""
    last = re.sub(r"[/.]v([2-9]|[1-9]\d+)$|\.v1$", "", package).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go").replace("-", "")


def specs_of(root: Node) -> Iterator[Node]:
    """The constants, variables and types at the top of a file."""
    for declaration in parts(root, "const_declaration", "var_declaration", "type_declaration"):
        yield from parts(first(declaration, "var_spec_list") or declaration, *SPECS)


def names_of(node: Node) -> list[str]:
    return [text_of(name) for name in node.children_by_field_name("name") if name.is_named]


def receiver_of(function: Node) -> tuple[str, str]:
    """The variable and the type of a method's receiver."""
    receiver = first(field(function, "receiver"))
    return field_text(receiver, "name"), field_text(receiver, "type").strip("*() ").split("[")[0]


def members_of(shape: Node | None) -> list[Node]:
    """The fields of a struct or the methods of an interface. An embedded type has no names."""
    if kind(shape) == "struct_type":
        return parts(first(shape))
    return parts(shape) if kind(shape) == "interface_type" else []


def read(source: bytes, suffix: str) -> Outline:
    return GoReader().read(parse("go", source))


class GoReader(Reader):
    NAMES = frozenset(("identifier", "type_identifier", "package_identifier"))
    MEMBERS: ClassVar = {
        "selector_expression": ("operand", "field"),
        "qualified_type": ("package", "name"),
    }
    CALLS: ClassVar = {"call_expression": "function", "composite_literal": "type"}
    WRAPPERS = frozenset((
        "parenthesized_expression", "unary_expression", "pointer_type", "generic_type",
        "expression_list", "type_elem",
    ))  # fmt: skip
    SCOPES = frozenset(("block", "func_literal", "function_type"))
    BINDERS = frozenset((*PARAMETERS, "var_spec", "short_var_declaration", "range_clause"))
    BRANCHES = frozenset(("if_statement", "expression_switch_statement", "type_switch_statement"))
    USE_FLAGS: ClassVar = {"parameter_list": outline.MENTIONED, "func_literal": outline.NESTED}

    def read(self, root: Node) -> Outline:
        self.facts.imports += imports_of(root)
        for spec in specs_of(root):
            for name in names_of(spec):
                self._spec(name, spec)
        for function in parts(root, "function_declaration", "method_declaration"):
            variable, owner = receiver_of(function)
            self._function(owner, function, {variable: "self"})
        return self.facts

    def bindings(self, node: Node, scope: Locals) -> Iterator[tuple[str, str]]:
        names = names_of(node) or [text_of(name) for name in parts(field(node, "left"))]
        value = field(node, "right") if node.type == "short_var_declaration" else None
        held = self.type_of(scope, field(node, "type"), field(node, "value"), value)
        # In `a, err := open()`, only the first name has the function's type.
        return ((name, "" if value and i else held) for i, name in enumerate(names))

    def _spec(self, name: str, spec: Node) -> None:
        shape = field(spec, "type")
        is_type = spec.type.startswith("type")
        definition = self.define(name, SPECS[spec.type], spec, field(spec, "value") or first(shape))
        definition.doc = definition.doc or doc_of(spec.parent or spec)
        members = members_of(shape) if is_type else []
        if not members:
            definition.type = self.type_of({}, shape, field(spec, "value"))
            self.collect(shape, definition)
            self.collect(field(spec, "value"), definition)
        for member in members:
            if member.type == "method_elem":
                self._function(name, member, {})
                continue
            held = self.type_of({}, field(member, "type") or member)
            if held and not names_of(member):
                definition.bases.append(held)
            for key in names_of(member):
                attribute = self.define(f"{name}.{key}", outline.ATTRIBUTE, member)
                attribute.type = held
                self.collect(field(member, "type"), attribute)

    def _function(self, owner: str, node: Node, scope: Locals) -> None:
        name = field_text(node, "name")
        given = parts(field(node, "parameters"))
        role = outline.METHOD if owner else outline.FUNCTION
        definition = self.define(f"{owner}.{name}".lstrip("."), role, node)
        definition.parameters = [key for parameter in given for key in names_of(parameter)]
        result = field(node, "result")
        definition.type = self.type_of({}, result, field(first(result), "type"))
        if name in (IMPLICIT_METHODS if owner else ("init",)):
            definition.traits = outline.IMPLICIT
        elif re.match(TEST_NAME, name) and (not given or "testing." in text_of(given[0])):
            definition.traits = outline.TEST
        scope |= (bound for parameter in given for bound in self.bindings(parameter, {}))
        self.collect_function(node, definition, scope, result)
