"""Parsing that outlasts a half-made edit, and syntax that is newer than this interpreter."""

from __future__ import annotations

import ast
import re
import warnings
from contextlib import suppress

from forge_hooks.core.text import decode

MOST_REPAIRS = 30
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
TYPE_PARAMETERS = r"(?m)^([ \t]*(?:async def|def|class|type) \w+)\[.*?\](?=\(|:| =)"
TYPE_STATEMENT = r"(?m)^([ \t]*)type (?=\w+ =)"
HEADER = r"\s*(?:async )?(def|class) (\w+)"


def parse(source: bytes) -> list[ast.stmt]:
    """The file's statements, without those that cannot be read."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source).body
        except (SyntaxError, ValueError):
            return _salvage(_without_newer_syntax(source))


def parse_whole(source: bytes) -> ast.Module | None:
    """None unless every statement can be read."""
    with warnings.catch_warnings(action="ignore"):
        with suppress(*UNREADABLE):
            return ast.parse(source)
        with suppress(*UNREADABLE):
            return ast.parse(_without_newer_syntax(source))
    return None


def _without_newer_syntax(source: bytes) -> str:
    text = re.sub(TYPE_PARAMETERS, r"\1", decode(source))
    return re.sub(TYPE_STATEMENT, r"\1", text)


def _salvage(text: str) -> list[ast.stmt]:
    lines = re.split(r"\r\n?|\n", text.replace("\0", ""))
    for _ in range(MOST_REPAIRS):
        try:
            return ast.parse("\n".join(lines)).body
        except SyntaxError as error:
            bodiless = re.match(r"expected an indented block.* (\d+)$", error.msg)
            number = int(bodiless[1]) if bodiless else error.lineno
            _blank(lines, min(number or 1, len(lines)) - 1)
    return []


def _blank(lines: list[str], index: int) -> None:
    """Put the plainest statement that could stand there in place of a line; failing that, none."""
    while index and not lines[index].strip():
        index -= 1
    line = lines[index]
    indent = line[: len(line) - len(line.lstrip())]
    if header := re.match(HEADER, line):
        bare = f"{indent}{header[1]} {header[2]}():"
        steps = [bare, f"{bare} pass", ""]
    elif line.rstrip().endswith(":"):
        steps = [f"{indent}if 1:", f"{indent}pass", ""]
    else:
        steps = [f"{indent}pass", ""]
    lines[index] = steps[steps.index(line) + 1] if line in steps[:-1] else steps[0]
