"""Calls whose arguments do not fit: unknown, missing, surplus or doubled ones."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from forge_hooks.core.text import clip
from forge_hooks.languages.model.candidates import UNKNOWN_KEYWORD, WRONG_ARGUMENTS, Suggestion
from forge_hooks.languages.python import ty
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import (
    attributes,
    binders,
    callees,
    classes,
    displayed,
    scopes,
    signatures,
)
from forge_hooks.languages.python.undefined.callees import Callee
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import Defined, resolve
from forge_hooks.languages.python.undefined.project import Project
from forge_hooks.languages.python.undefined.signatures import Signature

METHOD = r"`(?:[\w.]+\.)?(\w+)(?:\[.*\])?\.(\w+)`"  # as in "of bound method `Store.get`"


def misfit(
    project: Project, source: Source, call: ast.Call, said: ty.Diagnostic
) -> NodeCandidate | None:
    """The candidate for a call that ty refuses. None if it may work all the same."""
    if "`object." in said.message:  # a mixin's `super().__init__`
        return None
    callee = callees.callee_of(project, source, call)
    named = re.search(METHOD, said.message)
    owners = displayed.classes_named(project, source, named[1]) if named else []
    if named and not callee and len(owners) == 1:
        callee = callees.method_of(project, owners[0], named[2])
    signature = callee.signature if callee else None
    if named and _another_may_fit(project, source, call, owners, named[2]):
        return None
    certain = _is_as_declared(project, source, call, callee, is_method=bool(named))
    if said.rule == ty.KEYWORD:
        found = _refused_keyword(source, call, said.quoted[0], signature, certain=certain)
    elif not certain:
        return None
    elif signature and not _is_generated(project, source, call):  # it knows better than a stub
        found = candidate(source, call, signature)
    elif said.rule == ty.OVERLOAD or signatures.is_unpacking(call):
        return None
    else:
        found = _wrong_arguments(source, call, _in_our_words(said), None)
    if found and callee:
        found.is_about_own_code = classes.is_own(callee.function)
    return found


def _refused_keyword(
    source: Source, call: ast.Call, name: str, signature: Signature | None, *, certain: bool
) -> NodeCandidate | None:
    if signature and name in signature.keywords:
        return None
    keyword = next(keyword for keyword in call.keywords if keyword.arg == name)
    return _unknown_keyword(source, keyword, signature, certain=certain)


def candidate(source: Source, call: ast.Call, signature: Signature) -> NodeCandidate | None:
    """The candidate for a call that does not fit this signature. None if it does."""
    for keyword in call.keywords:
        if keyword.arg and not signature.takes(keyword.arg):
            return _unknown_keyword(source, keyword, signature)
    cause = signature.misfit(call)
    return _wrong_arguments(source, call, cause, signature) if cause else None


def unknown_columns(project: Project, source: Source, call: ast.Call) -> Iterator[NodeCandidate]:
    """The keywords that an SQLAlchemy model will refuse. To ty, it takes any."""
    model = resolve(project, source, call.func) if call.keywords else None
    if not isinstance(model, Defined) or "__tablename__" not in scopes.bindings(model.node):
        return
    family = classes.lineage(project, model)
    own = list(filter(classes.is_own, family))
    if "DeclarativeBase" not in map(classes.title, family):
        return
    if any(classes.defines(project, member, "__init__") for member in own):
        return
    signature = Signature()
    signature.keywords = sorted(n for c in own for n in classes.attributes(c) if n[0] != "_")
    for keyword in call.keywords:
        if keyword.arg and not attributes.may_get(project, model, keyword.arg, exact=True):
            yield _unknown_keyword(source, keyword, signature)


def _is_as_declared(
    project: Project, source: Source, call: ast.Call, callee: Callee | None, *, is_method: bool
) -> bool:
    """Whether no decorator, metaclass or unknown base could have changed what ty has read."""
    found = resolve(project, source, call.func)
    if last_name(call.func) == "cls":
        found, _ = classes.class_of(project, source, call.func)
    if isinstance(found, Defined) and isinstance(found.node, ast.ClassDef):
        family = classes.lineage(project, found)
        if any(m is None or (isinstance(m, Defined) and classes.is_altered(m)) for m in family):
            return False
        texts = (each.source.text_of(each.node) for each in family if isinstance(each, Defined))
        if any(re.search(r"@\w+\.default\b", text) for text in texts):  # attrs; ty overlooks it
            return False
    if isinstance(found, type) and issubclass(found, BaseException):
        return False  # `SkipTest()`: an exception takes anything, whatever its stub says
    if callee:
        return not callee.is_altered
    return is_method or found is not None


def _is_generated(project: Project, source: Source, call: ast.Call) -> bool:
    """Whether it makes an object of a class, such as a dataclass, that may write its `__init__`."""
    family = classes.lineage(project, resolve(project, source, call.func))
    is_decorated = any(isinstance(each, Defined) and each.node.decorator_list for each in family)
    return is_decorated or tuple in family


def _another_may_fit(
    project: Project, source: Source, call: ast.Call, owners: list[object], name: str
) -> bool:
    """Whether the object may have another method of this name, which takes these arguments."""
    if resolve(project, source, call.func):  # `Store(...)` and `Store.get(...)` mean just that
        return False
    receiver = call.func.value if isinstance(call.func, ast.Attribute) else call.func
    if last_name(receiver) == "super":  # a subclass's other base may come next
        inner = classes.around(source, call)
        heirs = classes.descendants(project, inner) if inner else []
        return any(len(getattr(heir.node, "bases", ())) > 1 for heir in heirs)
    if isinstance(receiver, ast.Subscript) and not any(map(classes.is_own, owners)):
        return True  # `row["day"].replace(year=1)`: ty tries each kind of value that `row` holds
    if binders.attached_to(project, name) and name != "__init__":
        return True
    cls, exact = classes.class_of(project, source, receiver)
    if exact:
        return False
    owners = [cls] if cls else owners
    others = [method for owner in owners for method in callees.overrides(project, owner, name)]
    if any(map(classes.is_protocol, owners)):
        others += callees.methods_named(project, name)
    return any(other is None or other.is_altered or other.fits(call) for other in others)


def _in_our_words(said: ty.Diagnostic) -> str:
    names = said.message.partition(" of ")[0].split("`")[1::2]
    if said.rule == ty.MISSING_ARGUMENT:
        return f"is called without {', '.join(names)}"
    if said.rule == ty.DOUBLED_ARGUMENT:
        return f"is given {names[0]} twice"
    if said.rule == ty.POSITIONAL_ONLY:
        return "is given by name what it takes only by position"
    return "is given too many arguments by position"


def _wrong_arguments(
    source: Source, call: ast.Call, cause: str, signature: Signature | None
) -> NodeCandidate:
    title = last_name(call.func)
    fix = _what_it_takes(signature) if signature else ""
    return NodeCandidate(WRONG_ARGUMENTS, source, call.func, title, f"{title}() {cause}", fix)


def _unknown_keyword(
    source: Source, node: ast.keyword, signature: Signature | None, *, certain: bool = True
) -> NodeCandidate:
    name = node.arg or ""
    options = signature.keywords if signature else []
    fix = Suggestion(name, options, _what_it_takes(signature) if signature else "remove it")
    message = f"{last_name(source.parent(node))}() takes no argument named {name}"
    certain = certain and not name.startswith("_")  # stubs leave private parameters out
    return NodeCandidate(UNKNOWN_KEYWORD, source, node, name, message, fix, certain=certain)


def _what_it_takes(signature: Signature) -> str:
    keyword_only = [f"{name}=" for name in signature.keywords if name not in signature.positional]
    return f"it takes {clip(', '.join(signature.positional + keyword_only), 120) or 'nothing'}"
