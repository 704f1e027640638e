"""Digests of Java source."""

from __future__ import annotations

from forge_hooks.languages.model.digests import CodeDigests
from forge_hooks.languages.treesitter.digests import Spelling

READ_COMMENTS = rb"\\u|@deprecated"  # `\u000a` ends a line comment


def read(source: bytes, suffix: str) -> CodeDigests | None:
    return Spelling(READ_COMMENTS).digests("java", source)
