"""Each test against its earlier self: whether it is there, whether it runs, and what it checks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache

from forge_hooks.core.change import Change
from forge_hooks.core.text import clip
from forge_hooks.gates.weakening.deletions import Deletions
from forge_hooks.gates.weakening.downgrades import Downgrades
from forge_hooks.gates.weakening.removed_code import RemovedCode
from forge_hooks.languages.model.assertions import (
    CONSTANT,
    SWALLOWED,
    UNREACHABLE,
    VAGUE,
    Assertion,
)
from forge_hooks.languages.model.tests import is_wider
from forge_hooks.project.tests.catalog import Test
from forge_hooks.project.tests.matching import (
    GUARDED,
    LOOSENED,
    REMOVED,
    REWRITTEN,
    SHORTENED,
    Match,
    match_assertions,
)
from forge_hooks.project.tests.revision import revision_of

# The rule and the words for each fate of an assertion.
REPORTS = {
    REMOVED: ("assertion-removed", "no longer checks {}"),
    REWRITTEN: ("assertion-removed", "no longer checks {}"),
    LOOSENED: ("assertion-loosened", "accepts more than {} did"),
    GUARDED: ("assertion-loosened", "now checks {} only under a condition"),
    SHORTENED: ("assertion-loosened", "looks for less of the text than {} did"),
    CONSTANT: ("assertion-constant", "has a check that cannot fail in place of {}"),
    SWALLOWED: ("assertion-swallowed", "swallows the failure of {}"),
    UNREACHABLE: ("test-cut-short", "never reaches {}"),
}


class Loss:
    """One way in which one test is weaker. Losses with one `cause`, such as a skip on a class, are
    reported together.
    """

    def __init__(
        self,
        rule: str,
        test: Test,
        what: str,
        line: int | None,
        *,
        cause: object,
        downgrade: str = "",
    ) -> None:
        self.rule = rule
        self.test = test
        self.what = what
        self.line = line
        self.cause = cause
        self.downgrade = downgrade
        self.match: Match | None = None  # of the first assertion, if the loss is of some


class Comparison:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.revision = revision_of(change)
        self.removed = RemovedCode(change)
        self.deletions = Deletions(self.revision, self.removed)
        self.downgrades = Downgrades(self.revision, self.removed)

    @cached_property
    def losses(self) -> list[Loss]:
        losses = list(self._losses())
        for loss in losses:
            asked = self.downgrades.about_request(loss.rule, loss.test)
            loss.downgrade = asked or loss.downgrade
        return losses

    def _losses(self) -> Iterator[Loss]:
        edited = set(self.revision.edited)
        for old, new in self.revision.pairs:
            is_edited = (old, new) in edited
            stopped = self._uncollected(old, new) or self._skipped(old, new, is_edited)
            if stopped:
                yield stopped
            elif is_edited and (old.runs or _is_shared_helper(old, new)):
                yield from self._weaker_assertions(old, new)
                yield from self._fewer_cases(old, new)
        yield from self._deleted()
        yield from self._new_overrides()

    def _uncollected(self, old: Test, new: Test) -> Loss | None:
        if new.collected or not old.runs or self.deletions.lives_on(old):
            return None
        why = new.function.hidden or "the runner does not take it for a test"
        what = f"is no longer collected: {why}"
        downgrade = self.downgrades.about_move(old, new)
        return Loss("test-uncollected", new, what, new.line, cause=why, downgrade=downgrade)

    def _skipped(self, old: Test, new: Test, is_edited: bool) -> Loss | None:
        # The body of a test that was not edited is left unread.
        was, now = (test.skips if is_edited else test.function.skips for test in (old, new))
        if not (is_wider(now, was) and old.runs and new.collected):
            return None
        old.follow_imports()  # a fixture that skips may only have come in from another file
        if new.body.skips and not is_wider(now, old.skips):
            return None
        file = self.change.by_path[new.path]
        skip = min(now, key=lambda skip: (bool(skip.conditions), not file.adds(skip.line)))
        rule = "test-skipped"
        what = "is now skipped"
        if skip.expects_failure:
            rule = "test-xfailed"
            what = "is now expected to fail"
        if skip.conditions:
            what += " by default" if skip.by_default else " under a condition"
        downgrade = self.downgrades.about_skip(old, new)
        return Loss(rule, new, what, skip.line, cause=skip.line, downgrade=downgrade)

    def _weaker_assertions(self, old: Test, new: Test) -> Iterator[Loss]:
        alike: dict[tuple[str, str], list[Match]] = {}
        for match in self._matches(old, new):
            downgrade = self.downgrades.about_assertion(match, old, new)
            alike.setdefault((match.how, downgrade), []).append(match)
        for (how, downgrade), (first, *others) in alike.items():
            rule, what = REPORTS[how]
            quoted = f"`{clip(first.was.text, 80)}`"
            if others:
                quoted += f" and {len(others)} more"
            line = first.now.line if first.now and first.now.path == new.path else new.line
            cause = first.was.line, quoted
            loss = Loss(rule, new, what.format(quoted), line, cause=cause, downgrade=downgrade)
            loss.match = first
            yield loss

    def _matches(self, old: Test, new: Test) -> list[Match]:
        if not match_assertions(old.body, new.body):  # the usual answer, before any search
            return []
        if {call.name for call in new.body.calls} - {call.name for call in old.body.calls}:
            old.follow_imports()
            new.follow_imports()
        found = match_assertions(old.body, new.body, self.deletions.taken_over(old, new))
        return [match for match in found if match.now or not self._may_go(match.was, old, new)]

    def _may_go(self, was: Assertion, old: Test, new: Test) -> bool:
        """Whether an assertion may be dropped with no finding at all."""
        if any(call.name in was.helpers for call in new.body.calls):
            return True  # the helper is still called, and has moved out of our sight
        if was.strength == VAGUE and (was.helpers or not old.function.is_test):
            return True  # a helper's "is not None" is there for the type checker
        return self.removed.explains(was.atoms | (old.body.atoms - new.body.atoms))

    def _fewer_cases(self, old: Test, new: Test) -> Iterator[Loss]:
        lost = self.deletions.lost_cases(old, new)
        if lost:
            what = f"no longer runs {lost} of its {len(old.body.cases)} cases"
            downgrade = self.downgrades.about_cases(old, new)
            yield Loss("cases-removed", new, what, new.line, cause=new, downgrade=downgrade)

    def _deleted(self) -> Iterator[Loss]:
        lost = [
            old
            for old in self.revision.gone
            if old.runs
            if not (self.deletions.lives_on(old) or self.deletions.lost_its_subject(old))
        ]
        for old in lost:
            new = self._uncollected_by_content.get(old.content)
            if new:
                what = f"was {old.title}, and is no longer collected"
                yield Loss("test-uncollected", new, what, new.line, cause=new)
            else:
                reason = self.downgrades.about_test(old, len(lost))
                yield Loss("test-deleted", old, "was deleted", None, cause=None, downgrade=reason)

    @cached_property
    def _uncollected_by_content(self) -> dict[object, Test]:
        return {test.content: test for test in reversed(self.revision.new) if not test.collected}

    def _new_overrides(self) -> Iterator[Loss]:
        known = {new for old, new in self.revision.pairs if old.function.override}
        for test in self.revision.present:
            override = test.function.override
            if override and test not in known:
                yield Loss(override.rule, test, override.what, override.line, cause=override.line)


@lru_cache(maxsize=1)
def comparison_of(change: Change) -> Comparison:
    """The one `Comparison` of a change, which an agent's host asks about after the gate."""
    return Comparison(change)


def _is_shared_helper(old: Test, new: Test) -> bool:
    """Whether it stands in a file of helpers, whose users are not in the change."""
    return not (old.module.tests or new.module.tests)
