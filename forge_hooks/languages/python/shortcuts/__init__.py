"""The cues for shortcuts in Python."""

from __future__ import annotations

import re

from forge_hooks.languages.treesitter.shortcuts import Cues, Reader


class PythonCues(Cues):
    stubs = (b" pass\n", b"\tpass\n", b" pass ", b"pass\r", b" ...\n", b" ...\r", b" ... ")
    test_probes = (b"pytest", b"unittest", b"sys.argv", b'"test', b"'test")
    branches = (b"==", b"case ", b" in ", b".startswith(")
    handlers = (b"except:", b"exception", b"suppress")
    patches = (b"patch", b"setattr", b"mock(", b"= lambda")
    suppressions = (b"noqa", b"mypy:", b"type:", b"pyright:", b"pylint:", b"pyre-")
    breakpoints = (b"breakpoint(", b"set_trace(")
    duplicates = (b"def ", b"class ")


class PythonReader(Reader):
    cues = PythonCues()

    def may_repeat_definition(self, line: bytes) -> bool:
        heading = re.match(rb"\s*(?:async )?((?:def|class) \w+)", line)
        return bool(heading and self.source.count(heading[1]) > 1)


read = PythonReader
