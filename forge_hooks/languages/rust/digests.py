"""Digests of Rust source."""

from __future__ import annotations

from forge_hooks.languages.model.digests import CodeDigests
from forge_hooks.languages.treesitter.digests import Spelling

DOC_COMMENTS = rb"^(?:///|//!|/\*\*|/\*!)"  # they hold tests, and macros read them


def read(source: bytes, suffix: str) -> CodeDigests | None:
    return Spelling(DOC_COMMENTS).digests("rust", source)
