"""Values that are known to be secret, and where a text shows them, whole or in part.

They come from the environment, `.env` files and the secrets gate, and are held in memory only.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache

from forge_hooks.core.secrets import values, variables
from forge_hooks.core.secrets.hit import Hit

SHORTEST = variables.SHORTEST
# A part of a value is hidden from these lengths: beside a cut, if it is random, and whatever it is.
BESIDE_A_CUT = 4
RANDOM_PART = 8
ANY_PART = 16
# pytest prints 'Hn4tR8...Bw3c', and unittest 'Hn4t[12 chars]Bw3c'.
CUT = rb"\.\.\.|\xe2\x80\xa6|\[\d+ chars\]"

_pending: set[bytes] = set()


def remember_hit(hit: Hit, text: bytes) -> None:
    """Hide the value of this hit in all that this process masks from now on."""
    _pending.update((text[hit.start : hit.end], *hit.decoded))


def remember_env_files(root: str) -> None:
    _pending.update(variables.in_env_files(root))


def spans(text: bytes) -> list[tuple[int, int]]:
    """Where the text shows a known value, or a telling part of one."""
    index = _index()
    for value in tuple(_pending):
        index.add(value)
        _pending.discard(value)  # only now, since another thread may be masking too
    if not index.pieces:
        return []
    return [*index.shared_runs(text), *index.beside_cuts(text)]


class ValueIndex:
    """The values in pieces, so that a search costs the same however many there are."""

    def __init__(self) -> None:
        self.pieces: set[bytes] = set()  # every run of `SHORTEST` bytes
        self.short: set[bytes] = set()  # the whole values that are shorter than `ANY_PART`
        self.heads: set[bytes] = set()
        self.tails: set[bytes] = set()

    def add(self, value: bytes) -> None:
        for spelling in _spellings(value):
            self.pieces.update(spelling[at : at + SHORTEST] for at in _starts(spelling))
            if len(spelling) < ANY_PART:
                self.short.add(spelling)
            for size in range(BESIDE_A_CUT, ANY_PART):
                self.heads.add(spelling[:size])
                self.tails.add(spelling[-size:])

    def shared_runs(self, text: bytes) -> Iterator[tuple[int, int]]:
        pieces = self.pieces
        runs: list[list[int]] = []
        for at in [at for at in _starts(text) if text[at : at + SHORTEST] in pieces]:
            if runs and at + SHORTEST == runs[-1][1] + 1:
                runs[-1][1] += 1
            else:
                runs.append([at, at + SHORTEST])
        return ((start, end) for start, end in runs if self._is_telling(text[start:end]))

    def beside_cuts(self, text: bytes) -> Iterator[tuple[int, int]]:
        for cut in re.finditer(CUT, text):
            start, end = cut.span()
            for size in range(BESIDE_A_CUT, ANY_PART):
                if size <= start and text[start - size : start] in self.heads:
                    yield start - size, start
                if end + size <= len(text) and text[end : end + size] in self.tails:
                    yield end, end + size

    def _is_telling(self, run: bytes) -> bool:
        """Whether a part gives its secret away, unlike the `development` of `development-token`."""
        if len(run) >= ANY_PART or (len(run) >= RANDOM_PART and values.is_generated(run)):
            return True
        ends = range(SHORTEST, len(run) + 1)
        return any(run[start:end] in self.short for start in _starts(run) for end in ends)


@cache
def _index() -> ValueIndex:
    index = ValueIndex()
    for value in variables.secret_values(os.environ):
        index.add(value)
    return index


def _starts(text: bytes) -> range:
    return range(len(text) - SHORTEST + 1)


def _spellings(value: bytes) -> set[bytes]:
    """The value as programs print it: plain, escaped as a literal, in a URL, or in base64."""
    from binascii import b2a_base64

    spellings = {value, b2a_base64(value, newline=False)}
    if not re.fullmatch(rb"[\w.-]+", value):
        import html
        import json
        from urllib.parse import quote, quote_plus, unquote

        text = value.decode(errors="replace")
        literals = (repr(text)[1:-1], repr(value)[2:-1], json.dumps(text)[1:-1])
        in_urls = (quote(value), quote(value, safe=""), quote_plus(value), unquote(text))
        twice = (repr(literal)[1:-1] for literal in literals)  # an exception's repr, in a repr
        spellings.update(s.encode() for s in (*literals, *twice, *in_urls, html.escape(text)))
    return {spelling for spelling in spellings if len(spelling) >= SHORTEST}
