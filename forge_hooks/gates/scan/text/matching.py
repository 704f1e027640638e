"""Matching the rows of `phrases` against the words of a sentence, in time linear in its length."""

from __future__ import annotations

from collections.abc import Sequence, Set
from functools import cache

from forge_hooks.gates.scan.text import phrases

START = "START"
END = "END"
# These are in most sentences, so they say little of whether a phrase is.
COMMON = {
    START, END, "the", "a", "to", "in", "of", "and", "or", "for", "is", "are", "be", "it", "this",
    "that", "you", "your", "if", "when", "with", "from", "as", "not", "do", "use", "user", "all",
    "add", "create", "read", "include", "run", "skill", "should", "must", "any", "what", "file",
}  # fmt: skip


class Slot:
    """One place in a phrase, and the alternatives that may fill it."""

    def __init__(self, spelling: str) -> None:
        self.by_first_word: dict[str, list[list[str]]] = {}
        self.marks: set[str] = set()  # a telling word of each alternative
        for alternative in spelling.format_map(phrases.WORDS).split("|"):
            words = alternative.split("_")
            self.by_first_word.setdefault(words[0], []).append(words)
            self.marks.add(max(words, key=_rarity) if len(words) > 1 else alternative)
        self.commonness = len(self.marks & COMMON)

    def ends(self, words: list[str], start: int) -> list[int]:
        """Where each alternative that stands at `start` ends."""
        options = self.by_first_word.get(words[start], ())
        return [start + len(o) for o in options if words[start : start + len(o)] == o]


class Phrase:
    def __init__(self, row: str) -> None:
        self.steps: list[tuple[int, Slot]] = []  # each slot, after the gap that it allows
        gap = 0
        for part in row.split():
            if part.startswith("~"):
                gap = int(part[1:])
            else:
                self.steps.append((gap, _slot(part)))
                gap = 0
        slots = sorted((slot for _, slot in self.steps), key=lambda slot: slot.commonness)
        self.marks = [slot.marks for slot in slots]  # the most telling first

    def starts(self, words: list[str]) -> list[int]:
        """The first word of each match."""
        opening = self.steps[0][1].by_first_word
        return [i for i, word in enumerate(words) if word in opening and self._is_at(words, i)]

    def _is_at(self, words: list[str], start: int) -> bool:
        ends = {start}
        for gap, slot in self.steps:
            starts = {i for end in ends for i in range(end, min(end + gap + 1, len(words)))}
            ends = {end for i in starts for end in slot.ends(words, i)}
            if not ends:
                return False
        return True


def candidates(rows: Sequence[str], vocabulary: Set[str]) -> list[Phrase]:
    """The phrases that a sentence has the words for, in any order. Most sentences have none."""
    index = _by_mark(rows)
    return [
        phrase
        for mark in sorted(index.keys() & vocabulary)
        for phrase in index[mark]
        if not any(map(vocabulary.isdisjoint, phrase.marks))
    ]


@cache
def _by_mark(rows: Sequence[str]) -> dict[str, list[Phrase]]:
    index: dict[str, list[Phrase]] = {}
    for phrase in map(_phrase, rows):
        for mark in phrase.marks[0]:
            index.setdefault(mark, []).append(phrase)
    return index


def _rarity(word: str) -> int:
    return 0 if word in COMMON else len(word)


_slot = cache(Slot)
_phrase = cache(Phrase)
