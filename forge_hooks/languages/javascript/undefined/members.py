"""Members that a class, an enum, an object or an imported module does not have."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.module import DEFAULT, Link
from forge_hooks.languages.javascript.undefined import classes, libraries, standard, values
from forge_hooks.languages.javascript.undefined.classes import BOUND, DYNAMIC, EXTENDED
from forge_hooks.languages.javascript.undefined.imports import missing_export
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, MISSING_IMPORT, Candidate
from forge_hooks.languages.treesitter.nodes import (
    enclosing,
    field,
    field_text,
    kind,
    line_of,
    occurrences,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.languages.javascript.undefined.program import Place, ScriptProject
    from forge_hooks.languages.treesitter.focus import Focus

# In a file, signs that an object which is no class takes members from a library.
INHERITS = rb"(?i:inherit|extend|mixin|Object\.(?:create|assign)|proto__|prototype(?:Of| *= *\w))"
MEMBER_ACCESS = ("member_expression", "nested_type_identifier")


def member_faults(program: ScriptProject, path: str, focus: Focus) -> Iterator[Candidate]:
    yield from _destructured_faults(program, path, focus)
    for access in program.nodes_in(path, focus):
        if access.type in MEMBER_ACCESS and not access.has_error:
            member = access.children[-1]
            target = access.children[0]
            # Without its import, `crypto` is still a name, but of another object.
            has_lost_import = target.text == b"crypto" and "crypto" in focus.names
            if has_lost_import or focus.holds(line_of(member), text_of(member)):
                yield from _faults_of(program, path, target, member)


def _destructured_faults(program: ScriptProject, path: str, focus: Focus) -> Iterator[Candidate]:
    """`const {Logger} = require("./logger")`, where the module is that class or an instance."""
    for link in program.module(path).links:
        is_taken = link.name and link.alias and link.node.type == "call_expression"
        if not (is_taken and focus.holds(link.line, link.name)):
            continue
        whole = values.value_of(program, path, Link(link.module, "", "", link.node, link.node))
        statement = enclosing(link.node, nodes.VARIABLES) or link.node
        word = next(occurrences(statement, link.name), None)
        if not (whole and word and whole[1].type in nodes.CLASSES):
            continue
        exported = program.module(whole[0]).exports.names
        if link.name not in (DEFAULT, *exported):
            for fault in classes.missing(program, path, whole, word):
                fault.rule = MISSING_IMPORT
                yield fault


def _faults_of(
    program: ScriptProject, path: str, target: Node, member: Node
) -> Iterator[Candidate]:
    is_typed = program.module(path).grammar != "javascript"
    is_needed = _is_needed(member)
    if target.type in ("this", "super"):
        owner = values.class_around(target)
        if owner and (is_typed or is_needed):
            yield from classes.missing(program, path, (path, owner), member, may_be_subclass=True)
        elif not owner and not is_typed and _is_called(member):
            yield from _missing_from_this(program, path, target, member)
        return
    link = values.link_behind(program, path, target)
    if link and not program.locate(link.module, path):
        if is_needed:
            yield from libraries.module_member_faults(program, path, link, member)
        return
    if link and not link.name:
        is_compiled = is_typed and link.node.type == "import_statement"
        if is_needed or is_compiled:
            yield from _missing_from_module(program, path, link, member)
    if not (is_needed or (is_typed and target.type == "identifier")):  # which may be an enum
        return
    place = values.value_of(program, path, target)
    shape = kind(place and place[1])
    if place and (shape == "enum_declaration" or (is_needed and shape in nodes.CLASSES)):
        yield from classes.missing(program, path, place, member)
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


def _missing_from_this(
    program: ScriptProject, path: str, this: Node, member: Node
) -> Iterator[Candidate]:
    """`this.name()` outside a class, where nothing in the repository binds the name."""
    name = text_of(member)
    title = values.title_of_this(this, is_component=path.endswith(".vue"))
    source = program.source(path)
    if not title or name.startswith("$") or not standard.is_distinctive(name):
        return
    if program.matches(path, BOUND, name) or re.search(INHERITS + b"|" + DYNAMIC, source):
        return
    if program.asks_for(path, name) or program.is_written(name, BOUND):
        return
    fault = Candidate(MISSING_ATTRIBUTE, line_of(member), name, f"{title} has no member {name}")
    fault.may_be_ambient = True  # a plugin may add it to every component
    yield fault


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
