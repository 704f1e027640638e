"""Syntax errors in Go."""

from __future__ import annotations

from forge_hooks.languages.model.syntax import SyntaxFault
from forge_hooks.languages.treesitter import syntax
from forge_hooks.languages.treesitter.tokens import QUOTED, Lexicon

LEXICON = Lexicon("go", strings=rb"`[^`]*+`|" + QUOTED)


def faults(path: str, content: bytes) -> list[SyntaxFault]:
    return syntax.faults(content, LEXICON)
