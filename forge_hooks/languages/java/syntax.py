"""Syntax errors in Java."""

from __future__ import annotations

from forge_hooks.languages.java.parse import readable
from forge_hooks.languages.model.syntax import SyntaxFault
from forge_hooks.languages.treesitter import syntax
from forge_hooks.languages.treesitter.tokens import QUOTED, Lexicon

LEXICON = Lexicon("java", strings=rb'"""(?:\\.|.)*?"""|' + QUOTED, separators=";,")


def faults(path: str, content: bytes) -> list[SyntaxFault]:
    return syntax.faults(readable(content), LEXICON)
