"""The one way in which Python source is parsed, whichever version of Python it is written for."""

from __future__ import annotations

import ast
import io
import re
import warnings

from forge_hooks.core.text import decode

MOST_REPAIRS = 30
HEADER = r"\s*(?:async )?(def|class) (\w+)"


def parse(content: bytes) -> ast.Module | None:
    """The whole file, with every line where it was. None unless each statement can be read."""
    return parse_generic(content)[0]


def parse_generic(content: bytes) -> tuple[ast.Module | None, set[str]]:
    """As `parse`, with the type parameters that had to be left out for our own Python."""
    tree = parse_as_ours(content)
    if tree is not None:
        return tree, set()
    from forge_hooks.languages.python.newer import in_older_syntax

    text = as_text(content)
    if not text:
        return None, set()
    older, type_parameters = in_older_syntax(text, parse_as_ours)
    return parse_as_ours(older), type_parameters


def parse_as_ours(code: bytes | str) -> ast.Module | None:
    """None unless the interpreter that runs us accepts the code as it stands."""
    try:
        with warnings.catch_warnings(action="ignore"):  # a bad escape in there is not our news
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def salvage(content: bytes) -> list[ast.stmt]:
    """The file's statements, without those that a half-made edit has left unreadable."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(content).body
        except (SyntaxError, ValueError):
            from forge_hooks.languages.python.newer import in_older_syntax

            older, _ = in_older_syntax(decode(content), parse_as_ours)
            return _without_faulty_lines(older)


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


def _without_faulty_lines(text: str) -> list[ast.stmt]:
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
    header = re.match(HEADER, line)
    if header:
        bare = f"{indent}{header[1]} {header[2]}():"
        steps = [bare, f"{bare} pass", ""]
    elif line.rstrip().endswith(":"):
        steps = [f"{indent}if 1:", f"{indent}pass", ""]
    else:
        steps = [f"{indent}pass", ""]
    lines[index] = steps[steps.index(line) + 1] if line in steps[:-1] else steps[0]
