"""Whether anything could give an object an attribute that its class does not define."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator

from forge_hooks.core.memo import remembered
from forge_hooks.languages.python import standard
from forge_hooks.languages.python.nodes import Function, last_name, parameters, walk
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import libraries, scopes
from forge_hooks.languages.python.undefined.definitions import Defined, resolve
from forge_hooks.languages.python.undefined.project import Project

# Decorators and metaclasses that add no names or parameters of their own choosing.
PLAIN = {
    "ABCMeta", "abstractmethod", "asynccontextmanager", "cache", "classmethod", "contextmanager",
    "dataclass", "define", "deprecated", "final", "frozen", "lru_cache", "override",
    "runtime_checkable", "staticmethod", "total_ordering", "type", "unique",
}  # fmt: skip
# Their models have the fields that the class declares, for all their metaclasses and `__getattr__`.
DECLARATIVE = ("pydantic", "pydantic_settings", "sqlalchemy")
SERVES_NAMES = (
    r"def __getattr(?:ibute)?__|__class__ *=[^=]|setattr\(\s*(?:cls|type\(self|self\.__class__)"
    r"|extra\W+(?:Extra\.)?allow|__table__ *="  # pydantic's extra fields, SQLAlchemy's columns
    r"|(?:loadUi|parse_args|update_wrapper)\(.*\bself[,)]"  # these fill the object that they get
    r"|\bstore_attr\("  # fastcore's takes the object and the names from its caller's frame
)
SETS_NAMES = (
    r"\b(?:setattr|__setattr__)\(\s*self, *(?![\"' ])|__dict__(?:\.update|\[.*\] *=[^=]| *=[^=])"
    r"|(?:vars\(self|locals\()\)[.\[]"
)
# What a metaclass or a decorator does to put names of its own choosing into a class.
ADDS_NAMES = (
    r"setattr|__getattr|__dict__|\.update\(|\n\s*\w+\[.*\] *=[^=]|\btype\("
    r"|return (?!super)\w+\("
)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.NamedExpr)
DISPLAYS: dict[type, type] = {
    ast.List: list, ast.ListComp: list, ast.Dict: dict, ast.DictComp: dict, ast.Set: set,
    ast.SetComp: set, ast.Tuple: tuple, ast.JoinedStr: str,
}  # fmt: skip
DEEPEST = 20  # also ends a cycle of bases
STANDS_FOR = {"NamedTuple": tuple, "TypedDict": dict}  # functions, written as bases
EMPTY_BASES = ("Generic", "Protocol")


def class_of(project: Project, source: Source, value: ast.expr) -> tuple[object | None, bool]:
    """The class of `self`, `cls`, `Class`, `Class()`, `[]`, or of a variable that only holds that.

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
        values = [s.value for s in assigned if s.value and _maker(s.value)]
        if len(values) == len(found) and len(set(map(_maker, values))) == 1:
            value = values[0]
    if type(value) in DISPLAYS:
        return DISPLAYS[type(value)], True
    if isinstance(value, ast.Constant) and value.value is not None:
        return type(value.value), True
    cls = resolve(project, source, value.func if isinstance(value, ast.Call) else value)
    is_class = isinstance(cls, type) or isinstance(getattr(cls, "node", None), ast.ClassDef)
    if not is_class or cls in (super, type):  # calling these gives something of another class
        return None, False
    family = lineage(project, cls)
    return cls, not any(isinstance(m, Defined) and methods(m.node, "__new__") for m in family)


def _maker(value: ast.expr) -> object:
    """Something that is equal for two expressions which surely give the same class, else None."""
    if isinstance(value, ast.Call):
        return ast.dump(value.func)
    if isinstance(value, ast.Constant):
        return None if value.value is None else type(value.value)
    return DISPLAYS.get(type(value))


@remembered
def lineage(project: Project, cls: object, depth: int = 0) -> list[object]:
    """A class and its ancestors. None stands for one that cannot be found."""
    if not isinstance(cls, Defined):
        return [cls if isinstance(cls, type) else None]
    if not isinstance(cls.node, ast.ClassDef) or depth > DEEPEST:
        return [None]
    bases = (base for base in cls.node.bases if last_name(base) not in EMPTY_BASES)
    found = (STANDS_FOR.get(last_name(b)) or resolve(project, cls.source, b) for b in bases)
    above = (lineage(project, base, depth + 1) for base in found)
    return list(dict.fromkeys([cls, *(member for line in above for member in line)]))


@remembered
def descendants(project: Project, cls: object) -> list[Defined]:
    """The classes that derive from this one, or from one that may be it.

    They are sought in the repository, and in the installed package that defines it.
    """
    heirs: list[Defined] = []
    pending = [cls]
    while pending:
        children = [child for child in _children(project, pending.pop()) if child not in heirs]
        heirs += children
        pending += children
    return heirs


def may_have(project: Project, cls: object, name: str) -> bool:
    """Whether the class or an ancestor defines the name, or makes names at run time."""
    for member in lineage(project, cls):
        if isinstance(member, Defined):
            if defines(project, member, name) or _is_dynamic(project, member):
                return True
        elif member is None or (_may_add_names(member) and _is_standard(member, name)):
            return True
    return False


def around(source: Source, node: ast.AST) -> Defined | None:
    """The innermost class that holds the node."""
    found = (outer for outer, _ in source.enclosing(node) if isinstance(outer, ast.ClassDef))
    return next((Defined(source, cls) for cls in found), None)


def is_protocol(cls: object) -> bool:
    node = cls.node if isinstance(cls, Defined) else None
    return "Protocol" in map(last_name, getattr(node, "bases", ()))


def is_own(definition: object) -> bool:
    return isinstance(definition, Defined) and not is_installed(definition)


def is_installed(cls: Defined) -> bool:
    return os.path.isabs(cls.source.path)


@remembered
def makes_names(cls: Defined) -> bool:
    """Whether it has a `__getattr__`, or sets attributes whose names are not in its code."""
    has_slots = "__slots__" in scopes.bindings(cls.node)
    # `__setstate__` only puts back what the object had.
    text = _code_of(cls, without="__setstate__")
    return bool(re.search(SERVES_NAMES, text) or (re.search(SETS_NAMES, text) and not has_slots))


def title(cls: object) -> str:
    return cls.node.name if isinstance(cls, Defined) else getattr(cls, "__name__", "")


@remembered
def defines(project: Project, cls: object, name: str) -> bool:
    """Whether the class itself defines the name, or assigns it to an instance."""
    if isinstance(cls, Defined) and name not in cls.source.text_of(cls.node):
        return False
    return name in attributes(cls)


def is_altered(defined: Defined) -> bool:
    """Whether a decorator or a metaclass may have made it into something else."""
    return bool(_makers(defined))


def attributes(cls: object) -> set[str]:
    return scopes.attributes(cls.node) if isinstance(cls, Defined) else set(dir(cls))


def methods(cls: ast.AST, name: str) -> list[Function]:
    return [node for node in scopes.bindings(cls).get(name, []) if isinstance(node, Function)]


def _children(project: Project, parent: object) -> Iterator[Defined]:
    name = title(parent)
    # Apart, each has a literal start, which is found ten times as quickly.
    signs = (rf"class \w+(?:\[.*\])?\([^:]*\b{name}\b", f"{name} as ")
    sources = [
        project.source(path)
        for path in project.mentioning(name)
        if any(re.search(sign.encode(), project.read(path) or b"") for sign in signs)
    ]
    if isinstance(parent, Defined) and is_installed(parent):
        sources += libraries.sources_with(project, parent.source, "|".join(signs))
    for source in sources:
        words = {name, *re.findall(rf"\b{name} as (\w+)", source.text)}
        nodes = {node for word in words for node in source.nodes_naming(word)}
        for node in nodes:
            if not isinstance(node, ast.ClassDef):
                continue
            bases = (base for base in node.bases if words & set(map(last_name, walk(base))))
            if any(resolve(project, source, base) in (None, parent) for base in bases):
                yield Defined(source, node)


@remembered
def _is_dynamic(project: Project, cls: Defined) -> bool:
    if libraries.package_name(project, cls.source) in DECLARATIVE:
        return False
    # The decorators of a package that ships its types hide nothing from ty.
    known = cls.node.decorator_list if libraries.is_typed(project, cls.source) else []
    makers = (resolve(project, cls.source, _head(m)) for m in _makers(cls) if m not in known)
    return makes_names(cls) or not all(_adds_no_names(project, maker) for maker in makers)


def _adds_no_names(project: Project, maker: object) -> bool:
    """Whether a metaclass or a decorator is the repository's, and at most keeps a register."""
    if not isinstance(maker, Defined) or is_installed(maker):
        return False
    family = lineage(project, maker) if isinstance(maker.node, ast.ClassDef) else [maker]
    code = [_code_of(each) for each in family if isinstance(each, Defined)]
    return None not in family and not re.search(ADDS_NAMES, "\n".join(code))


def _code_of(defined: Defined, without: str | None = None) -> str:
    """The text of its body, less its docstring and the method of that name."""
    body = defined.node.body[1:] if ast.get_docstring(defined.node) else defined.node.body
    parts = (part for part in body if getattr(part, "name", "") != without)
    return "\n".join(map(defined.source.text_of, parts))


def _makers(defined: Defined) -> list[ast.expr]:
    """Its decorators and its metaclass, without the plain ones."""
    keywords = getattr(defined.node, "keywords", ())
    makers = [*defined.node.decorator_list, *(k.value for k in keywords if k.arg == "metaclass")]
    return [maker for maker in makers if last_name(maker) not in PLAIN]


def _head(maker: ast.expr) -> ast.expr:
    """`register` for both `register` and `register("name")`."""
    return maker.func if isinstance(maker, ast.Call) else maker


def _is_standard(base: object, name: str) -> bool:
    """Whether a standard class may have the name. Only one in Python has private attributes."""
    if name.startswith("__") and name.endswith("__"):
        return name in dir(base)
    if not has_dictionary(base):
        return name in dir(base)
    return standard.may_have(base, name) or standard.may_assign(base, name)


def has_dictionary(cls: object) -> bool:
    """Whether it is a standard class whose objects can be given any attribute."""
    return isinstance(cls, type) and cls.__dictoffset__ != 0 and _may_add_names(cls)


def _may_add_names(cls: object) -> bool:
    """Whether a standard class is more than a marker, as `object`, `ABC` and `Protocol` are."""
    return getattr(cls, "__module__", "") not in ("abc", "typing") and cls is not object
