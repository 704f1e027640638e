"""From a type as ty displays it, such as `Order | None`, back to the classes that it may mean."""

from __future__ import annotations

import ast
import re

from forge_hooks.core.memo import remembered
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import libraries
from forge_hooks.languages.python.undefined.definitions import Defined, resolve
from forge_hooks.languages.python.undefined.project import Project

# In this order, these leave only names, with `|` and `&` between them.
SIMPLIFICATIONS = (
    (r'Literal\[".*?"\](?= \||$)|LiteralString', "str"),
    (r"Literal\[-?\d[-\d, ]*\]", "int"),
    (r"Literal\[(\w+)\.[\w., ]+\]", r"\1"),  # members of an enum
    (r"<class '([\w.]+)[^']*'>", r"\1"),
    (r"\btype\[([\w.@]+)\]", r"\1"),
    (r" & <Protocol with members [^>]*>", ""),  # after `hasattr`
    (r"\[[^\[\]]*\]|[()]", ""),
    (r" & ~[\w.]+", ""),  # `Order & ~AlwaysFalsy`, after `if order:`
)


def class_names(kind: str) -> list[str]:
    """The name of each class in a union, without `None`. Empty if any is not a plain class."""
    for pattern, replacement in SIMPLIFICATIONS:
        count = 1
        while count:
            kind, count = re.subn(pattern, replacement, kind)
    names = [part.rpartition(".")[2] for part in kind.split(" | ") if part != "None"]
    is_plain = all(name.isidentifier() and name not in ("object", "Unknown") for name in names)
    return names if is_plain else []


def classes_of(project: Project, source: Source, kind: str) -> list[object]:
    """All that a type may mean. Empty if a part of it means nothing that we can find."""
    found = [classes_named(project, source, name) for name in class_names(kind)]
    return [cls for namesakes in found for cls in namesakes] if all(found) else []


@remembered
def classes_named(project: Project, source: Source, name: str) -> list[object]:
    """Each class that ty could mean by this name, in a diagnostic about this file."""
    head = rf"class {name}\b"
    own = map(project.source, _defining(project, name))
    installed = libraries.sources_with(project, source, head)
    found: list[object] = [
        Defined(home, node)
        for home in (*own, *installed)
        for node in home.nodes_naming(f"class {name}")
        if isinstance(node, ast.ClassDef) and node.name == name
    ]
    found += (cls for cls in libraries.standard_classes(source) if cls.__name__ == name)
    # Among namesakes, the one that this file has under that name.
    uses = (n for n in source.nodes_naming(name) if isinstance(n, ast.Name) and n.id == name)
    use = next(uses, None) if len(found) > 1 else None
    meant = use and resolve(project, source, use)
    return [meant] if meant in found else found


def _defining(project: Project, name: str) -> list[str]:
    head = f"class {name}".encode()
    return [path for path in project.mentioning(name) if head in (project.read(path) or b"")]
