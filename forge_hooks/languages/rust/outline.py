"""The imports and definitions of a Rust file. Inline modules are read as part of the file."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import parse, text_of
from forge_hooks.languages.model import outline
from forge_hooks.languages.model.outline import Definition, Import, Outline
from forge_hooks.languages.rust.nodes import attributes_of, macro_code, macro_in, used_paths
from forge_hooks.languages.treesitter.nodes import (
    descendants,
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

FUNCTIONS = ("function_item", "function_signature_item")
SHAPES = ("struct_item", "enum_item", "union_item", "trait_item")
VALUES = {
    "const_item": outline.CONSTANT,
    "static_item": outline.VARIABLE,
    "type_item": outline.TYPE,
    "field_declaration": outline.ATTRIBUTE,
    "enum_variant": outline.ATTRIBUTE,
    "macro_definition": outline.FUNCTION,
}
TEST_ATTRIBUTE = r"(\w+::)*(\w*test|test_case|quickcheck)\b"
# A value in one of these is used as the value itself, after `?` or `unwrap()` at most.
CONTAINERS = ("Box", "Rc", "Arc", "Option", "Result")
MOST_NESTED_MACROS = 100  # each is parsed again
PARENT = "super::"  # the alias of the parent module; a reference's `super` means a base class


def read(source: bytes, suffix: str) -> Outline:
    return RustReader(source).read()


class RustReader(Reader):
    NAMES = frozenset(("identifier", "type_identifier", "self", "super", "crate"))
    MEMBERS: ClassVar = {
        "field_expression": ("value", "field"),
        "scoped_identifier": ("path", "name"),
        "scoped_type_identifier": ("path", "name"),
    }
    CALLS: ClassVar = {
        "call_expression": "function",
        "struct_expression": "name",
        "macro_invocation": "macro",
    }
    WRAPPERS = frozenset((
        "parenthesized_expression", "try_expression", "await_expression", "generic_function",
        "generic_type", "dynamic_type", "abstract_type",
    ))  # fmt: skip
    SCOPES = frozenset(("block", "closure_expression", "match_arm"))
    BINDERS = frozenset((
        "parameter", "let_declaration", "let_condition", "for_expression", "closure_parameters",
        "match_arm",
    ))  # fmt: skip
    BRANCHES = frozenset(("if_expression", "match_expression"))
    USE_FLAGS: ClassVar = {"parameters": outline.MENTIONED, "closure_expression": outline.NESTED}
    SPECIAL = frozenset(("macro_invocation", "use_declaration"))
    SKIPPED = frozenset(("token_tree", "attribute_item"))

    def __init__(self, source: bytes) -> None:
        super().__init__()
        self.source = source
        self.modules: list[str] = []  # the inline ones that are open
        self.heads: dict[str, int] = {}  # the first words of paths in code, with a line of each

    def read(self) -> Outline:
        self._items(parse("rust", self.source), "")
        bound = {item.alias for item in self.facts.imports}
        for head, line in self.heads.items():
            if head.islower() and head not in (*bound, "self"):
                alias = PARENT if head == "super" else head
                self.facts.imports.append(Import(head, "", alias, line))
        return self.facts

    def split(self, node: Node) -> tuple[Node | None, Node | None]:
        owner, member = super().split(node)
        if owner and owner.type in self.NAMES and node.type != "field_expression":
            self.heads.setdefault(text_of(owner), line_of(owner))
        return owner, member

    def reference(self, node: Node | None, scope: Locals) -> str:
        while kind(node) in ("reference_type", "reference_expression", "generic_type"):
            outer = field_text(node, "type").rpartition(":")[2]
            held = parts(field(node, "type_arguments")) if outer in CONTAINERS else []
            node = held[0] if held else field(node, "type") or field(node, "value")
        return re.sub(r"(?<=\w)\.(unwrap|expect|clone)\b", "", super().reference(node, scope))

    def bindings(self, node: Node, scope: Locals) -> Iterator[tuple[str, str]]:
        pattern = field(node, "pattern") or node
        if pattern.type == "identifier" and node.type in ("parameter", "let_declaration"):
            yield text_of(pattern), self.type_of(scope, field(node, "type"), field(node, "value"))
            return
        for part in descendants(pattern):
            is_name = part.type in ("identifier", "shorthand_field_identifier")
            if is_name and text_of(part).islower() and "scoped" not in kind(part.parent):
                yield text_of(part), ""

    def enter(self, node: Node, owner: Definition, scope: Locals) -> Definition | None:
        if node.type == "use_declaration":
            self._use(node)
            return None
        if text_of(node).count("!") < MOST_NESTED_MACROS:
            self.collect(macro_code(node, self.source), owner, scope)
        return owner

    def _scope(self, owner: str) -> Locals:
        return {"Self": owner or "self"} | ({} if self.modules else {"super": PARENT})

    def _items(self, holder: Node | None, owner: str, traits: int = 0) -> None:
        for item in parts(holder):
            name = f"{owner}.{field_text(item, 'name')}".lstrip(".")
            if item.type in FUNCTIONS:
                self._function(name, item, owner).traits |= traits
            elif item.type in SHAPES:
                self._shape(name, item)
            elif item.type in VALUES:
                self._value(name, item, owner)
            elif item.type == "impl_item":
                self._implementation(item)
            elif item.type == "mod_item":
                self._module(item)
            elif item.type == "use_declaration":
                self._use(item)
            elif item.type == "extern_crate_declaration":
                alias = field_text(item, "alias") or name
                self.facts.imports.append(Import(name, "", alias, line_of(item)))
            elif item.type == "foreign_mod_item":
                self._items(field(item, "body"), "")
            elif call := macro_in(item):
                self._macro(call, owner)

    def _macro(self, call: Node, owner: str) -> None:
        """A macro among items often just wraps more of them."""
        code = macro_code(call, self.source)
        if code and not code.has_error:
            self._items(code, owner)
        else:
            self.collect(call, self.facts.module, self._scope(owner))

    def _use(self, declaration: Node) -> None:
        for words, alias, place in used_paths(field(declaration, "argument"), []):
            climbed = next((i for i, word in enumerate(words) if word != "super"), len(words))
            inline = min(climbed, len(self.modules))
            if inline:
                words = words[inline:] if climbed > inline else ["self", *words[inline:]]
            if words and words not in (["self"], ["self", alias]):
                name, alias = ("*", "") if alias == "*" else ("", alias)
                self.facts.imports.append(Import("::".join(words), name, alias, line_of(place)))

    def _module(self, item: Node) -> None:
        name = field_text(item, "name")
        body = field(item, "body")
        path = "::".join(["self"] if body else ["self", *self.modules, name])
        self.facts.imports.append(Import(path, "", name, line_of(item)))
        self.modules.append(name)
        self._items(body, "")
        self.modules.pop()

    def _shape(self, name: str, item: Node) -> None:
        definition = self.define(name, outline.CLASS, item)
        body = field(item, "body")
        bounds = (self.type_of({}, bound) for bound in parts(field(item, "bounds")))
        definition.bases += filter(None, bounds)
        if kind(body) == "ordered_field_declaration_list":
            self.collect(body, definition)
        else:
            self._items(body, name)

    def _value(self, name: str, item: Node, owner: str) -> None:
        body = field(item, "value") or first(item, "macro_rule")
        definition = self.define(name, VALUES[item.type], item, body)
        scope = self._scope(owner)
        definition.type = self.type_of(scope, field(item, "type"))
        for part in (field(item, "type"), field(item, "body"), body):
            self.collect(part, definition, scope)

    def _implementation(self, item: Node) -> None:
        target = field(item, "type")
        while kind(target) in ("reference_type", "generic_type"):
            target = field(target, "type")
        owner = self.type_of({}, target).rpartition(".")[2] or "impl"
        trait = self.type_of({}, field(item, "trait"))
        if trait:
            for known in self.defined.get(owner, ()):
                known.bases.append(trait)
        # A trait's methods are often reached unnamed: by an operator, `for`, `?` or `format!`.
        self._items(field(item, "body"), owner, outline.IMPLICIT if trait else 0)

    def _function(self, name: str, item: Node, owner: str) -> Definition:
        is_test = any(re.match(TEST_ATTRIBUTE, attribute) for attribute in attributes_of(item))
        if is_test:  # a test often has the name of the function that it tests
            name = ".".join([*self.modules, name])
        definition = self.define(name, outline.METHOD if owner else outline.FUNCTION, item)
        scope = self._scope(owner)
        given = parts(field(item, "parameters"), "parameter")
        definition.type = self.type_of(scope, field(item, "return_type"))
        definition.parameters = [key for part in given for key, _ in self.bindings(part, scope)]
        definition.traits = outline.TEST if is_test else 0
        scope |= [bound for part in given for bound in self.bindings(part, scope)]
        self.collect_function(item, definition, scope, field(item, "return_type"))
        return definition
