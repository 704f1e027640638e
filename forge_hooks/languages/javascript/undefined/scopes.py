"""Which declaration each name in a file refers to. Types and values share one set of names."""

from __future__ import annotations

from collections import ChainMap

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.module import Link
from forge_hooks.languages.treesitter.nodes import (
    enclosing,
    field,
    field_text,
    first,
    has_token,
    is_inside,
    kind,
    occurrences,
    parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node

    from forge_hooks.languages.javascript.module import Module

    Scope = ChainMap[str, Link | Node]

NAMES = frozenset((
    "identifier", "type_identifier", "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
))  # fmt: skip
FUNCTIONS = frozenset((
    *nodes.FUNCTION_VALUES, *nodes.FUNCTION_DECLARATIONS, *nodes.METHODS,
    "function_type", "constructor_type", "call_signature", "construct_signature",
))  # fmt: skip
SCOPES = FUNCTIONS | {
    *nodes.CLASSES, "statement_block", "for_statement", "for_in_statement", "catch_clause",
    "switch_body", "interface_declaration", "type_alias_declaration", "enum_body",
}  # fmt: skip
# What stands in these is evaluated later, or never.
DEFERRING = FUNCTIONS | {
    "class_body", "type_query", "export_clause", "type_annotation", "interface_declaration",
    "type_alias_declaration", "nested_type_identifier", "labeled_statement", "index_signature",
}  # fmt: skip
DECLARATIONS = frozenset((*nodes.VARIABLES, *nodes.NAMED_DECLARATIONS, "import_alias"))
# The first name in each of these is new, for the scope that it is in.
INTRODUCERS = frozenset(("type_parameter", "mapped_type_clause", "index_signature"))
JSX_TAGS = ("jsx_opening_element", "jsx_self_closing_element")
UNREAD = frozenset((
    "import_statement", "jsx_closing_element", "jsx_namespace_name", "with_statement", "ERROR",
    "string", "comment",
))  # fmt: skip


class Scopes:
    """The body of a function is read only when something inside it is asked for."""

    def __init__(self, module: Module) -> None:
        imports = (link for link in module.links if link.node.type == "import_statement")
        self.top: Scope = ChainMap({link.alias: link for link in imports})
        self._links = {(link.node.start_byte, link.alias): link for link in module.links}
        self._references: dict[Node, Scope] = {}  # a declaration's own name is among them
        self._unread: list[tuple[Node, Scope]] = []
        self._root = module.root
        self._read(module.root, self.top)

    def references(self, is_wanted: Callable[[Node], bool]) -> list[tuple[Node, Scope]]:
        """Each wanted name with the scope that it stands in, in the order of the text."""
        self._read_bodies(is_wanted)
        wanted = sorted(filter(is_wanted, self._references), key=lambda node: node.start_byte)
        return [(node, self._references[node]) for node in wanted]

    def binding_of(self, name: Node) -> Link | Node | None:
        if name not in self._references:
            self._read_bodies(lambda body: is_inside(name, body))
        scope = self._references.get(name)
        return scope.get(text_of(name)) if scope else None

    def constant(self, name: Node) -> Link | Node | None:
        """The binding of a name, unless it is a variable that is given a second value."""
        return self.settled(text_of(name), self.binding_of(name))

    @remembered
    def settled(self, name: str, binding: Link | Node | None) -> Link | Node | None:
        """A `var` or a `let` that is stored to only once is as good as a `const`."""
        if not binding or isinstance(binding, Link):
            return binding
        if binding.type in FUNCTIONS and name in nodes.parameters_of(binding):
            return None  # a parameter is bound to its function
        if binding.type not in nodes.VARIABLES:
            return binding
        block = enclosing(binding, FUNCTIONS) or self._root
        stores = [use for use in occurrences(block, name) if nodes.is_store(use)]
        declarator = enclosing(stores[0], ("variable_declarator",)) if len(stores) == 1 else None
        value = field(declarator, "value")
        if not value or not is_inside(value, binding):
            return None
        return self._links.get((value.start_byte, name), declarator)

    def _read_bodies(self, is_wanted: Callable[[Node], bool]) -> None:
        passed_over = []
        while self._unread:
            body, function = self._unread.pop()
            if is_wanted(body):
                self._read(body, function)
            else:
                passed_over.append((body, function))
        self._unread = passed_over

    def _read(self, body: Node, outer: Scope) -> None:
        # Each node comes with its scope, and with that of its function, where a `var` belongs.
        stack = [(body, outer, outer)]
        while stack:
            node, scope, function = stack.pop()
            shape = node.type
            if shape in NAMES:
                self._references[node] = scope
                continue
            if shape in UNREAD or not node.named_child_count:
                continue
            if shape in DECLARATIONS:
                self._declare(node, scope, function)
            elif shape in INTRODUCERS:
                scope[text_of(first(node))] = node
            elif shape == "infer_type":  # it reaches out of the type that it is in
                self.top[text_of(first(node))] = node
            if shape in SCOPES:
                scope = _open(node, scope, function)
            children = _children(node)
            if shape in FUNCTIONS:
                function = scope
                block = field(node, "body")
                if block and block.type == "statement_block":
                    self._unread.append((block, function))
                    children = [child for child in children if child != block]
            stack += [(child, scope, function) for child in reversed(children)]

    def _declare(self, node: Node, scope: Scope, function: Scope) -> None:
        if node.type == "variable_declaration" or node.type in nodes.FUNCTION_DECLARATIONS:
            scope = function
        if node.type not in nodes.VARIABLES:
            scope.update(dict.fromkeys(nodes.declared_by(node), node))
            return
        for declarator in parts(node):
            value = field(declarator, "value") or declarator
            for name in nodes.bound_by(field(declarator, "name")):
                # Only a constant is sure to hold what it was given.
                held = self._links.get((value.start_byte, name), declarator)
                scope[name] = held if has_token(node, "const") else node


def is_too_early(use: Node, binding: Link | Node) -> bool:
    """Whether a constant is read above its value, with no function between to put that off."""
    if isinstance(binding, Link) or binding.type != "variable_declarator":
        return False
    value = field(binding, "value")
    if not value or use.start_byte >= value.end_byte or is_inside(use, field(binding, "name")):
        return False
    if use.type not in ("identifier", "shorthand_property_identifier"):
        return False
    return enclosing(use, DEFERRING) == enclosing(binding, DEFERRING)


def _open(node: Node, outer: Scope, function: Scope) -> Scope:
    names: list[str] = []
    if node.type in FUNCTIONS or node.type == "catch_clause":
        names = nodes.parameters_of(node)
    elif node.type == "enum_body":
        names = [key or "" for key, _ in nodes.members_of(node)]
    elif node.type == "for_in_statement" and (keyword := field_text(node, "kind")):
        names = list(nodes.bound_by(field(node, "left")))
        if keyword == "var":
            function.update(dict.fromkeys(names, node))
    if node.type in ("class", *nodes.FUNCTION_VALUES):
        names.append(field_text(node, "name"))
    return outer.new_child(dict.fromkeys(names, node))


def _children(node: Node) -> list[Node]:
    """The children that may hold references."""
    shape = node.type
    children = node.named_children
    if shape == "export_statement":
        return [] if field(node, "source") or has_token(node, "namespace") else children
    if shape in ("export_specifier", "nested_type_identifier"):
        return children[:1]
    if shape in nodes.PARAMETERS and field(node, "name"):  # a label in a tuple type
        return children[1:]
    if shape in JSX_TAGS and kind(tag := field(node, "name")) == "identifier":
        return [child for child in children if child != tag or text_of(tag)[0].isupper()]
    if shape in nodes.NAMESPACES:  # its blocks merge; one that augments a module sees its names
        return [] if kind(field(node, "name")) == "string" else parts(field(node, "body"))
    if shape == "ambient_declaration" and has_token(node, "global"):
        return parts(first(node))
    return children
