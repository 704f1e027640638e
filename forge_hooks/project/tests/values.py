"""An expected value before and after a change, and the words in which the two differ."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

from forge_hooks.core.text import words_in

# A number such as -1,204.50, a word, or a sign such as `$`.
TERM = r"(?<![\w.])-?\d+(?:[.,]\d+)*|\d+|[^\W\d]+|[$\xa2-\xa5\u20a0-\u20bf]"
MOST_PAIRED = 200  # rows or lines, since each is compared with every other


class Expectation:
    """What a test or a snapshot expected, and what it expects now. Either may be empty."""

    def __init__(self, path: str, line: int | None, test: str, old: str, new: str) -> None:
        self.path = path
        self.line = line
        self.test = test
        self.old = old
        self.new = new
        self.lost = terms(old) - terms(new)
        self.gained = terms(new) - terms(old)
        self.may_be_inputs = False  # as in a row of a table
        self.may_still_hold = False  # nothing shows that the old test would fail
        self.is_unexplained = False  # a test or a check is gone, and the change does not show why


def terms(text: str) -> frozenset[str]:
    """Its numbers, and its words in lower case."""
    found: set[str] = set()
    for term in re.findall(TERM, text):
        is_name = term.isascii() and term.isidentifier()
        found.update(words_in(term) if is_name else [term.lower()])
    return frozenset(found)


def most_alike(
    lost: Iterable[frozenset[str]], gained: Iterable[frozenset[str]]
) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """Pairs that have members in common, from the most to the fewest. None is paired twice."""
    olds, news = (sorted(sets, key=sorted)[:MOST_PAIRED] for sets in (lost, gained))
    pairs = [(old, new) for old in olds for new in news if old & new]
    taken: set[frozenset[str]] = set()
    for old, new in sorted(pairs, key=lambda pair: -len(pair[0] & pair[1])):
        if taken.isdisjoint((old, new)):
            taken |= {old, new}
            yield old, new


def changed_lines(old: str, new: str) -> list[tuple[str, str]]:
    """Each line of a text that changes, with what takes its place. Line endings do not count."""
    was = old.splitlines()
    now = new.splitlines()
    lost = {terms(line): line for line in Counter(was) - Counter(now)}
    gained = {terms(line): line for line in Counter(now) - Counter(was)}
    if not (lost or gained):  # only their order may differ
        return list(islice((pair for pair in zip(was, now, strict=True) if pair[0] != pair[1]), 1))
    pairs = [(lost.pop(a), gained.pop(b)) for a, b in most_alike(lost, gained)]
    pairs += zip_longest(lost.values(), gained.values(), fillvalue="")
    return [pair for pair in pairs if terms("".join(pair))] or pairs  # a lone `}` says nothing
