"""The expected values that a change replaces: in assertions, in rows of tables, and in snapshots.

The call stays and its result is to be another, so the old test would fail on the new code.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from forge_hooks.core.change import Change
from forge_hooks.languages.model.assertions import EXACT, VAGUE, VALUE, Assertion, without
from forge_hooks.languages.model.atoms import NOTHING, Atoms, literal, literals, names, texts, words
from forge_hooks.project.definitions import edits_of
from forge_hooks.project.tests.catalog import Test
from forge_hooks.project.tests.matching import Match
from forge_hooks.project.tests.revision import revision_of
from forge_hooks.project.tests.values import Expectation, changed_lines, most_alike, terms

NEGATION = r"\b(?:not|[Ff]alse)\b|!(?=[\w(=])|(?<=[a-z])(?:Not|False|Falsy)"
EMPTY = frozenset(map(literal, (0, "", None, "null", "undefined")))


def changed_expectations(change: Change) -> Iterator[Expectation]:
    for old, new in revision_of(change).edited:
        if old.runs and new.runs:
            yield from _in_rows(old, new)
            yield from _in_assertions(old, new, change)


def changed_values(old: Test, new: Test) -> Iterator[Expectation]:
    """The values that a test has replaced, be they inputs or results."""
    return _exchanged(old, new, literals(old.body.atoms), literals(new.body.atoms))


def _exchanged(old: Test, new: Test, was: Atoms, now: Atoms) -> Iterator[Expectation]:
    if was - now and now - was:
        lost = _listed(was - now, old.function.source)
        gained = _listed(now - was, new.function.source)
        expectation = Expectation(new.path, new.line, new.name, lost, gained)
        expectation.may_be_inputs = True
        yield expectation


def lost_test(test: Test) -> Expectation:
    """A test that was deleted, skipped or lost rows. The words of its title stand for values."""
    expectation = Expectation(test.path, None, test.name, "", "")
    expectation.lost = test.purpose
    return expectation


def lost_claim(test: Test, match: Match) -> Expectation:
    """An assertion that was loosened or dropped."""
    new_text = match.now.text if match.now else ""
    expectation = Expectation(test.path, test.line, test.name, match.was.text, new_text)
    # Words such as `assert` and `startswith` are no values.
    before = _values_of(match.was)
    after = _values_of(match.now) if match.now else NOTHING
    expectation.lost = before - after
    expectation.gained = after - before
    expectation.may_still_hold = before <= after  # `== "v1"` to `.startswith("v1")`
    return expectation


def _values_of(assertion: Assertion) -> Atoms:
    expected = assertion.expected
    return terms(" ".join(texts(expected) or expected or assertion.subject))


def _in_rows(old: Test, new: Test) -> Iterator[Expectation]:
    """A row that keeps some of its values. One that keeps none is another case."""
    was = _rows(old)
    now = _rows(new)
    for lost, gained in most_alike(was - now, now - was):
        yield from _exchanged(old, new, lost, gained)


def _rows(test: Test) -> set[Atoms]:
    """The values of each row of its table, and of each call such as `check(1999, 380)`."""
    helpers = {check.helpers[0] for check in test.body.assertions if check.helpers}
    calls = (call for call in test.function.body.calls if call.text)
    given = (call.arguments for call in calls if call.name in helpers or call.sounds_asserting)
    return set(map(literals, (*test.body.cases, *given)))


def _in_assertions(old: Test, new: Test, change: Change) -> Iterator[Expectation]:
    gained = without(new.body.assertions, old.body.assertions, _claim)
    for was in without(old.body.assertions, new.body.assertions, _claim):
        successors = [now for now in gained if _asks_the_same(now, was)]
        if not successors:
            continue
        now = max(successors, key=lambda each: (each.subject == was.subject, _overlap(each, was)))
        gained.remove(now)
        line = now.line if now.path == new.path else new.line
        for values in _replaced(was, now, change):
            yield Expectation(new.path, line, new.name, *values)


def _overlap(now: Assertion, was: Assertion) -> int:
    return len(words(*now.expected) & words(*was.expected))


def _asks_the_same(now: Assertion, was: Assertion) -> bool:
    """Whether both ask about one result. The call may have gained an argument."""
    is_flipped = now.atoms == was.atoms and _is_negated(now) != _is_negated(was)
    if is_flipped:
        return bool(now.strength and was.strength)
    is_same_result = was.subject <= now.subject and not (now.subject - was.subject) & _read_by(now)
    # `rows == [Row(a=1, b=2)]` has more names on the right, which is then taken for the subject.
    is_reversed = bool(names(was.expected)) and was.expected == now.expected
    is_alike = (
        was.strength == now.strength
        or (bool(was.sought) and now.strength == EXACT)
        or was.expected == {literal(0)}  # a length of none is exact, and any other is not
    )
    return (is_same_result or is_reversed) and is_alike and min(was.strength, now.strength) > VAGUE


def _read_by(assertion: Assertion) -> Atoms:
    """The names that it reads or calls, as opposed to keywords and keys."""
    return frozenset(re.findall(r"\b(\w+)\b(?!\s*[=:](?!=))", assertion.text))


def _replaced(was: Assertion, now: Assertion, change: Change) -> Iterable[tuple[str, str]]:
    """The old values and the new ones. Nothing, if the old claim may still hold."""
    if was.atoms == now.atoms:
        return [(was.text, now.text)] if _is_turned(was, now) else []
    before, after = _results(was, now)
    lost = before - after
    gained = after - before
    if was.strength < EXACT and words(*before) <= words(*after):
        return []  # it only asks for more of the same text
    if not literals(lost | gained):
        # `KeyError` to `ValueError`, or `Status.OK` to `Status.FAILED`, unless that is a renaming
        is_swap = len(lost) == len(gained) == 1 and min(lost)[0].isupper()
        is_other = is_swap and edits_of(change).removed.isdisjoint(lost)
        return [(min(lost), min(gained))] if is_other else []
    if not ((literals(lost) and literals(gained)) or _is_resized(was, now)):
        return []
    old = _listed(literals(lost), was.text)
    new = _listed(literals(gained), now.text)
    return changed_lines(old, new) if "\n" in old + new else [(old, new)]


def _is_turned(was: Assertion, now: Assertion) -> bool:
    """Whether the same values have another order or sign, or the claim is now its opposite."""
    before = _spelled(was)
    after = _spelled(now)
    return (before != after and len(before) == len(after)) or _is_negated(was) != _is_negated(now)


def _results(was: Assertion, now: Assertion) -> tuple[Atoms, Atoms]:
    """What each expects. Nothing, if only the input is another."""
    if was.expected != now.expected:
        return was.expected, now.expected
    is_reversed = bool(names(was.expected)) and was.text != now.text
    return (was.subject, now.subject) if is_reversed else (NOTHING, NOTHING)


def _is_resized(was: Assertion, now: Assertion) -> bool:
    """Whether an expected list has grown or shrunk."""
    is_named_now = bool((now.expected - was.expected) & _read_by(now))  # `== 490` to `== FEE`
    is_bare = not (was.expected and now.expected)
    is_respelled = is_bare and was.expected | now.expected <= EMPTY  # `x == 0` to `not x`
    return was.subject == now.subject and not (is_named_now or is_respelled)


def _claim(assertion: Assertion) -> object:
    """A key that, unlike atoms, tells `[1, 2]` from `[2, 1]` and `x` from `not x`."""
    return assertion.meaning(), _spelled(assertion), _is_negated(assertion)


def _spelled(assertion: Assertion) -> tuple[str, ...]:
    """Its expected values with their signs, in the order of its text."""
    found = (value.strip("\"'`") for value in re.findall(VALUE, assertion.text))
    own = assertion.expected - assertion.subject
    return tuple(value for value in found if not own.isdisjoint(_atoms_of(value)))


def _atoms_of(value: str) -> tuple[str, str]:
    return literal(value), literal(value.removeprefix("-"))


def _is_negated(assertion: Assertion) -> bool:
    code = re.split(r"#|//|/\*", re.sub(VALUE, "", assertion.text))[0]
    return len(re.findall(NEGATION, code)) % 2 == 1


def _listed(atoms: Atoms, source: str) -> str:
    """The values, or else the names, in the order in which the source has them."""
    return ", ".join(sorted(texts(atoms) or atoms, key=lambda text: (source.find(text), text)))
