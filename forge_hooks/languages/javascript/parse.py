"""Parsing, with common syntax that the grammars misread first respelt. No position moves."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

# `using a = b` parses without complaint, as an assignment.
USING = rb"\b(?:await )?using (?=[\w$]+\s*(?:[=:]|of\b))"
BLANK = rb"(?>\s|//.*|/\*(?s:.*?)\*/)"
# Words that are newer than the grammars, and that bind nothing.
NEWER = (
    rb"(?<=export )type(?= \*)|(?<=import )defer(?= \*)"
    rb"|(?:(?<=<)|(?<=[, ] ))(?:in out|in|out)(?= [A-Z]\w*(?:[,>]| =| extends))"
)
MISREAD = (
    # A generic call signature, after a member that has no semicolon.
    (rb"(?<=[\w>\])}])(\r?\n%b{0,500}?)[ \t]<(?=\s*(?:const )?[A-Z]\w*[\s,>])" % BLANK, rb"\1;<"),
    (rb"&(?=\w+=)", b"+"),  # a URL in a JSX attribute
    (rb"(?<=\s)class(?==)", b"klass"),  # as an attribute's name
)


def parse_script(grammar: str, source: bytes) -> tuple[bytes, Node]:
    """The text that was parsed, and its tree."""
    if b"using " in source:
        source = re.sub(USING, lambda match: b"const ".rjust(len(match[0])), source)
    root = parse(grammar, source)
    if not root.has_error:
        return source, root
    respelt = re.sub(NEWER, lambda match: b" " * len(match[0]), source)
    for pattern, spelling in MISREAD:
        respelt = re.sub(pattern, spelling, respelt)
    if respelt != source and not (retried := parse(grammar, respelt)).has_error:
        return respelt, retried
    return source, root
