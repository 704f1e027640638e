"""Whether a class or an enum lacks a member, given all the ways in which it could gain one."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.undefined import standard, values
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, Candidate
from forge_hooks.languages.treesitter.nodes import (
    field_text,
    first,
    line_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.languages.javascript.undefined.program import Place, ScriptProject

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


def missing(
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
    if owner.has_error or decorated or values.returns_another(owner):
        return True
    if re.search(DYNAMIC, owner.text or b""):
        return True
    return any(
        member.type == "index_signature" or (not key and "[Symbol." not in text_of(member))
        for key, member in nodes.members_of(owner)
    )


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
