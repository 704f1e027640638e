"""Splitting a script of any common language into statements, with its strings set aside."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from forge_hooks.gates.scan.code.calls import LONGEST

HASH_COMMENTS = (".py", ".rb", ".pl", ".ps1", ".r", ".jl", ".ex", ".exs")
QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
TRIPLE = r'''"""(?s:.*?)(?:"""|\Z)|\'\'\'(?s:.*?)(?:\'\'\'|\Z)'''
BACKTICK = r"`(?:[^`\\]|\\(?s:.))*+`"
ESCAPE = r"""\\(?:x[\da-fA-F]{2}|u00[\da-fA-F]{2}|[n"'\\])"""
MARK = "\0"  # a string stands in a statement as its number between two of these
STRING = r"\0(\d+)\0"
# After one of these a brace opens a value. Anywhere else it opens a block.
BEFORE_VALUE = ("=", "(", ",", ":", "[", "@", "return", "const", "let", "var")


class LogicalLine:
    def __init__(self, offset: int, written: str, depth: int) -> None:
        self.depth = depth  # the number of brackets around its start
        self.offset = offset
        self.written = written.strip()
        self.code = self.written.lower()  # what the patterns are matched against


class Script:
    """A script split into statements. `strings` and `comments` hold offsets and texts."""

    def __init__(self, text: str, language: str) -> None:
        self.language = language
        self.strings: list[tuple[int, str]] = []
        self.comments: list[tuple[int, str]] = []
        self.statements = list(self._split(text.replace(MARK, " ")))

    @cached_property
    def code(self) -> str:
        return "\n".join(statement.code for statement in self.statements)

    def evidence(self, statement: LogicalLine) -> str:
        return self.spelt(statement.written)[:LONGEST]

    def literals(self, code: str) -> list[str]:
        if MARK not in code:
            return []
        return [self.strings[int(number)][1] for number in re.findall(STRING, code)]

    def spelt(self, code: str) -> str:
        """The code with its strings back in."""
        if MARK not in code:
            return code
        return re.sub(STRING, lambda found: f'"{self.strings[int(found[1])][1]}"', code)

    def _split(self, text: str) -> Iterator[LogicalLine]:
        parts = list[str]()
        opened = list[str]()
        start = 0
        depth = 0
        for token in re.finditer(self._tokens(), text):
            piece = token[0]
            ends = False
            if token["comment"]:
                self.comments.append((token.start(), piece))
                continue
            if token["string"]:
                piece = self._set_aside(token, parts)
            elif piece in "([{":
                ends = piece == "{" and self._opens_block(parts)
                opened.append("block" if ends else piece)
            elif piece in ")]}":
                ends = bool(opened) and opened.pop() == "block"
            elif piece in "\n;":
                ends = opened[-1:] in ([], ["block"]) and not _continues(parts, text, token.end())
            if ends:
                if parts:
                    yield LogicalLine(start, "".join(parts), depth)
                parts = []
            elif parts or piece.strip():
                start, depth = (start, depth) if parts else (token.start(), len(opened))
                if piece.strip() or parts[-1].strip():
                    parts.append(piece if piece.strip() else " ")
        if parts:
            yield LogicalLine(start, "".join(parts), depth)

    def _opens_block(self, parts: list[str]) -> bool:
        before = parts[-1].rstrip() if parts else ""
        return self.language != ".py" and not before.endswith(BEFORE_VALUE)

    def _tokens(self) -> str:
        slashes = r"(?<![:\\])//.*|/\*(?s:.*?)(?:\*/|\Z)"
        comment = r"(?<!\$)#.*" if self.language in HASH_COMMENTS else slashes
        long_string = TRIPLE if self.language in (".py", ".ps1") else BACKTICK
        # A quote that is never closed takes the rest of its line, or each would search it again.
        other = r"""[^\n"'`#/;()\[\]{}]+|["'].*|(?s:.)"""
        return f"(?P<comment>{comment})|(?P<string>{long_string}|{QUOTED})|{other}"

    def _set_aside(self, token: re.Match[str], parts: list[str]) -> str:
        """A string's stand-in, followed by the code that is interpolated into it."""
        raw = token[0]
        quotes = 3 if raw.startswith(('"""', "'''")) else 1
        text = _unescaped(raw[quotes:-quotes])
        if len(parts) > 1 and parts[-1].strip() in ("+", ".", "..") and parts[-2][-1] == MARK:
            offset, earlier = self.strings[-1]
            if len(earlier) < 200:  # "cu" + "rl" is one word
                del parts[-2:]
                self.strings.pop()
                self.strings.append((offset, earlier + text))
                return f"{MARK}{len(self.strings) - 1}{MARK}"
        self.strings.append((token.start(), text))
        mark = f"{MARK}{len(self.strings) - 1}{MARK}"
        if self.language == ".py":
            formats = bool(parts) and parts[-1].endswith(("f", "fr", "F"))
            inner = re.findall(r"\{([^{}]{1,200})\}", text) if formats else []
        else:
            inner = re.findall(r"[$#]\{[^{}]{1,200}\}|\$[\w:]+", text)
        if raw[0] == "`" and self.language in (".rb", ".pl", ".php"):
            return f"system({mark})"
        return " ".join([mark, *(part.strip("#{}").removeprefix("${") for part in inner)])


def _continues(parts: list[str], text: str, position: int) -> bool:
    ahead = text[position : position + 80].lstrip(" \t")
    hangs = bool(parts) and parts[-1].rstrip().endswith(("\\", "=", "+", "|", "=>"))
    return text[position - 1] == "\n" and (hangs or ahead.startswith("."))


def _unescaped(text: str) -> str:
    return re.sub(ESCAPE, _escaped_character, text) if "\\" in text else text


def _escaped_character(escape: re.Match[str]) -> str:
    letter = escape[0][1]
    digits = escape[0][2:]
    if digits:
        return chr(int(digits, 16))
    return "\n" if letter == "n" else letter
