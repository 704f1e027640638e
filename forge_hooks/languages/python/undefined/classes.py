"""Whether anything could give an object an attribute that its class does not define."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from forge_hooks.core.memo import remembered
from forge_hooks.languages.python import standard
from forge_hooks.languages.python.nodes import Function, last_name, parameters
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import scopes
from forge_hooks.languages.python.undefined.definitions import Defined, resolve
from forge_hooks.languages.python.undefined.project import Project

# Decorators and metaclasses that add no names or parameters of their own choosing.
PLAIN = {
    "ABCMeta", "abstractmethod", "asynccontextmanager", "cache", "classmethod", "contextmanager",
    "dataclass", "define", "deprecated", "final", "frozen", "lru_cache", "override",
    "runtime_checkable", "staticmethod", "total_ordering", "type",
}  # fmt: skip
DYNAMIC = (
    r"\bsetattr\(\s*(?:self|cls|type\(self)|__setattr__\(\s*self, *[a-z]|def __getattr(?:ibute)?__"
    r"|__dict__(?:\.update|\[.*\] *=[^=]| *=[^=])|(?:vars\(self|locals\()\)[.\[]|__class__ *=[^=]"
)
SETTING_OF = r"\.(?<!\bself\.){name}(?: *[,:][^=\n(]*| *)=[^=]|setattr\([^)]*[\"']{name}[\"']"
ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.NamedExpr)
DEEPEST = 20  # also ends a cycle of bases
EMPTY_BASES = ("Generic", "Protocol")


def class_of(project: Project, source: Source, value: ast.expr) -> tuple[object | None, bool]:
    """The class of `self`, `cls`, `Class`, `Class()`, or of a variable that only ever holds that.

    The flag says that it is this very class, and not perhaps a subclass.
    """
    if isinstance(value, ast.Name):
        scope, found = scopes.lookup(source, value, value.id)
        if value.id in ("self", "cls") and isinstance(scope, Function):
            owner = source.parent(scope)
            is_first = found == parameters(scope.args)[:1] and not getattr(
                found[0], "annotation", None
            )
            if is_first and isinstance(owner, ast.ClassDef):
                return Defined(source, owner), False
            return None, False
        assigned = (s for s in map(source.parent, found) if isinstance(s, ASSIGNMENTS))
        calls = [s.value for s in assigned if isinstance(s.value, ast.Call)]
        if calls and len(calls) == len(found) and len({ast.dump(c.func) for c in calls}) == 1:
            value = calls[0]
    cls = resolve(project, source, value.func if isinstance(value, ast.Call) else value)
    is_class = isinstance(cls, type) or isinstance(getattr(cls, "node", None), ast.ClassDef)
    if not is_class or cls in (super, type):  # calling these gives something of another class
        return None, False
    family = lineage(project, cls)
    return cls, not any(isinstance(m, Defined) and methods(m.node, "__new__") for m in family)


@remembered
def lineage(project: Project, cls: object, depth: int = 0) -> list[object]:
    """A class and its ancestors. None stands for one that cannot be found."""
    if not isinstance(cls, Defined):
        return [cls if isinstance(cls, type) else None]
    if not isinstance(cls.node, ast.ClassDef) or depth > DEEPEST:
        return [None]
    bases = (base for base in cls.node.bases if last_name(base) not in EMPTY_BASES)
    above = (lineage(project, resolve(project, cls.source, base), depth + 1) for base in bases)
    return list(dict.fromkeys([cls, *(member for line in above for member in line)]))


@remembered
def descendants(project: Project, cls: Defined) -> list[Defined]:
    """The repository's classes that derive from this one, or from one that may be it."""
    family = [cls]
    seen = {cls}
    for member in family:
        for path in project.mentioning(member.node.name):
            children = set(_children_in(project, path, member)) - seen
            seen |= children
            family += children
    return family[1:]


def may_have(project: Project, cls: object, name: str) -> bool:
    """Whether the class or an ancestor defines the name, or makes names at run time."""
    for member in lineage(project, cls):
        if isinstance(member, Defined):
            if defines(project, member, name) or _is_dynamic(project, member):
                return True
        elif member is None or (_may_add_names(member) and standard.may_have(member, name)):
            return True
    return False


@remembered
def defines(project: Project, cls: object, name: str) -> bool:
    """Whether the class itself defines the name, or assigns it to an instance."""
    if isinstance(cls, Defined) and name not in cls.source.text_of(cls.node):
        return False
    return name in attributes(cls)


def is_altered(defined: Defined) -> bool:
    """Whether a decorator or a metaclass may have made it into something else."""
    keywords = getattr(defined.node, "keywords", ())
    makers = [*defined.node.decorator_list, *(k.value for k in keywords if k.arg == "metaclass")]
    return not PLAIN.issuperset(map(last_name, makers))


def attributes(cls: object) -> set[str]:
    return scopes.attributes(cls.node) if isinstance(cls, Defined) else set(dir(cls))


def methods(cls: ast.AST, name: str) -> list[Function]:
    return [node for node in scopes.bindings(cls).get(name, []) if isinstance(node, Function)]


@remembered
def assigned_on(project: Project, name: str) -> set[str]:
    """The last name of each object on which the repository sets this attribute from outside."""
    owners = set()
    setting = SETTING_OF.format(name=name).encode()
    for path in project.mentioning(name):
        if not re.search(setting, project.read(path) or b""):
            continue
        for node in project.source(path).nodes_naming(name):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                if node.attr == name and last_name(node.value) != "self":
                    owners.add(last_name(node.value))
            elif isinstance(node, ast.Call) and last_name(node).strip("_") == "setattr":
                texts = [arg.value for arg in node.args if isinstance(arg, ast.Constant)]
                if name in texts:
                    owners.add(last_name(node.args[0]))
    return owners


def _children_in(project: Project, path: str, parent: Defined) -> Iterator[Defined]:
    name = parent.node.name
    if not re.search(rf"class \w+[^:]*\b{name}\b|{name} as ".encode(), project.read(path) or b""):
        return
    source = project.source(path)
    for word in {name, *re.findall(rf"\b{name} as (\w+)", source.text)}:
        for node in source.nodes_naming(word):
            if not isinstance(node, ast.ClassDef):
                continue
            for base in (b for b in node.bases if word in map(last_name, ast.walk(b))):
                found = resolve(project, source, base)
                if found is None or getattr(found, "node", None) is parent.node:
                    yield Defined(source, node)


@remembered
def _is_dynamic(project: Project, cls: Defined) -> bool:
    return is_altered(cls) or bool(re.search(DYNAMIC, cls.source.text_of(cls.node)))


def _may_add_names(cls: object) -> bool:
    """Whether a standard class is more than a marker, as `object`, `ABC` and `Protocol` are."""
    return getattr(cls, "__module__", "") not in ("abc", "typing") and cls is not object
