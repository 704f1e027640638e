"""Where an import leads. Its `module` is the whole dotted name as written, without any `.*`."""

from __future__ import annotations

from posixpath import dirname

from forge_hooks.languages.model.outline import Scoping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.outline import Import
    from forge_hooks.languages.model.tree import FileTree

SCOPING = Scoping(members_in_scope=True, folder_is_module=True)


def resolve(item: Import, importer: str, tree: FileTree) -> list[tuple[str, str]]:
    files, inside = locate(item.module, tree)
    if item.name and not files:
        files = package_files(tree, item.module)
    return [(path, ".".join(filter(None, [*inside, item.name]))) for path in files]


def neighbours(path: str, tree: FileTree) -> list[str]:
    """Tests share a package with the code that they test, under another source root."""
    _, root, package = f"/{dirname(path)}".partition("/java/")
    files = package_files(tree, package.replace("/", ".")) if root else None
    files = files or tree.files_in(dirname(path))
    return [other for other in files if other != path and other.endswith(".java")]


def locate(name: str, tree: FileTree) -> tuple[list[str], list[str]]:
    """The files of the top-level type in a dotted name, and the words from that type on."""
    words = name.split(".")
    for index, word in enumerate(words):
        ending = f"/{'/'.join(words[: index + 1])}.java"
        files = [path for path in tree.named(f"{word}.java") if f"/{path}".endswith(ending)]
        if files and (index or word[:1].isupper()):
            return files, words[index:]
    return [], []


def package_files(tree: FileTree, package: str) -> list[str]:
    folders = tree.once(_folders).get(package, ())
    return [p for folder in folders for p in tree.files_in(folder) if p.endswith(".java")]


def _folders(tree: FileTree) -> dict[str, list[str]]:
    """Each folder of sources under every package that its path could spell."""
    found: dict[str, list[str]] = {}
    for folder in sorted({dirname(path) for path in tree.paths if path.endswith(".java")}):
        words = folder.split("/")
        for start in range(len(words)):
            found.setdefault(".".join(words[start:]), []).append(folder)
    return found
