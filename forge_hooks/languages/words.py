"""Which files hold a word, at a cost that does not grow with the number of words asked about."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from forge_hooks.core.snapshot import Pending, Snapshot
from forge_hooks.core.text import is_binary

EXCLUDE = ":(exclude)"


class WordSearch:
    """Git answers the first few questions. After those, reading every file once is quicker."""

    def __init__(
        self,
        snapshot: Snapshot,
        globs: Sequence[str],
        read: Callable[[str], bytes | None],
        *,
        searches_by_git: int,
    ) -> None:
        self._snapshot = snapshot
        self._globs = globs
        self._read = read
        self._searches_by_git = searches_by_git
        self._answers: dict[str, list[str]] = {}
        self._begun: dict[str, Pending] = {}

    def begin(self, word: str) -> None:
        """Set git to look for a word that will be asked about."""
        if word not in self._begun:
            self._begun[word] = self._snapshot.start_grep([word], self._globs)

    def files_with(self, word: str) -> list[str]:
        if word not in self._answers:
            is_indexed = word.isascii() and word.isidentifier()
            if is_indexed and len(self._answers) >= self._searches_by_git:
                return self._index.get(word.encode(), [])
            self.begin(word)
            self._answers[word] = self._begun.pop(word)()
        return self._answers[word]

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        signs = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) != "_")
        separators = bytes.maketrans(signs, b" " * len(signs))
        index: dict[bytes, list[str]] = {}
        for path in self._paths():
            content = self._read(path) or b""
            if not is_binary(content):
                for word in set(content.translate(separators).split()):
                    index.setdefault(word, []).append(path)
        return index

    def _paths(self) -> list[str]:
        """The files that git would search."""
        from fnmatch import filter as matching

        paths = list(self._snapshot.entries)
        wanted: set[str] = set()
        for glob in self._globs:
            if glob.startswith(EXCLUDE):
                wanted.difference_update(matching(paths, glob.removeprefix(EXCLUDE)))
            else:
                wanted.update(matching(paths, glob))
        return sorted(wanted)
