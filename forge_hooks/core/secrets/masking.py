"""Replacing secrets with `[secret]`. Whatever is printed or stored passes through here."""

from __future__ import annotations

from collections.abc import Iterable

from forge_hooks.core.secrets.detect import find, opaque_words
from forge_hooks.core.secrets.hit import CAPITALS, SHORTEST_WORD, long_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MASK = b"[secret]"


def mask(text: str) -> str:
    """The text with each secret, certain or not, replaced. Mask first and shorten afterwards."""
    from forge_hooks.core.secrets import known

    content = text.encode(errors="surrogatepass")
    found = [(hit.start, hit.end) for hit in find(content)]
    content = _hide(content, found + known.spans(content))
    if any(long_words(content)):
        from forge_hooks.core.secrets.providers import within_names

        content = _hide(content, within_names(content))
    # A line from the middle of a key has no header to give it away. Unlike a hash or a path, it is
    # full of capitals.
    bodies = (
        (start, end)
        for start, end in opaque_words(content, 20 if content.endswith(b"=") else 40)
        if len(content[start:end].translate(None, CAPITALS)) < (end - start) * 0.85
    )
    return _hide(content, bodies).decode(errors="surrogatepass")


def mask_lines(lines: list[str]) -> list[str]:
    """Each one masked. One search of them all is far quicker than one for each."""
    masked = mask("\n".join(lines)).split("\n")
    # One mask may have covered the end of a line.
    return masked if len(masked) == len(lines) else list(map(mask, lines))


def mask_known(text: str) -> str:
    """The text with only the known values replaced: for what a user wrote, and means to keep."""
    from forge_hooks.core.secrets import known

    content = text.encode(errors="surrogatepass")
    return _hide(content, known.spans(content)).decode(errors="surrogatepass")


def redact(value: Any) -> Any:
    """Text, or anything that JSON can hold, with each secret masked."""
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, dict):
        return {k if _is_field(k) else redact(k): redact(item) for k, item in value.items()}
    return [redact(item) for item in value] if isinstance(value, list | tuple) else value


def _is_field(key: object) -> bool:
    """Whether this is one of our own keys, which must survive `DB_PASSWORD=status`."""
    return isinstance(key, str) and len(key) < SHORTEST_WORD and key.isalpha() and key.islower()


def _hide(text: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    """The text with one mask for each group of overlapping spans, and no character cut in two."""
    kept: list[bytes] = []
    position = 0
    for start, end in sorted(spans):
        while start and _continues_character(text, start):
            start -= 1
        while _continues_character(text, end):
            end += 1
        if start > position or not kept:
            kept.append(text[position:start])
        position = max(position, end)
    return MASK.join([*kept, text[position:]])


def _continues_character(text: bytes, at: int) -> bool:
    return b"\x80" <= text[at : at + 1] <= b"\xbf"
