"""What a detector answers, and the searches that detectors share."""

from __future__ import annotations

from collections.abc import Iterator

# CERTAIN blocks anywhere. LIKELY is also what a made-up test value looks like. POSSIBLE warns.
CERTAIN = 3
LIKELY = 2
POSSIBLE = 1
SHORTEST_WORD = 16
DIGITS = b"0123456789"
LOWER_CASE = b"abcdefghijklmnopqrstuvwxyz"
CAPITALS = LOWER_CASE.upper()
ALPHANUMERIC = DIGITS + LOWER_CASE + CAPITALS


def shape_of(signs: bytes) -> bytes:
    """A table that turns letters, digits and these signs into `w`, and all else into spaces."""
    return bytes(ord("w" if byte in ALPHANUMERIC or byte in signs else " ") for byte in range(256))


WORD_SHAPE = shape_of(b"_.-")
BASE64_SHAPE = shape_of(b"+/")


class Hit:
    """A secret that a detector found at `text[start:end]`. `what` names it in a sentence."""

    def __init__(self, rule: str, what: str, start: int, end: int, confidence: int) -> None:
        self.rule = rule
        self.what = what
        self.confidence = confidence
        self.start = start
        self.end = end
        self.decoded: list[bytes] = []  # the secrets inside one that is in base64


def long_words(
    text: bytes, shape: bytes = WORD_SHAPE, shortest: int = SHORTEST_WORD
) -> Iterator[tuple[int, int]]:
    """Where each unbroken run of token characters starts and ends. Ordinary text has few."""
    find = (text.translate(shape) + b" ").find
    word = b"w" * shortest
    start = find(word)
    while start >= 0:
        end = find(b" ", start)
        yield start, end
        start = find(word, end)


def occurrences(text: bytes, literal: bytes) -> Iterator[int]:
    at = text.find(literal)
    while at >= 0:
        yield at
        at = text.find(literal, at + 1)
