"""The local names of a Go function, and the types that their declarations spell out."""

from __future__ import annotations

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    field,
    field_text,
    first,
    is_inside,
    kind,
    parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    Locals = dict[str, list[Node]]  # each name, with every place that declares it

ASSIGNERS = ("short_var_declaration", "range_clause", "receive_statement", "type_switch_statement")
SCOPE_ENDINGS = ("block", "_statement", "_case", "_type", "_elem")


def declared_among(names: list[Node], top: Node) -> Locals:
    """What a top-level declaration binds anywhere inside itself."""
    found: Locals = {}
    for name in names:
        if name.type != "field_identifier" and _declares(name, top):
            found.setdefault(text_of(name), []).append(name)
    return found


def _declares(name: Node, top: Node) -> bool:
    holder = name.parent
    if not holder or holder == top or holder.type == "qualified_type":
        return False
    if holder.type == "expression_list":
        left = field(holder.parent, "left") or field(holder.parent, "alias")
        return kind(holder.parent) in ASSIGNERS and left == holder
    if holder.type == "type_elem":  # the `T` of `func (s *Set[T])`
        return is_inside(name, field(top, "receiver"))
    return name in holder.children_by_field_name("name")


def declared_type(use: Node, declared: Locals) -> str:
    """The type of a parameter, or of a variable that is given a literal, if it has just one."""
    name, *others = declared[text_of(use)]
    scopes = (n for n in ancestors(name) if n.type.endswith(SCOPE_ENDINGS) or field(n, "body"))
    holder = name.parent or name
    statement = holder.parent if holder.type == "expression_list" and holder.parent else holder
    # In `io := Streams{io.Discard}`, the second `io` is still the package.
    if others or statement.end_byte > use.start_byte or not is_inside(use, next(scopes, None)):
        return ""
    held = _spelt_type(holder)
    if kind(held) == "pointer_type":
        held = first(held)
    if kind(held) == "generic_type":
        held = field(held, "type")
    is_named = kind(held) in ("type_identifier", "qualified_type")
    return text_of(held) if is_named and text_of(held) not in declared else ""


def _spelt_type(holder: Node) -> Node | None:
    if holder.type in ("parameter_declaration", "var_spec"):
        return field(holder, "type")
    if kind(holder.parent) != "short_var_declaration" or len(parts(holder)) > 1:
        return None
    value = first(field(holder.parent, "right"))
    value = field(value, "operand") if field_text(value, "operator") == "&" else value
    return field(value, "type") if kind(value) == "composite_literal" else None
