"""What became of each assertion of a test.

Those that stay the same are set aside, and then those that another one covers. Each of the rest is
paired with the new assertion most like it, to see whether that claims less. Any other was removed.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

from forge_hooks.languages.model.assertions import EXACT, VAGUE, VALUE, Assertion, without
from forge_hooks.languages.model.atoms import NOTHING, literal, literals, names, share, texts, words
from forge_hooks.languages.model.tests import Body

# How an assertion was weakened. It may also be one of the faults that make it inert.
REMOVED = "removed"
LOOSENED = "loosened"
GUARDED = "guarded"
SHORTENED = "shortened"
REWRITTEN = "rewritten"  # gone from a test that makes new claims, which may well stand for it
# Of the names in an assertion.
ENOUGH = 0.6
NEARLY_ALL = 0.9


class Match:
    """What became of one assertion. `now` took the place of `was`; `how` says how it is weaker, if
    it is.
    """

    def __init__(self, how: str, was: Assertion, now: Assertion | None = None) -> None:
        self.how = how
        self.was = was
        self.now = now


def match_assertions(old: Body, new: Body, elsewhere: Sequence[Assertion] = ()) -> list[Match]:
    """Each assertion of `old` that `new` weakens or drops.

    `elsewhere` holds the assertions that other tests have gained, which may have taken one over.
    """
    lost = old.assertions
    gained = new.assertions
    for key in (Assertion.meaning, Assertion.wording):
        lost, gained = without(lost, gained, key), without(gained, lost, key)
    rest = Unpaired([], list(gained))
    for was in sorted((a for a in lost if a.strength), key=lambda a: -a.strength):
        successor = next(
            (now for now in (*rest.spare, *gained, *elsewhere) if _covers(now, was)), None
        )
        if successor:
            rest.spare = [now for now in rest.spare if now is not successor]
        elif not (_is_implied(was, new, gained) or _is_split(was, gained)):
            rest.lost.append(was)

    signs = (_same_words, _same_claim, _same_subject, _same_variable)
    sure = [match for related in signs for match in rest.pair(related)]
    guessed = rest.pair(lambda was, now: _is_still_tested(was, now, old, new))
    has_firm_guess = any(f.now and f.now.strength > VAGUE and not f.how for f in guessed)
    for match in guessed:
        if has_firm_guess and match.how == LOOSENED:  # several were rewritten: pairs may be crossed
            match.how = REWRITTEN
    for match in sure:  # "is not the old value", beside a check of the new one
        successors = (
            now for now in rest.spare if now.subject == match.was.subject and now.expected
        )
        is_pinned = any(
            now.strength == EXACT and not _decline(match.was, now) for now in successors
        )
        if match.how == LOOSENED and is_pinned:
            match.how = REWRITTEN
    found = [match for match in (*sure, *guessed) if match.how]

    is_rewritten = has_firm_guess or _expects_anew(old, gained)
    inert = (now for now in rest.spare if now.reach.fault)
    for was in rest.lost:
        stand_in = next(inert, None)
        if stand_in:
            found.append(Match(stand_in.reach.fault, was, stand_in))
        elif is_rewritten or any(_repeats(now, was) for now in elsewhere):
            found.append(Match(REWRITTEN, was))
        else:
            found.append(Match(REMOVED, was))
    return found


class Unpaired:
    """The old assertions that are not yet accounted for, and the new ones that may do so."""

    def __init__(self, lost: list[Assertion], spare: list[Assertion]) -> None:
        self.lost = lost
        self.spare = spare

    def pair(self, related: Callable[[Assertion, Assertion], bool]) -> list[Match]:
        """Take out the pairs that belong together."""
        pairs = []
        for was in list(self.lost):
            candidates = [now for now in self.spare if related(was, now)]
            if candidates:
                now = max(candidates, key=partial(_fitness, was))
                self.lost.remove(was)
                self.spare.remove(now)
                pairs.append(Match(_decline(was, now), was, now))
        return pairs


def _fitness(was: Assertion, now: Assertion) -> tuple[bool, int, bool]:
    """A sort key for `now` as the successor of `was`: firm, then alike, then claiming as much."""
    return now.strength > VAGUE, len(now.atoms & was.atoms), not _decline(was, now)


def _same_words(was: Assertion, now: Assertion) -> bool:
    return was.text == now.text


def _same_claim(was: Assertion, now: Assertion) -> bool:
    return was.atoms == now.atoms


def _same_subject(was: Assertion, now: Assertion) -> bool:
    return was.subject in (now.subject, now.expected)


def _same_variable(was: Assertion, now: Assertion) -> bool:
    """Whether both check one variable, even if it is now made by a new mock library."""
    return bool(was.variable) and was.variable == now.variable


def _is_still_tested(was: Assertion, now: Assertion, old: Body, new: Body) -> bool:
    """Whether `now` may be a rewrite of `was`: false if the test has turned to something else."""
    subject = was.subject & old.atoms
    return not names(subject) or bool(subject & new.atoms or was.atoms & now.atoms)


def _is_as_firm(now: Assertion, was: Assertion) -> bool:
    return now.strength >= was.strength and now.reach.guarded <= was.reach.guarded


def _covers(now: Assertion, was: Assertion) -> bool:
    """Whether one checks what the other did, perhaps among more, as in a loop over a table."""
    enough = ENOUGH if literals(was.expected) else NEARLY_ALL
    return (
        _is_as_firm(now, was)
        and now.slack <= was.slack
        and literals(was.atoms) <= now.atoms
        and share(names(was.atoms), now.atoms) >= enough
    )


def _repeats(now: Assertion, was: Assertion) -> bool:
    """Whether `now` is `was` word for word, about much the same calls, as when a test is split."""
    is_alike = now.text == was.text and share(names(was.atoms), now.atoms) >= NEARLY_ALL
    return is_alike and _is_as_firm(now, was)


def _is_implied(was: Assertion, new: Body, gained: list[Assertion]) -> bool:
    """Whether a stronger check makes `was` needless.

    `assert user` is implied by `assert user.name == "a"`, and `assert row[0] == 1` by `assert row
    == (1, 2)`.
    """
    if was.strength == VAGUE:
        firm = [a for a in new.assertions if a.strength > VAGUE and a.expected]
        if any(was.subject <= a.atoms for a in firm):
            return True
    wholes = (a.subject for a in gained if a.strength == EXACT and not a.reach.guarded)
    return any(
        (names(whole) and whole < was.subject) or (was.strength < EXACT and was.subject <= whole)
        for whole in wholes
    )


def _is_split(was: Assertion, gained: list[Assertion]) -> bool:
    """Whether `raises(E, match="x")` has become `raises(E)` and a check for "x" in the message."""
    kinds = names(was.expected)
    firm = (a for a in gained if a.strength > VAGUE and a.reach.guarded <= was.reach.guarded)
    parts = [now.expected for now in firm if was.subject <= now.subject]
    has_message = any(words(was.sought) <= words(*texts(part)) for part in parts if part != kinds)
    return bool(was.sought and kinds) and kinds in parts and has_message


def _expects_anew(old: Body, gained: list[Assertion]) -> bool:
    """Whether the test now wants a value that it did not before: exactly, or as firmly as ever."""
    known = {was.expected for was in old.assertions}
    claims = {(was.subject, was.strength) for was in old.assertions}
    fresh = (a for a in gained if literals(a.expected) and a.expected not in known)
    return any(a.strength == EXACT or (a.subject, a.strength) in claims for a in fresh)


def _decline(was: Assertion, now: Assertion) -> str:
    """How `now` claims less than `was`, or nothing."""
    if now.reach.fault:
        return now.reach.fault
    if now.sought and now.sought in was.sought and words(now.sought) != words(was.sought):
        return SHORTENED
    keeps_subject = was.subject <= now.subject or was.subject == now.expected
    if not (keeps_subject or _same_words(was, now) or _same_variable(was, now)):
        return LOOSENED if _is_vaguer(was, now) else ""
    if now.reach.guarded and not was.reach.guarded:
        return GUARDED
    is_a_part = was.subject < now.subject and NOTHING < now.expected < was.expected
    is_weaker = now.strength < was.strength and not _is_restated(was, now)
    is_wider = now.strength <= was.strength and now.slack > was.slack
    return LOOSENED if is_a_part or is_weaker or is_wider else ""


def _is_vaguer(was: Assertion, now: Assertion) -> bool:
    """Whether `now` says little of an object that `was` used: `assert page` for `page.title ==
    "a"`.
    """
    if was.strength == VAGUE or not names(now.subject) <= was.atoms:
        return False
    lost_its_value = bool(was.expected) and not now.expected and now.subject < was.subject
    return now.strength == VAGUE or (lost_its_value and now.strength < EXACT)


def _is_restated(was: Assertion, now: Assertion) -> bool:
    """Whether `now` only seems to claim less, as its expected value or its spelling has changed."""
    if not (was.expected or now.expected):  # "is true" in place of "is false"
        return was.subject == now.subject
    if was.expected == {literal(0)} and was.strength == EXACT:  # a length of 3 in place of none
        return re.sub(VALUE, "", was.text) == re.sub(VALUE, "", now.text)
    # `a.b` is 1, said as: `a` has `b: 1`
    same_values = literals(was.expected) == literals(now.expected)
    return same_values and was.expected < now.expected <= was.atoms
