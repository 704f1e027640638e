"""A secret at its place in a file. Its value stays in memory, and only a digest goes further."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import pbkdf2_hmac

from forge_hooks.core.changed_file import ADDED, ChangedFile
from forge_hooks.core.config import Config
from forge_hooks.core.diff import DiffEntry
from forge_hooks.core.secrets import known
from forge_hooks.core.secrets.hit import Hit
from forge_hooks.core.secrets.masking import MASK, mask
from forge_hooks.core.secrets.values import is_wordless
from forge_hooks.core.snapshot import PLAIN_MODE, Snapshot
from forge_hooks.core.text import decode

REACH = 2000  # how much of a long line is kept on either side, for allowlists to match
HEADER_REACH = 600
DOCSTRING_REACH = 20_000
SHOWN = 60
GUESSABLE_LENGTH = 16
SLOW_ROUNDS = 20_000


class Message(ChangedFile):
    """Stands for the message of a commit or a tag, which is judged like a new file."""

    def __init__(self, nothing: Snapshot, owner: str) -> None:
        super().__init__(
            DiffEntry(ADDED, "COMMIT_EDITMSG", PLAIN_MODE), nothing, nothing, Config({})
        )
        self.owner = owner  # "commit" or "tag"


class Leak:
    """A secret with the text around it. `commit` is set when it was found in the history.

    `lead` and `trail` are the text on either side; `before` and `after`, the rest of its line.
    """

    def __init__(self, hit: Hit, text: bytes, line: int, file: ChangedFile, commit: str) -> None:
        self.hit = hit
        self.file = file
        self.commit = commit
        self.value = text[hit.start : hit.end]
        self.line = line
        self.last_line = line + self.value.count(b"\n")
        self.lead = text[max(hit.start - REACH, 0) : hit.start]
        self.in_docstring = file.path.endswith(".py") and _in_docstring(text, hit.start)
        # Other scanners place a key at its header, and that is where people mark it.
        header = self.lead.rfind(b"BEGIN ", -HEADER_REACH) if hit.rule == "private-key" else -1
        start = len(self.lead) if header < 0 else header
        self.line -= self.lead.count(b"\n", start)
        self.before = self.lead[self.lead.rfind(b"\n", 0, start) + 1 :]
        self.trail = text[hit.end : hit.end + REACH]
        self.after = self.trail.partition(b"\n")[0].rstrip(b"\r")

    @property
    def whole_line(self) -> bytes:
        return self.before + self.value + self.after

    @cached_property
    def digest(self) -> str:
        """A hash of the path and the value. Ids show it in logs, so a short value's is slow."""
        rounds = SLOW_ROUNDS if len(self.value) < GUESSABLE_LENGTH else 1
        value = b"".join(self.value.split())  # a key is the same whatever its line endings
        return pbkdf2_hmac("sha256", value, os.fsencode(self.file.path), rounds).hex()

    def excerpt(self) -> str:
        """The line up to the secret, masked. The rest is left out: it may hold a second half."""
        lead, newline, _ = self.before.partition(b"\n")
        masked = re.sub(r"[\w+/-]{12,}", _mask_if_random, mask(decode(lead[-8 * SHOWN :])))
        shown = masked if len(masked) <= SHOWN else "..." + masked[-SHOWN:]
        closing = self.after[:1] if self.after[:1] in b"\"'`" and not newline else b""
        return shown.rstrip("\r") + (MASK + closing).decode()


def _in_docstring(text: bytes, position: int) -> bool:
    """Whether the nearest triple quote opens the first statement of a block or of the file."""
    before, quote, _ = text[max(position - DOCSTRING_REACH, 0) : position].rpartition(b'"""')
    return bool(quote) and before.removesuffix(b"r").rstrip()[-1:] in b":"


def _mask_if_random(found: re.Match[str]) -> str:
    return MASK.decode() if is_wordless(found[0].encode()) else found[0]


def locate(
    hits: Iterable[Hit], text: bytes, line: int, file: ChangedFile, commit: str
) -> Iterator[Leak]:
    """A leak for each of the ordered hits in `text`, which starts at `line`.

    Each value is remembered, so that every later report masks it.
    """
    position = 0
    for hit in hits:
        line += text.count(b"\n", position, hit.start)
        position = hit.start
        known.remember_hit(hit, text)
        yield Leak(hit, text, line, file, commit)
