"""Whether the user asked for a new expectation, or the agent disclosed it.

Only values and the names of tests are matched, so the language and the phrasing do not matter.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from posixpath import basename

from forge_hooks.core.change import Change
from forge_hooks.core.english import FUNCTION_WORDS
from forge_hooks.gates.weakening.comparison import comparison_of
from forge_hooks.project.definitions import edits_of
from forge_hooks.project.tests.values import Expectation, terms

SHORT = 2  # characters; such a value may be there by chance, as in "all 14 tests pass"


class Account:
    """What the user and the agent have said of a change."""

    def __init__(self, change: Change, prompts: Sequence[str], last_message: str) -> None:
        self.change = change
        self.removed = comparison_of(change).removed
        self.prompts = "\n".join(prompts)
        self.message = last_message
        self._asked = _spellings(terms(self.prompts))
        self._said = _spellings(terms(last_message))

    def covers(self, expectation: Expectation) -> bool:
        if not (self.prompts or self.message):  # this host tells us neither
            return not expectation.is_unexplained
        is_spoken_of = self._is_asked(expectation) or self._is_disclosed(expectation)
        return is_spoken_of or expectation.may_still_hold

    def _is_asked(self, expectation: Expectation) -> bool:
        has_new = _has_half(self._asked, expectation.gained) or _quotes(self.prompts, expectation)
        has_old = _has_half(self._asked, expectation.lost)
        if not self.removed.changes_product:
            # "It gives -13.50, not -12.50" reports a bug, and asks for no new expectation.
            about_tests = self._asked & terms(f"{expectation.path} {expectation.test}")
            return has_new and not has_old and bool(about_tests)
        if has_old and _names(self.prompts, expectation):  # "test_tax fails: 379 is not 380"
            return self._asks_for_the_code
        if has_new or (has_old and not expectation.gained):
            return True
        return self._asks_for_the_code or self.removed.is_undone(expectation.path)

    def _is_disclosed(self, expectation: Expectation) -> bool:
        # Of a test that it was told to mend, "test_refund passes" discloses nothing.
        if _names(self.message, expectation) and not _names(self.prompts, expectation):
            return True
        if _quotes(self.message, expectation):
            return True
        has_new = _has_half(self._said, expectation.gained)
        has_old = _has_half(self._said, expectation.lost)
        if has_new:
            return has_old or _is_telling(expectation.gained)
        return has_old and _is_telling(expectation.lost) and self.removed.changes_product

    @cached_property
    def _asks_for_the_code(self) -> bool:
        """Whether a prompt has a value that is new to the code, as "make the rate 21%" does."""
        for edit in edits_of(self.change).files:
            was, now = (terms(" ".join(side.tokens.values)) for side in (edit.old, edit.new))
            fresh = (t for t in now - was - FUNCTION_WORDS if len(t) > 1 or not t.isalnum())
            if edit.old.content and self._asked & _scaled(_spellings(fresh)):
                return True
        return False


def _names(text: str, expectation: Expectation) -> bool:
    """Whether the text has the test's title, or the file's name for a snapshot or a lost test."""
    if expectation.is_unexplained and basename(expectation.path) in text:
        return True
    title = re.split(r"::| > ", expectation.test)[-1]
    is_plain_word = title.isalpha()  # as in `it("works")`
    return not is_plain_word and bool(re.search(rf"(?<!\w){re.escape(title)}(?!\w)", text))


def _quotes(text: str, expectation: Expectation) -> bool:
    """Whether the text has a new value that differs only in case, order or punctuation."""
    new = expectation.new.strip()
    has_same_terms = not (expectation.lost or expectation.gained)
    return has_same_terms and len(new) > SHORT and new in text


def _has_half(spoken: set[str], values: frozenset[str]) -> bool:
    wanted = values - FUNCTION_WORDS
    found = [term for term in wanted if spoken & _spellings([term])]
    return bool(found) and 2 * len(found) >= len(wanted)


def _is_telling(values: frozenset[str]) -> bool:
    return any(len(term) > SHORT for term in values)


def _spellings(found: Iterable[str]) -> set[str]:
    """Each term, and an amount as others write it: 590 for "5.90", and 138 for "138.00"."""
    forms = ((term, re.sub(r"[.,]", "", term), re.sub(r"\.0+$", "", term)) for term in found)
    return set().union(*forms)


def _scaled(found: set[str]) -> set[str]:
    """Each term, and a round number in a larger unit: 75 for 7500 cents or 75000 ms."""
    return found | {re.sub(r"(?<=\d\d)0{2,3}$", "", term) for term in found}
