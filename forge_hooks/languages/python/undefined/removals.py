"""What a change takes away, and the files that may still use it."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from posixpath import basename, dirname

from forge_hooks.core.changed_file import DELETED, ChangedFile
from forge_hooks.core.paths import upward
from forge_hooks.languages.python.nodes import Function, parameters, statements
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import scopes
from forge_hooks.languages.python.undefined.project import Project


class Removals:
    """The modules that are gone, and the names gone from modules, classes and signatures."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.modules: set[str] = set()
        self.names: set[str] = set()
        self.members: dict[str, list[tuple[str, str]]] = {}  # with each path and class that lost it
        self.keywords: set[str] = set()
        self.users: set[str] = set()

    def add(self, file: ChangedFile, old: Source) -> None:
        if file.status == DELETED or file.path != file.old_path:
            self._add_module(file.old_path)
        if file.status == DELETED or not (new := self.project.source(file.path)).is_parsed:
            return
        lost = scopes.bindings(old.tree).keys() - scopes.bindings(new.tree).keys()
        if lost:
            self.names |= lost
            self._look_for(self._importers(file.path), "|".join(map(re.escape, lost)))
        # A definition whose text is still there has lost nothing.
        kept = set(map(new.text_of, statements(new.tree)))
        edited = [node for node in statements(old.tree) if old.text_of(node) not in kept]
        self._compare(file.path, _definitions(edited), new.tree, "")

    def uses_of_names(self, source: Source) -> list[ast.AST]:
        """The imports and attributes there that spell one of `names`."""
        lines = enumerate(source.lines if self.names else (), 1)
        naming = [
            number for number, line in lines if self.names.intersection(re.findall(r"\w+", line))
        ]
        nodes = source.nodes_on(naming)
        return [n for n in nodes if getattr(n, "attr", getattr(n, "name", "")) in self.names]

    @cached_property
    def _folders(self) -> set[str]:
        """Those that still hold a file."""
        innermost = {"", *map(dirname, self.project.change.after.entries)}
        return {above for folder in innermost for above in upward(folder)}

    def _add_module(self, path: str) -> None:
        emptied = (folder for folder in upward(dirname(path)) if folder not in self._folders)
        gone = {module_name(path), *map(basename, emptied)}
        for name in gone - self.modules:
            self.modules.add(name)
            self._look_for(set(self.project.mentioning(name)), re.escape(name))

    def _compare(self, path: str, before: dict[str, ast.AST], new: ast.AST, owner: str) -> None:
        after = _definitions(statements(new))
        for name in before.keys() & after.keys():
            was = before[name]
            now = after[name]
            if isinstance(was, ast.ClassDef) and isinstance(now, ast.ClassDef):
                self._compare_classes(path, was, now)
            elif isinstance(was, Function) and isinstance(now, Function) and not now.args.kwarg:
                lost = {p.arg for p in parameters(was.args)} - {p.arg for p in parameters(now.args)}
                self._add_keywords(owner if name == "__init__" else name, lost)

    def _compare_classes(self, path: str, was: ast.ClassDef, now: ast.ClassDef) -> None:
        lost = scopes.attributes(was) - scopes.attributes(now)
        for name in lost:
            self.members.setdefault(name, []).append((path, now.name))
            self._look_for(set(self.project.mentioning(name)), rf"(?<=\.){name}")
        if now.decorator_list or now.bases:  # its fields may be its parameters
            self._add_keywords(now.name, lost & scopes.bindings(was).keys())
        self._compare(path, _definitions(statements(was)), now, now.name)

    def _add_keywords(self, callee: str, lost: set[str]) -> None:
        if lost:
            self.keywords |= lost
            self._look_for(set(self.project.mentioning(callee)), rf"(?:{'|'.join(lost)})(?= ?=)")

    def _importers(self, path: str) -> set[str]:
        """The files that name this module, or one that passes all of its names on."""
        found = set[str]()
        seen = {path}
        pending = [path]
        for module in pending:
            name = module_name(module)
            folder = module.rpartition("/")[0]
            naming = self.project.mentioning(name)
            found.update(naming)
            if module.endswith("/__init__.py"):  # `from . import x` does not name it
                paths = self.project.change.after.entries
                found.update(p for p in paths if p.startswith(f"{folder}/") and p.endswith(".py"))
            star = f"{name} import *".encode()
            passing = {p for p in naming if star in (self.project.read(p) or b"")} - seen
            seen |= passing
            pending += passing
        return found

    def _look_for(self, paths: set[str], pattern: str) -> None:
        used = re.compile(rf"\b(?:{pattern})\b".encode())
        self.users |= {p for p in paths - self.users if used.search(self.project.read(p) or b"")}


def module_name(path: str) -> str:
    return path.rpartition(".")[0].removesuffix("/__init__").rpartition("/")[2]


def uses_of_unbound(old: Source, new: Source) -> list[ast.AST]:
    """Where the new version reads a name that one of the lines which are gone used to bind."""
    gone = Counter(old.lines) - Counter(new.lines)
    numbers = [number for number, line in enumerate(old.lines, 1) if line in gone and line.strip()]
    bound = {name for node in old.nodes_on(numbers) for name in scopes.names_bound_by(node)}
    if "*" in bound:  # any name may have come from it
        bound = set(re.findall(r"\w+", new.text))
    lines = enumerate(new.lines if bound else (), 1)
    naming = [number for number, line in lines if bound.intersection(re.findall(r"\w+", line))]
    return [n for n in new.nodes_on(naming) if isinstance(n, ast.Name) and n.id in bound]


def _definitions(nodes: Iterable[ast.AST]) -> dict[str, ast.AST]:
    return {n.name: n for n in nodes if isinstance(n, Function | ast.ClassDef)}
