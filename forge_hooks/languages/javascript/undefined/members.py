"""Members that a class, an enum, an object or an imported module does not have."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.undefined import libraries, standard, values
from forge_hooks.languages.javascript.undefined.imports import missing_export
from forge_hooks.languages.javascript.undefined.scopes import FUNCTIONS
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, Candidate
from forge_hooks.languages.treesitter.nodes import (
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

    from forge_hooks.languages.javascript.module import Link
    from forge_hooks.languages.javascript.undefined.program import Place, ScriptProject
    from forge_hooks.languages.treesitter.focus import Focus

FUNCTION_MEMBERS = ("prototype", "name", "length", "apply", "bind", "call")  # a class is one
ERROR_MEMBERS = ("message", "stack", "cause", "captureStackTrace", "stackTraceLimit", "isError")
# In a class, signs that its instances get members which it does not spell out.
DYNAMIC = (
    rb"\bthis(?: as \w+\))?\[[^\]\n]+\]\s*=[^=]|\bProxy\b|\.(?:call|apply)\(this\b"
    rb"|(?i:assign|defineProp|setProto|mix|extend|merge|copy|inherit)\w*\(\s*this\s*,"
)
# Anywhere, signs that the class or object named `%b` is added to from outside.
EXTENDED = (
    rb"\b%b\.prototype(?!\.\w)|\b(?:interface|namespace)\s+%b\b"
    rb"|(?i:assign|defineProp|mix|extend|merge|inherit|promisify)\w*\(\s*%b\s*[,)]|\b%b\[[^\]]+\]\s*=[^=]"
)
# Signs that the member named `%b` is assigned: plainly, by name, or as in `[this.a] = pair`.
STORED = rb"""\.%b\s*(?:\?\?|\|\|)?=[^=>]|\(this,\s*['"]%b['"]|\.%b\b[\w$.,:\s]*[}\]]\s*=[^=]"""
# Anything but a use of a member: a method, a key, a variable, a string or an assignment.
BOUND = rb"""(?<![\w$.])%b\s*[(:=,}<]|['"`]%b['"`]|""" + STORED
MEMBER_ACCESS = ("member_expression", "nested_type_identifier")


def member_faults(program: ScriptProject, path: str, focus: Focus) -> Iterator[Candidate]:
    for access in program.nodes_in(path, focus):
        if access.type in MEMBER_ACCESS and not access.has_error:
            member = access.children[-1]
            target = access.children[0]
            # Without its import, `crypto` is still a name, but of another object.
            has_lost_import = target.text == b"crypto" and "crypto" in focus.names
            if has_lost_import or focus.holds(line_of(member), text_of(member)):
                yield from _faults_of(program, path, target, member)


def _faults_of(
    program: ScriptProject, path: str, target: Node, member: Node
) -> Iterator[Candidate]:
    is_typed = program.module(path).grammar != "javascript"
    is_needed = _is_needed(member)
    if target.type in ("this", "super"):
        owner = values.class_around(target)
        if owner and (is_typed or is_needed):
            yield from _missing(program, path, (path, owner), member, may_be_subclass=True)
        return
    link = values.link_behind(program, path, target)
    if link and not program.locate(link.module, path):
        if is_needed:
            yield from libraries.module_member_faults(program, path, link, member)
        return
    if (
        link
        and not link.name
        and (is_needed or (is_typed and link.node.type == "import_statement"))
    ):
        yield from _missing_from_module(program, path, link, member)
    if not (is_needed or (is_typed and target.type == "identifier")):  # which may be an enum
        return
    place = values.value_of(program, path, target)
    shape = kind(place and place[1])
    if place and (shape == "enum_declaration" or (is_needed and shape in nodes.CLASSES)):
        yield from _missing(program, path, place, member)
    elif not _is_called(member):
        return
    elif place and shape == "object":
        yield from _missing_from_object(program, path, place, target, member)
    else:
        yield from libraries.builtin_faults(program, path, target, member)
        yield from _removed(program, path, target, member)


def _is_called(member: Node) -> bool:
    """Whether it is the `b` of `a.b()` or `new a.b()`. In `a.b?.()` it may well be missing."""
    call = member.parent and member.parent.parent
    if not call or member.parent not in (field(call, "function"), field(call, "constructor")):
        return False
    return not _is_optional(member, call)


def _is_needed(member: Node) -> bool:
    """JavaScript may read or write a member that is not there. `a.b()` and `a.b.c` fail."""
    user = member.parent and member.parent.parent
    if user and field(user, "object") == member.parent:
        return not _is_optional(member, user)
    return _is_called(member)


def _is_optional(member: Node, user: Node) -> bool:
    return (user.text or b"")[member.end_byte - user.start_byte :].lstrip().startswith(b"?.")


def _missing_from_module(
    program: ScriptProject, path: str, link: Link, member: Node
) -> Iterator[Candidate]:
    name = text_of(member)
    if name not in nodes.OBJECT_MEMBERS:
        files = program.locate(link.module, path)
        for fault in missing_export(program, link, name, line_of(member), files):
            if _is_called(member) or not program.asks_for(path, name):
                fault.rule = MISSING_ATTRIBUTE
                yield fault


def _missing_from_object(
    program: ScriptProject, path: str, place: Place, target: Node, member: Node
) -> Iterator[Candidate]:
    """Any code may add to a plain object, so nothing in the repository may bind the name."""
    name = text_of(member)
    home, literal = place
    keys = [key for key, _ in nodes.members_of(literal)]
    if name in keys or name in nodes.OBJECT_MEMBERS or "__proto__" in keys:
        return
    if not keys or None in keys or re.search(DYNAMIC, literal.text or b""):
        return
    title = text_of(field(target, "property") or target)
    titles = {title, field_text(literal.parent, "name") or title}
    if program.asks_for(path, name) or program.is_written(name, BOUND):
        return
    if not any(program.is_written(each, EXTENDED) for each in titles):
        # A library that is handed the object may add to it, as `makeObservable(state)` does.
        certain = not any(program.matches(home, rb"\(\s*%b\s*[,)]", each) for each in titles)
        message = f"{title} has no member {name}"
        options = filter(None, keys)
        yield Candidate(MISSING_ATTRIBUTE, line_of(member), name, message, options, certain=certain)


def _removed(program: ScriptProject, path: str, target: Node, member: Node) -> Iterator[Candidate]:
    """`this.orderStore.findOpen()`, when the change takes the only `findOpen` from `OrderStore`."""
    name = text_of(member)
    receiver = text_of(field(target, "property") or target).lower()
    for title in program.lost.get(name, ()):
        is_named_after = title.isidentifier() and receiver.endswith(title.lower())
        if is_named_after and not (program.asks_for(path, name) or program.is_written(name, BOUND)):
            message = f"{title} has no member {name}"
            certain = standard.is_distinctive(name)
            yield Candidate(MISSING_ATTRIBUTE, line_of(member), name, message, certain=certain)


def _missing(
    program: ScriptProject, path: str, place: Place, member: Node, *, may_be_subclass: bool = False
) -> Iterator[Candidate]:
    name = text_of(member)
    names = set[str]()
    lineage = [place]
    has_unread_base = False
    for home, owner in lineage:
        names |= program.members(home, owner)
        if name in names or name in nodes.OBJECT_MEMBERS or name in FUNCTION_MEMBERS:
            return
        if f"this.{name} = ".encode() in (owner.text or b""):  # as JavaScript declares a field
            return
        for base in nodes.bases_of(owner):
            found = values.value_of(program, home, base)
            if found and found[1].type in nodes.CLASSES and found not in lineage:
                lineage.append(found)
            elif text_of(base) != "Error" or name in ERROR_MEMBERS:
                has_unread_base = True
    titles = [field_text(owner, "name") for _, owner in lineage]
    # A library's base class may have any member, but hardly the one that this change removes.
    if has_unread_base and set(titles).isdisjoint(program.lost.get(name, ())):
        return
    if not all(titles) or any(_is_dynamic(program, owner) for _, owner in lineage):
        return
    if _is_supplied(program, path, name, titles):
        return
    is_untyped = program.module(path).grammar == "javascript"
    if may_be_subclass and is_untyped and _is_left_to_another(program, name, titles[0]):
        return
    message = f"{titles[0]} has no member {name}"
    certain = not has_unread_base or standard.is_distinctive(name)
    yield Candidate(MISSING_ATTRIBUTE, line_of(member), name, message, names, certain=certain)


@remembered
def _is_dynamic(program: ScriptProject, owner: Node) -> bool:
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
    if program.asks_for(path, name):
        return True
    near = {path} | {other for title in titles for other in program.mentioning(title)}
    if any(program.matches(other, STORED, name, name.encode()) for other in near):
        return True
    return any(program.is_written(title, EXTENDED) for title in titles)


def _is_left_to_another(program: ScriptProject, name: str, title: str) -> bool:
    """In JavaScript, `this` may be of a subclass, or another object: `Users.list.bind(router)`."""
    if program.is_written(title, rb"\b%b\.[\w$]+\.(?:bind|call|apply)\((?!%b\b)"):
        return program.is_written(name, BOUND)
    has_subclass = program.is_written(title, rb"\bextends\s[^{]*\b%b\b")
    return has_subclass and program.is_written(name, rb"(?s)\bextends\b.*(?<![.\w])%b\s*[(=]")
