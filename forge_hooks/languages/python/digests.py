"""Digests of Python source, from its syntax tree."""

from __future__ import annotations

import ast
from collections import defaultdict
from textwrap import dedent

from forge_hooks.languages.model.digests import CodeDigests, digest
from forge_hooks.languages.python.parse import parse_as_ours

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# `u"text"` and `"text"` differ in `kind`; the others are never set without an option.
LAYOUT_FIELDS = ("kind", "ctx", "type_comment", "type_ignores")


def read(source: bytes, suffix: str) -> CodeDigests | None:
    module = parse_as_ours(source)
    if module is None:
        return None
    walk = _Walk(reads_docstrings=b"__doc__" in source)
    try:
        walk.outside_functions(module, "")
    except RecursionError:  # a sum of a thousand strings
        return None
    code = "\0".join(walk.words)
    top_level = digest(code + ascii(walk.prose))
    functions = {name: digest("\0".join(words)) for name, words in walk.bodies.items()}
    whole = digest(top_level + ascii(functions))
    return CodeDigests(whole, top_level, functions, digest(code + ascii(functions)))


class _Walk:
    def __init__(self, *, reads_docstrings: bool) -> None:
        self.reads_docstrings = reads_docstrings  # as in `docopt(__doc__)`
        self.words: list[str] = []
        self.prose: list[tuple[int, str]] = []  # each docstring for people, with its place
        # A name may have several bodies, as a property with a setter has.
        self.bodies: dict[str, list[str]] = defaultdict(list)

    def outside_functions(self, node: object, prefix: str) -> None:
        if isinstance(node, list):
            self.words.append(f"[{len(node)}")
            for item in node:
                self.outside_functions(item, prefix)
        elif isinstance(node, FUNCTIONS):
            self._function(node, prefix)
        elif isinstance(node, ast.mod | ast.stmt | ast.excepthandler | ast.match_case):
            self._set_prose_aside(node)
            self.words.append(type(node).__name__)
            inner = f"{prefix}{node.name}." if isinstance(node, ast.ClassDef) else prefix
            for field, value in ast.iter_fields(node):
                if field not in LAYOUT_FIELDS:
                    self.outside_functions(value, inner)
        else:
            _spell(node, self.words)

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, prefix: str) -> None:
        """What can be learnt of a function without calling it belongs to the top level."""
        self._set_prose_aside(node)
        body: list[str] = []
        _spell(node.body, body)
        self.bodies[prefix + node.name] += body
        is_generator = "Yield" in body or "YieldFrom" in body
        self.words.append(ascii((ast.get_docstring(node, clean=False), is_generator)))
        node.body = []
        _spell(node, self.words)

    def _set_prose_aside(self, node: ast.AST) -> None:
        """Take out a docstring, unless it is a doctest or `@click.command()` may read it."""
        _tidy_docstring(node)
        if self.reads_docstrings or not isinstance(node, (ast.Module, ast.ClassDef, *FUNCTIONS)):
            return
        text = ast.get_docstring(node, clean=False)
        is_registered = any(isinstance(d, ast.Call) for d in getattr(node, "decorator_list", ()))
        if text is not None and ">>>" not in text and not is_registered:
            self.prose.append((len(self.words), text))
            del node.body[0]


def _spell(node: object, words: list[str]) -> None:
    """As `ast.dump`, in a third of the time."""
    if isinstance(node, list):
        words.append(f"[{len(node)}")
        for item in node:
            _spell(item, words)
    elif isinstance(node, ast.AST):
        words.append(type(node).__name__)
        for field in node._fields:
            if field not in LAYOUT_FIELDS:
                _spell(getattr(node, field), words)
    else:
        words.append(hex(node) if type(node) is int else repr(node))  # `repr` refuses huge numbers


def _tidy_docstring(node: ast.AST) -> None:
    """Formatters strip a docstring and indent it anew. In a doctest that would count."""
    if not isinstance(node, (ast.Module, ast.ClassDef, *FUNCTIONS)) or not node.body:
        return
    first = node.body[0]
    if isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant):
        text = first.value.value
        if isinstance(text, str) and ">>>" not in text:
            summary, _, rest = text.partition("\n")
            # Lines keep their places among themselves, as YAML in a docstring needs.
            lines = [summary, *dedent(rest).splitlines()]
            first.value.value = "\n".join(line.rstrip() for line in lines).strip()
