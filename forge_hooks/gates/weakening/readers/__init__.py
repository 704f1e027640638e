"""One reader for each language, loaded on first use.

Python is read with the standard library's parser. The others share the walk in `treesitter/`.
"""

from __future__ import annotations

from importlib import import_module

from forge_hooks.core.snapshot import Snapshot
from forge_hooks.gates.weakening.files import language_of
from forge_hooks.languages.model.tests import Module


def read(path: str, content: bytes, snapshot: Snapshot) -> Module | None:
    """None when the file does not parse."""
    if (language := language_of(path)) == "python":
        from forge_hooks.languages.python import tests

        return tests.read(path, content, snapshot)
    module: Module | None = import_module(f"{__name__}.treesitter.{language}").read(path, content)
    return module
