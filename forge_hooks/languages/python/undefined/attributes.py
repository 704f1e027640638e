"""Attributes that an object's type lacks, and that nothing else could give it."""

from __future__ import annotations

import ast
import re
from itertools import chain

from forge_hooks.core.memo import remembered
from forge_hooks.core.text import words_in
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, Suggestion
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import (
    binders,
    classes,
    displayed,
    flows,
    libraries,
    scopes,
)
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import Defined
from forge_hooks.languages.python.undefined.project import Project

SETS_BY_NAME = (
    r"setattr\((?!self,)[\w.]+, *\w|(?:(?<!self)\.__dict__|vars\(\w+\))(?:\.update|\[.*\] *=[^=])"
)
# Their classes describe what many others have in common.
ABSTRACT_MODULES = ("abc", "typing", "collections.abc", "numbers", "io", "_io", "types")


def missing(
    project: Project, source: Source, node: ast.Attribute, kind: str
) -> NodeCandidate | None:
    """The candidate for an attribute that ty finds no `kind` to have. None if it may exist."""
    if kind.startswith("<super"):
        return _on_super(project, source, node)
    name = node.attr
    known, exact = classes.class_of(project, source, node.value)
    owners = [known] if known else displayed.classes_of(project, source, kind)
    if not owners:
        return _on_unseen_class(project, source, node, kind)
    if any(may_get(project, cls, name, exact=exact) for cls in owners):
        return None
    if _may_be_attached(project, node, owners):
        return None
    if known and not exact and _is_mixed_with_unknown(project, known):
        return None
    is_doubtful = not exact and any(is_open(project, cls, name) for cls in owners)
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


def may_get(project: Project, cls: object, name: str, *, exact: bool = False) -> bool:
    """Whether an object of this class, or of a subclass unless `exact`, may have the attribute."""
    if classes.may_have(project, cls, name) or binders.is_backref(project, name):
        return True
    if binders.is_patched_in(project, name):
        return True
    if isinstance(cls, Defined) and (name in _around(cls) or _has_factory(cls, name)):
        return True
    if classes.has_dictionary(cls) and binders.is_passed_as_data(project, name):
        return True
    if isinstance(cls, Defined) and _is_filled_from_outside(project, cls, name):
        return True
    heirs = [] if exact else classes.descendants(project, cls)
    family = {member for heir in heirs for member in classes.lineage(project, heir)}
    return any(classes.defines(project, member, name) for member in filter(None, family))


def _is_filled_from_outside(project: Project, cls: Defined, name: str) -> bool:
    """Whether code that knows the class sets attributes by their names, as of `requests.codes`."""
    if libraries.is_typed(project, cls.source):
        return False
    if classes.is_installed(cls):
        users = list(libraries.sources_with(project, cls.source, cls.node.name))
    else:
        paths = project.mentioning(cls.node.name)
        users = [project.source(path) for path in paths if _sets_by_name(project, path)]
    filling = [user.text for user in users if _sets_by_name(project, user.path)]
    is_bag = not classes.attributes(cls) - {"__init__"}
    return any(is_bag or re.search(rf"[\"']{name}[\"']|\b{name}=", text) for text in filling)


@remembered
def _sets_by_name(project: Project, path: str) -> bool:
    return bool(re.search(SETS_BY_NAME.encode(), project.read(path) or b""))


def _on_super(project: Project, source: Source, node: ast.Attribute) -> NodeCandidate | None:
    """The candidate for `super().name`, if no class that could come next has the name."""
    cls = classes.around(source, node)
    parents = classes.lineage(project, cls)[1:]
    if not parents or "mixin" in words_in(classes.title(cls)):
        return None
    heirs = classes.descendants(project, cls)
    mixed_in = {each for heir in heirs for each in classes.lineage(project, heir)} - {cls, *heirs}
    if any(classes.may_have(project, each, node.attr) for each in {*parents, *mixed_in}):
        return None
    return candidate(project, source, node, parents[0])


def _on_unseen_class(
    project: Project, source: Source, node: ast.Attribute, kind: str
) -> NodeCandidate | None:
    """The doubtful candidate for a type whose code we cannot find, if nothing binds the name."""
    titles = displayed.class_names(kind)
    if not titles or binders.is_bound(project, node.attr):
        return None
    fix = "check the name, or narrow the type"
    message = f"{titles[0]} has no {node.attr}"
    return NodeCandidate(MISSING_ATTRIBUTE, source, node, node.attr, message, fix, certain=False)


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
        is_promised = flows.is_only_promised(project, source, node.value)
        return is_promised and _has_relative_with(project, owners, node.attr)
    is_called = getattr(source.parent(node), "func", None) is node
    if not is_called and any(classes.has_dictionary(c) and _standard_heirs(c) for c in standard):
        return True  # `node: ast.AST`, and then `node.targets`, which only instances have
    if _is_confirmed(project, source, node.value, standard):
        return False
    name = node.attr
    return bool(binders.declaring(project, name)) or libraries.may_bind(project, source, name)


def _has_relative_with(project: Project, owners: list[object], name: str) -> bool:
    """Whether a class that shares one of the repository's own bases with these has the name."""
    bases = {
        each for cls in owners for each in classes.lineage(project, cls) if classes.is_own(each)
    }
    holders = binders.declaring(project, name)
    heirs = (heir for cls in holders for heir in (cls, *classes.descendants(project, cls)))
    return any(not bases.isdisjoint(classes.lineage(project, heir)) for heir in heirs)


def _is_confirmed(project: Project, source: Source, value: ast.expr, owners: list[type]) -> bool:
    """Whether more than one annotation's word stands behind the type."""
    name = last_name(value)
    if isinstance(value, ast.Call):  # the standard library's stubs say what it returns
        return not binders.is_bound(project, name)
    if isinstance(value, ast.Attribute):  # one class alone sets it
        return len(binders.declaring(project, name)) < 2 and not binders.attached_to(project, name)
    passed = flows.passed(project, source, value)
    return bool(passed) and all(cls in owners for cls in passed)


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


def is_open(project: Project, cls: object, name: str) -> bool:
    """Whether objects of this class are often of a subclass that we cannot see."""
    if isinstance(cls, type):
        if cls.__module__ in ABSTRACT_MODULES or getattr(cls, "__abstractmethods__", None):
            return True
        if issubclass(cls, BaseException | type):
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
