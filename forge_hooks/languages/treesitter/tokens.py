"""Faults that no version of a language with C's brackets could accept.

Languages gain syntax, but their strings still end, their brackets still pair up, and an `=` still
has something after it. This reads only that much, and owes nothing to a grammar.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

Flaw = tuple[int, str]  # an offset and a cause

# A quote after a backslash opens nothing. Trying each one would make pasted JSON slow to refuse.
QUOTED = rb"""(?<!\\)(?:"(?:\\(?:\r\n|.)|[^"\\\n])*+"|'(?:\\(?:\r\n|.)|[^'\\\n])*+')"""
TOKEN = (
    rb"(?s)(?P<comment>//[^\n]*|/\*.*?\*/|\A#![^\n\[]*|%b)|(?P<literal>%b|\d[\w.]*)"
    rb"|(?P<word>%b[\w$\x80-\xff]+)|(?P<unended>/\*.*|[\"'`])|(?P<sign>[-+=!&|:.>]+|\S)"
)
NOTHING = rb"(?!)"
REGEX = rb"/(?:\\.|\[(?:\\.|[^\]\\\n]){0,500}+\]|[^/\\\n])++/\w*"
TEMPLATE_TEXT = rb"(?s)(?:\\.|\$(?!\{)|[^`\\$])*+(`|\$\{)"
BEFORE_REGEX = (b"return", b"typeof", b"case", b"yield", b"await", b"void", b"in", b"of")
PAIRS = {b"(": b")", b"[": b"]", b"{": b"}"}
NEED_OPERAND = (b"=", b":=", b"==", b"===", b"!=", b"!==", b"+=", b"-=", b"&&", b"=>", b".", b"-")
NO_OPERAND = (b";", b")", b"]", b"}", b",", b"=", b"")


class Lexicon:
    """How one grammar's tokens differ from the plainest of that family."""

    def __init__(
        self,
        grammar: str,
        *,
        strings: bytes = QUOTED,
        prose: bytes = NOTHING,
        separators: str = ",",
        has_lifetimes: bool = False,
        is_script: bool = False,
    ) -> None:
        self.grammar = grammar
        self.strings = strings  # a pattern for a string of any kind
        self.prose = prose  # a pattern for text that has no quotes around it
        self.separators = separators  # the signs that may not be left off the end of a line
        self.has_lifetimes = has_lifetimes  # `'a`, and bounds that may end in a plus
        self.is_script = is_script  # `${templates}`, /patterns/, and arrays with holes


class Token:
    """`kind` is a group of `TOKEN`, or "template" or "regex"."""

    __slots__ = ("kind", "start", "text")

    def __init__(self, kind: str, text: bytes, start: int) -> None:
        self.kind = kind
        self.text = text
        self.start = start

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def read(source: bytes, lexicon: Lexicon) -> list[Token]:
    """The tokens, without comments. Each run of a template's text is one: the sign that ends it."""
    lifetime = b"'?" if lexicon.has_lifetimes else b""
    pattern = re.compile(TOKEN % (lexicon.prose, lexicon.strings, lifetime))
    found: list[Token] = []
    braces: list[int | None] = []  # for each open one, where its template began
    position = 0
    is_script = lexicon.is_script
    while match := pattern.search(source, position):
        token = Token(match.lastgroup or "", match[0], match.start())
        position = match.end()
        if is_script and (template := _template_start(token, braces)) is not None:
            rest = re.compile(TEMPLATE_TEXT).match(source, position)
            if not rest:
                return [*found, Token("unended", b"`", template)]
            token = Token("template", rest[1], token.start)
            position = rest.end()
            if token.text == b"${":
                braces.append(template)
        elif is_script and token.text == b"/" and (regex := _regex_at(source, token.start, found)):
            token = Token("regex", regex[0], token.start)
            position = regex.end()
        if token.kind != "comment":
            found.append(token)
    return found


def _template_start(token: Token, braces: list[int | None]) -> int | None:
    """Keep count of the braces. If a template's text follows this token, say where it began."""
    if token.text == b"{":
        braces.append(None)
    elif token.text == b"}" and braces:
        return braces.pop()
    return token.start if token.text == b"`" else None


def _regex_at(source: bytes, start: int, before: list[Token]) -> re.Match[bytes] | None:
    last = before[-1] if before else Token("sign", b";", 0)
    is_operator = last.kind == "sign" and last.text not in (b")", b"]", b"}", b"<", b"++", b"--")
    may_start = is_operator or last.text in (*BEFORE_REGEX, b"${")
    return re.compile(REGEX).match(source, start) if may_start else None


def unpaired(tokens: list[Token]) -> Flaw | None:
    """The first bracket that is closed wrongly or never."""
    opened: list[Token] = []
    for token in tokens:
        if token.text in PAIRS:
            opened.append(token)
        elif token.text in PAIRS.values():
            if not opened:
                return token.start, f"this {token.text.decode()} closes nothing"
            if PAIRS[(last := opened.pop()).text] != token.text:
                return last.start, f"this {last.text.decode()} is closed by {token.text.decode()}"
    if opened:
        return opened[-1].start, f"this {opened[-1].text.decode()} is never closed"
    return None


def misplaced(tokens: list[Token], lexicon: Lexicon) -> Iterator[Flaw]:
    """Strings with no end, and neighbours that cannot stand together."""
    need_operand = NEED_OPERAND if lexicon.has_lifetimes else (*NEED_OPERAND, b"+")
    never_before_comma = (b"(", b"{") if lexicon.is_script else (b"(", b"{", b",")
    for token, following in pairwise([*tokens, Token("end", b"", 0)]):
        if token.kind == "unended":
            what = "comment" if token.text.startswith(b"/*") else "string"
            yield token.start, f"this {what} is never closed"
        elif token.text in need_operand and following.text in NO_OPERAND:
            yield token.start, f"something is missing after {token.text.decode()}"
        elif token.text in never_before_comma and following.text == b",":
            yield token.start, "something is missing before this comma"
        elif token.kind == following.kind == "literal" and ";" in lexicon.separators:
            yield token.start, "a comma or an operator is missing between these values"
