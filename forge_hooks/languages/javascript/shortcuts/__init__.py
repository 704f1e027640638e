"""The cues for shortcuts in JavaScript and TypeScript."""

from __future__ import annotations

import re
from functools import cached_property

from forge_hooks.languages.javascript.parse import parse_script
from forge_hooks.languages.treesitter.shortcuts import Cues, Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

HEADING = rb"\s*(?:(?:export|default|async|static|private|public|function\*?) +)*([\w$#]+) *[(<]"
KEYWORDS = (b"if", b"for", b"while", b"switch", b"return", b"await", b"expect", b"it", b"test")


class ScriptCues(Cues):
    stubs = (b"{}", b"{ }", b"function ", b"return;")
    test_probes = (
        b"jest",
        b"vitest",
        b"node_test_context",
        b"'test'",
        b'"test"',
        b"-test",
        b".test.",
    )
    handlers = (b"catch",)
    patches = (
        b"mock",
        b"spyon",
        b"stub",
        b".returns(",
        b".resolves(",
        b"sinon",
        b".fn(",
        b"= (",
        b"= async",
    )
    suppressions = (b"@ts-nocheck", b"lint-disable", b"ignore-all", b"lint-ignore-file")
    breakpoints = (b"debugger",)
    duplicates = (b"(",)


class ScriptReader(Reader):
    cues = ScriptCues()

    @cached_property
    def root(self) -> Node:
        return parse_script(self.grammar, self.source)[1]

    def may_repeat_definition(self, line: bytes) -> bool:
        heading = re.match(HEADING, line)
        return bool(heading and heading[1] not in KEYWORDS and self.source.count(heading[1]) > 1)


read = ScriptReader
