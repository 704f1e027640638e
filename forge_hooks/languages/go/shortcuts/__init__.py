"""The cues for shortcuts in Go."""

from forge_hooks.languages.treesitter.shortcuts import Cues, Reader


class GoCues(Cues):
    test_probes = (b"testing.testing", b'"test.v"')
    breakpoints = (b"runtime.breakpoint",)


class GoReader(Reader):
    cues = GoCues()


read = GoReader
