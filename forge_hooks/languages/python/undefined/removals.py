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
from forge_hooks.languages.python.nodes import Function, last_name, span, statements, walk
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import classes, scopes, signatures
from forge_hooks.languages.python.undefined.callees import Callee
from forge_hooks.languages.python.undefined.definitions import Defined
from forge_hooks.languages.python.undefined.project import Project


class LostMember:
    """An attribute or a method that the change takes from `cls`, whose old version is `was`."""

    def __init__(self, cls: Defined, was: ast.ClassDef, name: str) -> None:
        self.cls = cls
        methods = classes.methods(was, name)
        self.is_method = bool(methods)
        inside = [node for method in methods for node in walk(method)]
        # `super().save()` or `self.client.save()` inside `save`: something else has that name too.
        self.is_a_wrapper = any(
            isinstance(node, ast.Attribute)
            and node.attr == name
            and last_name(node.value) != "self"
            for node in inside
        )
        gained = scopes.attributes(cls.node) - scopes.attributes(was)
        contents = _contents(was, name)
        self.is_renamed = any(contents & _contents(cls.node, new) for new in gained)


class Removals:
    """The modules that are gone, the names gone from modules and classes, and changed callees."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.modules: set[str] = set()
        self.names: set[str] = set()
        self.members: dict[str, list[LostMember]] = {}
        # Those that must now be called in another way, each with its old versions if it had any.
        self.callees: dict[str, list[Callee]] = {}
        self.methods: dict[str, list[tuple[Defined, Callee]]] = {}  # their classes, and old selves
        self.users: set[str] = set()

    def add(self, file: ChangedFile, old: Source) -> None:
        if file.status == DELETED or file.path != file.old_path:
            self._add_module(file.old_path)
        if file.status == DELETED or not (new := self.project.source(file.path)).is_parsed:
            return
        if _shortens_a_call(old, new):
            self.users.add(file.path)
        lost = scopes.bindings(old.tree).keys() - scopes.bindings(new.tree).keys()
        if lost:
            self.names |= lost
            self._look_for(self._importers(file.path), "|".join(map(re.escape, lost)))
        # A definition whose text is still there has lost nothing.
        kept = set(map(new.text_of, statements(new.tree)))
        edited = [node for node in statements(old.tree) if old.text_of(node) not in kept]
        after = _definitions(statements(new.tree))
        for name, was in _definitions(edited).items():
            self._compare(old, was, new, after.get(name))

    def uses_in(self, source: Source) -> list[ast.AST]:
        """The nodes on the lines there that spell a name which is gone or has changed."""
        words = {*self.names, *self.members, *self.methods}
        lines = enumerate(source.lines if words else (), 1)
        naming = [number for number, line in lines if words.intersection(re.findall(r"\w+", line))]
        return source.nodes_on(naming)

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

    def _compare(self, old: Source, was: ast.AST, new: Source, now: ast.AST | None) -> None:
        if isinstance(was, ast.ClassDef) and isinstance(now, ast.ClassDef):
            self._compare_classes(old, was, Defined(new, now))
        elif isinstance(was, Function) and isinstance(now, Function) and _is_stricter(was, now):
            self._add_callee(now.name, Callee(Defined(old, was)))

    def _compare_classes(self, old: Source, was: ast.ClassDef, cls: Defined) -> None:
        for name in scopes.attributes(was) - scopes.attributes(cls.node):
            self.members.setdefault(name, []).append(LostMember(cls, was, name))
            self._look_for(set(self.project.mentioning(name)), rf"(?<=[.\"']){name}")
        if _fields(was) != _fields(cls.node):  # they may be its parameters
            self._add_constructor(cls)
        after = _definitions(statements(cls.node))
        for name, before in _definitions(statements(was)).items():
            now = after.get(name)
            if not (isinstance(before, Function) and isinstance(now, Function)):
                self._compare(old, before, cls.source, now)
            elif _is_stricter(before, now):
                self._add_method(cls, name, Callee(Defined(old, before), is_method=True))

    def _add_method(self, cls: Defined, name: str, was: Callee) -> None:
        if name == "__init__":
            self._add_constructor(cls, was)
        else:
            self._add_callee(name, was)
            self.methods.setdefault(name, []).append((cls, was))

    def _add_constructor(self, cls: Defined, *was: Callee) -> None:
        heirs = classes.descendants(self.project, cls)
        self.users.update(each.source.path for each in (cls, *heirs))
        for name in ("__init__", "cls"):
            self.callees.setdefault(name, []).extend(was)
        for each in (cls, *heirs):
            self._add_callee(each.node.name, *was)

    def _add_callee(self, name: str, *was: Callee) -> None:
        self.callees.setdefault(name, []).extend(was)
        self._look_for(set(self.project.mentioning(name)), rf"{name}(?=\(| as )")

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
    bound = {
        name for node in old.nodes_on(_lines_gone(old, new)) for name in scopes.names_bound_by(node)
    }
    if "*" in bound:  # any name may have come from it
        bound = set(re.findall(r"\w+", new.text))
    lines = enumerate(new.lines if bound else (), 1)
    naming = [number for number, line in lines if bound.intersection(re.findall(r"\w+", line))]
    return [n for n in new.nodes_on(naming) if isinstance(n, ast.Name) and n.id in bound]


def _lines_gone(old: Source, new: Source) -> list[int]:
    gone = Counter(old.lines) - Counter(new.lines)
    return [number for number, line in enumerate(old.lines, 1) if line in gone and line.strip()]


def _shortens_a_call(old: Source, new: Source) -> bool:
    """Whether an argument is gone from a call whose first line stays."""
    gone = _lines_gone(old, new)
    calls = (node for node in old.nodes_on(gone) if isinstance(node, ast.Call))
    staying = (call for call in calls if call.lineno not in gone)
    return any(span(each)[0] in gone for call in staying for each in (*call.args, *call.keywords))


def _is_stricter(was: Function, now: Function) -> bool:
    """Whether a call that suited the old function may not suit the new one."""
    if type(was) is not type(now) or _decorators(was) != _decorators(now):
        return True
    return not signatures.of_function(now).covers(signatures.of_function(was))


def _decorators(function: Function) -> set[str]:
    """Those that change how it is called."""
    return set(map(last_name, function.decorator_list)) & {
        "property",
        "staticmethod",
        "classmethod",
    }


def _fields(cls: ast.AST) -> list[str]:
    """The annotated names, which a dataclass takes as parameters. `=` marks one with a default."""
    if not getattr(cls, "decorator_list", ()) and not getattr(cls, "bases", ()):
        return []
    fields = (node for node in statements(cls) if isinstance(node, ast.AnnAssign))
    return [last_name(field.target) + ("=" if field.value else "") for field in fields]


def _contents(cls: ast.AST, name: str) -> set[str]:
    """The bodies of the methods of this name, and the values that are assigned to it."""
    found = {ast.dump(method.body[-1]) for method in classes.methods(cls, name)}
    for node in walk(cls):
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                if last_name(target) == name and not isinstance(value, ast.Constant):
                    found.add(ast.dump(value))
    return found


def _definitions(nodes: Iterable[ast.AST]) -> dict[str, ast.AST]:
    return {n.name: n for n in nodes if isinstance(n, Function | ast.ClassDef)}
