"""The cues for shortcuts in Rust."""

from forge_hooks.languages.treesitter.shortcuts import Cues, Reader


class RustCues(Cues):
    test_probes = (b"cfg!",)


class RustReader(Reader):
    cues = RustCues()


read = RustReader
