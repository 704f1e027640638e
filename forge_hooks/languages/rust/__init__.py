"""Rust. An import's `module` is the whole path as written, such as `crate::io::read`."""

from __future__ import annotations

from forge_hooks.languages.rust.crates import follow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.outline import Facts, Import
    from forge_hooks.languages.model.tree import Project

MEMBERS_IN_SCOPE = False


def extract(source: bytes, suffix: str) -> Facts:
    from forge_hooks.languages.rust.outline import RustReader

    return RustReader(source).read()


def resolve(item: Import, importer: str, project: Project) -> list[tuple[str, str]]:
    ends = follow(item.module.split("::"), importer, project)
    return [(path, ".".join(filter(None, [*rest, item.name]))) for path, rest in ends]


def neighbours(path: str, project: Project) -> list[str]:
    return []
