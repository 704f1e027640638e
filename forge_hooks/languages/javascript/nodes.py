"""The shapes that the JavaScript and TypeScript grammars give to common things."""

from __future__ import annotations

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.treesitter.nodes import field, field_text, first, kind, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

CLASSES = ("class_declaration", "abstract_class_declaration", "class")
FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
FUNCTION_DECLARATIONS = (
    "function_declaration", "generator_function_declaration", "function_signature",
)  # fmt: skip
METHODS = ("method_definition", "method_signature", "abstract_method_signature")
FIELDS = ("field_definition", "public_field_definition", "property_signature")
VARIABLES = ("lexical_declaration", "variable_declaration", "using_declaration")
NAMESPACES = ("internal_module", "module")
PARAMETERS = ("required_parameter", "optional_parameter")
NAMED_DECLARATIONS = (
    *CLASSES[:2], *FUNCTION_DECLARATIONS, *NAMESPACES,
    "interface_declaration", "type_alias_declaration", "enum_declaration",
)  # fmt: skip
WRAPPERS = (
    "parenthesized_expression", "await_expression", "non_null_expression", "as_expression",
    "satisfies_expression",
)  # fmt: skip
OBJECT_MEMBERS = (
    "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString",
    "toString", "valueOf", "__proto__",
)  # fmt: skip
STORES = (
    "assignment_expression", "augmented_assignment_expression", "for_in_statement",
    "assignment_pattern", "object_assignment_pattern",
)  # fmt: skip
PATTERN_FIELDS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    **dict.fromkeys(PARAMETERS, "pattern"),
}


def unwrap(node: Node | None) -> Node | None:
    while kind(node) in WRAPPERS:
        node = first(node)
    return node


def string_of(node: Node | None) -> str | None:
    """The value of a literal string."""
    if kind(node) in ("string", "template_string") and not first(node, "template_substitution"):
        return text_of(node)[1:-1]
    return None


def key_of(member: Node) -> str | None:
    """The name of a member of an object or a class. None when it is computed or spread."""
    key = field(member, "key") or field(member, "name") or field(member, "property") or member
    return text_of(key) if "identifier" in key.type or key.type == "number" else string_of(key)


def bound_by(pattern: Node | None) -> Iterator[str]:
    """The names in a parameter list or on the left of a declaration."""
    if not pattern:
        return
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield text_of(pattern)
    elif pattern.type in PATTERN_FIELDS:
        yield from bound_by(field(pattern, PATTERN_FIELDS[pattern.type]))
    elif pattern.type.endswith("_pattern") or pattern.type == "formal_parameters":
        for part in parts(pattern):
            yield from bound_by(part)


def is_store(name: Node) -> bool:
    """Whether this occurrence of a name gives it a value."""
    user = name.parent
    if kind(user) in STORES:
        return field(user, "left") == name
    if kind(user) == "variable_declarator":
        return field(user, "name") == name
    return kind(user).endswith("_pattern") or kind(user) == "update_expression"


def parameters_of(function: Node | None) -> list[str]:
    return list(bound_by(field(function, "parameters") or field(function, "parameter")))


def declaration_in(statement: Node) -> Node:
    """A statement without its `export` and `declare`."""
    if statement.type == "export_statement":
        statement = field(statement, "declaration") or statement
    if statement.type == "ambient_declaration":
        return first(statement) or statement
    if statement.type == "expression_statement":  # where the grammar puts a namespace
        return first(statement, *NAMESPACES) or statement
    return statement


def declared_by(statement: Node) -> list[str]:
    """The names that a statement other than an import adds to its block."""
    node = declaration_in(statement)
    if node.type in VARIABLES:
        return [name for part in parts(node) for name in bound_by(field(part, "name"))]
    if node.type in NAMED_DECLARATIONS:
        return [field_text(node, "name").partition(".")[0]]
    return [text_of(first(node))] if node.type == "import_alias" else []


def bases_of(owner: Node, *clauses: str) -> list[Node]:
    """What a class or an interface extends, and what it names in these further clauses."""
    heritage = first(owner, "class_heritage") or owner
    found = parts(heritage, "extends_clause", "extends_type_clause", "implements_clause")
    if not found and heritage != owner:
        return parts(heritage)
    wanted = (c for c in found if c.type.startswith("extends") or c.type in clauses)
    return [base for clause in wanted for base in parts(clause) if base.type != "type_arguments"]


def members_of(owner: Node) -> Iterator[tuple[str | None, Node]]:
    """What a class, an interface, an enum or an object declares. None is a name we cannot know."""
    for member in parts(field(owner, "body") or owner):
        if member.type in ("decorator", "class_static_block"):
            continue
        name = key_of(member)
        yield name, member
        if name == "constructor":  # `constructor(private size: number)` declares a member
            for parameter in parts(field(member, "parameters")):
                if any(c.type.endswith(("_modifier", "readonly")) for c in parameter.children):
                    yield field_text(parameter, "pattern"), parameter
