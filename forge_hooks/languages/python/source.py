"""One Python file: its text, its syntax tree, and the way from a node to what encloses it."""

from __future__ import annotations

import ast
import sys
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import suffix
from forge_hooks.languages.python.nodes import span, statements
from forge_hooks.languages.python.parse import as_text, parse_generic

Wanted = Callable[[int, int], bool]  # is any line from the first to the last of interest?


class Source:
    """`path` is relative for a file of the repository, and absolute for an installed one."""

    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self.text = as_text(content) or ""
        tree, self.type_parameters = parse_generic(content)
        self.is_parsed = tree is not None
        self.tree = tree or ast.Module([], [])
        self._parents: dict[ast.AST, ast.AST] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def is_package(self) -> bool:
        return self.path.rpartition("/")[2].startswith("__init__.")

    @property
    def is_stub(self) -> bool:
        return suffix(self.path) == ".pyi"

    @cached_property
    def star_imports(self) -> list[ast.ImportFrom]:
        imports = (n for n in statements(self.tree) if isinstance(n, ast.ImportFrom))
        return [node for node in imports if node.names[0].name == "*"]

    @cached_property
    def global_statements(self) -> list[ast.Global]:
        return [node for node in self.nodes_naming("global ") if isinstance(node, ast.Global)]

    def nodes(self, wanted: Wanted, first: int = 0, last: int = sys.maxsize) -> Iterator[ast.AST]:
        """The nodes that touch a wanted line, none of which lies outside `first` to `last`."""
        pending: list[ast.AST] = [self.tree]
        while pending:
            node = pending.pop()
            yield node
            for child in _children_between(node, first, last):
                if not hasattr(child, "lineno") or wanted(*span(child)):
                    self._parents[child] = node
                    pending.append(child)

    def nodes_on(self, numbers: list[int]) -> list[ast.AST]:
        """The nodes that touch any of these lines, which must be in order."""

        def holds_one(first: int, last: int) -> bool:
            return bisect(numbers, first - 1) < bisect(numbers, last)

        first, last = (numbers[0], numbers[-1]) if numbers else (0, 0)
        return list(self.nodes(holds_one, first, last))

    def nodes_naming(self, word: str) -> list[ast.AST]:
        """The nodes on the lines that hold this word."""
        return self.nodes_on([number for number, line in enumerate(self.lines, 1) if word in line])

    def parent(self, node: ast.AST) -> ast.AST:
        if node not in self._parents:
            self.nodes_on([span(node)[1]])
        return self._parents[node]

    def enclosing(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each node around this one, innermost first, with its child on the way there."""
        while node is not self.tree:
            outer = self.parent(node)
            yield outer, node
            node = outer

    def imported_module(self, node: ast.AST) -> str:
        """The module that an import, or one of its names, refers to. Empty for any other node."""
        if isinstance(node, ast.ImportFrom):
            return "." * node.level + (node.module or "")
        if isinstance(node, ast.alias):
            return self.imported_module(self.parent(node)) or node.name
        return ""

    def text_of(self, node: ast.AST) -> str:
        """The whole lines that a node touches."""
        first, last = span(node)
        return "\n".join(self.lines[first - 1 : last])


@remembered
def old_source(file: ChangedFile) -> Source:
    """The file as it was before the change."""
    return Source(file.old_path, file.old_content or b"")


def _children_between(node: ast.AST, first: int, last: int) -> Iterable[ast.AST]:
    """A node's children. Of a module's many statements, only those that reach these lines."""
    if not isinstance(node, ast.Module):
        return ast.iter_child_nodes(node)
    start = bisect(node.body, first - 1, key=lambda statement: span(statement)[1])
    end = bisect(node.body, last, key=lambda statement: span(statement)[0])
    return node.body[start:end]
