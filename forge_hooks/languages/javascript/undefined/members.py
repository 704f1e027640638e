"""Members that a class, an enum or an imported module does not have."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.module import Link
from forge_hooks.languages.javascript.undefined.imports import missing_export
from forge_hooks.languages.javascript.undefined.scopes import FUNCTIONS
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, Candidate
from forge_hooks.languages.treesitter.checker import fill
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    enclosing,
    field,
    field_text,
    first,
    kind,
    line_of,
    occurrences,
    parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.languages.javascript.undefined.program import Place, ScriptProject
    from forge_hooks.languages.treesitter.focus import Focus

OBJECT_MEMBERS = (
    "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString",
    "toString", "valueOf", "__proto__",
)  # fmt: skip
FUNCTION_MEMBERS = ("prototype", "name", "length", "apply", "bind", "call")  # a class is one
ERROR_MEMBERS = ("message", "stack", "cause", "captureStackTrace", "stackTraceLimit", "isError")
# In a class, signs that its instances get members which it does not spell out.
DYNAMIC = (
    rb"\bthis(?: as \w+\))?\[[^\]\n]+\]\s*=[^=]|\bProxy\b|\.(?:call|apply)\(this\b"
    rb"|(?i:assign|defineProp|setProto|mix|extend|merge|copy|inherit)\w*\(\s*this\s*,"
)
# Anywhere, signs that the class named `%b` is added to from outside.
EXTENDED = (
    rb"\b%b\.prototype(?!\.\w)|\b(?:interface|namespace)\s+%b\b"
    rb"|(?i:assign|defineProp|mix|extend|merge|inherit|promisify)\w*\(\s*%b\s*[,)]|\b%b\[[^\]]+\]\s*=[^=]"
)
# Signs that the member named `%b` is assigned, or that the code asks whether it is there.
STORED = rb"""\.%b\s*(?:\?\?|\|\|)?=[^=>]|\(this,\s*['"]%b['"]"""
TESTED = rb"typeof [\w.]+\.%b\b|\.%b\s*(?:&&|\?[^.?])|if \(!?[\w.]+\.%b\)"
MEMBER_ACCESS = ("member_expression", "nested_type_identifier")


def member_faults(program: ScriptProject, path: str, focus: Focus) -> Iterator[Candidate]:
    for access in focus.nodes(program.module(path).root):
        if access.type not in MEMBER_ACCESS or access.has_error:
            continue
        target = access.children[0]
        member = access.children[-1]
        if not focus.holds(line_of(member), text_of(member)):
            continue
        if target.type in ("this", "super"):
            owner = _class_around(target)
            if owner and _is_needed(program, path, member):
                yield from _missing(program, path, (path, owner), member, may_be_subclass=True)
        elif target.type == "identifier":
            yield from _on_name(program, path, target, member)


def _on_name(program: ScriptProject, path: str, target: Node, member: Node) -> Iterator[Candidate]:
    scopes = program.scopes(path)
    binding = scopes.binding_of(target)
    if not binding or not _may_be_known(binding):
        return
    if isinstance(binding, Link) and not binding.name:
        yield from _missing_from_module(program, path, binding, member)
    elif binding is scopes.top.get(text_of(target)) or _is_instance(binding):
        owner = _owner(program, path, binding)
        if owner and _is_needed(program, path, member, owner[1]):
            yield from _missing(program, path, owner, member)


def _is_called(member: Node) -> bool:
    """Whether it is the `b` of `a.b()` or `new a.b()`. In `a.b?.()` it may well be missing."""
    call = member.parent and member.parent.parent
    if not call or member.parent not in (field(call, "function"), field(call, "constructor")):
        return False
    return not (call.text or b"").startswith(b"?.", member.end_byte - call.start_byte)


def _is_needed(program: ScriptProject, path: str, member: Node, owner: Node | None = None) -> bool:
    """JavaScript may read or write a member that is not there. Only a call is sure to fail."""
    typed = program.module(path).grammar != "javascript"
    return _is_called(member) or (typed and kind(owner) in ("", "enum_declaration"))


def _may_be_known(binding: Link | Node) -> bool:
    return (
        isinstance(binding, Link)
        or binding.type in (*nodes.CLASSES, "enum_declaration")
        or _is_instance(binding)
    )


def _is_instance(binding: Link | Node) -> bool:
    return (
        not isinstance(binding, Link)
        and kind(field(binding, "value")) == "new_expression"
        and kind(field(binding, "name")) == "identifier"
        and not field(binding, "type")
    )


def _owner(program: ScriptProject, path: str, binding: Link | Node) -> Place | None:
    """The class or enum that a name stands for, or that it holds an instance of."""
    place = program.origin(path, binding)
    if place and place[1].type == "new_expression":
        place = _named_class(program, place[0], field(place[1], "constructor"))
    return place if place and place[1].type in (*nodes.CLASSES, "enum_declaration") else None


def _named_class(program: ScriptProject, path: str, name: Node | None) -> Place | None:
    return program.origin(path, program.scopes(path).binding_of(name)) if name else None


def _class_around(word: Node) -> Node | None:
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


def _missing_from_module(
    program: ScriptProject, path: str, link: Link, member: Node
) -> Iterator[Candidate]:
    strict = link.node.type == "import_statement" and program.module(path).grammar != "javascript"
    if (strict or _is_called(member)) and text_of(member) not in OBJECT_MEMBERS:
        files = program.locate(link.module, path)
        for fault in missing_export(program, link, text_of(member), line_of(member), files):
            fault.rule = MISSING_ATTRIBUTE
            yield fault


def _missing(
    program: ScriptProject, path: str, place: Place, member: Node, *, may_be_subclass: bool = False
) -> Iterator[Candidate]:
    name = text_of(member)
    names = set[str]()
    lineage = [place]
    for home, owner in lineage:
        names |= program.members(home, owner)
        if name in names or name in OBJECT_MEMBERS or name in FUNCTION_MEMBERS:
            return
        for base in nodes.bases_of(owner):
            found = _named_class(program, home, base)
            if found and found[1].type in nodes.CLASSES and found not in lineage:
                lineage.append(found)
            elif text_of(base) != "Error" or name in ERROR_MEMBERS:
                return
    if any(_is_dynamic(owner) for _, owner in lineage):
        return
    titles = [field_text(owner, "name") for _, owner in lineage]
    if not all(titles) or _is_supplied(program, path, name, titles):
        return
    is_untyped = program.module(path).grammar == "javascript"
    if may_be_subclass and is_untyped and _is_left_to_subclass(program, name, titles[0]):
        return
    message = f"{titles[0]} has no member {name}"
    yield Candidate(MISSING_ATTRIBUTE, line_of(member), name, message, names)


def _is_dynamic(owner: Node) -> bool:
    """Whether a class may have members that cannot be read from its text."""
    decorated = first(owner, "decorator") or first(owner.parent, "decorator")
    if owner.has_error or decorated or re.search(DYNAMIC, owner.text or b""):
        return True
    return any(
        member.type == "index_signature"
        or (not key and "[Symbol." not in text_of(member))
        or (key == "constructor" and _returns_another(member))
        for key, member in nodes.members_of(owner)
    )


def _returns_another(constructor: Node) -> bool:
    returns = (word.parent for word in occurrences(constructor, "return"))
    return any(parts(r) and enclosing(r, FUNCTIONS) == constructor for r in returns if r)


def _is_supplied(program: ScriptProject, path: str, name: str, titles: list[str]) -> bool:
    """Whether the member is stored or tested for somewhere, or the class is added to."""
    if re.search(fill(TESTED, name), program.source(path)):
        return True
    near = {path} | {other for title in titles for other in program.mentioning(title)}
    if any(re.search(fill(STORED, name), program.source(other)) for other in near):
        return True
    return any(program.is_written(title, EXTENDED) for title in titles)


def _is_left_to_subclass(program: ScriptProject, name: str, title: str) -> bool:
    """A base class in JavaScript may call what only its subclasses define."""
    has_subclass = program.is_written(title, rb"\bextends\s[^{]*\b%b\b")
    return has_subclass and program.is_written(name, rb"(?s)\bextends\b.*(?<![.\w])%b\s*[(=]")
