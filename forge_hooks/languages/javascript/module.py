"""One parsed file: what it imports and what it exports."""

from __future__ import annotations

from functools import cached_property

from forge_hooks.core.grammars import text_of
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.javascript.nodes import (
    NAMESPACES,
    declaration_in,
    declared_by,
    key_of,
    string_of,
    unwrap,
)
from forge_hooks.languages.javascript.parse import parse_script
from forge_hooks.languages.model.outline import Import
from forge_hooks.languages.treesitter.nodes import (
    field,
    field_text,
    first,
    has_token,
    kind,
    line_of,
    occurrences,
    parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

DEFAULT = "default"


class Link(Import):
    """An import or a re-export, with the statement or call that makes it."""

    __slots__ = ("node",)

    def __init__(self, module: str, name: str, alias: str, place: Node, node: Node) -> None:
        super().__init__(module, name, alias, line_of(place))
        self.node = node

    @property
    def module_line(self) -> int:
        """The specifier's line. In a long list of names, it is not the name's."""
        return line_of(field(self.node, "source") or self.node)


class Exports:
    def __init__(self) -> None:
        self.names: dict[str, Node | None] = {}  # each with the expression or name that it gives
        self.stars: list[str] = []  # the modules whose every name is passed on
        self.commonjs = False
        self.open = False  # there may be more than can be read


class Module:
    def __init__(self, source: bytes, suffix: str) -> None:
        self.grammar = JAVASCRIPT.grammars[suffix] or ""
        self.source, self.root = parse_script(self.grammar, source)
        self.statements = parts(self.root)

    @cached_property
    def is_es_module(self) -> bool:
        return any(s.type in ("import_statement", "export_statement") for s in self.statements)

    @property
    def is_script(self) -> bool:
        """Its top-level names are global, and it may use those of any other script."""
        return not (self.is_es_module or self.exports.commonjs or self.links)

    @cached_property
    def links(self) -> list[Link]:
        found = [link for statement in self.statements for link in statement_links(statement)]
        for word in occurrences(self.root, "require", "import"):
            call = word.parent
            if kind(call) == "import":
                call = call and call.parent
            if call and (specifier := loaded_by(call)) is not None:
                found += _call_links(specifier, call)
        return found

    @cached_property
    def exports(self) -> Exports:
        exports = Exports()
        for statement in self.statements:
            if statement.type == "export_statement":
                _read_export(statement, exports)
            elif declaration_in(statement).type in NAMESPACES and not self.is_es_module:
                exports.open = True
        # TypeScript that is compiled to CommonJS may mix `import` with `exports.name = ...`.
        if not any(statement.type == "export_statement" for statement in self.statements):
            for word in occurrences(self.root, "exports", "module"):
                _read_commonjs(word, exports)
            exports.open |= not (exports.commonjs or self.is_es_module)
        return exports


def loaded_by(call: Node | None) -> str | None:
    """The specifier of `require("x")` or `import("x")`."""
    if kind(call) == "call_expression" and field_text(call, "function") in ("require", "import"):
        return string_of(first(field(call, "arguments")))
    return None


def statement_links(statement: Node) -> Iterator[Link]:
    if statement.type not in ("import_statement", "export_statement"):
        return
    holder = first(statement, "import_require_clause") or statement
    source = field(holder, "source")
    if not source or (specifier := string_of(source)) is None:
        return
    names = [("", text_of(first(holder)), holder)] if holder != statement else []
    for clause in parts(first(statement, "import_clause") or statement):
        if clause.type == "identifier":
            names.append((DEFAULT, text_of(clause), clause))
        elif clause.type in ("namespace_import", "namespace_export"):
            names.append(("", _word(clause.children[-1]), clause))
        elif clause.type in ("named_imports", "export_clause"):
            names += [(*_renaming(item), item) for item in parts(clause)]
    if not names:
        names = [("*" if has_token(statement, "*") else "", "", source)]
    for name, alias, place in names:
        yield Link(specifier, name, alias, place, statement)


def _renaming(specifier: Node) -> tuple[str, str]:
    name = _word(field(specifier, "name"))
    return name, _word(field(specifier, "alias")) or name


def _word(node: Node | None) -> str:
    return text_of(node).strip("'\"")


def _call_links(specifier: str, call: Node) -> list[Link]:
    """What `const ... = require("x")` binds. An `import()` that is not awaited binds nothing."""
    value = call
    user = call.parent
    name = ""
    while user and user.type in ("await_expression", "parenthesized_expression"):
        value = user
        user = user.parent
    links = []
    if value != call or field_text(call, "function") == "require":
        if user and user.type == "member_expression" and value == call:
            name = field_text(user, "property")
            user = user.parent
        target = field(user, "name") if kind(user) == "variable_declarator" else None
        if target and target.type == "identifier":
            links.append(Link(specifier, name, text_of(target), call, call))
        elif name:
            links.append(Link(specifier, name, "", call, call))
        elif kind(target) == "object_pattern":
            for item in parts(target, "shorthand_property_identifier_pattern", "pair_pattern"):
                key = key_of(item)
                if key:
                    alias = field(item, "value") or item
                    bound = text_of(alias) if "identifier" in alias.type else ""
                    links.append(Link(specifier, key, bound, item, call))
    return links or [Link(specifier, "", "", call, call)]


def _read_export(statement: Node, exports: Exports) -> None:
    declared = declared_by(statement)
    if field(statement, "source"):
        for link in statement_links(statement):
            if link.name == "*":
                exports.stars.append(link.module)
            elif link.alias:
                exports.names[link.alias] = None
    elif has_token(statement, DEFAULT) or has_token(statement, "="):
        named = field(statement, "declaration", "name")
        exports.names[DEFAULT] = named or field(statement, "value") or first(statement)
        exports.open |= has_token(statement, "=")
    elif declared:
        exports.names |= dict.fromkeys(declared)
    else:
        for item in parts(first(statement, "export_clause")):
            exports.names[_renaming(item)[1]] = field(item, "name")


def _read_commonjs(word: Node, exports: Exports) -> None:
    """One mention of `exports` or `module`. Any that is not a plain read or write hides names."""
    target = word
    user = word.parent
    if word.type != "identifier" or not user:
        return
    if text_of(word) == "module":
        if field_text(user, "property") != "exports":
            exports.open |= user.type in ("arguments", "subscript_expression")
            return
        target = user
        user = user.parent or user
    exports.commonjs = True
    if user.type == "member_expression":
        if field(user.parent, "left") == user:
            exports.names[field_text(user, "property")] = _assigned(user.parent)
    elif user.type == "assignment_expression" and field(user, "left") == target:
        # In `var api = module.exports = {}`, names arrive through `api` as well.
        exports.open |= kind(user.parent) != "expression_statement"
        _read_whole(_assigned(user), exports)
        holder = _outermost(user).parent
        if kind(holder) == "variable_declarator":
            exports.names[DEFAULT] = field(holder, "name")
    else:
        exports.open = True


def _assigned(assignment: Node | None) -> Node | None:
    while kind(assignment) == "assignment_expression":
        assignment = unwrap(field(assignment, "right"))
    return assignment


def _outermost(assignment: Node) -> Node:
    while assignment.parent and assignment.parent.type == "assignment_expression":
        assignment = assignment.parent
    return assignment


def _read_whole(value: Node | None, exports: Exports) -> None:
    specifier = loaded_by(value)
    if specifier:
        exports.stars.append(specifier)
    elif kind(value) != "object":
        exports.names[DEFAULT] = value
        exports.open = True
    else:
        for member in parts(value):
            name = key_of(member)
            if name:
                exports.names[name] = field(member, "value") or member
            elif specifier := loaded_by(first(member)):
                exports.stars.append(specifier)
            else:
                exports.open = True
