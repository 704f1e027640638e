"""Finding the secrets in a piece of text, and hiding them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module

from forge_hooks.gates.secrets.hit import BASE64_SHAPE, CAPITALS, LIKELY, Hit, long_words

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
}  # fmt: skip
# Text is read in windows, so that a huge line costs no more memory than a short one.
WINDOW, OVERLAP = 1 << 20, 1 << 14
MASK = b"[secret]"


def find(text: bytes) -> Iterator[Hit]:
    """Every secret, in order and without overlaps."""
    covered = 0
    for first in range(0, len(text), WINDOW):
        offset = max(first - OVERLAP, 0)
        for hit in _find_in_window(text[offset : first + WINDOW + OVERLAP]):
            hit.start, hit.end = hit.start + offset, hit.end + offset
            if max(first, covered) <= hit.start < first + WINDOW:
                covered = hit.end
                yield hit


def _find_in_window(text: bytes) -> list[Hit]:
    lower, ranked = text.lower(), list[tuple[int, Hit]]()
    for rank, (name, literals) in enumerate(DETECTORS.items()):
        signs = map(lower.__contains__, literals) if literals else long_words(text)
        if any(signs):
            ranked += ((rank, hit) for hit in import_module(f"{__package__}.{name}").find(text))
    return _merged(ranked)


def _merged(ranked: list[tuple[int, Hit]]) -> list[Hit]:
    """Hits that overlap become one that covers them all, so that no part is left unmasked."""
    kept: list[tuple[int, Hit]] = []
    for rank, hit in sorted(ranked, key=lambda pair: pair[1].start):
        if kept and hit.start < kept[-1][1].end:
            start, end = kept[-1][1].start, max(kept[-1][1].end, hit.end)
            rank, hit = min(kept.pop(), (rank, hit), key=lambda pair: pair[0])
            hit.start, hit.end = start, end
        kept.append((rank, hit))
    return [hit for _, hit in kept]


def holds_secret(text: str) -> bool:
    """Whether the gate would refuse this text."""
    return any(hit.confidence >= LIKELY for hit in find(text.encode(errors="replace")))


def mask(text: str) -> str:
    """The text with each secret, certain or not, replaced by `[secret]`."""
    content = text.encode(errors="surrogatepass")
    content = hide(content, ((hit.start, hit.end) for hit in find(content)))
    if any(long_words(content)):
        from forge_hooks.gates.secrets.providers import within_names

        content = hide(content, within_names(content))
    # A line from the middle of a key has no header to give it away. Unlike a hash or a path, it is
    # full of capitals.
    bodies = (
        (start, end)
        for start, end in opaque_words(content, 20 if content.endswith(b"=") else 40)
        if len(content[start:end].translate(None, CAPITALS)) < (end - start) * 0.85
    )
    return hide(content, bodies).decode(errors="surrogatepass")


def opaque_words(text: bytes, shortest: int) -> Iterator[tuple[int, int]]:
    """Runs of base64 characters that spell nothing."""
    for start, end in long_words(text, BASE64_SHAPE, shortest):
        from forge_hooks.gates.secrets.values import is_wordless

        if is_wordless(text[start:end]):
            yield start, end


def hide(text: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]])
