"""What a go.mod says."""

from __future__ import annotations

from forge_hooks.core.text import decode
from forge_hooks.languages.model.tree import FileTree

MANIFEST = "go.mod"


def directives(project: FileTree, manifest: str) -> dict[str, list[str]]:
    """The module paths that follow `module`, `require` and `replace` in a go.mod."""
    found: dict[str, list[str]] = {"module": [], "require": [], "replace": []}
    block: list[str] = []
    for line in decode(project.read(manifest) or b"").splitlines():
        words = line.partition("//")[0].replace("(", " ( ").replace('"', " ").split()
        if words[-1:] in (["("], [")"]):
            block = words[:-1]
        elif len(words := block + words) > 1:
            found.setdefault(words[0], []).append(words[1])
    return found
