"""Modules that are missing from a package which does exist."""

from __future__ import annotations

import ast
import os
import re

from forge_hooks.core.change import STAGED
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import slashed
from forge_hooks.languages.model.candidates import MISSING_MODULE, Suggestion
from forge_hooks.languages.python import standard
from forge_hooks.languages.python.imports import MODULE_FILES, PROJECT_FILES
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import (
    files_for,
    find_module,
    places,
    submodule,
)
from forge_hooks.languages.python.undefined.project import Project

IMPORTABLE = (".py", ".pyi", ".pyx", ".so", ".pyd", ".pyc", ".c", ".cpp", ".rs", ".in")
# Ways in which a module comes to hold others that are not files in its folder.
DYNAMIC = (
    r"sys\.modules(?:\[(?!__name__\]).*\] *=[^=]|\.setdefault|\.update)|meta_path"
    r"|__path__(?: \+?=|\.)|declare_namespace"
)
BUILD_FILES = (*PROJECT_FILES, "Cargo.toml")
RECIPES = ("BUILD", "BUILD.bazel", "BUCK", "CMakeLists.txt", "meson.build", "Makefile")
GENERATED = ("_pb2", "_pb2_grpc", "_rc")


def missing(project: Project, source: Source, node: ast.AST, dotted: str) -> NodeCandidate | None:
    """The candidate for an import that ty could not follow. `packages` judges top-level names."""
    if standard.load(dotted) or not (gap := _first_gap(project, source, dotted)):
        return None
    parent, name = gap
    package = find_module(project, source, parent)
    if package and (re.search(DYNAMIC, package.text) or _top_is_dynamic(project, source, dotted)):
        return None
    if not (package or standard.load(parent) or is_own_folder(project, source, parent)):
        return None  # not installed, or a namespace that several packages share
    module = submodule(parent, name)
    options = inside(project, source, parent)
    advice = "create the module, or import one that exists"
    fix = unstaged(project, source, parent, name) or Suggestion(name, options, advice)
    message = f"there is no module {module}"
    certain = not may_be_built(project, source, module)
    return NodeCandidate(MISSING_MODULE, source, node, module, message, fix, certain=certain)


def _first_gap(project: Project, importer: Source, dotted: str) -> tuple[str, str] | None:
    """The first package along a dotted path that lacks the next name, and that name."""
    names = dotted.lstrip(".").split(".")
    leading_dots = dotted.removesuffix(dotted.lstrip("."))
    package = leading_dots or names.pop(0)
    for name in filter(None, names):
        if name not in inside(project, importer, package):
            return package, name
        package = submodule(package, name)
    return None


@remembered
def inside(project: Project, importer: Source, package: str) -> set[str]:
    """The modules that a package holds, compiled ones and their sources included."""
    bases = places(project, importer, package)
    bases += getattr(standard.load(package), "__path__", [])
    found = set()
    for base in bases:
        folder = project.repo.path(base)
        prefix = f"{base}/".removeprefix("./")
        on_disk = os.listdir(folder) if os.path.isdir(folder) else []
        files = [n for n in on_disk if "." in n or _holds_code(project, prefix + n)]
        files = [name for name in files if prefix + name not in project.stale]
        if not os.path.isabs(base):
            for path in project.change.after.entries:
                if path.startswith(prefix) and path.endswith(IMPORTABLE):
                    files.append(path.removeprefix(prefix).partition("/")[0])
        importable = (name for name in files if "." not in name or name.endswith(IMPORTABLE))
        found |= {name.partition(".")[0] for name in importable}
    return found - {"__init__", "__pycache__"}


def is_own_folder(project: Project, importer: Source, package: str) -> bool:
    """Whether a package without `__init__.py` is the repository's, and no namesake of another's."""
    if package.startswith("."):
        return True
    from forge_hooks.languages.python.undefined.packages import is_declared, is_declared_elsewhere

    own = (base for base in places(project, importer, package) if not os.path.isabs(base))
    paths = project.change.after.entries
    folders = {os.path.dirname(path) for path in paths if path.endswith(".py")}
    if folders.isdisjoint(own):
        return False
    top = package.partition(".")[0]
    return not (is_declared(project, top) or is_declared_elsewhere(project, top))


def unstaged(project: Project, importer: Source, package: str, name: str) -> str:
    """The repair, if the work tree has what the change lacks."""
    for module in [submodule(package, name), package] if package else [name]:
        for path in files_for(project, importer, module):
            content = project.disk.read(path) if path in project.stale else None
            if content is not None and (module != package or name.encode() in content):
                verb = "stage" if project.change.scope == STAGED else "commit"
                return f"{verb} {path}, which has it only in the work tree"
    return ""


def may_be_built(project: Project, importer: Source, module: str) -> bool:
    """Whether a build may write this module: git ignores it, or the build's settings name it."""
    own = [base for base in places(project, importer, module) if not os.path.isabs(base)]
    homes = [base for base in own if os.path.isdir(project.repo.path(os.path.dirname(base)))]
    if not homes:
        return False
    if module.endswith(GENERATED):
        return True
    if project.repo.ignored(base + end for base in homes for end in ("/__init__.py", ".py")):
        return True
    tail = "[./]".join(map(re.escape, homes[0].split("/")[-2:]))
    named = os.fsencode(rf"{tail}(?:\.py)?[\"'\s]")
    settings = (path for path in project.change.after.entries if path.endswith(BUILD_FILES))
    is_named = any(re.search(named, project.read(path) or b"") for path in settings)
    return (is_named or _is_made_in_place(project, homes[0])) and not _was_tracked(project, homes)


def _is_made_in_place(project: Project, base: str) -> bool:
    """Whether a recipe in the module's own folder names its file, as Bazel's `outs` does."""
    folder, slash, name = base.rpartition("/")
    named = os.fsencode(rf"\b{re.escape(name)}\.py\b")
    return any(re.search(named, project.read(folder + slash + each) or b"") for each in RECIPES)


def _was_tracked(project: Project, bases: list[str]) -> bool:
    sides = project.change.sides or [project.change]
    paths = [base + ending for base in bases for ending in MODULE_FILES]
    return any(side.before.read(path) is not None for side in sides for path in paths)


def _holds_code(project: Project, folder: str) -> bool:
    """Whether a folder is a package. One left with only caches or untracked files is not."""
    if os.path.isabs(folder):
        return os.path.isdir(folder)
    for above, _, files in os.walk(project.repo.path(folder)):
        inner = slashed(os.path.relpath(above, project.repo.root))
        code = (f"{inner}/{name}" for name in files if name.endswith((".py", ".so", ".pyd")))
        if not project.stale.issuperset(code):
            return True
    return False


def _top_is_dynamic(project: Project, importer: Source, dotted: str) -> bool:
    top = dotted.partition(".")[0]
    package = find_module(project, importer, top) if top else None
    return bool(
        package
        and any(getattr(n, "attr", "") == "meta_path" for n in package.nodes_naming("meta_path"))
    )
