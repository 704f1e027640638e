"""Which changed tests are real: they run, they can fail, and they do something new."""

from __future__ import annotations

from collections import Counter

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED
from forge_hooks.gates.weakening.revision import revision_of
from forge_hooks.gates.weakening.suite import Test


def real_tests(change: Change) -> list[str]:
    revision = revision_of(change)
    fresh = [test for test in revision.new if test.collected]
    # A new file may be a copy of one that the change leaves alone.
    in_new_files = [test for test in fresh if change.by_path[test.path].status == ADDED]
    traces = {text for test in in_new_files for text in (test.title, _longest_line(test))}
    originals = [*revision.earlier, *revision.before.holding(traces)]
    fresh = [test for test in fresh if not any(test.copies_among(originals))]
    fresh += [new for old, new in revision.edited if new.collected and _does_more(old, new)]
    return [f"{test.path}::{test.name}" for test in fresh if _can_fail(test)]


def _longest_line(test: Test) -> str:
    """An original has it too, even under another title."""
    lines = [line.strip() for line in test.function.source.splitlines()]
    return max((line for line in lines if test.title not in line), key=len, default=test.title)


def _does_more(old: Test, new: Test) -> bool:
    was, now = old.function.body, new.function.body
    if len(now.cases) > len(was.cases) and now.atoms != was.atoms:
        return True
    statements = Counter(now.statements) - Counter(was.statements)
    return bool(statements) and not now.atoms <= old.body.atoms


def _can_fail(test: Test) -> bool:
    if not test.runs or any(skip.expects_failure or skip.by_default for skip in test.skips):
        return False
    if not test.firmness:
        test.follow_imports()
    return bool(test.firmness)
