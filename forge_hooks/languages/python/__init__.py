"""Python, read with the standard library's own parser."""

from __future__ import annotations

from forge_hooks.languages.python.imports import resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.outline import Facts
    from forge_hooks.languages.model.tree import Project

__all__ = ["MEMBERS_IN_SCOPE", "extract", "neighbours", "resolve"]

MEMBERS_IN_SCOPE = False


def extract(source: bytes, suffix: str) -> Facts:
    from forge_hooks.languages.python.outline import Outliner
    from forge_hooks.languages.python.parse import parse

    return Outliner(source).read(parse(source))


def neighbours(path: str, project: Project) -> list[str]:
    return []
