"""Where an import leads. Its `module` is the whole path as written, such as `crate::io::read`."""

from __future__ import annotations

from forge_hooks.languages.model.outline import Import, Scoping
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.languages.rust.crates import follow

SCOPING = Scoping(members_anywhere=True)


def resolve(item: Import, importer: str, tree: FileTree) -> list[tuple[str, str]]:
    ends = follow(item.module.split("::"), importer, tree)
    return [(path, ".".join(filter(None, [*rest, item.name]))) for path, rest in ends]


def neighbours(path: str, tree: FileTree) -> list[str]:
    return []
