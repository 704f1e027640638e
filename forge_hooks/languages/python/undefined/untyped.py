"""Objects of which ty knows nothing, or not enough: a class's base may be a library's.

The evidence is then what the change removes, and how the file uses the same object elsewhere.
"""

from __future__ import annotations

import ast
import os
import re
from functools import lru_cache
from itertools import pairwise

from forge_hooks.core.paths import TEST_FOLDERS
from forge_hooks.core.text import nearest, words_in
from forge_hooks.languages.python.nodes import dotted_name, last_name, walk
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import (
    attributes,
    awaits,
    binders,
    callees,
    calls,
    classes,
    flows,
    libraries,
    scopes,
)
from forge_hooks.languages.python.undefined.callees import Callee
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import Defined, find_module, resolve
from forge_hooks.languages.python.undefined.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.python.undefined.removals import LostMember


def invented(
    project: Project, source: Source, node: ast.Attribute, old_text: str
) -> NodeCandidate | None:
    """The candidate for an attribute that nothing binds, on an object whose class can be told."""
    name = node.attr
    if not isinstance(node.ctx, ast.Load) or re.search(rf"\.{name}\b", old_text):
        return None
    returned = flows.returned(project, source, node.value)
    owners = returned or flows.passed(project, source, node.value)
    owners = owners or _by_likeness(project, source, node, old_text)
    if not owners or not all(isinstance(cls, Defined) for cls in owners):
        return None
    if any(attributes.may_get(project, cls, name) for cls in owners):
        return None
    if binders.is_bound(project, name):
        return None
    if not returned and libraries.may_bind(project, source, name):  # other callers may pass others
        return None
    return attributes.candidate(project, source, node, owners[0])


def removed(
    project: Project, source: Source, node: ast.Attribute, lost: LostMember
) -> NodeCandidate | None:
    """The candidate for a use of a member that the change takes from its class."""
    name = node.attr
    if not isinstance(node.ctx, ast.Load) or lost.is_a_wrapper:
        return None
    if binders.attached_to(project, name) or not _is_of(project, source, node, lost):
        return None
    cls = classes.class_of(project, source, node.value)[0] or lost.cls
    related = [cls, *classes.descendants(project, cls)]
    family = {member for each in related for member in classes.lineage(project, each)}
    for member in filter(None, family):
        if classes.defines(project, member, name):
            return None
        if isinstance(member, Defined) and classes.is_own(member) and classes.makes_names(member):
            return None
    # A metaclass may put a field back, as Django does `id`.
    may_be_remade = not lost.is_method and classes.may_have(project, cls, name)
    certain = lost.is_renamed or not (None in family or may_be_remade)
    return attributes.candidate(project, source, node, lost.cls, certain=certain)


def stale_call(
    project: Project, source: Source, call: ast.Call, cls: Defined, old: Callee
) -> NodeCandidate | None:
    """The candidate for a call that suited a method of `cls` as it was, and suits none today."""
    assert isinstance(call.func, ast.Attribute)
    name = call.func.attr
    new = callees.method_of(project, cls, name)
    if not (new and new.signature and old.fits(call)) or binders.attached_to(project, name):
        return None
    known, _ = classes.class_of(project, source, call.func.value)
    if known or not _is_only_ours(project, source, call.func, cls):
        return None
    methods = [new, *callees.methods_named(project, name)]
    if any(method.is_altered for method in methods):
        return None
    if not any(method.fits(call) for method in methods):
        return calls.candidate(source, call, new.signature)
    is_dropped = isinstance(source.parent(call), ast.Expr)
    if is_dropped and not old.is_async and all(method.is_async for method in methods):
        return awaits.unawaited(source, call, at=call)
    return None


def _is_of(project: Project, source: Source, node: ast.Attribute, lost: LostMember) -> bool:
    """Whether the object is of the class that lost this attribute, as far as we can tell."""
    cls, _ = classes.class_of(project, source, node.value)
    if cls:
        return lost.cls in classes.lineage(project, cls)
    # A query can make a field, as `annotate(total=...)` does, but not a method.
    others = binders.declaring if lost.is_method else binders.is_bound
    return not others(project, node.attr) and _is_only_ours(project, source, node, lost.cls)


def _is_only_ours(project: Project, source: Source, node: ast.Attribute, cls: Defined) -> bool:
    """Whether this attribute can hardly be of a library's object, and so is of one of `cls`."""
    if resolve(project, source, node.value) or _is_from_a_library(project, source, node.value):
        return False
    if _is_delegating(source, node) or libraries.may_bind(project, source, node.attr):
        return False
    if words_in(last_name(node.value))[-1:] == words_in(cls.node.name)[-1:]:
        return True  # `order` or `self.last_order`, for an Order
    others = _used_on(source.text, node.value) - {node.attr}
    family = filter(None, classes.lineage(project, cls))
    return _is_distinctive(node.attr) and others <= set().union(*map(classes.attributes, family))


def _by_likeness(
    project: Project, source: Source, node: ast.Attribute, old_text: str
) -> list[object]:
    """The classes that have all else that is used on the object, one name being much like this."""
    others = (_used_on(source.text, node.value) | _used_on(old_text, node.value)) - {node.attr}
    if not others or classes.class_of(project, source, node.value)[0]:
        return []
    if resolve(project, source, node.value) or _is_from_a_library(project, source, node.value):
        return []
    meant = _likeliest(node.attr, sorted(filter(_is_distinctive, others)))
    if not meant or binders.is_bound(project, node.attr):
        return []
    around = [outer for outer, _ in source.enclosing(node)]
    return [
        cls
        for cls in binders.declaring(project, meant)
        # A wrapper and a test's fake both have the names of the library's object.
        if cls.node not in around and not _wraps(cls, meant)
        if TEST_FOLDERS.isdisjoint(cls.source.path.split("/"))
        if all(attributes.may_get(project, cls, other) for other in others)
    ]


def _likeliest(name: str, options: list[str]) -> str:
    """The option that the name looks like a slip for, if any."""
    reordered = [option for option in options if sorted(words_in(option)) == sorted(words_in(name))]
    return next(iter(reordered or nearest(name, options)), "")


def _wraps(cls: Defined, name: str) -> bool:
    inner = (node for method in classes.methods(cls.node, name) for node in walk(method))
    return any(isinstance(node, ast.Attribute) and node.attr == name for node in inner)


def _used_on(text: str, value: ast.expr) -> set[str]:
    """The attributes that this text takes from an expression that is written like `value`."""
    written = dotted_name(value) if isinstance(value, ast.Name | ast.Attribute) else ""
    return _following(text, written) if written not in ("", "self", "cls") else set()


@lru_cache(maxsize=256)  # a file asks about the same object at each of its uses
def _following(text: str, written: str) -> set[str]:
    found = set()
    for before, after in pairwise(text.split(f"{written}.")):
        is_whole = not (before[-1:].isalnum() or before.endswith(("_", ".")))
        name = re.match(r"\w+", after)
        if is_whole and name:
            found.add(name[0])
    return found


def _is_distinctive(name: str) -> bool:
    """Whether unrelated classes are unlikely to share the name, as they do `close` or `size`."""
    return len(words_in(name)) > 1


def _is_delegating(source: Source, node: ast.Attribute) -> bool:
    """Whether it stands in a function of its own name: `def send(self): self.socket.send()`."""
    return any(getattr(outer, "name", "") == node.attr for outer, _ in source.enclosing(node))


def _is_from_a_library(project: Project, source: Source, value: ast.expr) -> bool:
    """Whether it starts from an import that does not lead into the repository."""
    first = dotted_name(value).partition(".")[0]
    bound = scopes.lookup(source, value, first)[1]
    modules = [source.imported_module(node) for node in bound if isinstance(node, ast.alias)]
    homes = (find_module(project, source, module) for module in modules)
    return any(home is None or os.path.isabs(home.path) for home in homes)
