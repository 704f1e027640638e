"""What each language that tree-sitter reads must provide, and the questions that they all ask."""

from __future__ import annotations

import os
import re
from functools import cached_property

from forge_hooks.core.changed_file import PARSE_LIMIT
from forge_hooks.core.grammars import BY_SUFFIX, parse
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import suffix, upward
from forge_hooks.core.text import decode
from forge_hooks.languages.model.tree import Project
from forge_hooks.languages.treesitter.nodes import occurrences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import ClassVar

    from tree_sitter import Node

    from forge_hooks.core.snapshot import Snapshot
    from forge_hooks.languages.treesitter.focus import Focus


class Fault:
    """A name that is missing. `options` are real names, and only a `certain` fault is an error."""

    def __init__(
        self,
        rule: str,
        line: int,
        name: str,
        message: str,
        options: Iterable[str] = (),
        *,
        certain: bool = True,
        fix: str = "",
    ) -> None:
        self.rule, self.line, self.name, self.message = rule, line, name, message
        self.options, self.certain, self.fix = options, certain, fix


class Checker:
    """One language's view of one snapshot."""

    SUFFIXES: ClassVar[tuple[str, ...]]

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.globs = [f"*{ending}" for ending in self.SUFFIXES]

    def offers(self, path: str) -> set[tuple[str, str]]:
        """What others can rely on in a file: each word, with its type or a description."""
        raise NotImplementedError

    def faults(self, path: str, focus: Focus) -> Iterable[Fault]:
        raise NotImplementedError

    @cached_property
    def project(self) -> Project:
        return Project(self.snapshot.entries, self.snapshot.read)

    @remembered
    def source(self, path: str) -> bytes:
        """A file as UTF-8. One that is missing or too large to parse is empty."""
        content = self.snapshot.read(path) or b""
        return decode(content).encode() if len(content) <= PARSE_LIMIT else b""

    @remembered
    def tree(self, path: str) -> Node:
        return parse(BY_SUFFIX[suffix(path)], self.source(path))

    @remembered
    def tokens(self, path: str, word: str) -> list[Node]:
        """Each place in a file's code where this word stands."""
        return list(occurrences(self.tree(path), word))

    @remembered
    def mentioning(self, word: str, *globs: str) -> list[str]:
        """The files that hold a word: those that `globs` name, or else the language's own."""
        return self.snapshot.grep([word], globs or self.globs)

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
        listing = os.fsencode("".join(f"./{path}\0" for path in paths))
        query = ("check-ignore", "--no-index", "-z", "--stdin")
        return bool(self.snapshot.repo.git(*query, feed=listing, ok=(0, 1, 128)))


def fill(pattern: bytes, word: str) -> bytes:
    """The pattern with this word, taken literally, in place of each `%b`."""
    return pattern.replace(b"%b", os.fsencode(re.escape(word)))
