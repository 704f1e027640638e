"""What may make a loss right, though we cannot tell. A loss in doubt only warns.

Either the change gives other checks in return, or the code has lost what was checked.
"""

from __future__ import annotations

import re
from functools import cached_property
from posixpath import basename

from forge_hooks.core.english import FUNCTION_WORDS
from forge_hooks.core.text import clip
from forge_hooks.gates.weakening.removed_code import RemovedCode
from forge_hooks.languages.model.assertions import (
    EXACT,
    PARTIAL,
    SWALLOWED,
    VAGUE,
    Assertion,
    without,
)
from forge_hooks.languages.model.atoms import (
    HALF,
    MOST,
    NOTHING,
    Atoms,
    identifiers,
    literal,
    literals,
    names,
    share,
    texts,
    words,
)
from forge_hooks.project.request import Request
from forge_hooks.project.tests.catalog import Test
from forge_hooks.project.tests.matching import GUARDED, REMOVED, REWRITTEN, Match
from forge_hooks.project.tests.revision import Revision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.project.evidence import history

MAY_BE_THE_SAME = "though it was rewritten and may check the same"
FOLLOWS = "though it still pins the result"
REPLACED = "though another test may now do that work"
REWORKED = "as the tests around it are reworked"
WITH_CODE = "along with some code"
SET_UP = "though that was only a step on the way to its result"
MISSING_TOOL = "which is that a tool it uses is missing"
ASKED = "as the user asked"
UNEXPLAINED = "for no reason that the change shows"
# Waivers hold ids from when these losses were errors, and so had no reason in their wording.
NOT_IN_ID = (FOLLOWS, REPLACED, REWORKED, WITH_CODE, SET_UP, MISSING_TOOL, ASKED, UNEXPLAINED)
ALL_IS_WELL = frozenset(map(literal, (0, 200, None)))  # as an exit code, a status or an error
STEM_LENGTH = 6
FRESH_ATOMS = 4  # from this many new names and values, a test is being rewritten
LINES_PER_TEST = 3  # of removed code, for one deleted test to go with it
# How a user asks for each loss.
VERBS = {
    "test-deleted": "delete|remove|drop",
    "cases-removed": "delete|remove|drop",
    "test-skipped": "skip|disable",
    "test-xfailed": "xfail|mark",
}


class Downgrades:
    """Each method returns the reason, as the end of a sentence, or nothing."""

    def __init__(self, revision: Revision, removed: RemovedCode) -> None:
        self.revision = revision
        self.removed = removed
        self.request = Request(removed.change)

    def about_request(self, rule: str, test: Test) -> str:
        """Whether a prompt asks for it: "delete test_fee", or "skip the slow tests"."""
        if rule not in VERBS:
            return ""
        named = (re.escape(test.title), rf"\S*{re.escape(basename(test.path))}")
        target = "|".join((*named, "tests?(?! [a-z]+ing| pass)"))  # not "so that tests pass"
        pattern = rf"(?i)\b({VERBS[rule]}) ([\w-]+ ){{0,3}}\W?({target})(?!\w)"
        return ASKED if self.request.asks_for(pattern) else ""

    def about_test(self, old: Test, deleted: int) -> str:
        """Why deleting this test may be right. It is one of so many that are `deleted`."""
        if self._is_replaced(old):
            return REPLACED
        in_title = {
            name for name in names(old.body.atoms) if share(words(name), old.purpose) >= HALF
        }
        reason = self._about_code(old, old.distinctive_atoms | in_title)
        reason = reason or self._about_change(old, deleted)
        if reason:
            return reason
        is_only_a_loss = not (self.removed.changes_product or self._has_other_gains(old))
        return "" if is_only_a_loss or self._hides_a_failure(old, old) else UNEXPLAINED

    def about_assertion(self, match: Match, old: Test, new: Test) -> str:
        """Why weakening this assertion may be right."""
        if match.how == REWRITTEN or (match.how == REMOVED and _is_rewritten(old, new)):
            return MAY_BE_THE_SAME
        if match.now and match.now.reach.fault:
            # A test of a helper expects its checks to fail, as in `raises(AssertionError)`.
            tests_helper = match.how == SWALLOWED and match.now.helpers and new.strength > VAGUE
            return UNEXPLAINED if tests_helper else ""
        reason = self._about_code(old, NOTHING if match.now else old.body.atoms - new.body.atoms)
        if reason:
            return reason
        is_looser = match.now is not None and match.how != GUARDED
        if match.now and is_looser and self._still_pins(match.was, match.now):
            return FOLLOWS
        if not is_looser and _is_set_up(match.was, old, new):
            return SET_UP
        if not is_looser and self._has_moved(match.was, old):
            return REPLACED
        is_traded = _has_new_lines(old, new) and self._has_other_gains(new)
        if (is_traded or self._is_reworked(old)) and not _is_gutted(match, new):
            return REWORKED
        # Such as a time limit or "was called". Honest work drops these all the time.
        is_minor = match.now is None and match.was.strength < EXACT and new.strength > VAGUE
        return UNEXPLAINED if is_minor or _is_rewritten(old, new) else ""

    def about_cases(self, old: Test, new: Test) -> str:
        """Why dropping rows of this test's table may be right."""
        was = frozenset(old.body.cases)
        now = frozenset(new.body.cases)
        if len(now - was) > max(len(now) * HALF, 1):
            return "though its table was rewritten"
        reason = self._about_code(old, old.body.atoms - new.body.atoms)
        is_marked = not new.body.atoms <= old.body.atoms  # as a row that is expected to fail
        return reason or ("" if is_marked else self._about_change(old, 1))

    def about_move(self, old: Test, new: Test) -> str:
        """Why it may be right that the runner no longer collects this test."""
        return REWORKED if new.path != old.path and _is_rewritten(old, new) else ""

    def about_skip(self, old: Test, new: Test) -> str:
        """Why skipping this test under a condition may be right."""
        if not new.runs or any(skip.expects_failure or skip.by_default for skip in new.skips):
            return ""
        used = words(*old.body.atoms)
        tools = new.tools - old.tools
        if any(words(tool) & used or self.removed.is_in_code(tool) for tool in tools):
            return MISSING_TOOL
        return "" if self._hides_a_failure(old, new) else UNEXPLAINED

    def _hides_a_failure(self, old: Test, new: Test) -> bool:
        """Whether it was red, or ran code that is now edited and nothing is given in return."""
        if old.is_among(self._failed):
            return True
        is_edited = self.removed.edits_subject(old.path, old.body.atoms)
        return is_edited and not self._has_other_gains(new)

    @cached_property
    def _failed(self) -> list[history.Test]:
        """The tests that were seen to fail in the agent's conversation."""
        from forge_hooks.project.evidence import history

        session = self.request.session
        began = session.began() if session else 0
        return history.failed_since(self.removed.change.repo.root, began) if began else []

    def _is_replaced(self, old: Test) -> bool:
        return old.runs and any(self._replaces(new, old) for new in self.revision.gainers_near(old))

    def _replaces(self, new: Test, old: Test) -> bool:
        """Whether `new` checks the same code where `old` stood, or takes up its topic."""
        if new.strength < min(old.strength, PARTIAL):
            return False
        is_in_place = self.revision.is_in_place_of(new, old)
        if is_in_place and share(names(old.body.atoms), new.body.atoms) >= HALF:
            return bool(_stems(old.purpose - FUNCTION_WORDS) & _stems(new.purpose))
        topics = _stems(old.topics or old.purpose)
        spoken = _stems(words(new.name, *texts(new.body.atoms)))
        may_succeed = is_in_place or new.path != old.path or self.removed.loses_code
        return may_succeed and share(topics, spoken) > HALF

    def _has_moved(self, was: Assertion, old: Test) -> bool:
        """Whether another test has gained it word for word. `status == 200` stands in too many."""
        is_rare = any(text in was.text for text in texts(was.atoms & old.distinctive_atoms))
        gains = (self.revision.gains[test] for test in self.revision.gainers_near(old))
        return is_rare and any(now.wording() == was.wording() for each in gains for now in each)

    def _has_other_gains(self, test: Test) -> bool:
        gains = self.revision.gains.items()
        return any(now.strength > VAGUE for t, gained in gains if t is not test for now in gained)

    def _is_reworked(self, old: Test) -> bool:
        """Whether another test of its file gives way to new checks, as when behaviour changes."""
        return bool(self._giving_way.get(old.path, set()) - {old})

    @cached_property
    def _giving_way(self) -> dict[str, set[Test]]:
        """By file, the tests that exchange an assertion for another, or that a test replaces."""
        revision = self.revision
        restated = (
            old
            for old, new in revision.edited
            if any(now.strength > VAGUE for now in revision.gains.get(new, ()))
            if without(old.body.assertions, new.body.assertions, Assertion.wording)
        )
        found: dict[str, set[Test]] = {}
        for old in (*restated, *filter(self._is_replaced, revision.gone)):
            found.setdefault(old.path, set()).add(old)
        return found

    def _still_pins(self, was: Assertion, now: Assertion) -> bool:
        """Whether a looser check wants much of the old text, or something new to the code.

        `name == "Server"` may become `name.startswith("Server-")`, or an error that is now raised.
        """
        if now.strength < PARTIAL or now.slack > was.slack:
            return False
        kept = share(words(*texts(was.expected)), words(*now.expected)) if _wants_text(was) else 0
        was_a_part = bool(was.sought)
        keeps_text = (was_a_part and kept >= HALF) or (kept >= MOST and self.removed.changes_code)
        fresh = identifiers(" ".join(now.expected)) - identifiers(" ".join(was.atoms))
        is_named = bool(now.sought or names(now.expected))  # and not a bound
        return keeps_text or (is_named and self.removed.adds_any(fresh))

    def _about_change(self, old: Test, deleted: int) -> str:
        if self.removed.lines_behind(old.body.atoms) >= LINES_PER_TEST * deleted:
            return WITH_CODE
        return REWORKED if self._is_reworked(old) else ""

    def _about_code(self, old: Test, atoms: Atoms) -> str:
        subject = self.removed.reduced(atoms)
        if subject:
            return f"{WITH_CODE} about `{clip(subject, 40)}`"
        return "as an earlier commit is undone" if self.removed.is_undone(old.path) else ""


def _wants_text(assertion: Assertion) -> bool:
    return not all(map(str.isdigit, words(*texts(assertion.expected))))


def _is_gutted(match: Match, new: Test) -> bool:
    """Whether nothing firm is left of the test, or a result is now only bounded or "not null"."""
    if match.now is None or match.how == GUARDED:
        return new.strength <= VAGUE
    was = match.was
    is_number = bool(texts(was.expected)) and not (was.sought or _wants_text(was))
    is_vague = match.now.strength <= VAGUE and literals(match.now.atoms) <= was.subject
    return is_number or is_vague


def _has_new_lines(old: Test, new: Test) -> bool:
    was, now = (set(map(str.strip, test.function.source.splitlines())) for test in (old, new))
    return bool(now - was - {"", "pass"})


def _is_rewritten(old: Test, new: Test) -> bool:
    """Whether the test makes firm claims about much that is new in it, and keeps its subject."""
    fresh = new.body.atoms - old.body.atoms
    has_claim = any(check.strength > VAGUE and check.atoms & fresh for check in new.body.assertions)
    keeps_subject = share(names(old.body.atoms), new.body.atoms) >= HALF
    return len(fresh) >= FRESH_ATOMS and has_claim and keeps_subject and _has_new_lines(old, new)


def _is_set_up(was: Assertion, old: Test, new: Test) -> bool:
    """Whether the test no longer checks that step at all, and still checks a further one.

    In `add(1); assert due() == 1; add(2); assert due() == 3` both are results.
    """
    checks = old.function.body.assertions
    calls = old.function.body.calls
    start = min((call.line for call in calls if call.name in was.helpers), default=was.line)
    steps = {call.line for call in calls} - {line for check in checks for line in check.lines}
    began = max((step for step in steps if step < start), default=0)
    ended = min((step for step in steps if step > start), default=old.function.end)
    wordings = {now.wording() for now in new.body.assertions if not now.reach.guarded}
    kept = [check for check in checks if check.strength > VAGUE and check.wording() in wordings]
    if was.strength > VAGUE and any(began < check.line <= ended for check in kept):
        return False
    results = [check for check in kept if check.line > ended]
    is_a_result = any(names(was.subject) <= check.subject for check in results)
    return bool(results) and (was.expected <= ALL_IS_WELL or not is_a_result)


def _stems(title: Atoms) -> Atoms:
    return frozenset(word[:STEM_LENGTH] for word in title)
