"""One module per language, each fitting `Language` and loaded on first use."""

from __future__ import annotations

from functools import cache
from importlib import import_module

from forge_hooks.core.paths import JAVASCRIPT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from forge_hooks.languages.model.outline import Facts, Import
    from forge_hooks.languages.model.tree import Project

    class Language(Protocol):
        """Queries call all but `extract`, so a parser is imported only inside that."""

        MEMBERS_IN_SCOPE: bool  # whether a method can name its class's members without `self`

        def extract(self, source: bytes, suffix: str) -> Facts:
            """Read one file. Code that does not parse gives what can be made out."""

        def resolve(self, item: Import, importer: str, project: Project) -> list[tuple[str, str]]:
            """Where an import leads: each file, with the name to look up in it.

            The name is empty when the import means the module itself, `*` for all of its names,
            and may be dotted. Anything outside the repository gives nothing.
            """

        def neighbours(self, path: str, project: Project) -> list[str]:
            """The other files whose top-level names this one sees without an import."""


BY_SUFFIX = {
    ".py": "python",
    ".pyi": "python",
    ".go": "go",
    ".rs": "rust",
    ".java": "java",
    **dict.fromkeys(JAVASCRIPT, "javascript"),
}


def name_for(path: str) -> str | None:
    return BY_SUFFIX.get(path[path.rfind(".") :])


@cache
def load(name: str) -> Language:
    return import_module(f"{__name__}.{name}")
