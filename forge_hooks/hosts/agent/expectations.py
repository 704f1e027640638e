"""Changed expectations: the user hears of each, and the agent answers for those nobody spoke of."""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED
from forge_hooks.core.paths import CODE, DOCS, INTERNAL
from forge_hooks.core.root import main_checkout
from forge_hooks.core.session import Session
from forge_hooks.core.text import clip
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Verdict
from forge_hooks.gates import floor
from forge_hooks.project.files import kind_of, may_hold_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.gates.weakening.account import Account
    from forge_hooks.project.tests.values import Expectation

FIX = (
    "if the behaviour was not meant to change, restore the test and mend the code; "
    "if it was, give the user the test's name with the old and the new value"
)
MOST_SHOWN = 3  # of one test's values


def at_stop(change: Change, session: Session, last_message: str) -> Verdict:
    """A finding for each changed expectation. One that nobody spoke of is an error, once."""
    verdict = _review(change, session, last_message)
    for finding in verdict.findings:
        if not session.first_time(f"expectation-{finding.id}"):
            finding.severity = WARNING
    return verdict


def at_commit(change: Change, session: Session) -> Verdict:
    """What no prompt asked for. Each refuses one commit, since no message can answer it here."""
    if not session.prompts():  # the conversation may have begun in the main checkout
        session = Session(main_checkout(session.root) or session.root, session.name)
    if not ((session.prompts() or session.began()) and session.can_remember()):
        return Verdict()
    errors = _review(change, session, "").errors
    for finding in errors:
        finding.fix += ", and commit again"
    unheard = (each for each in errors if not session.has(f"expectation-{each.id}"))
    return Verdict(each for each in unheard if session.first_time(f"commit-{each.id}"))


def _review(change: Change, session: Session, last_message: str) -> Verdict:
    edited = (file for file in change.judged if file.status != ADDED)
    if not any(kind_of(f) not in (CODE, DOCS, INTERNAL) or may_hold_tests(f) for f in edited):
        return Verdict()
    if change.config.gate_mode("weakening") == "off" or change.sides:
        return Verdict()
    by_test: dict[tuple[str, str], list[Expectation]] = {}
    for expectation in _expectations(change, session):
        by_test.setdefault((expectation.path, expectation.test), []).append(expectation)
    if not by_test:
        return Verdict()
    from forge_hooks.gates.weakening.account import Account

    account = Account(change, session.prompts(), last_message)
    return floor.settle(change, Verdict(_finding(group, account) for group in by_test.values()))


def _expectations(change: Change, session: Session) -> Iterator[Expectation]:
    from forge_hooks.project.tests.expectations import changed_expectations
    from forge_hooks.project.tests.snapshots import changed_snapshots

    yield from changed_snapshots(change)
    if any(map(may_hold_tests, change.judged)):
        replaced = list(changed_expectations(change))
        known = {(each.path, each.test) for each in replaced}
        yield from replaced
        yield from (e for e in _less_plain(change, session) if (e.path, e.test) not in known)


def _less_plain(change: Change, session: Session) -> Iterator[Expectation]:
    """Losses in doubt, and any edit that let a test stop failing in this turn.

    The weakening gate lets these pass or only warns, since it cannot tell why they were made.
    """
    from forge_hooks.gates.weakening.comparison import comparison_of
    from forge_hooks.gates.weakening.downgrades import ASKED, MISSING_TOOL, UNEXPLAINED, WITH_CODE
    from forge_hooks.project.evidence.history import failed_since
    from forge_hooks.project.request import keeps_behaviour
    from forge_hooks.project.tests.expectations import changed_values, lost_claim, lost_test

    failed = failed_since(change.repo.root, int((session.turn_began() or 0) * 1e9))
    prompt = "".join(session.prompts()[-1:])

    comparison = comparison_of(change)
    for loss in comparison.losses:
        if loss.downgrade in ("", ASKED):
            continue
        # A test fails for want of a tool whatever the code does.
        was_red = loss.test.is_among(failed) and loss.downgrade != MISSING_TOOL
        is_unwanted = loss.downgrade.startswith(WITH_CODE) and keeps_behaviour(prompt)
        expectation = lost_claim(loss.test, loss.match) if loss.match else lost_test(loss.test)
        expectation.is_unexplained = loss.downgrade == UNEXPLAINED
        expectation.may_still_hold |= not (was_red or is_unwanted or expectation.is_unexplained)
        yield expectation
    weakened = {loss.test for loss in comparison.losses}
    for old, new in comparison.revision.edited:
        if new not in weakened and old.is_among(failed):
            yield from changed_values(old, new)


def _finding(group: list[Expectation], account: Account) -> Finding:
    """One for all that one test expects. What nobody spoke of comes first."""
    unspoken = [each for each in group if not account.covers(each)]
    first = (unspoken or group)[0]
    changes = list(dict.fromkeys(map(_describe, (*unspoken, *group))))
    if changes[MOST_SHOWN:]:
        changes[MOST_SHOWN:] = [f"and {len(changes) - MOST_SHOWN} more"]
    return Finding(
        "weakening",
        "changed-expectation",
        ERROR if unspoken else WARNING,
        f"{first.test} {'; '.join(changes)}",
        path=first.path,
        line=first.line,
        symbol=first.test,
        fix=FIX if unspoken else "",
        anchor=ascii([(each.old, each.new) for each in group]),
    )


def _describe(expectation: Expectation) -> str:
    old, new = (f"`{clip(' '.join(t.split()), 80)}`" for t in (expectation.old, expectation.new))
    if not expectation.old:
        return f"now also expects {new}" if expectation.new else "was skipped, cut down or deleted"
    if not expectation.new:
        return f"no longer expects {old}"
    if expectation.may_be_inputs:
        return f"now has {new} in place of {old}"
    return f"expected {old} and now expects {new}"
