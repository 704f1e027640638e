"""Attributes that an object's type lacks, and that nothing else could give it."""

from __future__ import annotations

import ast
import re
from itertools import chain
from types import ModuleType

from forge_hooks.core.text import words_in
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, NOT_CALLABLE, Suggestion
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import (
    binders,
    callees,
    classes,
    displayed,
    libraries,
    scopes,
)
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import Defined, resolve
from forge_hooks.languages.python.undefined.project import Project

# Their classes describe what many others have in common.
ABSTRACT_MODULES = ("abc", "typing", "collections.abc", "numbers", "io", "_io", "types")


def missing(
    project: Project, source: Source, node: ast.Attribute, kind: str
) -> NodeCandidate | None:
    """The candidate for an attribute that ty finds no `kind` to have. None if it may exist."""
    name = node.attr
    titles = displayed.class_names(kind)
    known, exact = classes.class_of(project, source, node.value)
    if known is None and not set(titles) - {displayed.UNKNOWN}:
        return None
    owners = [known] if known else _classes(project, source, titles)
    if not owners:  # a part of the type is out of our sight
        if binders.is_bound(project, name) or displayed.UNKNOWN in titles:
            return None
        fix = "check the name, or narrow the type"
        message = f"{titles[0]} has no {name}"
        return NodeCandidate(MISSING_ATTRIBUTE, source, node, name, message, fix, certain=False)
    if any(may_get(project, cls, name, exact=exact) for cls in owners):
        return None
    if _may_be_attached(project, node, owners):
        return None
    if known and not exact and _is_mixed_with_unknown(project, known):
        return None
    is_doubtful = not exact and any(_is_open(project, cls, name) for cls in owners)
    if not known and _may_be_mistyped(project, source, node, owners):
        is_doubtful = True
    if is_doubtful and not known and binders.is_bound(project, name):
        return None
    return candidate(project, source, node, owners[0], certain=not is_doubtful)


def candidate(
    project: Project, source: Source, node: ast.Attribute, cls: object, *, certain: bool = True
) -> NodeCandidate:
    title = classes.title(cls)
    options = chain.from_iterable(map(classes.attributes, classes.lineage(project, cls)))
    repair = Suggestion(node.attr, options, f"use a name that {title} has")
    message = f"{title} has no {node.attr}"
    found = NodeCandidate(
        MISSING_ATTRIBUTE, source, node, node.attr, message, repair, certain=certain
    )
    found.is_about_own_code = classes.is_own(cls)
    return found


def not_callable(
    project: Project, source: Source, call: ast.Call, kind: str
) -> NodeCandidate | None:
    """The candidate for a call of a module or a plain value. None if it may be callable."""
    call = _first_doubtful(project, source, call)
    name = last_name(call.func)
    if kind.startswith("<module "):
        module = resolve(project, source, call.func)
        # A module can replace itself, and a package can bind its submodule's name to a function.
        if isinstance(module, Source) and "sys.modules" in module.text:
            return None
        if not isinstance(module, Source | ModuleType):
            return None
        what = "a module"
    else:
        titles = displayed.class_names(kind)
        owners = _classes(project, source, titles)
        if " | " in kind or not owners:
            return None  # `handler = None` is a placeholder
        if any(may_get(project, cls, "__call__") or _is_open(project, cls, "") for cls in owners):
            return None
        if _may_be_replaced(project, source, call.func):
            return None
        what = f"of type {titles[0]}"
    message = f"{name} is {what}, and cannot be called"
    return NodeCandidate(NOT_CALLABLE, source, call.func, name, message, "")


def may_get(project: Project, cls: object, name: str, *, exact: bool = False) -> bool:
    """Whether an object of this class, or of a subclass unless `exact`, may have the attribute."""
    if classes.may_have(project, cls, name) or binders.is_backref(project, name):
        return True
    if isinstance(cls, Defined) and (name in _around(cls) or _has_factory(cls, name)):
        return True
    if classes.has_dictionary(cls) and binders.is_passed_as_data(project, name):
        return True
    heirs = [] if exact else classes.descendants(project, cls)
    family = {member for heir in heirs for member in classes.lineage(project, heir)}
    return any(classes.defines(project, member, name) for member in filter(None, family))


def _is_mixed_with_unknown(project: Project, cls: object) -> bool:
    """Whether a subclass also derives from a class that we cannot see, which `self` may be."""
    heirs = classes.descendants(project, cls)
    return any(None in classes.lineage(project, heir) for heir in heirs)


def _may_be_mistyped(
    project: Project, source: Source, node: ast.Attribute, owners: list[object]
) -> bool:
    """Whether a loose annotation may hide the real class: `path: str`, and then `path.exists()`."""
    standard = [cls for cls in owners if isinstance(cls, type)]
    if not standard:
        return False
    is_called = getattr(source.parent(node), "func", None) is node
    if not is_called and any(classes.has_dictionary(c) and _standard_heirs(c) for c in standard):
        return True  # `node: ast.AST`, and then `node.targets`, which only instances have
    value = node.value
    if isinstance(value, ast.Call) and not binders.is_bound(project, last_name(value)):
        return False  # the type is from the stubs of the standard library
    return bool(binders.declaring(project, node.attr)) or libraries.may_bind(
        project, source, node.attr
    )


def _first_doubtful(project: Project, source: Source, call: ast.Call) -> ast.Call:
    """In a chain such as `Store().size().real()`, the first call that is not plainly sound."""
    links = [call]
    node: ast.AST = call.func
    while isinstance(node, ast.Attribute | ast.Call):
        if isinstance(node, ast.Call):
            links.insert(0, node)
        node = node.func if isinstance(node, ast.Call) else node.value
    for link in links:
        callee = callees.callee_of(project, source, link)
        is_class = classes.class_of(project, source, link)[0] is not None
        if not (is_class or (callee and callee.signature and not callee.is_altered)):
            return link
    return call


def _classes(project: Project, source: Source, titles: list[str]) -> list[object]:
    """All that these names may mean. Empty if one of them means nothing that we can find."""
    if displayed.UNKNOWN in titles:
        return []
    found = [displayed.classes_named(project, source, title) for title in titles]
    return list(chain(*found)) if all(found) else []


def _may_be_attached(project: Project, node: ast.Attribute, owners: list[object]) -> bool:
    """Whether an assignment from outside, as in `order.audited = True`, may be to this object."""
    targets = binders.attached_to(project, node.attr)
    if not targets:
        return False
    if not binders.declaring(project, node.attr):
        return True
    # Another class has such an attribute. The assignment is to that, unless it is named like ours.
    family = (member for cls in owners for member in classes.lineage(project, cls))
    ours = {*words_in(" ".join(map(classes.title, family))), *words_in(last_name(node.value))}
    return any(len(word) > 1 and _abbreviates(word, ours) for word in words_in(" ".join(targets)))


def _abbreviates(word: str, others: set[str]) -> bool:
    return word in ("obj", "instance") or any(other.startswith(word) for other in others)


def _may_be_replaced(project: Project, source: Source, value: ast.expr) -> bool:
    """Whether something else may have been put there, by an assignment or by a subclass."""
    if isinstance(value, ast.Name):
        bound = scopes.lookup(source, value, value.id)[1]
        return len(bound) > 1 or any(isinstance(binding, ast.arg) for binding in bound)
    if not isinstance(value, ast.Attribute):
        return True
    if isinstance(resolve(project, source, value.value), ModuleType):
        return False
    declaring = binders.declaring(project, value.attr)
    for cls in declaring:
        is_method = any(not each.decorator_list for each in classes.methods(cls.node, value.attr))
        assignments = re.findall(rf"\b{value.attr} =", cls.source.text_of(cls.node))
        if len(assignments) > 1 or (is_method and len(declaring) > 1):
            return True
    return bool(binders.attached_to(project, value.attr))


def _is_open(project: Project, cls: object, name: str) -> bool:
    """Whether objects of this class are often of a subclass that we cannot see."""
    if isinstance(cls, type):
        is_abstract = cls.__module__ in ABSTRACT_MODULES or bool(
            getattr(cls, "__abstractmethods__", ())
        )
        if is_abstract or issubclass(cls, BaseException | type):
            return True
        return any(hasattr(c, name) for c in _standard_heirs(cls))
    assert isinstance(cls, Defined)
    if _is_a_part(project, cls, name):  # someone else's class completes it
        return not classes.descendants(project, cls)
    if classes.is_protocol(cls):
        return bool(binders.declaring(project, name))
    return classes.is_installed(cls) and name.startswith("_")


def _is_a_part(project: Project, cls: Defined, name: str) -> bool:
    """Whether it is a mixin by name, or is never made and reads state that other classes hold."""
    if "mixin" in words_in(cls.node.name):
        return True
    if getattr(cls.node, "bases", ()) or cls.node.decorator_list:
        return False
    holders = [c for c in binders.declaring(project, name) if not classes.methods(c.node, name)]
    if "__init__" in scopes.bindings(cls.node) or not holders:
        return False
    uses = rf"(?<!class )\b{cls.node.name}[(.]".encode()
    paths = project.mentioning(cls.node.name)
    return not any(re.search(uses, project.read(path) or b"") for path in paths)


def _standard_heirs(cls: type) -> list[type]:
    """Its subclasses in its own module, as `ast.Name` is of `ast.AST`."""
    every: list[type] = type.__subclasses__(cls)
    children = [child for child in every if child.__module__ == cls.__module__]
    return [heir for child in children for heir in (child, *_standard_heirs(child))]


def _around(cls: Defined) -> set[str]:
    """The names of the classes that enclose this one, which some test runners pass inward."""
    outer = (node for node, _ in cls.source.enclosing(cls.node) if isinstance(node, ast.ClassDef))
    return set[str]().union(*map(scopes.bindings, outer))


def _has_factory(cls: Defined, name: str) -> bool:
    """Whether its file may make subclasses with `type(name, bases, {...})` that hold the name."""
    as_key = re.search(rf"[\"']{name}[\"'][:\]]", cls.source.text)
    return bool(as_key and re.search(r"\btype\([^()]*,\s*\(", cls.source.text))
