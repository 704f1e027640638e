"""Rewriting syntax that is newer than our own Python, so that `ast` can read the rest."""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

from forge_hooks.core.grammars import parse, text_of

BRACKETS = r"\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*+\]"
TYPE_PARAMETERS = rf"(?m)^[ \t]*(?:(?:async +)?def|class|type) +\w+ *({BRACKETS})"


def in_older_syntax(text: str, accepts: Callable[[str], object]) -> tuple[str, set[str]]:
    """The code with every line where it was, and the type parameters that had to go.

    `accepts` says whether our Python can parse some code.
    """
    names: set[str] = set()

    def without_parameters(match: re.Match[str]) -> str:
        names.update(re.findall(r"[\[,]\s*\**(\w+)", match[1]))
        return match[0].removesuffix(match[1]) + " " + "\\\n" * match[1].count("\n")

    text = re.sub(TYPE_PARAMETERS, without_parameters, text)
    # The value of an alias is evaluated late, as the body of a lambda is.
    text = re.sub(r"(?m)^([ \t]*)type +(\w+[ \\\n]*)=", r"\1\2= lambda:", text)
    text = re.sub(r"(?m)^([ \t]*)lazy +(?=import |from )", r"\1", text)
    text = re.sub(r"(?m)^([ \t]*except\*? +)([\w.]+(?:, *[\w.]+)+):", r"\1(\2):", text)
    if not accepts(text):
        text = _without_newer_strings(text.encode(errors="replace"), accepts).decode()
    return text, names


def _without_newer_strings(code: bytes, accepts: Callable[[str], object]) -> bytes:
    """Turn a string such as `f"{d["a"]}"` or `t"{a}"` into a tuple of the expressions inside it."""

    def rewrite(node: Node) -> bytes:
        if node.type in ("string", "concatenated_string") and _is_formatted(node):
            if accepts(f"({text_of(node)})"):
                return node.text or b""
            items = b"".join(b"(" + rewrite(item) + b")," for item in _expressions(node))
            spare = node.end_point.row - node.start_point.row - items.count(b"\n")
            return b"(" + items + b"\n" * spare + b")"
        pieces = []
        position = node.start_byte
        for child in node.children:
            pieces += [code[position : child.start_byte], rewrite(child)]
            position = child.end_byte
        return b"".join([*pieces, code[position : node.end_byte]])

    root = parse("python", code)
    try:
        return code[: root.start_byte] + rewrite(root)
    except RecursionError:
        return code


def _is_formatted(string: Node) -> bool:
    if string.type == "concatenated_string":
        return any(map(_is_formatted, string.children))
    return string.type == "string" and bool(set(text_of(string.child(0))) & set("fFtT"))


def _expressions(string: Node) -> list[Node]:
    if string.type == "concatenated_string":
        return [item for part in string.children for item in _expressions(part)]
    fields = (child for child in string.children if child.type == "interpolation")
    return list(filter(None, (field.child_by_field_name("expression") for field in fields)))
