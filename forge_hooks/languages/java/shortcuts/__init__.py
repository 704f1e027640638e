"""The cues for shortcuts in Java."""

from forge_hooks.languages.treesitter.shortcuts import Cues, Reader


class JavaCues(Cues):
    handlers = (b"catch",)


class JavaReader(Reader):
    cues = JavaCues()


read = JavaReader
