"""What a single expression or import says, without regard to what is around it."""

from __future__ import annotations

import ast

from forge_hooks.languages.model.outline import BUILTIN, Import
from forge_hooks.languages.python.nodes import dotted_name

BUILTIN_TYPES = {
    "Dict", "List", "Set", "Tuple", "bool", "bytes", "dict", "float", "frozenset", "int", "list",
    "set", "sorted", "str", "tuple",
}  # fmt: skip
WRAPPERS = {"Annotated", "ClassVar", "Final", "Optional", "Type", "type"}


def declared(node: ast.AST | None) -> str:
    """The one class that an annotation names."""
    if isinstance(node, ast.Constant):
        text = node.value if isinstance(node.value, str) else ""
        return text if text.replace(".", "").isidentifier() else ""
    if isinstance(node, ast.BinOp):
        sides = {declared(node.left), declared(node.right)} - {""}
        return sides.pop() if len(sides) == 1 else ""
    name = dotted_name(node)
    last = name.rpartition(".")[2]
    if last in WRAPPERS and isinstance(node, ast.Subscript):
        return declared(node.slice.elts[0] if isinstance(node.slice, ast.Tuple) else node.slice)
    if last in BUILTIN_TYPES:
        return BUILTIN
    return "self" if last == "Self" else name


def imports_of(node: ast.Import | ast.ImportFrom, alias: ast.alias, *, lazy: bool) -> list[Import]:
    """What one name of an import statement binds."""
    name = alias.name
    line = alias.lineno
    if isinstance(node, ast.ImportFrom):
        bound = "" if name == "*" else alias.asname or name
        return [Import("." * node.level + (node.module or ""), name, bound, line, lazy)]
    if alias.asname:
        return [Import(name, "", alias.asname, line, lazy)]
    modules = sorted({name.partition(".")[0], name})  # `import a.b` binds `a` too
    return [Import(module, "", module, line, lazy) for module in modules]


def needs_windows(test: ast.expr) -> bool:
    """Whether a condition holds only on Windows, which forge is not made for."""
    if type(test) is ast.BoolOp:
        return type(test.op) is ast.And and any(map(needs_windows, test.values))
    if type(test) is not ast.Compare or type(test.ops[0]) is not ast.Eq:
        return False
    return getattr(test.comparators[0], "value", "") in ("nt", "win32", "Windows")


def dotted_paths(node: ast.expr | None) -> list[tuple[str, str]]:
    """The strings like `pkg.module.name` or `pkg.module:name` in a setting or a table, split."""
    parts = node.values if type(node) is ast.Dict else getattr(node, "elts", [node])
    found = []
    for part in parts:
        if type(part) is ast.Constant and type(part.value) is str and "." in part.value:
            module, _, name = part.value.replace(":", ".").rpartition(".")
            is_dotted_name = (module + name).replace(".", "").isidentifier()
            if is_dotted_name and "." in module and module.islower():
                found.append((module, name))
    return found


def fixed_prefix(node: ast.AST) -> str:
    """The fixed start of a name that is made with `+`, `%`, `format` or an f-string."""
    if isinstance(node, ast.Constant):
        return str(node.value).partition("%")[0].partition("{")[0]
    if isinstance(node, ast.BinOp):
        return fixed_prefix(node.left)
    if isinstance(node, ast.JoinedStr) and node.values:
        return fixed_prefix(node.values[0])
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return fixed_prefix(node.func.value)
    return ""
