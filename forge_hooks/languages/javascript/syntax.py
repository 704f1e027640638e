"""Syntax errors in JavaScript and TypeScript."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import parse
from forge_hooks.core.text import decode
from forge_hooks.languages import grammar_of
from forge_hooks.languages.javascript.parse import parse_script
from forge_hooks.languages.model.syntax import SyntaxFault
from forge_hooks.languages.treesitter.syntax import faults_in
from forge_hooks.languages.treesitter.tokens import NOTHING, Lexicon

FLOW = rb"@(?:no)?flow\b"
JSX_TEXT = rb"(?<=[^=]>)[^<>{}`\n]++(?=</)"


def faults(path: str, content: bytes) -> list[SyntaxFault]:
    grammar = grammar_of(path) or "javascript"
    source, root = parse_script(grammar, decode(content).encode())
    if root.has_error and grammar == "javascript" and _is_flow(source):
        return []
    prose = NOTHING if grammar == "typescript" else JSX_TEXT
    return faults_in(source, root, Lexicon(grammar, prose=prose, is_script=True))


def _is_flow(source: bytes) -> bool:
    """With its mark or without: Flow's types are much like TypeScript's."""
    return bool(re.search(FLOW, source)) or not parse("tsx", source).has_error
