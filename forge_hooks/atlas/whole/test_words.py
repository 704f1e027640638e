"""The words that tests say.

A branch that calls `ask_prompt` is likelier to run under a test that says "prompt" than under one
that never does. Words are read from the files themselves, so strings count in every language.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

WORD = re.compile(r"[A-Z]{3,}(?![a-z])|[A-Za-z][a-z]{2,}")
TELLING = 0.3  # a word that a greater share of the tests say tells nothing


def words_of(text: str) -> set[str]:
    distinct = " ".join(set(text.split()))  # the pattern is slow, and tests repeat themselves
    return {word.lower().removesuffix("s") for word in set(WORD.findall(distinct))}


class Cues:
    """A set of tests is a mask, with one bit for each set of words in `said`."""

    def __init__(self, said: Sequence[set[str]]) -> None:
        saying: dict[str, int] = defaultdict(int)
        for bit, words in enumerate(said):
            for word in words:
                saying[word] |= 1 << bit
        most = len(said) * TELLING
        self._saying = {word: tests for word, tests in saying.items() if tests.bit_count() <= most}
        self._known: dict[str, int] = {}

    def for_name(self, name: str) -> int:
        """The tests that say a telling word of this name."""
        tests = self._known.get(name)
        if tests is None:
            tests = 0
            for word in words_of(name):
                tests |= self._saying.get(word, 0)
            self._known[name] = tests
        return tests
