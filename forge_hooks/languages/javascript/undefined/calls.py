"""Calls whose promise is taken for its value, and calls whose arguments have slipped a place."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.javascript import nodes
from forge_hooks.languages.javascript.undefined import promises, values
from forge_hooks.languages.model.candidates import MISSING_AWAIT, WRONG_ARGUMENTS, Candidate
from forge_hooks.languages.treesitter.nodes import field, field_text, kind, line_of, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.languages.javascript.undefined.program import ScriptProject
    from forge_hooks.languages.treesitter.focus import Focus


def call_faults(program: ScriptProject, path: str, focus: Focus) -> Iterator[Candidate]:
    is_untyped = program.module(path).grammar == "javascript"
    for call in program.nodes_in(path, focus):
        if call.type != "call_expression" or call.has_error:
            continue
        callee = field(call, "function")
        word = field(callee, "property") or callee
        if not (callee and word and "identifier" in word.type):
            continue
        name = text_of(word)
        if not focus.holds(line_of(word), name):
            continue
        misuse = promises.misuse_of(program, path, call)
        if misuse and promises.is_async(program, path, callee, name):
            message = f"{name} returns a promise, which is used as if it were the result"
            fix = f"await the call; line {line_of(misuse)} needs its result"
            yield Candidate(MISSING_AWAIT, line_of(word), name, message, fix=fix)
        elif is_untyped:  # in TypeScript, the compiler counts arguments
            slipped = _slipped_argument(program, path, call)
            if slipped:
                fix = "give the arguments in the order of the parameters"
                yield Candidate(WRONG_ARGUMENTS, line_of(word), name, f"{name} {slipped}", fix=fix)


def _slipped_argument(program: ScriptProject, path: str, call: Node) -> str:
    """What is wrong with `find(title, shelf)` for `function find(title, author, shelf)`.

    JavaScript allows any number of arguments, so a wrong count alone proves nothing.
    """
    arguments = parts(field(call, "arguments"))
    shapes = {argument.type for argument in arguments}
    if len(arguments) < 2 or "identifier" not in shapes or "spread_element" in shapes:
        return ""
    place = values.value_of(program, path, field(call, "function"))
    if not place or place[1].type not in values.FUNCTIONS:
        return ""
    parameters = parts(field(place[1], "parameters"))
    missing = len(parameters) - len(arguments)
    if not missing or any(kind(extra) != "identifier" for extra in parameters[len(arguments) :]):
        return ""
    names = [next(nodes.bound_by(parameter), "") for parameter in parameters]
    given = [text_of(argument) for argument in arguments]
    for position, word in enumerate(given):
        wanted = position + missing
        has_slipped = 0 <= wanted < len(names) and names[wanted] == word and given.count(word) == 1
        if has_slipped and not _sorts_its_arguments(place[1], names):
            return f"takes {word} as argument {wanted + 1}, but gets it as argument {position + 1}"
    return ""


def _sorts_its_arguments(function: Node, parameters: list[str]) -> bool:
    """As in `if (typeof options === "function") callback = options`."""
    either = "|".join(map(re.escape, parameters))
    signs = rf"\barguments\b|typeof (?:{either})\b|(?<![\w$.])(?:{either})\s*=[^=>]"
    has_rest = "..." in field_text(function, "parameters")
    return has_rest or bool(re.search(signs, field_text(function, "body")))
