"""Syntax errors in Rust."""

from __future__ import annotations

from forge_hooks.languages.model.syntax import SyntaxFault
from forge_hooks.languages.treesitter import syntax
from forge_hooks.languages.treesitter.tokens import Lexicon

STRINGS = (
    rb"""[bc]?r(?P<n>\#*)".*?(?:"(?P=n)|\Z)"""
    rb"""|(?<!\\)[bc]?"(?:\\.|[^"\\])*+"|b?'(?:\\.[^']*|[^'\\][\x80-\xbf]*)'"""
)
LEXICON = Lexicon("rust", strings=STRINGS, separators=";,", has_lifetimes=True)


def faults(path: str, content: bytes) -> list[SyntaxFault]:
    return syntax.faults(content, LEXICON)
