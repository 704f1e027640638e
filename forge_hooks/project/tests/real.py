"""Which changed tests are real: they run, they can fail, and they do something new."""

from __future__ import annotations

from collections import Counter

from forge_hooks.core.change import STAGED, Change
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.tests.catalog import Test, TestIndex, by_word
from forge_hooks.project.tests.revision import revision_of


def real_tests(change: Change) -> list[str]:
    """The changed tests that count as evidence, each as `path::name`."""
    revision = revision_of(change)
    fresh = [test for test in revision.new if _can_fail(test)]
    extended = [
        (old, new) for old, new in revision.edited if _does_more(old, new) and _can_fail(new)
    ]
    traces = [test.spelled() for test in fresh]
    traces += [new.spelled(old.body.atoms) for old, new in extended]
    disk = WorkTree(change.repo) if change.scope == STAGED else None
    elsewhere = revision.before.holding(traces, revision.present, disk)
    originals = by_word([*revision.earlier, *elsewhere])
    real = [test for test in fresh if not _is_a_copy(test, originals)]
    real += [new for old, new in extended if not _took_in_a_copy(old, new, originals)]
    return [test.full_name for test in real]


def _is_a_copy(test: Test, originals: TestIndex) -> bool:
    return any(original.content == test.content for original in test.alike_among(originals))


def _took_in_a_copy(old: Test, new: Test, originals: TestIndex) -> bool:
    """Whether all that a test has gained is the whole body of another test."""
    now = new.function.body
    trace = new.spelled(old.body.atoms)
    gained = now.atoms - old.body.atoms
    for original in originals.with_all(trace) if gained else ():
        function = original.function
        if function.is_test:
            is_whole = Counter(function.body.statements) == _new_statements(old, new)
            if is_whole and gained <= function.body.atoms <= now.atoms:
                return True
    return False


def _new_statements(old: Test, new: Test) -> Counter[str]:
    return Counter(new.function.body.statements) - Counter(old.function.body.statements)


def _does_more(old: Test, new: Test) -> bool:
    """Whether an edited test has a new row in its table, or a new statement with something new in
    it.
    """
    was = old.function.body
    now = new.function.body
    if len(now.cases) > len(was.cases) and now.atoms != was.atoms:
        return True
    return bool(_new_statements(old, new)) and not now.atoms <= old.body.atoms


def _can_fail(test: Test) -> bool:
    """Whether the test runs by default, is expected to pass, and has an assertion that can fail."""
    if not test.runs or any(skip.expects_failure or skip.by_default for skip in test.skips):
        return False
    if not test.strength:
        test.follow_imports()
    return bool(test.strength)
