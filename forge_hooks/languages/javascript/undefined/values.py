"""The function, class, object or module that an expression is sure to be. No types are read.

A class stands for its instances too, and a file's root for the module.
"""

from __future__ import annotations

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.module import DEFAULT, Link
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    enclosing,
    field,
    field_text,
    first,
    has_token,
    kind,
    occurrences,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from forge_hooks.languages.javascript.undefined.program import Place, ScriptProject

FUNCTIONS = (*nodes.FUNCTION_VALUES, *nodes.FUNCTION_DECLARATIONS, "method_definition")
VALUES = (*FUNCTIONS, *nodes.CLASSES, "enum_declaration", "object", "array", "string")
NAMES = ("identifier", "type_identifier", "shorthand_property_identifier")
TRANSPARENT = ("parenthesized_expression", "non_null_expression")
LONGEST_DETOUR = 20  # `const a = b.c` and re-exports may form a cycle


def value_of(
    program: ScriptProject, path: str, node: Link | Node | None, steps: int = 0
) -> Place | None:
    if node is None or steps > LONGEST_DETOUR:
        return None
    steps += 1
    if isinstance(node, Link):
        return _imported(program, path, node, steps)
    if node.type in VALUES:
        return path, node
    if node.type == "member_expression":
        owner = value_of(program, path, field(node, "object"), steps)
        return owner and _member(program, owner, field_text(node, "property"), steps)
    if node.type == "new_expression":
        made = value_of(program, path, field(node, "constructor"), steps)
        return made if made and made[1].type in nodes.CLASSES else None
    return value_of(program, path, _behind(program, path, node), steps)


def _behind(program: ScriptProject, path: str, node: Node) -> Link | Node | None:
    """What gives this node its value, in the same file."""
    if node.type in NAMES:
        return program.scopes(path).constant(node)
    if node.type == "this":
        return class_around(node)
    if node.type in TRANSPARENT:
        return first(node)
    if node.type == "variable_declarator" and kind(field(node, "name")) != "identifier":
        return None
    if node.type in ("variable_declarator", "pair", *nodes.FIELDS) and not field(node, "type"):
        return field(node, "value")
    return None


def _imported(program: ScriptProject, path: str, link: Link, steps: int) -> Place | None:
    files = program.locate(link.module, path)
    is_transformed = "?" in link.module  # as `./job.js?worker` is
    if is_transformed or not files or not files[0].endswith(JAVASCRIPT.suffixes):
        return None
    module = program.module(files[0])
    # `require` gives the whole value, and so does a default import of CommonJS.
    if link.name and not (link.name == DEFAULT and module.exports.commonjs):
        return _member(program, (files[0], module.root), link.name, steps)
    if module.exports.commonjs and DEFAULT in module.exports.names:
        return _member(program, (files[0], module.root), DEFAULT, steps)
    return files[0], module.root


def _member(program: ScriptProject, owner: Place, name: str, steps: int) -> Place | None:
    path, node = owner
    if node.type == "program":
        return value_of(program, *program.export(path, name), steps)
    if node.type == "object":
        found = [member for key, member in nodes.members_of(node) if key in (name, None)]
        is_plain = len(found) == 1 and nodes.key_of(found[0]) and _is_plain(found[0])
        return value_of(program, path, found[0], steps) if is_plain else None
    if node.type not in nodes.CLASSES:
        return None
    sources = _sources(program, node, name)
    if sources:
        is_plain = len(sources) == 1 and _is_plain(sources[0])
        return value_of(program, path, sources[0], steps) if is_plain else None
    base = value_of(program, path, next(iter(nodes.bases_of(node)), None), steps + 1)
    return base and _member(program, base, name, steps + 1)


@remembered
def _sources(program: ScriptProject, owner: Node, name: str) -> list[Node]:
    """All that a class says about a member: its declarations, and each `this.name = value`."""
    found = [
        member
        for key, member in nodes.members_of(owner)
        if key == name and (member.type not in nodes.FIELDS or member.named_child_count > 1)
    ]
    for word in occurrences(owner, name):
        access = word.parent
        if access and field(access.parent, "left") == access:
            value = field(access.parent, "right")
            is_stored = kind(access.parent).endswith("assignment_expression")
            if value and is_stored and text_of(value) not in ("null", "undefined"):
                found.append(
                    value if field_text(access, "object") == "this" else access.parent or access
                )
    return found


def _is_plain(member: Node) -> bool:
    """Whether using a member gives what is written there, with no getter or decorator between."""
    is_decorated = first(member, "decorator") or kind(member.prev_named_sibling) == "decorator"
    return not (is_decorated or has_token(member, "get") or has_token(member, "set"))


def class_around(word: Node) -> Node | None:
    """The class that `this` belongs to. Arrow functions alone do not bind their own."""
    for node in ancestors(word):
        if node.type == "class_body":
            return node.parent
        is_function = node.type in (*nodes.FUNCTION_VALUES, *nodes.FUNCTION_DECLARATIONS)
        if node.is_error or (is_function and node.type != "arrow_function"):
            return None
        if node.type == "method_definition":
            typed = field_text(first(field(node, "parameters")), "pattern") == "this"
            if typed or kind(node.parent) != "class_body":
                return None
    return None


def title_of_this(word: Node, *, is_component: bool) -> str:
    """The name of the prototype or the Vue component in whose method `this` stands, if any."""
    function = enclosing(word, [shape for shape in FUNCTIONS if shape != "arrow_function"])
    if not function:
        return ""
    stored_in = field(function.parent, "left", "object")
    if field_text(stored_in, "property") == "prototype":
        return field_text(stored_in, "object")
    around = [node.type for node in ancestors(function) if node.type not in ("pair", "object")]
    return "the component" if is_component and around == ["export_statement", "program"] else ""


def link_behind(program: ScriptProject, path: str, node: Node | None) -> Link | None:
    """The import that a name stands for."""
    binding = program.scopes(path).constant(node) if node and node.type == "identifier" else None
    return binding if isinstance(binding, Link) else None


def is_global(program: ScriptProject, path: str, node: Node | None) -> bool:
    """Whether this is a name that the file does not declare."""
    return bool(node and node.type == "identifier" and not program.scopes(path).binding_of(node))


def returns_another(owner: Node) -> bool:
    """Whether the constructor of a class returns something other than its instance."""
    constructors = [member for key, member in nodes.members_of(owner) if key == "constructor"]
    returns = (word.parent for each in constructors for word in occurrences(each, "return"))
    return any(first(r) and enclosing(r, FUNCTIONS) in constructors for r in returns if r)
