"""One file of a change: its two versions, and the lines that are new."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter

from forge_hooks.core.config import Config
from forge_hooks.core.diff import DiffEntry
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import UTF16_MARKS, decode, searchable

PARSE_LIMIT = 2_000_000  # larger source files are not parsed
EVERY_LINE = range(1, 1 << 62)
ADDED = "A"
MODIFIED = "M"
DELETED = "D"
RENAMED = "R"
_START = attrgetter("start")
_STOP = attrgetter("stop")


class ChangedFile:
    """Lines are numbered from 1 and end at a line feed, as git counts them."""

    def __init__(self, entry: DiffEntry, before: Snapshot, after: Snapshot, config: Config) -> None:
        self.status = MODIFIED if entry.status == "T" else entry.status
        self.path = entry.path
        self.old_path = entry.old_path
        self.mode = entry.mode
        self.config = config
        self._entry = entry
        self.before = before
        self.after = after

    @property
    def is_regular(self) -> bool:
        """Neither deleted, a symlink nor a submodule."""
        return self.status != DELETED and self.mode.startswith("100")

    @cached_property
    def content(self) -> bytes | None:
        """The new bytes; None when the file is not regular or is over `PARSE_LIMIT`."""
        return _small(self.chunks()) if self.is_regular else None

    @cached_property
    def old_content(self) -> bytes | None:
        """The old bytes; None when the file is new or was over `PARSE_LIMIT`."""
        return None if self.status == ADDED else _small(self.before.chunks(self.old_path))

    @cached_property
    def added(self) -> list[range]:
        """The new lines, in order. A new file gives `EVERY_LINE`, which has no useful end."""
        if not self.is_regular:
            return []
        if self.status == ADDED:
            return [EVERY_LINE]
        if self._entry.added is not None:
            return self._entry.added
        old = searchable(self.before.chunks(self.old_path) or ())
        return _lines_not_in(old, searchable(self.chunks()))

    def adds(self, first: int, last: int | None = None) -> bool:
        """Whether this line, or any from `first` to `last`, is new."""
        return overlaps(self.added, first, last or first)

    def may_add(self, *texts: bytes) -> bool:
        """Whether a new line may hold one of these."""
        return any(text in block for block in self.new_lines() for text in texts)

    def new_lines(self) -> Iterable[bytes]:
        """`added_text` without the numbers, for which unidiff must load. A merge may give more."""
        hunks = self._entry.hunks
        if not hunks or self.content is None or not _is_plain(self.content):
            return (block for _, block in self.added_text())
        return [b"".join(line[1:] + b"\n" for line in hunks.split(b"\n") if line[:1] == b"+")]

    def keep_only(self, spans: list[range]) -> None:
        """Narrow the new lines to those that are also in `spans`."""
        self.added = [
            range(max(own.start, other.start), min(own.stop, other.stop))
            for own in self.added
            for other in spans[_positions(spans, own.start, own.stop - 1)]
        ]

    def added_text(self) -> Iterator[tuple[int, bytes]]:
        """Runs of whole new lines, each with its first line's number, in bounded memory.

        UTF-16 arrives as UTF-8. A binary file gives nothing.
        """
        spans = iter(self.added)
        line = 1
        span = next(spans, None)
        for block in self.text_blocks() if span else ():
            end = line + block.count(b"\n") + (not block.endswith(b"\n"))
            lines: list[bytes] = []
            while span and span.start < end:
                first = max(span.start, line)
                last = min(span.stop, end)
                if (first, last) == (line, end):
                    yield line, block
                else:
                    lines = lines or block.split(b"\n")
                    yield first, b"\n".join(lines[first - line : last - line]) + b"\n"
                if span.stop > end:
                    break
                span = next(spans, None)
            line = end

    def text_blocks(self) -> Iterator[bytes]:
        """The whole new version as runs of whole lines, read as `added_text` reads it."""
        return searchable(self.chunks() if self.content is None else [self.content])

    def chunks(self) -> Iterator[bytes]:
        """The new bytes piece by piece, whatever their size."""
        blob = self._entry.blob
        # To find a rename, git hashes a file of the work tree, and does not store it.
        chunks = (self.after.repo.chunks(blob) if blob else None) or self.after.chunks(self.path)
        if chunks is None:
            raise Incomplete(f"{self.path} could not be read")
        return chunks

    def __repr__(self) -> str:
        return f"<{self.status} {self.path}>"


def overlaps(spans: Sequence[range], first: int, last: int) -> bool:
    """Whether any of the spans, which are in order, holds a line from `first` to `last`."""
    index = bisect_right(spans, first, key=_STOP)
    return index < len(spans) and spans[index].start <= last


def _positions(spans: Sequence[range], first: int, last: int) -> slice:
    """The part of the ordered spans that holds lines from `first` to `last`."""
    return slice(bisect_right(spans, first, key=_STOP), bisect_right(spans, last, key=_START))


def _is_plain(content: bytes) -> bool:
    """Whether `searchable` leaves the bytes as git's patch shows them."""
    return b"\0" not in content and not content.startswith(UTF16_MARKS)


def _small(chunks: Iterable[bytes] | None) -> bytes | None:
    if chunks is None:
        return None
    content = b""
    for chunk in chunks:
        content = content + chunk
        if len(content) > PARSE_LIMIT:
            return None
    return content


def _lines_not_in(old: Iterable[bytes], new: Iterable[bytes]) -> list[range]:
    """The new lines, by a diff in linear time, for files that git gives no lines for."""
    from collections import Counter

    def hashes(blocks: Iterable[bytes]) -> Iterator[int]:
        lines = (line for block in blocks for line in block.removesuffix(b"\n").split(b"\n"))
        return (hash(line.removesuffix(b"\r")) for line in lines)  # a checkout may add the CR

    unused = Counter(hashes(old))
    spans = list[range]()
    for number, line in enumerate(hashes(new), 1):
        if unused[line]:
            unused[line] -= 1
        else:
            first = spans.pop().start if spans and spans[-1].stop == number else number
            spans.append(range(first, number + 1))
    return spans


def lines_at(snapshot: Snapshot, path: str, numbers: set[int]) -> dict[int, str]:
    """The text of these lines of a file."""
    found = {}
    first = 1
    for block in searchable(snapshot.chunks(path) or ()):
        lines = block.split(b"\n")
        for number in numbers:
            if first <= number < first + len(lines):
                found[number] = decode(lines[number - first]).rstrip("\r")
        first = first + len(lines) - 1
        if first > max(numbers):
            break
    return found
