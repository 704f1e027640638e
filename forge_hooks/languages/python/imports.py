"""Which file a Python import means, judged from the layout alone."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.outline import Import
    from forge_hooks.languages.model.tree import Project

ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


def resolve(item: Import, importer: str, project: Project) -> list[tuple[str, str]]:
    dotted = item.module.lstrip(".")
    folder = importer.rpartition("/")[0]
    if level := len(item.module) - len(dotted):
        for _ in range(level - 1):
            folder = folder.rpartition("/")[0]
        roots: tuple[str, ...] = (folder,)
    else:
        roots = project.once(_roots, folder, dotted.partition(".")[0])
    return project.once(_find, roots, dotted, item.name)


def _find(
    project: Project, roots: tuple[str, ...], dotted: str, name: str
) -> list[tuple[str, str]]:
    for root in roots:
        base = _join(root, dotted.replace(".", "/"))
        module = _file_of(base, project)
        inner = _file_of(_join(base, name), project) if name else None
        # `from a import b` may mean a name in `a`, the module `a.b`, or first one, then the other.
        if module or inner:
            return [(path, rest) for path, rest in ((module, name), (inner, "")) if path]
    return []


def _join(folder: str, rest: str) -> str:
    return f"{folder}/{rest}".strip("/")


def _file_of(base: str, project: Project) -> str | None:
    for ending in ENDINGS:
        if (path := (base + ending).lstrip("/")) in project.paths:
            return path
    return None


def _roots(project: Project, folder: str, top: str) -> tuple[str, ...]:
    """The folders that may hold the top-level name `top` for a file in `folder`, nearest first."""
    if top in sys.stdlib_module_names:
        return ()
    return (*project.once(_roots_above, folder), *project.once(_package_homes).get(top, ()))


def _roots_above(project: Project, folder: str) -> list[str]:
    outer = project.once(_roots_above, folder.rpartition("/")[0]) if folder else []
    if folder and f"{folder}/__init__.py" in project:
        return outer
    return [folder, _join(folder, "src"), *outer]


def _package_homes(project: Project) -> dict[str, list[str]]:
    """Each top-level package, with the folders that hold one of its name."""
    homes: dict[str, list[str]] = {}
    packages = {path.rpartition("/")[0] for path in project.paths if path.endswith("/__init__.py")}
    for package in sorted(packages):
        home, _, name = package.rpartition("/")
        if home not in packages:
            homes.setdefault(name, []).append(home)
    return homes
