"""From a path to a module's file, by Cargo's manifests and its rules for naming files."""

from __future__ import annotations

from posixpath import basename, dirname, join, normpath

from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import upward
from forge_hooks.languages.model.folders import nearest_above

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from forge_hooks.languages.model.tree import Project

MANIFEST = "Cargo.toml"
TARGETS = ("bin", "test", "example", "bench")
ROOT_NAMES = ("lib.rs", "main.rs")
# Each file in one of these is a crate, unless the setting beside it is false.
TARGET_FOLDERS = {
    "tests": "autotests",
    "examples": "autoexamples",
    "benches": "autobenches",
    "src/bin": "autobins",
}


def manifest(project: Project, path: str) -> dict[str, Any]:
    """Empty for a damaged file: the syntax gate reports that."""
    from forge_hooks.core.documents import load_toml

    try:
        cargo = load_toml(project.read(path) or b"", path)
    except BadInput:
        return {}
    return {k: v for k, v in cargo.items() if isinstance(v, list if k in TARGETS else dict)}


def crate_name(package: str) -> str:
    return package.replace("-", "_")


def dependencies(project: Project, path: str) -> set[str]:
    """The crates that a Cargo.toml lets its code name, for any target and purpose."""
    cargo = project.once(manifest, path)
    holders = [cargo, *filter(_is_table, cargo.get("target", {}).values())]
    return {
        crate_name(name)
        for holder in holders
        for key, table in holder.items()
        if key.endswith("dependencies") and _is_table(table)
        for name in table
    }


def _is_table(value: object) -> bool:
    return isinstance(value, dict)


def _text(table: object, key: str) -> str:
    """Nothing for a value of another type, as in a manifest that is half written."""
    value = table.get(key) if isinstance(table, dict) else None
    return value if isinstance(value, str) else ""


def libraries(project: Project) -> dict[str, str]:
    """The root file of each library in the repository, by its crate's name."""
    found = {}
    for path in sorted(project.named(MANIFEST), key=len, reverse=True):
        cargo = project.once(manifest, path)
        root = normpath(join(dirname(path), _text(cargo.get("lib"), "path") or "src/lib.rs"))
        name = _text(cargo.get("lib"), "name") or _text(cargo.get("package"), "name")
        if root in project:
            found[crate_name(name)] = root
    return found


def is_root(project: Project, path: str) -> bool:
    if basename(path) in ROOT_NAMES:
        return True
    if not (cargo := nearest_above(project, path, MANIFEST)):
        return False
    inside, settings = path.removeprefix(dirname(cargo)).lstrip("/"), project.once(manifest, cargo)
    targets = [settings.get("lib", {}), *(t for key in TARGETS for t in settings.get(key, ()))]
    named = ["build.rs", *(normpath(_text(target, "path")) for target in targets)]
    switch = TARGET_FOLDERS.get(dirname(inside))
    return inside in named or bool(switch and settings.get("package", {}).get(switch, True))


def module_name(path: str) -> str:
    return basename(path.removesuffix("/mod.rs")).removesuffix(".rs")


def children_folder(project: Project, path: str) -> str:
    beside = basename(path) == "mod.rs" or project.once(is_root, path)
    return dirname(path) if beside else path.removesuffix(".rs")


def child(project: Project, path: str, name: str) -> str | None:
    stem = join(children_folder(project, path), name.removeprefix("r#"))
    return next((p for p in (f"{stem}.rs", f"{stem}/mod.rs") if p in project and p != path), None)


def parents(project: Project, path: str) -> list[str]:
    folder = dirname(dirname(path) if basename(path) == "mod.rs" else path)
    modules = [p for p in (f"{folder}.rs", join(folder, "mod.rs")) if p in project]
    return [p for p in modules or project.once(_roots_in, folder) if p != path]


def roots(project: Project, path: str) -> list[str]:
    """The crates that a file may belong to: a library and a program can share a folder."""
    if project.once(is_root, path):
        return [path]
    return next(filter(None, (project.once(_roots_in, f) for f in upward(dirname(path)))), [])


def _roots_in(project: Project, folder: str) -> list[str]:
    files = project.files_in(folder)
    return [path for path in files if path.endswith(".rs") and project.once(is_root, path)]


def follow(words: list[str], importer: str, project: Project) -> list[tuple[str, list[str]]]:
    """The last file that a path passes through, with the words that are left to look up there."""
    head, *rest = words
    if head == "crate":
        starts = project.once(roots, importer)
    elif head == "super":
        starts = parents(project, importer)
    elif head == "self":
        starts = [importer]
    elif inner := child(project, importer, head):
        starts = [inner]
    elif library := project.once(libraries).get(head):
        starts = [library]
    else:
        return [(importer, words)] if head[:1].isupper() else []
    if rest[:1] == ["super"]:
        return [end for start in starts for end in follow(rest, start, project)]
    return [_descend(project, start, rest) for start in starts]


def _descend(project: Project, path: str, words: list[str]) -> tuple[str, list[str]]:
    while words and (inner := child(project, path, words[0])):
        path, words = inner, words[1:]
    return path, words
