"""Calls of what is no function, calls whose arguments have slipped a place, and a wrong `await`."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.module import DEFAULT
from forge_hooks.languages.javascript.undefined import promises, values
from forge_hooks.languages.model.candidates import (
    MISSING_AWAIT,
    NOT_AWAITABLE,
    NOT_CALLABLE,
    WRONG_ARGUMENTS,
    Candidate,
)
from forge_hooks.languages.treesitter.nodes import (
    enclosing,
    field,
    field_text,
    first,
    has_token,
    is_inside,
    kind,
    line_of,
    parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.languages.javascript.undefined.program import Place, ScriptProject
    from forge_hooks.languages.treesitter.focus import Focus


def call_faults(program: ScriptProject, path: str, focus: Focus) -> Iterator[Candidate]:
    for node in program.nodes_in(path, focus):
        if node.type == "await_expression":
            yield from _misplaced_await(program, path, node)
        elif node.type in ("call_expression", "new_expression") and not node.has_error:
            callee = field(node, "function") or field(node, "constructor")
            word = field(callee, "property") or callee
            is_named = callee and word and "identifier" in word.type
            if callee and word and is_named and focus.holds(line_of(word), text_of(word)):
                yield from _faults_of(program, path, node, callee, word)


def _faults_of(
    program: ScriptProject, path: str, call: Node, callee: Node, word: Node
) -> Iterator[Candidate]:
    name = text_of(word)
    line = line_of(word)
    misuse = promises.misuse_of(program, path, call) if call.type == "call_expression" else None
    if misuse and promises.is_async(program, path, callee, name):
        message = f"{name} returns a promise, which is used as if it were the result"
        fix = f"await the call; line {line_of(misuse)} needs its result"
        yield Candidate(MISSING_AWAIT, line, name, message, fix=fix)
    if program.module(path).grammar != "javascript":  # the compiler does the rest
        return
    place = values.value_of(program, path, callee)
    if not place:
        return
    reason = _why_not_callable(program, place, call)
    if reason and not program.asks_for(path, name):
        yield Candidate(NOT_CALLABLE, line, name, f"{name} is {reason}")
    slipped = _slipped_argument(call, place[1])
    if slipped:
        fix = "give the arguments in the order of the parameters"
        yield Candidate(WRONG_ARGUMENTS, line, name, f"{name} {slipped}", fix=fix)


def _misplaced_await(program: ScriptProject, path: str, node: Node) -> Iterator[Candidate]:
    function = enclosing(node, values.FUNCTIONS)
    if not function or has_token(function, "async") or program.module(path).root.has_error:
        return
    # In a script, `await(a)` may call a function of that name.
    if is_inside(node, field(function, "body")) and not text_of(node).startswith("await("):
        message = "await is used in a function that is not async"
        yield Candidate(NOT_AWAITABLE, line_of(node), "await", message, fix="make it async")


def _why_not_callable(program: ScriptProject, place: Place, call: Node) -> str:
    home, value = place
    if value.type == "program":
        exports = program.module(home).exports
        # A bundler may hand out a lone default export, and a loader may make a worker of a file.
        is_plain = not (exports.open or exports.stars or DEFAULT in exports.names)
        return "a module, not one of its exports" if is_plain and exports.names else ""
    is_bare_class = value.type in nodes.CLASSES and not nodes.bases_of(value)
    if is_bare_class and call.type == "call_expression" and not first(value, "decorator"):
        return "" if values.returns_another(value) else "a class or an instance, not a function"
    return ""


def _slipped_argument(call: Node, function: Node) -> str:
    """What is wrong with `find(title, shelf)` for `function find(title, author, shelf)`.

    JavaScript allows any number of arguments, so a wrong count alone proves nothing.
    """
    arguments = parts(field(call, "arguments"))
    shapes = {argument.type for argument in arguments}
    if len(arguments) < 2 or "identifier" not in shapes or "spread_element" in shapes:
        return ""
    if function.type not in values.FUNCTIONS:
        return ""
    parameters = parts(field(function, "parameters"))
    missing = len(parameters) - len(arguments)
    if not missing or any(kind(extra) != "identifier" for extra in parameters[len(arguments) :]):
        return ""
    names = [next(nodes.bound_by(parameter), "") for parameter in parameters]
    given = [text_of(argument) for argument in arguments]
    for position, word in enumerate(given):
        wanted = position + missing
        has_slipped = 0 <= wanted < len(names) and names[wanted] == word and given.count(word) == 1
        if has_slipped and not _sorts_its_arguments(function, names):
            return f"takes {word} as argument {wanted + 1}, but gets it as argument {position + 1}"
    return ""


def _sorts_its_arguments(function: Node, parameters: list[str]) -> bool:
    """As in `if (typeof options === "function") callback = options`."""
    either = "|".join(map(re.escape, parameters))
    signs = rf"\barguments\b|typeof (?:{either})\b|(?<![\w$.])(?:{either})\s*=[^=>]"
    has_rest = "..." in field_text(function, "parameters")
    return has_rest or bool(re.search(signs, field_text(function, "body")))
