"""What a Cargo.toml says."""

from __future__ import annotations

from forge_hooks.core.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from forge_hooks.languages.model.tree import FileTree

MANIFEST = "Cargo.toml"
TARGETS = ("bin", "test", "example", "bench")


def document(tree: FileTree, path: str) -> dict[str, Any]:
    """Empty for a damaged file: the syntax gate reports that."""
    from forge_hooks.core.documents import load_toml

    try:
        cargo = load_toml(tree.read(path) or b"", path)
    except BadInput:
        return {}
    return {k: v for k, v in cargo.items() if isinstance(v, list if k in TARGETS else dict)}


def crate_name(package: str) -> str:
    return package.replace("-", "_")


def dependencies(tree: FileTree, path: str) -> set[str]:
    """The crates that a Cargo.toml lets its code name, for any target and purpose."""
    cargo = tree.once(document, path)
    holders = [cargo, *filter(is_table, cargo.get("target", {}).values())]
    return {
        crate_name(name)
        for holder in holders
        for key, table in holder.items()
        if key.endswith("dependencies") and is_table(table)
        for name in table
    }


def is_table(value: object) -> bool:
    return isinstance(value, dict)
