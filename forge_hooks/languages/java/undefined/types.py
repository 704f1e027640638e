"""The repository's own Java types, and all of their members where the source shows them."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.languages.java import imports
from forge_hooks.languages.java.outline import TYPES, bases_of, imports_of, members_of, names_of
from forge_hooks.languages.java.parse import readable
from forge_hooks.languages.treesitter.checker import Checker
from forge_hooks.languages.treesitter.nodes import first, is_inside, kind, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    Place = tuple[str, Node]

OF_EVERY_TYPE = (
    "clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString",
    "wait", "length",
)  # fmt: skip
# The members that each kind of declaration has unasked.
IMPLIED = {
    "enum_declaration": (
        "compareTo", "describeConstable", "getDeclaringClass", "name", "ordinal", "valueOf",
        "values",
    ),
    "annotation_type_declaration": ("annotationType",),
}  # fmt: skip
# The members of the platform's small types.
PLATFORM_BASES = {
    "AutoCloseable": ("close",),
    "Cloneable": (),
    "Closeable": ("close",),
    "Comparable": ("compareTo",),
    "Flushable": ("flush",),
    "Iterable": ("iterator", "forEach", "spliterator"),
    "Object": (),
    "Runnable": ("run",),
    "Serializable": (),
}
USES_LOMBOK = rb"(?m)^\s*(?:import\s+(?:static\s+)?|@)lombok\."  # which writes members of its own


class Types(Checker):
    SUFFIXES = (".java",)

    @remembered
    def source(self, path: str) -> bytes:
        return readable(super().source(path))

    def declared_in(self, path: str, title: str) -> Place | None:
        tops = parts(self.tree(path), *TYPES)
        return next(((path, node) for node in tops if title in names_of(node)), None)

    def named(self, path: str, name: Node | None) -> Place | None:
        """The declaration behind a simple type name, if nothing else could be meant."""
        name = first(name) if kind(name) == "generic_type" else name
        if not name or name.type not in ("identifier", "type_identifier"):
            return None
        holders = [word.parent for word in self.tokens(path, text_of(name)) if word.parent]
        if any(holder.type == "type_parameter" for holder in holders):
            return None
        own = [holder for holder in holders if holder.type in TYPES]
        if own:
            in_scope = is_inside(name, own[0].parent)
            return (path, own[0]) if len(own) == 1 and in_scope else None
        return self._top_level(path, text_of(name))

    @remembered
    def _top_level(self, path: str, title: str) -> Place | None:
        root = self.tree(path)
        imported = [item.module for item in imports_of(root) if item.alias == title]
        package = first(first(root, "package_declaration"), "identifier", "scoped_identifier")
        dotted = imported[0] if imported else f"{text_of(package)}.{title}".lstrip(".")
        files, inside = imports.locate(dotted, self.project)
        return self.declared_in(files[0], title) if len(files) == len(inside) == 1 else None

    def may_be_hidden(self, place: Place) -> bool:
        """A nested type that a base class hands down would hide a top-level one of its name."""
        nested = rb"(?m)^[ \t][\w \t]*(?:class|interface|enum|record) %b\b"
        return kind(place[1].parent) == "program" and self.is_written(names_of(place[1])[0], nested)

    @remembered
    def _own_members(self, path: str, declaration: Node) -> set[str]:
        names = {name for member in members_of(declaration) for name in names_of(member)}
        return names.union(IMPLIED.get(declaration.type, ()))

    def members(self, start: Place, until: str) -> set[str] | None:
        """With all that is inherited, or as many as include `until`. None if some are hidden."""
        names = set(OF_EVERY_TYPE)
        lineage = [start]
        for path, declaration in lineage:
            if declaration.has_error or re.search(USES_LOMBOK, self.source(path)):
                return None
            names |= self._own_members(path, declaration)
            if until in names:
                break
            for base in bases_of(declaration):
                found = self.named(path, base)
                if found:
                    if found not in lineage:
                        lineage.append(found)
                elif (known := PLATFORM_BASES.get(text_of(base).partition("<")[0])) is not None:
                    names.update(known)
                else:
                    return None
        return names
