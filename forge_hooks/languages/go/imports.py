"""Where an import leads. A package is a folder, and go.mod says which paths are ours."""

from __future__ import annotations

from posixpath import dirname, join, normpath

from forge_hooks.languages.go.manifest import MANIFEST, directives
from forge_hooks.languages.model.outline import Scoping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.outline import Import
    from forge_hooks.languages.model.tree import FileTree

SCOPING = Scoping(members_anywhere=True, folder_is_module=True, runs_on_import=True)


def resolve(item: Import, importer: str, tree: FileTree) -> list[tuple[str, str]]:
    folder = folder_of(item.module, importer, tree)
    return [] if folder is None else [(path, item.name) for path in package_files(tree, folder)]


def neighbours(path: str, tree: FileTree) -> list[str]:
    files = package_files(tree, dirname(path), tests=path.endswith("_test.go"))
    return [other for other in files if other != path]


def package_files(tree: FileTree, folder: str, *, tests: bool = False) -> list[str]:
    files = (path for path in tree.files_in(folder) if path.endswith(".go"))
    return [path for path in files if tests or not path.endswith("_test.go")]


def is_within(package: str, module: str) -> bool:
    return f"{package}/".startswith(f"{module}/")


def folder_of(package: str, importer: str, tree: FileTree) -> str | None:
    """Where a package of one of the repository's modules lies, whether or not it exists."""
    # The longest module path wins, then a module around the importer, then the deepest.
    homes = [
        (len(module), importer.startswith(dirname(manifest)), len(manifest), manifest)
        for manifest in tree.named(MANIFEST)
        for module in tree.once(directives, manifest)["module"]
        if is_within(package, module)
    ]
    if not homes:
        return None
    length, *_, manifest = max(homes)
    return normpath(join("/", dirname(manifest), package[length + 1 :]))[1:]
