"""Small helpers for text that comes from a repository and goes to a person or an agent."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from forge_hooks.core.errors import BadInput

UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# Three ASCII characters in UTF-16, and a line of ASCII that is not in UTF-16.
WIDE_RUN = rb"(?:[\t\n\r -~]\0){3}"
NARROW_LINE = rb"[\t -~]{16}(?:\r?\n(?!\0)|\r?\Z)"
LONG_LINE = 1000
LONGEST_WRITTEN_LINE = 5000
LONGEST_MEAN_LINE = 400
NOT_TEXT = rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]|\0{4}"


def decode(content: bytes, errors: str = "replace") -> str:
    """A file as text. Windows tools save UTF-16, and UTF-8 with a byte order mark."""
    return content.decode("utf-16" if content.startswith(UTF16_MARKS) else "utf-8-sig", errors)


def require_lossless(content: bytes | None, name: str) -> None:
    """Refuse to rewrite a file of which `decode` loses a part, such as a Latin-1 letter."""
    try:
        decode(content or b"", "strict")
    except UnicodeDecodeError:
        raise BadInput(f"{name} is not UTF-8; save it as UTF-8, and try again") from None


def is_binary(start: bytes) -> bool:
    """Git's own test, except that UTF-16 is text."""
    return b"\0" in start[:8000] and not start.startswith(UTF16_MARKS)


def is_minified(content: bytes) -> bool:
    """Whether it has a line that nobody would write, or as much text in a few lines."""
    lines = content.split(b"\n")
    if len(content) > max(LONGEST_WRITTEN_LINE, LONGEST_MEAN_LINE * len(lines)):
        return True
    return max(map(len, lines)) > LONGEST_WRITTEN_LINE


def is_bundle(content: bytes | None) -> bool:
    """Whether it is minified as a whole. Such a file only repeats its sources, and reads slowly."""
    long = [size for size in map(len, (content or b"").split(b"\n")) if size > LONG_LINE]
    return len(long) > 1 and 2 * sum(long) > len(content or b"")  # one may be an embedded image


def searchable(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A file's text as runs of whole lines, its ASCII in single bytes. A binary file gives none.

    One file may mix encodings: PowerShell's `>>` appends UTF-16 to anything, and a shell's appends
    ASCII to UTF-16. No decoder reads that, but without its NULs all of its ASCII is plain.
    """
    rest = iter(chunks)
    first = next(rest, b"")
    if first.startswith(UTF16_MARKS):
        return whole_lines(_from_utf16(chain([first], rest)))
    if is_binary(first) and not _is_text_with_nuls(first[:8000]):
        return iter(())
    return whole_lines(map(without_nuls, chain([first], rest)))


def without_nuls(content: bytes) -> bytes:
    return content.replace(b"\0", b"")


def _from_utf16(chunks: Iterator[bytes]) -> Iterator[bytes]:
    from codecs import getincrementaldecoder

    decoder = getincrementaldecoder("utf-16")("replace")
    for chunk in chunks:
        if re.search(NARROW_LINE, chunk):
            yield from map(without_nuls, chain([chunk], chunks))
        else:
            yield without_nuls(decoder.decode(chunk).encode())  # UTF-32 has the same mark


def _is_text_with_nuls(start: bytes) -> bool:
    """Whether this is unmarked UTF-16, or lines with stray NULs. Binary formats pad with runs."""
    if b"\0\0\0" not in start and re.search(WIDE_RUN, start):
        return True
    is_utf8 = "\ufffd" not in decode(start)[:-1]  # the last character may be cut in two
    return is_utf8 and b"\n" in start and not re.search(NOT_TEXT, start)


def whole_lines(chunks: Iterable[bytes], ending: bytes = b"\n") -> Iterator[bytes]:
    """The same bytes, regrouped so that no line is split between two pieces."""
    held: list[bytes] = []
    for chunk in chunks:
        end = chunk.rfind(ending) + 1
        if end:
            yield b"".join([*held, chunk[:end]])
            held = []
        held.append(chunk[end:])
    rest = b"".join(held)
    if rest:
        yield rest


def printable(text: str) -> str:
    """One line that a terminal shows as it is: control and invisible characters are escaped."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c == "\t" else ascii(c)[1:-1] for c in text)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(clip(name, 120) for name in names[:most]) + more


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


def words_in(text: str) -> list[str]:
    """`max` and `size` for each of `maxSize`, `MAX_SIZE` and "--max-size"."""
    import re

    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", text)]
