"""One Python file: its text, its syntax tree, and the way from a node to what encloses it."""

from __future__ import annotations

import ast
import io
import warnings
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import cached_property

from forge_hooks.core.paths import suffix

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Wanted = Callable[[int, int], bool]  # is any line from the first to the last of interest?


class Source:
    """`path` is relative for a file of the repository, and absolute for an installed one."""

    def __init__(self, path: str, content: bytes) -> None:
        self.path, self.text = path, as_text(content) or ""
        self.type_parameters: set[str] = set()  # those that our Python could not parse
        self._parents: dict[ast.AST, ast.AST] = {}
        tree = parse(content)
        if tree is None and self.text:
            from forge_hooks.languages.python.newer import in_older_syntax

            older, self.type_parameters = in_older_syntax(self.text)
            tree = parse(older)
        self.is_parsed, self.tree = tree is not None, tree or ast.Module([], [])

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

    def nodes(self, wanted: Wanted) -> Iterator[ast.AST]:
        """The nodes that touch a wanted line. The rest of the tree costs nothing."""
        pending: list[ast.AST] = [self.tree]
        while pending:
            yield (node := pending.pop())
            for child in ast.iter_child_nodes(node):
                if not hasattr(child, "lineno") or wanted(*span(child)):
                    self._parents[child] = node
                    pending.append(child)

    def nodes_on(self, numbers: list[int]) -> list[ast.AST]:
        """The nodes that touch any of these lines, which must be in order."""

        def holds_one(first: int, last: int) -> bool:
            return bisect(numbers, first - 1) < bisect(numbers, last)

        return list(self.nodes(holds_one))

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
            yield (outer := self.parent(node)), node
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


def as_text(content: bytes) -> str | None:
    """Decoded as Python would, by its coding line. None when Python could not."""
    try:
        encoding = "utf-8-sig"
        if b"coding" in content[:400]:
            from tokenize import detect_encoding

            encoding = detect_encoding(io.BytesIO(content).readline)[0]
        return io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (SyntaxError, ValueError, LookupError):
        return None


def span(node: ast.AST) -> tuple[int, int]:
    """The first and last line, decorators included."""
    start = node.decorator_list[0] if isinstance(node, Definition) and node.decorator_list else node
    return getattr(start, "lineno", 0), getattr(node, "end_lineno", 0)


def statements(block: ast.AST) -> Iterator[ast.AST]:
    """The statements that run in this scope, however deep in `if`, `try` and the like."""
    for child in ast.iter_child_nodes(block):
        if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield child
            if not isinstance(child, Definition):
                yield from statements(child)


def last_name(node: ast.AST) -> str:
    """`c` of `a.b.c`, `a.c(...)` or `c[...]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def parameters(function: Function | ast.Lambda) -> list[ast.arg]:
    args = function.args
    starred = filter(None, (args.vararg, args.kwarg))
    return [*args.posonlyargs, *args.args, *args.kwonlyargs, *starred]


def parse(code: bytes | str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
