"""Imports of a package that is neither standard, local, declared nor already imported.

An agent that invents a package name invites whoever registers that name to run code here.
"""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterable, Iterator

from forge_hooks.core.change import TREE
from forge_hooks.core.changed_file import DELETED
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import slashed, upward
from forge_hooks.languages.model.candidates import MISSING_MODULE, UNDECLARED_PACKAGE, Suggestion
from forge_hooks.languages.python import distributions, manifest, standard, well_known
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import hosts, modules
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import places
from forge_hooks.languages.python.undefined.project import GLOBS, Project

# Present wherever pip builds or installs a project.
TOOLING = {"pip", "pkg_resources", "setuptools", "wheel"}
IMPORT_OF = r"(?m)^[ \t]*(?:from {name}\b[\w.]* import|import (?:[\w. ]++,)* *{name}\b)"


def candidates(
    project: Project, source: Source, nodes: Iterable[ast.AST], only: set[str] | None = None
) -> Iterator[NodeCandidate]:
    """Those for the absolute imports among the nodes, or just for the packages in `only`."""
    for node in nodes:
        if isinstance(node, ast.alias) and isinstance(source.parent(node), ast.ImportFrom):
            continue  # the statement speaks for its names
        name = source.imported_module(node).partition(".")[0]
        is_wanted = name and (only is None or name in only)
        if is_wanted and (candidate := _judge(project, source, node, name)):
            yield candidate


def _judge(project: Project, source: Source, node: ast.AST, name: str) -> NodeCandidate | None:
    if name in standard.MODULES or name in TOOLING or _is_local(project, source, name):
        return None
    inline = manifest.declared_inline(source.text)
    unstaged = modules.unstaged(project, source, "", name)
    # A local module that is gone comes first, whatever a declared package seems to be called.
    is_lost = bool(unstaged) or _was_local(project, name)
    if not is_lost and (is_declared(project, name) or distributions.may_provide(inline, name)):
        return None
    providers = distributions.installed_providers(project.installed, name)
    if is_lost:
        if manifest.normalize(name) in _declared(project) or (providers & _declared(project)):
            return None  # a vendored copy has made way for the package itself
        message = f"there is no module {name}"
        repair = unstaged or "restore it, or stop importing it"
        certain = bool(unstaged) or not (providers or is_declared(project, name))
        return NodeCandidate(MISSING_MODULE, source, node, name, message, repair, certain=certain)
    if providers & (_declared(project) | inline) or _was_imported(project, source, name):
        return None
    if modules.may_be_built(project, source, name) or _is_supplied(project, source, name):
        return None
    advice = "check that it is the real package before you install it, then declare it"
    fix: str | Suggestion = advice
    if providers:
        message = f"the package {name} is installed but not declared"
    else:
        message = f"the package {name} is not standard, local or declared"
        known = {*standard.MODULES, *_own_modules(project), *_declared(project)}
        fix = Suggestion(name, (option.replace("-", "_") for option in known), advice)
    doubtful = _is_only_for_types(source, node) or _may_come_with_others(project, name, providers)
    return NodeCandidate(UNDECLARED_PACKAGE, source, node, name, message, fix, certain=not doubtful)


def _may_come_with_others(project: Project, name: str, providers: set[str]) -> bool:
    """Whether the repository's own code, or what it does declare, may account for the module."""
    declared = _declared(project)
    if providers and not declared:
        return True
    if providers and providers & distributions.required_by(project.installed, declared):
        return True
    if name in _own_modules(project) or _may_be_newly_declared(project):
        return True
    # Only an installed package tells its import names, and without it only a lock file its needs.
    unread = declared - distributions.installed(project.installed).keys()
    if distributions.resembles_any(name, unread):
        return True
    is_blind = not project.installed and not _has_lock_file(project)
    # A collection of scripts may declare nothing, and its old imports have been working.
    may_be_there = bool(declared) or project.change.scope == TREE
    return is_blind and may_be_there and name in well_known.MODULES


def _has_lock_file(project: Project) -> bool:
    folders = {up for path in project.paths for up in upward(os.path.dirname(path))}
    locks = (
        slashed(os.path.join(folder, name)) for folder in folders for name in manifest.LOCK_FILES
    )
    return any(lock in project.change.after.entries for lock in locks)


def _is_supplied(project: Project, source: Source, name: str) -> bool:
    """Whether a host has the package, or something other than a manifest declares it."""
    if hosts.around(project, source).supply_package(name):
        return True
    if hosts.linter_excuses_import(project, source, name):
        return True
    return is_declared_elsewhere(project, name)


def is_declared_elsewhere(project: Project, name: str) -> bool:
    return distributions.may_provide(_declared_elsewhere(project), name, project.installed)


@remembered
def _declared_elsewhere(project: Project) -> set[str]:
    return manifest.declared_elsewhere(project.change.after)


@remembered
def is_declared(project: Project, name: str) -> bool:
    return distributions.may_provide(_declared(project), name, project.installed)


@remembered
def _declared(project: Project) -> set[str]:
    return manifest.declared(project.change.after)


@remembered
def _own_modules(project: Project) -> dict[str, set[str]]:
    """Each module and package of the repository, with the folders that hold one of its name."""
    found: dict[str, set[str]] = {}
    for path, (mode, _) in project.change.after.entries.items():
        if path.endswith((".py", ".pyi", ".pyx", ".so", ".pyd")) or not mode.startswith("100"):
            for inner in filter(None, upward(path)):
                folder, _, name = inner.rpartition("/")
                found.setdefault(name.partition(".")[0], set()).add(folder)
    return found


def _is_local(project: Project, importer: Source, name: str) -> bool:
    own = (base for base in places(project, importer, name) if not os.path.isabs(base))
    if any(project.read(base + end) is not None for base in own for end in ("/__init__.py", ".py")):
        return True
    # A test runner or a script can put any folder on the path, but seldom a package's.
    entries = project.change.after.entries
    folders = _own_modules(project).get(name, ())
    return any(f == importer.folder or f"{f}/__init__.py" not in entries for f in folders)


def _is_only_for_types(source: Source, node: ast.AST) -> bool:
    """Whether the import is under `TYPE_CHECKING`, where it may name an indirect dependency."""
    around = (outer for outer, _ in source.enclosing(node) if isinstance(outer, ast.If))
    return any(last_name(condition.test) == "TYPE_CHECKING" for condition in around)


def _was_local(project: Project, name: str) -> bool:
    """Whether the change deletes or moves a top-level module of this name."""
    for side in project.change.sides or [project.change]:
        gone = (f.old_path for f in side.files if f.old_path != f.path or f.status == DELETED)
        for path in gone:
            found = re.fullmatch(rf"(.*/|){name}(?:\.py|/.*\.py)", path)
            if found and side.before.read(f"{found[1]}__init__.py") is None:
                return True
    return False


def _was_imported(project: Project, importer: Source, name: str) -> bool:
    """Whether the old code imported it. In a whole-tree check, whether another file does."""
    change = project.change
    statement = IMPORT_OF.format(name=name).encode()
    if change.scope == TREE:
        others = (path for path in project.mentioning(name) if path != importer.path)
        return any(re.search(statement, project.read(path) or b"") for path in others)
    return any(
        re.search(statement, side.before.read(path) or b"")
        for side in change.sides or [change]
        for path in side.before.grep([name], GLOBS)
    )


@remembered
def _may_be_newly_declared(project: Project) -> bool:
    """Whether the change declares a package whose import name we cannot know."""
    new: set[str] = set()
    for file in project.change.files:
        is_written_by_hand = manifest.is_manifest(file.path) and not file.path.endswith("lock")
        if is_written_by_hand and file.old_content:
            new |= manifest.declared_in(file.path, file.content or b"")
            new -= manifest.declared_in(file.path, file.old_content)
    unknown = new - distributions.installed(project.installed).keys()
    guesses = map(distributions.likely_modules, unknown)
    return any(not any(map(project.mentioning, guess)) for guess in guesses)
