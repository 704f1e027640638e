"""Which calls give a promise, and which uses no promise can serve."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.module import Link
from forge_hooks.languages.javascript.undefined import standard, values
from forge_hooks.languages.treesitter.checker import fill
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    enclosing,
    field,
    field_text,
    first,
    has_token,
    is_inside,
    kind,
    occurrences,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.languages.javascript.undefined.program import ScriptProject

PROMISE_MEMBERS = ("then", "catch", "finally", "constructor", "toString", "should")  # chai's
ARITHMETIC = ("+", "-", "*", "/", "%", "<", ">", "<=", ">=")
BRANCHES = ("if_statement", "switch_body", "ternary_expression")
EXITS = ("return_statement", "throw_statement", "continue_statement", "break_statement")
BODY_READERS = ("arrayBuffer", "blob", "formData", "json", "text")  # of a response
FETCHED = r"await (?:Promise\.(?:race|any)\(\[\s*)?fetch\("
PROMISED_MODULES = ("fs/promises", "dns/promises", "timers/promises", "stream/promises")
NOT_PROMISED = ("watch", "glob", "setInterval", "getServers", "getDefaultResultOrder")  # in those
# How a function named `%b` may be defined, and the ways among those that make it async.
DEFINED = (
    rb"(?m)(?:(?:async\s+)?function\s+|^[ \t]*(?:(?:static|async|get|public|private|protected) +)*)"
    rb"%b\s*\((?:\r?$|(?:[^()\n]|\([^()\n]*\))*\)\s*(?:[{:]|$))|(?<![\w$])%b['\"]?\s*(?::|=(?![=>]))\s*\w*"
)


def misuse_of(program: ScriptProject, path: str, call: Node) -> Node | None:
    """A place that is at fault if this call gives a promise."""
    if _needs_value(call) or _is_tested(call):
        return call
    holder = call.parent
    name = field(holder, "name") or field(holder, "left")
    is_stored = kind(holder) in ("variable_declarator", "assignment_expression")
    if not (is_stored and name and name.type == "identifier") or field(holder, "type"):
        return None
    later = list(_uses_reached(program, path, name))
    if any(map(_treats_as_promise, later)):
        return None
    return next(filter(_needs_value, later), None)


def _needs_value(node: Node) -> bool:
    user = node.parent
    shape = kind(user)
    if not user:
        return False
    if shape == "member_expression":
        return not _treats_as_promise(node)
    if shape == "subscript_expression":
        is_named = nodes.string_of(field(user, "index")) in PROMISE_MEMBERS
        return field(user, "object") == node and not is_named
    if shape == "variable_declarator":
        return field(user, "name") != node and kind(field(user, "name")).endswith("_pattern")
    if shape == "for_in_statement":
        return field(user, "right") == node
    if shape == "binary_expression":
        return field_text(user, "operator") in ARITHMETIC
    return shape == "spread_element"


def _is_tested(call: Node) -> bool:
    """A promise is always true. A variable that holds one is tested to see if it is set."""
    user = call.parent
    if kind(user) == "parenthesized_expression" and user:
        return kind(user.parent) in ("if_statement", "while_statement")
    if kind(user) == "unary_expression":
        return field_text(user, "operator") == "!"
    return kind(user) == "ternary_expression" and field(user, "condition") == call


def _treats_as_promise(use: Node) -> bool:
    user = use.parent
    if user and user.type == "member_expression":
        is_written = field(user.parent, "left") == user  # `request.cancel = ...`
        return is_written or field_text(user, "property") in PROMISE_MEMBERS
    is_probed = field_text(user, "operator") == "instanceof"
    return is_probed or kind(user) == "await_expression"


def _uses_reached(program: ScriptProject, path: str, stored: Node) -> Iterator[Node]:
    """The uses of a variable that may see what is stored in it here, within the same function."""
    scopes = program.scopes(path)
    binding = scopes.binding_of(stored)
    function = enclosing(stored, values.FUNCTIONS)
    end = (stored.parent or stored).end_byte
    overwritten: list[Node | None] = []  # blocks, from a store in them onwards
    for use in occurrences(_reach(stored, function or program.module(path).root), text_of(stored)):
        if use.start_byte < end or use.type != "identifier" or scopes.binding_of(use) != binding:
            continue
        if any(is_inside(use, block) for block in overwritten) or _is_in_other_branch(use, stored):
            continue
        if nodes.is_store(use):
            if f"await {text_of(use)}" in text_of(use.parent):
                return
            overwritten.append(enclosing(use, ("statement_block", "program")))
        else:
            yield use


def _reach(stored: Node, outermost: Node) -> Node:
    """The innermost block around a store that ends by leaving, as `{ a = f(); return a }` does."""
    for block in ancestors(stored):
        if block == outermost:
            break
        if block.type == "statement_block" and first(block, *EXITS):
            return block
    return outermost


def _is_in_other_branch(use: Node, stored: Node) -> bool:
    shared = next(above for above in ancestors(use) if is_inside(stored, above))
    return shared.type in BRANCHES and not is_inside(stored, field(shared, "condition"))


def is_async(program: ScriptProject, path: str, callee: Node, name: str) -> bool:
    """Whether calling this is sure to give a promise."""
    place = values.value_of(program, path, callee)
    if place:
        return is_async_function(place[1])
    if _is_standard_and_async(program, path, callee, name):
        return True
    # With no types to ask, a name that the repository gives only to async functions will do.
    is_untyped = program.module(path).grammar == "javascript"
    if not (is_untyped and callee.type == "member_expression" and standard.is_distinctive(name)):
        return False
    if b"await " not in program.source(path) or _starts_outside(program, path, callee):
        return False
    return _is_only_async(program, name)


@remembered
def _is_only_async(program: ScriptProject, name: str) -> bool:
    """Whether the repository defines functions of this name, and all of them are async."""
    word = name.encode()
    sources = map(program.source, program.mentioning(name))
    lines = [line for source in sources for line in source.split(b"\n") if word in line]
    if not any(b"async" in line for line in lines):
        return False
    definitions = re.findall(fill(DEFINED, name), b"\n".join(lines))
    return bool(definitions) and all(b"async" in definition for definition in definitions)


def is_async_function(node: Node) -> bool:
    return node.type in values.FUNCTIONS and has_token(node, "async") and not has_token(node, "*")


def _starts_outside(program: ScriptProject, path: str, callee: Node) -> bool:
    """Whether a chain such as `a.b().c` starts at a global or at a package."""
    start: Node | None = callee
    while (
        inner := field(start, "object") or field(start, "function") or field(start, "constructor")
    ):
        start = inner
    link = values.link_behind(program, path, start)
    if link:
        return not program.locate(link.module, path)
    return values.is_global(program, path, start)


def _is_standard_and_async(program: ScriptProject, path: str, callee: Node, name: str) -> bool:
    if name == "fetch":
        return values.is_global(program, path, callee)
    receiver = field(callee, "object")
    if name in BODY_READERS and receiver and receiver.type == "identifier":
        declarator = program.scopes(path).constant(receiver)
        if declarator and not isinstance(declarator, Link):
            value = field_text(declarator, "value")
            return bool(re.match(FETCHED, value)) and ".then(" not in value
    if name in NOT_PROMISED:
        return False
    if field_text(receiver, "property") == "promises":  # `fs.promises.readFile`
        link = values.link_behind(program, path, field(receiver, "object"))
        return bool(link and link.module.removeprefix("node:") == "fs")
    link = values.link_behind(program, path, receiver or callee)
    if not link or link.name in NOT_PROMISED:
        return False
    module = link.module.removeprefix("node:")
    return (f"{module}/promises" if link.name == "promises" else module) in PROMISED_MODULES
