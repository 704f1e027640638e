"""The ways in which a change leaves its tests weaker than it found them.

`comparison` goes through the pairs of tests, and asks `deletions` whether what is gone lives on
elsewhere. `removed_code` knows the code whose tests may go with it, and `downgrades` gives the
reasons for which a loss only warns.
"""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.core.change import Change
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import NOTE, WARNING, Finding, Severity
from forge_hooks.gates.weakening import FIX
from forge_hooks.gates.weakening.comparison import Loss, comparison_of
from forge_hooks.gates.weakening.downgrades import NOT_IN_ID
from forge_hooks.project.tests.revision import revision_of


def findings(change: Change, severity: Severity) -> Iterator[Finding]:
    groups: dict[object, list[Loss]] = {}
    for loss in comparison_of(change).losses:
        groups.setdefault((loss.rule, loss.test.path, loss.cause, loss.downgrade), []).append(loss)
    for group in groups.values():
        yield _finding(group, severity)
    for path in revision_of(change).unreadable:
        message = "this file could not be parsed, so its tests were not compared"
        yield Finding("weakening", "not-compared", NOTE, message, path=path)


def _finding(group: list[Loss], severity: Severity) -> Finding:
    first = group[0]
    tests = list(dict.fromkeys(loss.test.name for loss in group))
    others = f" (and {plural(len(tests) - 1, 'more test')})" if len(tests) > 1 else ""
    what = f"{first.what}, {first.downgrade}" if first.downgrade else first.what
    return Finding(
        "weakening",
        first.rule,
        WARNING if first.downgrade else severity,
        f"{tests[0]}{others} {what}",
        path=first.test.path,
        line=first.line,
        symbol=tests[0],
        fix=FIX,
        anchor=ascii((tests, first.what if first.downgrade in NOT_IN_ID else what)),
    )
