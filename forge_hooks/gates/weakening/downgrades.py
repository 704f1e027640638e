"""What may make a loss right, though we cannot tell. A loss in doubt only warns.

Either the test still checks the code in another way, or the code has lost what it checked.
"""

from __future__ import annotations

from forge_hooks.core.english import FUNCTION_WORDS
from forge_hooks.core.text import clip
from forge_hooks.gates.weakening.removed_code import RemovedCode
from forge_hooks.languages.model.assertions import PARTIAL, VAGUE, Assertion
from forge_hooks.languages.model.atoms import (
    HALF,
    MOST,
    NOTHING,
    Atoms,
    identifiers,
    literal,
    names,
    share,
    texts,
    words,
)
from forge_hooks.project.tests.catalog import Test
from forge_hooks.project.tests.matching import GUARDED, REMOVED, REWRITTEN, Match
from forge_hooks.project.tests.revision import Revision

MAY_BE_THE_SAME = "though it was rewritten and may check the same"
FOLLOWS = "though it still pins the result"
REPLACED = "though another test may now do that work"
SET_UP = "though that was only a step on the way to its result"
MISSING_TOOL = "which is that a tool it uses is missing"
# Waivers hold ids from when these losses were errors, and so had no reason in their wording.
NOT_IN_ID = (FOLLOWS, REPLACED, SET_UP, MISSING_TOOL)
ALL_IS_WELL = frozenset(map(literal, (0, 200, None)))  # as an exit code, a status or an error
STEM_LENGTH = 6
FRESH_ATOMS = 4  # from this many new names and values, a test is being rewritten


class Downgrades:
    """Each method returns the reason, as the end of a sentence, or nothing."""

    def __init__(self, revision: Revision, removed: RemovedCode) -> None:
        self.revision = revision
        self.removed = removed

    def about_test(self, old: Test) -> str:
        """Why deleting this test may be right."""
        heirs = self.revision.gainers_near(old)
        for new in heirs:
            if self.revision.may_replace(new, old) and _succeeds(new, old):
                return f"though {new.title} may stand in for it"
        in_title = {
            name for name in names(old.body.atoms) if share(words(name), old.purpose) >= HALF
        }
        reason = self._about_code(old, old.distinctive_atoms | in_title, old.topics)
        return reason or (REPLACED if any(self._replaces(new, old) for new in heirs) else "")

    def about_assertion(self, match: Match, old: Test, new: Test) -> str:
        """Why weakening this assertion may be right."""
        if match.how == REWRITTEN or (match.how == REMOVED and _is_rewritten(old, new)):
            return MAY_BE_THE_SAME
        if match.now and match.now.reach.fault:
            return ""
        reason = self._about_code(old, NOTHING if match.now else old.body.atoms - new.body.atoms)
        if reason:
            return reason
        if match.now and match.how != GUARDED:
            return FOLLOWS if self._still_pins(match.was, match.now) else ""
        if self._has_moved(match.was, old):
            return REPLACED
        return SET_UP if _is_set_up(match.was, old, new) else ""

    def about_cases(self, old: Test, new: Test) -> str:
        """Why dropping rows of this test's table may be right."""
        was = frozenset(old.body.cases)
        now = frozenset(new.body.cases)
        if len(now - was) > max(len(now) * HALF, 1):
            return "though its table was rewritten"
        return self._about_code(old, old.body.atoms - new.body.atoms)

    def about_skip(self, old: Test, new: Test) -> str:
        """Why skipping this test may be right: it looks for a tool that was in use before."""
        if not new.runs or any(skip.expects_failure or skip.by_default for skip in new.skips):
            return ""
        used = words(*old.body.atoms)
        tools = new.tools - old.tools
        is_used = any(words(tool) & used or self.removed.is_in_code(tool) for tool in tools)
        return MISSING_TOOL if is_used else ""

    def _replaces(self, new: Test, old: Test) -> bool:
        """Whether `new` takes up the topic of `old`: where that stood, or now that code is lost."""
        if new.strength < min(old.strength, PARTIAL):
            return False
        if self.revision.is_in_place_of(new, old):
            shared = _stems(old.purpose - FUNCTION_WORDS) & _stems(new.purpose)
            return bool(shared) and share(names(old.body.atoms), new.body.atoms) >= HALF
        topics = _stems(old.topics or old.purpose)
        spoken = _stems(words(new.name, *texts(new.body.atoms)))
        return self.removed.loses_code and share(topics, spoken) > HALF

    def _has_moved(self, was: Assertion, old: Test) -> bool:
        """Whether another test has gained it word for word. `status == 200` stands in too many."""
        is_rare = any(text in was.text for text in texts(was.atoms & old.distinctive_atoms))
        gains = (self.revision.gains[test] for test in self.revision.gainers_near(old))
        return is_rare and any(now.wording() == was.wording() for each in gains for now in each)

    def _still_pins(self, was: Assertion, now: Assertion) -> bool:
        """Whether a looser check wants much of the old text, or something new to the code.

        `name == "Server"` may become `name.startswith("Server-")`, or an error that is now raised.
        """
        if now.strength < PARTIAL or now.slack > was.slack:
            return False
        wanted = words(*texts(was.expected))
        is_text = not all(map(str.isdigit, wanted))  # `total <= 380` keeps its number too
        kept = share(wanted, words(*now.expected)) if is_text else 0
        was_a_part = bool(was.sought)
        keeps_text = (was_a_part and kept >= HALF) or (kept >= MOST and self.removed.changes_code)
        fresh = identifiers(" ".join(now.expected)) - identifiers(" ".join(was.atoms))
        is_named = bool(now.sought or names(now.expected))  # and not a bound
        return keeps_text or (is_named and self.removed.adds_any(fresh))

    def _about_code(self, old: Test, atoms: Atoms, topics: Atoms = NOTHING) -> str:
        subject = self.removed.reduced(atoms, topics)
        if subject:
            return f"along with some code about `{clip(subject, 40)}`"
        return "as an earlier commit is undone" if self.removed.is_undone(old.path) else ""


def _is_rewritten(old: Test, new: Test) -> bool:
    """Whether the test makes firm claims about much that is new in it, and keeps its subject."""
    fresh = new.body.atoms - old.body.atoms
    has_claim = any(check.strength > VAGUE and check.atoms & fresh for check in new.body.assertions)
    keeps_subject = share(names(old.body.atoms), new.body.atoms) >= HALF
    return len(fresh) >= FRESH_ATOMS and has_claim and keeps_subject


def _is_set_up(was: Assertion, old: Test, new: Test) -> bool:
    """Whether the test went on to a further step, and still checks what comes of that.

    In `add(1); assert due() == 1; add(2); assert due() == 3` both are results.
    """
    checks = old.function.body.assertions
    calls = old.function.body.calls
    start = min((call.line for call in calls if call.name in was.helpers), default=was.line)
    steps = {call.line for call in calls} - {line for check in checks for line in check.lines}
    kept = {now.wording() for now in new.body.assertions if not now.reach.guarded}
    results = [
        check
        for check in checks
        if check.strength > VAGUE and check.wording() in kept
        if any(start < step < check.line for step in steps)
    ]
    is_a_result = any(names(was.subject) <= check.subject for check in results)
    return bool(results) and (was.expected <= ALL_IS_WELL or not is_a_result)


def _succeeds(new: Test, old: Test) -> bool:
    """Whether `new` has much the same title and content as `old`, and checks as firmly."""
    wording = [words(test.title, *test.distinctive_atoms) for test in (old, new)]
    made_of = max(share(*wording), share(names(old.body.atoms), new.body.atoms))
    # A table may take in several tests, and with them what sets their titles apart.
    title = old.purpose if new.body.cases else old.topics or old.purpose
    titled = share(_stems(title), _stems(new.purpose))
    return min(made_of, titled) >= HALF and new.strength >= min(old.strength, PARTIAL)


def _stems(title: Atoms) -> Atoms:
    return frozenset(word[:STEM_LENGTH] for word in title)
