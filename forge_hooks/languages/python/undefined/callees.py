"""Which function a call runs, as far as the source itself shows."""

from __future__ import annotations

import ast

from forge_hooks.core.memo import remembered
from forge_hooks.languages.python import standard
from forge_hooks.languages.python.nodes import Function, last_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import binders, classes, signatures
from forge_hooks.languages.python.undefined.definitions import Defined, resolve
from forge_hooks.languages.python.undefined.project import Project
from forge_hooks.languages.python.undefined.signatures import Signature


class Callee:
    """A function in source code or in the standard library, and how the call reaches it."""

    def __init__(self, function: object, *, is_method: bool = False) -> None:
        self.function = function
        self.is_method = is_method
        node = function.node if isinstance(function, Defined) else None
        self.node = node if isinstance(node, Function) else None

    @property
    def signature(self) -> Signature | None:
        if self.node:
            return signatures.of_function(self.node, is_method=self.is_method)
        return signatures.of_standard(self.function, is_method=self.is_method)

    @property
    def is_async(self) -> bool:
        return isinstance(self.node, ast.AsyncFunctionDef)

    @property
    def is_altered(self) -> bool:
        """Whether a decorator may have made it into something else."""
        return isinstance(self.function, Defined) and classes.is_altered(self.function)

    def fits(self, call: ast.Call) -> bool:
        signature = self.signature
        return signature is not None and not signature.misfit(call)


@remembered
def callee_of(project: Project, source: Source, call: ast.Call) -> Callee | None:
    """For a class, its `__init__`. None if the source does not show it."""
    found = resolve(project, source, call.func)
    if isinstance(found, Defined) and isinstance(found.node, ast.ClassDef):
        return method_of(project, found, "__init__")
    if isinstance(found, Defined):
        decorators = map(last_name, found.node.decorator_list)
        return Callee(found, is_method="classmethod" in decorators)
    if callable(found):
        return Callee(found)
    if found is None and isinstance(call.func, ast.Attribute):
        cls, _ = classes.class_of(project, source, call.func.value)
        return method_of(project, cls, call.func.attr)
    return None


def method_of(project: Project, cls: object, name: str) -> Callee | None:
    for member in classes.lineage(project, cls):
        if not isinstance(member, Defined):
            found = standard.member(member, name) if member else None
            is_default = found is object.__init__  # a dataclass has another
            return Callee(found, is_method=True) if found and not is_default else None
        for method in classes.methods(member.node, name):
            return Callee(Defined(member.source, method), is_method=True)
        if classes.defines(project, member, name):
            break
    return None


def methods_named(project: Project, name: str) -> list[Callee]:
    """Every method of this name in the repository."""
    return [
        Callee(Defined(cls.source, method), is_method=True)
        for cls in binders.declaring(project, name)
        for method in classes.methods(cls.node, name)
    ]


def overrides(project: Project, cls: object, name: str) -> list[Callee | None]:
    """The method, as each subclass has it. None stands for one that we cannot see."""
    return [method_of(project, heir, name) for heir in classes.descendants(project, cls)]
