"""Random edits to Python, JavaScript and data, for `stale_results.py`. Each kind is as likely."""

from __future__ import annotations

import ast
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path

SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx")
SWAPS = {b" === ": b" !== ", b" && ": b" || ", b" + ": b" - ", b"true": b"false", b" < ": b" >= "}
# For each kind of edit to a script, what to look for and what to put in its place.
SCRIPT_EDITS = {
    "body": (rb"(?m)^( +)(?=return |if \(|const )", rb"\1if (Date.now()) return;"),
    "constant": (rb"(?m)^((?:export )?const \w+ =\s+[/\"'])", rb"\1x"),
    "import": (rb"(?m)^import \{.*\} from .*\n", b""),
    "export": (rb"(?m)^export (?=(?:async )?function|const)", b""),
    "comment": (rb"\A", b"// A remark.\n"),
}
Splice = tuple[str, int, int, bytes]  # a kind, the bytes to take out, and what to put there


@dataclass
class Edit:
    kind: str
    path: Path
    before: bytes | None
    after: bytes | None


def draw_edit(paths: list[Path], draw: random.Random) -> Edit:
    places = defaultdict(list)
    for path in filter(Path.is_file, paths):
        for kind, *splice in splices(path, path.read_bytes()):
            places[kind].append((path, *splice))
    kind = draw.choice(sorted(places))
    path, start, end, text = draw.choice(places[kind])
    before = path.read_bytes()
    if kind == "removal":
        return Edit(kind, path, before, None)
    if kind == "rival":  # Vite tries `.js` before `.ts`
        return Edit(kind, path.with_suffix(".js"), None, text)
    return Edit(kind, path, before, before[:start] + text + before[end:])


@cache
def splices(path: Path, source: bytes) -> list[Splice]:
    is_support = any(part in ("test", "tests") for part in path.parts[-4:-1])
    if path.suffix not in (".py", *SCRIPTS):
        kind = "test data" if is_support else "data"
        return [] if b"\0" in source else [(kind, len(source) // 3, len(source), b"")]
    found = list(in_python(source) if path.suffix == ".py" else in_script(path, source))
    if not is_support:
        return found
    kind = "test" if re.search(r"^test_|\.(?:test|spec)\.", path.name) else "test helper"
    return [
        (kind, *rest)
        for old, *rest in found
        if old not in ("comment", "harmless", "rival", "removal")
    ]


def in_script(path: Path, source: bytes) -> Iterator[Splice]:
    for kind, (pattern, text) in SCRIPT_EDITS.items():
        for found in re.finditer(pattern, source):
            yield kind, *found.span(), found.expand(text)
    for found in re.finditer(b"|".join(map(re.escape, SWAPS)), source):
        yield "operator", *found.span(), SWAPS[found[0]]
    yield "removal", 0, 0, b""
    if path.suffix == ".ts" and not path.with_suffix(".js").exists():
        yield "rival", 0, 0, b"export {}\n"


def in_python(source: bytes) -> Iterator[Splice]:
    try:
        module = ast.parse(source)
    except SyntaxError:  # a sample of bad input
        return
    starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def span(node: ast.AST) -> tuple[int, int]:
        start = starts[node.lineno - 1] + node.col_offset
        return start, starts[node.end_lineno - 1] + node.end_col_offset

    def other_values(kind: str, nodes: list[ast.AST]) -> Iterator[Splice]:
        for node in filter(None, nodes):
            for constant in constants_in(node):
                yield kind, *span(constant), repr(other_than(constant.value)).encode()

    yield "comment", len(source), len(source), b"\n# A remark.\n"
    for node in ast.walk(module):
        if isinstance(node, ast.Module | ast.ClassDef):
            kind = "constant" if node is module else "class attribute"
            values = [
                each.value for each in node.body if isinstance(each, ast.Assign | ast.AnnAssign)
            ]
            yield from other_values(kind, values)
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield "import", *span(node), b"pass"
        if isinstance(node, ast.If):
            yield "condition", *span(node.test), f"not ({ast.unparse(node.test)})".encode()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from other_values("default", [*node.args.defaults, *node.args.kw_defaults])
            for decorator in node.decorator_list:
                yield "decorator", *span(decorator), b"(lambda function: function)"
            for first in node.body[bool(ast.get_docstring(node)) :][:1]:
                line = starts[first.lineno - 1]
                indent = source[line : line + first.col_offset]
                if indent.isspace() and not hasattr(first, "decorator_list"):
                    yield "body", line, line, indent + b"return\n"
                    yield "harmless", line, line, indent + b"_unused = 1\n"


def constants_in(node: ast.AST) -> Iterator[ast.Constant]:
    if isinstance(node, ast.Constant):
        yield node
    elif not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from constants_in(child)


def other_than(value: object) -> object:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    return f"x{value}" if isinstance(value, str) else 1
