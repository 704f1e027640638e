"""From a path to a module's file, by Cargo's manifests and its rules for naming files."""

from __future__ import annotations

from posixpath import basename, dirname, join, normpath

from forge_hooks.core.paths import upward
from forge_hooks.languages.rust.manifest import MANIFEST, TARGETS, crate_name, document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.tree import FileTree

ROOT_NAMES = ("lib.rs", "main.rs")
# Each file in one of these is a crate, unless the setting beside it is false.
TARGET_FOLDERS = {
    "tests": "autotests",
    "examples": "autoexamples",
    "benches": "autobenches",
    "src/bin": "autobins",
}


def _text(table: object, key: str) -> str:
    """Nothing for a value of another type, as in a manifest that is half written."""
    value = table.get(key) if isinstance(table, dict) else None
    return value if isinstance(value, str) else ""


def libraries(tree: FileTree) -> dict[str, str]:
    """The root file of each library in the repository, by its crate's name."""
    found = {}
    for path in sorted(tree.named(MANIFEST), key=len, reverse=True):
        cargo = tree.once(document, path)
        root = normpath(join(dirname(path), _text(cargo.get("lib"), "path") or "src/lib.rs"))
        name = _text(cargo.get("lib"), "name") or _text(cargo.get("package"), "name")
        if root in tree:
            found[crate_name(name)] = root
    return found


def is_root(tree: FileTree, path: str) -> bool:
    if basename(path) in ROOT_NAMES:
        return True
    cargo = tree.nearest_above(path, MANIFEST)
    if not cargo:
        return False
    inside = path.removeprefix(dirname(cargo)).lstrip("/")
    settings = tree.once(document, cargo)
    targets = [settings.get("lib", {}), *(t for key in TARGETS for t in settings.get(key, ()))]
    named = ["build.rs", *(normpath(_text(target, "path")) for target in targets)]
    switch = TARGET_FOLDERS.get(dirname(inside))
    return inside in named or bool(switch and settings.get("package", {}).get(switch, True))


def module_name(path: str) -> str:
    return basename(path.removesuffix("/mod.rs")).removesuffix(".rs")


def children_folder(tree: FileTree, path: str) -> str:
    beside = basename(path) == "mod.rs" or tree.once(is_root, path)
    return dirname(path) if beside else path.removesuffix(".rs")


def child(tree: FileTree, path: str, name: str) -> str | None:
    stem = join(children_folder(tree, path), name.removeprefix("r#"))
    return next((p for p in (f"{stem}.rs", f"{stem}/mod.rs") if p in tree and p != path), None)


def parents(tree: FileTree, path: str) -> list[str]:
    folder = dirname(dirname(path) if basename(path) == "mod.rs" else path)
    modules = [p for p in (f"{folder}.rs", join(folder, "mod.rs")) if p in tree]
    return [p for p in modules or tree.once(_roots_in, folder) if p != path]


def roots(tree: FileTree, path: str) -> list[str]:
    """The crates that a file may belong to: a library and a program can share a folder."""
    if tree.once(is_root, path):
        return [path]
    return next(filter(None, (tree.once(_roots_in, f) for f in upward(dirname(path)))), [])


def _roots_in(tree: FileTree, folder: str) -> list[str]:
    files = tree.files_in(folder)
    return [path for path in files if path.endswith(".rs") and tree.once(is_root, path)]


def follow(words: list[str], importer: str, tree: FileTree) -> list[tuple[str, list[str]]]:
    """The last file that a path passes through, with the words that are left to look up there."""
    head, *rest = words
    if head == "crate":
        starts = tree.once(roots, importer)
    elif head == "super":
        starts = parents(tree, importer)
    elif head == "self":
        starts = [importer]
    elif inner := child(tree, importer, head):
        starts = [inner]
    elif library := tree.once(libraries).get(head):
        starts = [library]
    else:
        return [(importer, words)] if head[:1].isupper() else []
    if rest[:1] == ["super"]:
        return [end for start in starts for end in follow(rest, start, tree)]
    return [_descend(tree, start, rest) for start in starts]


def _descend(tree: FileTree, path: str, words: list[str]) -> tuple[str, list[str]]:
    while words and (inner := child(tree, path, words[0])):
        path = inner
        words = words[1:]
    return path, words
