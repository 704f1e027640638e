"""The type in which Java looks up a member: the class around it, or a variable's declared type."""

from __future__ import annotations

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.languages.java.outline import METHODS, TYPES
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    field,
    field_text,
    is_inside,
    kind,
    parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from forge_hooks.languages.java.undefined.types import Place, Types

BODIES = ("class_body", "interface_body", "enum_body", "annotation_type_body")
NOT_VARIABLES = (*TYPES, *METHODS, "method_invocation", "scoped_identifier")


def owners(types: Types, path: str, use: Node) -> list[Place | None]:
    """Each type that may supply the member of a call or an access. None is one we cannot read."""
    target = field(use, "object")
    if not target:
        name = field_text(use, "name")
        lines = parts(types.tree(path), "import_declaration")
        imported = any("static" in t and ("*" in t or name in t) for t in map(text_of, lines))
        return [None] if imported else _classes_around(path, use)
    if target.type == "this":
        return _classes_around(path, use)[:1]
    if target.type == "object_creation_expression" and not parts(target, "class_body"):
        return [types.named(path, field(target, "type"))]
    if target.type != "identifier" or parts(use, "super"):
        return [None]
    declared = _declarations(types, path, text_of(target))
    if declared:
        return [types.named(path, _type_in_scope(declared, use))]
    return [types.named(path, target) if text_of(target)[0].isupper() else None]


def _classes_around(path: str, use: Node) -> list[Place | None]:
    holders = (node.parent for node in ancestors(use) if node.type in BODIES)
    return [(path, holder) if holder and holder.type in TYPES else None for holder in holders]


@remembered
def _declarations(types: Types, path: str, name: str) -> list[tuple[Node, Node]]:
    """Each place that declares a variable of this name, with the node that holds its type."""
    found = []
    for word in filter(_declares, types.tokens(path, name)):
        holder = word.parent or word
        if holder.type == "variable_declarator" and holder.parent:  # one of `int a, b`
            holder = holder.parent
        found.append((word, holder))
    return found


def _declares(word: Node) -> bool:
    """Whether this may be where a variable is declared, with or without a type."""
    holder = kind(word.parent)
    if holder in ("lambda_expression", "inferred_parameters") or "pattern" in holder:
        return word.type == "identifier"
    return field(word.parent, "name") == word and holder not in NOT_VARIABLES


def _type_in_scope(declared: list[tuple[Node, Node]], use: Node) -> Node | None:
    """The type of a variable, if all of that name in the method and among the fields agree."""
    above = list(ancestors(use))
    member = [use, *(node for node in above if "_body" in kind(node.parent))][-1]
    types = set()
    found = None
    for word, holder in declared:
        if is_inside(word, member) or holder.type == "field_declaration":
            types.add(field_text(holder, "type"))
            scope = holder.parent
            if scope and scope.type == "formal_parameters":
                scope = scope.parent
            if scope in above:
                found = field(holder, "type")
    return found if len(types) == 1 else None
