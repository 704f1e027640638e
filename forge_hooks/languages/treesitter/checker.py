"""What each language that tree-sitter reads must provide, and the questions that they all ask."""

from __future__ import annotations

import os
import re
from functools import cached_property

from forge_hooks.core.changed_file import PARSE_LIMIT
from forge_hooks.core.grammars import parse
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import upward
from forge_hooks.core.text import decode
from forge_hooks.languages import grammar_of
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.languages.treesitter.nodes import errors_in, line_of, occurrences
from forge_hooks.languages.words import WordSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import ClassVar, Self

    from tree_sitter import Node

    from forge_hooks.core.snapshot import Snapshot
    from forge_hooks.languages.model.candidates import Candidate
    from forge_hooks.languages.protocols import FileKinds
    from forge_hooks.languages.treesitter.focus import Focus


class Checker:
    """One language's view of one snapshot."""

    SUFFIXES: ClassVar[tuple[str, ...]]

    def __init__(self, snapshot: Snapshot, files: FileKinds) -> None:
        self.snapshot = snapshot
        self.files = files
        self.globs = [f"*{ending}" for ending in self.SUFFIXES]
        self.lost: dict[str, list[str]] = {}  # each word that the change removes, with its owners

    def offers(self, path: str) -> set[tuple[str, str]]:
        """What others can rely on in a file: each word, with its type or a description."""
        raise NotImplementedError

    def altered(self, path: str, before: Self) -> set[tuple[str, str]]:
        """What a file still offers, but so changed that its users need another look."""
        return set()

    def unread(self, path: str) -> str:
        """Why a part of the file cannot be checked. Empty if all of it can."""
        root = self.tree(path)
        if not root.has_error:
            return ""
        return f"the code around line {line_of(next(errors_in(root)))} could not be parsed"

    def is_built(self, path: str) -> bool:
        """Whether a tool wrote the file, so that nobody answers for its faults."""
        return False

    def look_ahead(self, path: str, focus: Focus) -> None:
        """Begin the searches that `faults` will wait for."""

    def faults(self, path: str, focus: Focus) -> Iterable[Candidate]:
        raise NotImplementedError

    @cached_property
    def project(self) -> FileTree:
        return FileTree(self.snapshot.entries, self.snapshot.read)

    @remembered
    def source(self, path: str) -> bytes:
        """A file as UTF-8. One that is missing or too large to parse is empty."""
        content = self.snapshot.read(path) or b""
        return decode(content).encode() if len(content) <= PARSE_LIMIT else b""

    @remembered
    def tree(self, path: str) -> Node:
        return parse(grammar_of(path) or "", self.source(path))

    @remembered
    def tokens(self, path: str, word: str) -> list[Node]:
        """Each place in a file's code where this word stands."""
        return list(occurrences(self.tree(path), word))

    def mentioning(self, word: str, *globs: str) -> list[str]:
        """The files that hold a word: those that `globs` name, or else the language's own."""
        return self.search(*(globs or self.globs)).files_with(word)

    @remembered
    def search(self, *globs: str) -> WordSearch:
        return WordSearch(self.snapshot, globs, self.snapshot.read, searches_by_git=16)

    def matches(self, path: str, pattern: bytes, word: str, *signs: bytes) -> bool:
        """Whether a file matches a pattern in which each `%b` is the word.

        No match can lack all of the `signs`, so a file without one spares compiling the pattern.
        """
        if signs and not self._holds_any(path, signs):
            return False
        return bool(re.search(fill(pattern, word), self.source(path)))

    @remembered
    def _holds_any(self, path: str, signs: tuple[bytes, ...]) -> bool:
        return any(sign in self.source(path) for sign in signs)

    @remembered
    def is_written(self, word: str, pattern: bytes, *globs: str) -> bool:
        """Whether any such file matches a pattern, in which each `%b` is the word."""
        filled = fill(pattern, word)
        return any(re.search(filled, self.source(path)) for path in self.mentioning(word, *globs))

    def is_out_of_sight(self, *paths: str) -> bool:
        """Whether a missing file may be there all the same: built, linked or in a submodule."""
        for folder in (above for path in paths for above in upward(path)):
            if folder == ".." or folder.startswith("/") or folder in self.project:
                return True
        return bool(self.snapshot.repo.ignored(paths, even_tracked=True))


def fill(pattern: bytes, word: str) -> bytes:
    """The pattern with this word, taken literally, in place of each `%b`."""
    return pattern.replace(b"%b", os.fsencode(re.escape(word)))
