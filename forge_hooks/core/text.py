"""Small helpers for text that comes from a repository and goes to a person or an agent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def decode(content: bytes) -> str:
    """A file as text. Windows tools save UTF-16, and UTF-8 with a byte order mark."""
    return content.decode("utf-16" if content.startswith(UTF16_MARKS) else "utf-8-sig", "replace")


def is_binary(start: bytes) -> bool:
    """Git's own test, except that UTF-16 is text."""
    return b"\0" in start[:8000] and not start.startswith(UTF16_MARKS)


def whole_lines(chunks: Iterable[bytes], ending: bytes = b"\n") -> Iterator[bytes]:
    """The same bytes, regrouped so that no line is split between two pieces."""
    held: list[bytes] = []
    for chunk in chunks:
        if end := chunk.rfind(ending) + 1:
            yield b"".join([*held, chunk[:end]])
            held = []
        held.append(chunk[end:])
    if rest := b"".join(held):
        yield rest


def printable(text: str) -> str:
    """One line that a terminal shows as it is: control and invisible characters are escaped."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c == "\t" else ascii(c)[1:-1] for c in text)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def nearest(name: str, options: Iterable[str], count: int = 1) -> list[str]:
    """The options most like `name`, whatever their letter case."""
    from difflib import get_close_matches

    folded = {option.lower(): option for option in options if option != name}
    return [folded[match] for match in get_close_matches(name.lower(), folded, count, 0.7)]


def did_you_mean(name: str, options: Iterable[str]) -> str:
    """A suggestion to end a message with, or nothing."""
    return "".join(f"; did you mean {match}?" for match in nearest(name, options))
