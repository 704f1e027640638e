"""Which file a Python import means. The code graph and the symbol gate both ask here."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from posixpath import join, normpath

from forge_hooks.core.paths import upward
from forge_hooks.languages.model.outline import Import, Scoping
from forge_hooks.languages.model.tree import FileTree

SCOPING = Scoping(runs_on_import=True, duck_typed=True)
MODULE_FILES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
SOURCE_FOLDERS = ("src", "lib")  # where a project keeps its modules, if not at its top


def roots_above(folder: str, holds: Callable[[str], bool]) -> list[str]:
    """The folders in which an absolute import may start, for a file in `folder`, nearest first.

    A script imports what lies beside it, and pytest what lies beside a test. `holds` says
    whether a file exists.
    """

    def is_plain(candidate: str) -> bool:
        return not (candidate and holds(f"{candidate}/__init__.py"))

    roots = []
    for above in filter(is_plain, upward(folder)):
        sources = (join(above, name) for name in SOURCE_FOLDERS)
        roots += [above, *filter(is_plain, sources)]
    return list(dict.fromkeys(roots))


def places(dotted: str, folder: str, roots: Callable[[], Iterable[str]]) -> Iterator[str]:
    """Where a module that is imported in `folder` could lie, as paths without an ending.

    `roots` gives the folders to search, unless the name is relative.
    """
    name = dotted.lstrip(".")
    level = len(dotted) - len(name)
    path = name.replace(".", "/")
    if not level:
        yield from (f"{root}/{path}" if root else path for root in roots())
        return
    place = normpath(join(folder, *[".."] * (level - 1), path))
    if not place.startswith(".."):
        yield place


def files_at(place: str) -> list[str]:
    """The files that could be the module at a place, in the order of Python's search."""
    return [f"{place}{ending}".removeprefix("./") for ending in MODULE_FILES]


def resolve(item: Import, importer: str, tree: FileTree) -> list[tuple[str, str]]:
    folder = importer.rpartition("/")[0]
    if not item.module.startswith("."):  # it means the same throughout a package
        folder = tree.once(_outside_package, folder)
    return tree.once(_resolve, item.module, item.name, folder)


def neighbours(path: str, tree: FileTree) -> list[str]:
    return []


def _resolve(tree: FileTree, dotted: str, name: str, folder: str) -> list[tuple[str, str]]:
    top = dotted.partition(".")[0]
    if top in sys.stdlib_module_names:
        return []
    for place in places(dotted, folder, lambda: _roots(tree, folder, top)):
        module = tree.once(_file_at, place)
        inner = tree.once(_file_at, f"{place}/{name}") if name else None
        # `from a import b` may mean a name in `a`, the module `a.b`, or first one, then the other.
        if module or inner:
            return [(path, rest) for path, rest in ((module, name), (inner, "")) if path]
    return []


def _outside_package(tree: FileTree, folder: str) -> str:
    return next(up for up in upward(folder) if not up or f"{up}/__init__.py" not in tree.paths)


def _file_at(tree: FileTree, place: str) -> str | None:
    return next((path for path in files_at(place) if path in tree.paths), None)


def _roots(tree: FileTree, folder: str, top: str) -> Iterator[str]:
    """Those above the folder, and then any other that holds a package named `top`."""
    yield from tree.once(_roots_above, folder)
    yield from tree.once(_homes).get(top, ())


def _roots_above(tree: FileTree, folder: str) -> list[str]:
    return roots_above(folder, tree.paths.__contains__)


def _homes(tree: FileTree) -> dict[str, list[str]]:
    """Each top-level package, with the folders that hold one of its name."""
    homes: dict[str, list[str]] = {}
    packages = {path.rpartition("/")[0] for path in tree.paths if path.endswith("/__init__.py")}
    for package in sorted(packages):
        home, _, name = package.rpartition("/")
        if home not in packages:
            homes.setdefault(name, []).append(home)
    return homes
