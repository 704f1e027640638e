"""Digests of Go source."""

from __future__ import annotations

import re

from forge_hooks.languages.model.digests import CodeDigests
from forge_hooks.languages.treesitter.digests import Spelling

DIRECTIVES = rb"^//(?:\w+:\w|line |export |\s*\+build)"
# cgo compiles a comment, and an example is tested against one.
READS_ANY_COMMENT = rb'"C"|(?i://\s*(?:unordered )?output:)'


def read(source: bytes, suffix: str) -> CodeDigests | None:
    read_comments = b"" if re.search(READS_ANY_COMMENT, source) else DIRECTIVES
    return Spelling(read_comments).digests("go", source)
