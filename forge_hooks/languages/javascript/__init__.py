"""JavaScript and TypeScript, with JSX, as ES modules or CommonJS."""

from __future__ import annotations

from forge_hooks.languages.javascript.imports import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.outline import Facts, Import
    from forge_hooks.languages.model.tree import Project

MEMBERS_IN_SCOPE = False


def extract(source: bytes, suffix: str) -> Facts:
    from forge_hooks.languages.javascript.module import Module
    from forge_hooks.languages.javascript.outline import ScriptReader

    return ScriptReader(Module(source, suffix)).read()


def resolve(item: Import, importer: str, project: Project) -> list[tuple[str, str]]:
    return [(path, item.name) for path in locate(item.module, importer, project)]


def neighbours(path: str, project: Project) -> list[str]:
    return []
