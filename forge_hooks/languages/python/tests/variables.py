"""The local variables of one Python function, as they stand at the statement being read."""

from __future__ import annotations

import ast

from forge_hooks.languages.model.assertions import EXACT, Assertion
from forge_hooks.languages.model.atoms import Atoms, literal, names, of_variable
from forge_hooks.languages.python.nodes import last_name, walk
from forge_hooks.languages.python.tests.namespace import Namespace
from forge_hooks.languages.python.tests.nodes import calls_in, names_in

PURE = {
    "len", "bool", "int", "float", "str", "list", "tuple", "dict", "set", "all", "any", "sum",
    "max", "min", "sorted", "abs", "round", "range", "isinstance", "type",
}  # fmt: skip
# They say how a test is written, and nothing about what it tests.
PLUMBING = {
    "self", "cls", "pytest", "mark", "param", "id", "approx", "subTest", "len", "bool", "int",
    "str", "list", "all", "any", "sum", "max", "min", "sorted", "abs",
}  # fmt: skip


class PythonVariables:
    def __init__(self, source: Namespace) -> None:
        self.source = source
        self.bound: dict[str, Atoms] = {}  # each one, by what it was made from
        self.fresh: dict[str, ast.expr] = {}  # those assigned since anything last had an effect
        self.caught: set[str] = set()  # those that hold what `raises` caught
        self.stubs = set(source.shadowed)  # imported names that no longer lead to the real code

    def atoms(self, *nodes: ast.AST) -> Atoms:
        found: set[str] = set()
        for part in (part for node in nodes for part in walk(node)):
            if isinstance(part, ast.Constant):
                found.add(literal(part.value))
            elif isinstance(part, ast.Name) and part.id in self.bound:
                found |= self.bound[part.id]
            elif isinstance(part, ast.Name | ast.Attribute):
                name = last_name(part)
                found.add(name)
                found |= self.source.literals_of(name)
            elif isinstance(part, ast.keyword) and part.arg:
                found.add(part.arg)
        return frozenset(atom for atom in found - PLUMBING if not atom.startswith("assert"))

    def value(self, node: ast.expr) -> ast.expr:
        return self.fresh.get(node.id, node) if isinstance(node, ast.Name) else node

    def bind(self, target: ast.expr, atoms: Atoms) -> None:
        if isinstance(target, ast.Name):
            self.bound[target.id] = of_variable(target.id, atoms)
        for part in getattr(target, "elts", ()):
            self.bind(part, atoms)

    def assign(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign, value: ast.expr) -> None:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        atoms = self.atoms(node if isinstance(node, ast.AugAssign) else value)
        value = self.value(value)
        for target in targets:
            self.bind(target, atoms)
        simple = not isinstance(node, ast.AugAssign) and isinstance(targets[0], ast.Name)
        repeated = ast.dump(value) in map(ast.dump, self.fresh.values())
        if not simple or (any(calls_in(value)) and not repeated):
            self.fresh.clear()
        if simple:
            self.fresh[last_name(targets[0])] = value

    def note_patch(self, call: ast.Call) -> None:
        """A name that is imported, and then patched in the test's own module."""
        if last_name(call) in ("patch", "setattr", "setitem") and call.args:
            target = ast.unparse(call)
            if "__name__" in target or "globals()" in target:
                self.stubs |= {n for n in self.source.origins if f"{n}'" in target}

    def is_foregone(self, assertion: Assertion, node: ast.AST) -> bool:
        """Whether the test itself has settled the outcome, whatever the code does."""
        plain = {name for name, value in self.fresh.items() if not names(self.atoms(value))}
        if names(assertion.atoms) <= plain | self.stubs:
            return True
        used = names_in(node)
        if isinstance(node, ast.Assert) and used <= PURE and used.isdisjoint(self.bound):
            return True
        # To say that an imported name exists is to say no more than the import did.
        return (
            assertion.claimed < EXACT
            and assertion.expected <= {literal(None), "callable"}
            and assertion.subject <= self.source.origins.keys()
            and all(last_name(call) == "callable" for call in calls_in(node))
            and used.isdisjoint(self.bound)
        )
