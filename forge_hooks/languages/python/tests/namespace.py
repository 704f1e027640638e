"""What the names of one Python file stand for."""

from __future__ import annotations

import ast

from forge_hooks.languages.model.atoms import NOTHING, Atoms, literal
from forge_hooks.languages.python.nodes import Function, last_name, walk

MAX_HOPS = 5


class Namespace:
    def __init__(self, tree: ast.Module, text: str) -> None:
        self.lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.values: dict[str, ast.expr] = {}  # of the module's and its classes' variables
        self.origins: dict[str, str] = {}  # each imported name, with the dotted one behind it
        self.functions = {n.name: n for n in tree.body if isinstance(n, Function)}
        self.optional: dict[str, list[str]] = {}  # names that tell whether these imports worked
        classes = (node.body for node in tree.body if isinstance(node, ast.ClassDef))
        for node in (node for body in (*classes, tree.body) for node in body):
            match node:
                case ast.Assign([ast.Name(name)], value):
                    self.values[name] = value
                case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    self.values[name] = value
                case ast.Import(aliases):
                    self.origins |= {a.asname or a.name: a.name for a in aliases}
                case ast.ImportFrom(module, aliases, level):
                    prefix = "." * level + (f"{module}." if module else "")
                    self.origins |= {a.asname or a.name: prefix + a.name for a in aliases}
                case ast.Try(steps, handlers):  # `try: import yaml`, `except: yaml = None`
                    flags = (n.id for h in handlers for n in walk(h) if isinstance(n, ast.Name))
                    self.optional |= dict.fromkeys(flags, _imported(steps))

        replaced = (name for name, value in self.values.items() if _is_stand_in(value))
        # Imported, and then given another meaning.
        self.shadowed = self.origins.keys() & {*self.functions, *replaced}

    def literals_of(self, name: str) -> Atoms:
        """The values in a variable of the module or of a class."""
        if name not in self.values:
            return NOTHING
        parts = walk(self.values[name])
        return frozenset(literal(part.value) for part in parts if isinstance(part, ast.Constant))

    def text(self, node: ast.stmt | ast.expr) -> str:
        """The lines that the node is on."""
        return "\n".join(self.lines[node.lineno - 1 : node.end_lineno])

    def resolve(self, node: ast.expr) -> ast.expr:
        """The value of a module-level variable in place of its name."""
        for _ in range(MAX_HOPS):
            match node:
                case ast.Name(name) if name in self.values:
                    node = self.values[name]
                case ast.Call(ast.Name(name)) if isinstance(self.values.get(name), ast.Attribute):
                    call = ast.Call(self.values[name], node.args, node.keywords)
                    node = ast.copy_location(call, node)
        return node

    def callee(self, node: ast.expr) -> str:
        name = last_name(node)
        return self.origins.get(name, name).rpartition(".")[2]


def _imported(steps: list[ast.stmt]) -> list[str]:
    plain = [alias.name for step in steps if isinstance(step, ast.Import) for alias in step.names]
    return plain + [step.module or "" for step in steps if isinstance(step, ast.ImportFrom)]


def _is_stand_in(value: ast.expr) -> bool:
    return isinstance(value, ast.Lambda) or last_name(value).endswith("Mock")
