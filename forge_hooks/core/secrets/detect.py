"""Finding the secrets in a piece of text."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from forge_hooks.core.secrets.hit import BASE64_SHAPE, LIKELY, Hit, long_words

# Each detector, with literals that lower-case text must hold before it is even loaded. One with
# none needs a long word. Where two find the same secret, the earlier one names it.
DETECTORS = {
    "keys": (b"private key", b"private-lines", b"ls0tls1crudjti"),
    "providers": (),
    "jwts": (b".ey",),
    "urls": (b"://", b"curl ", b"sig="),
    "assignments": (
        b"key", b"token", b"secret", b"pass", b"pw", b"auth", b"cred", b"bearer", b"pepper",
        b"psk", b"_pat",
    ),
    "encoded": (b": ", b'":'),
}  # fmt: skip
# Text is read in windows, so that a huge line costs no more memory than a short one.
WINDOW = 1 << 20
OVERLAP = 1 << 14


def find(text: bytes) -> Iterator[Hit]:
    """Every secret, in order and without overlaps."""
    covered = 0
    for first in range(0, len(text), WINDOW):
        offset = max(first - OVERLAP, 0)
        for hit in _find_in_window(text[offset : first + WINDOW + OVERLAP]):
            hit.start = hit.start + offset
            hit.end = hit.end + offset
            if max(first, covered) <= hit.start < first + WINDOW:
                covered = hit.end
                yield hit


def _find_in_window(text: bytes) -> list[Hit]:
    lower = text.lower()
    ranked = list[tuple[int, Hit]]()
    for rank, (name, literals) in enumerate(DETECTORS.items()):
        signs = map(lower.__contains__, literals) if literals else long_words(text)
        if any(signs):
            ranked += ((rank, hit) for hit in import_module(f"{__package__}.{name}").find(text))
    return _merged(ranked)


def _merged(ranked: list[tuple[int, Hit]]) -> list[Hit]:
    """The hits in order, with overlapping ones joined so that no part is left unmasked."""
    kept: list[tuple[int, Hit]] = []
    for rank, hit in sorted(ranked, key=lambda pair: pair[1].start):
        if kept and hit.start < kept[-1][1].end:
            start = kept[-1][1].start
            end = max(kept[-1][1].end, hit.end)
            (rank, hit), (_, other) = sorted([kept.pop(), (rank, hit)], key=lambda pair: pair[0])
            hit.start = start
            hit.end = end
            if other.decoded:  # what a value decodes to says more than how it looks
                hit.decoded = other.decoded
                hit.confidence = max(hit.confidence, other.confidence)
        kept.append((rank, hit))
    return [hit for _, hit in kept]


def holds_secret(text: str) -> bool:
    """Whether the gate would refuse this text."""
    return any(hit.confidence >= LIKELY for hit in find(text.encode(errors="replace")))


def opaque_words(text: bytes, shortest: int) -> Iterator[tuple[int, int]]:
    """Runs of base64 characters that spell nothing."""
    for start, end in long_words(text, BASE64_SHAPE, shortest):
        from forge_hooks.core.secrets.values import is_wordless

        if is_wordless(text[start:end]):
            yield start, end
