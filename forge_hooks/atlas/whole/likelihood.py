"""Which of the tests that can reach some definitions probably do, and in what order to try them."""

from __future__ import annotations

from collections.abc import Mapping
from math import exp, log, log1p

from forge_hooks.atlas.source import Symbol
from forge_hooks.atlas.suite import topic_of
from forge_hooks.atlas.whole.reach import Reachability
from forge_hooks.atlas.whole.test_words import words_of
from forge_hooks.languages.model.outline import MODULE

# What each sign adds to the log-odds that a test file executes the target.
# `benchmarks/prediction.py --fit` prints this table from traced test suites.
WEIGHTS = {
    "base": 6.13,
    "doubt": -1.22,
    "doubt beyond the best test's": -0.67,
    "tests in the suite": -0.49,
    "tests that can reach it": -0.48,
    "another test is named after the file": -0.9,
    "words of its name that another test says": -0.39,
    "size beside the largest test": 0.15,
}
MISS = 3.25  # what a point of recall is worth, in points of precision


def by_file(targets: list[Symbol]) -> list[list[Symbol]]:
    """Each file's targets are judged as one."""
    groups: dict[str, list[Symbol]] = {}
    for target in targets:
        groups.setdefault(target.path, []).append(target)
    return list(groups.values())


def likely_tests(reach: Reachability, groups: list[list[Symbol]], *, every: bool) -> dict[str, int]:
    """Tests with the node that each arrives at, likeliest first. `every` keeps the long shots."""
    chosen = []
    for group in filter(None, groups):
        # Loading a module counts only when no test goes further into it.
        found = reach.doubts(t for t in group if t.kind != MODULE) or reach.doubts(group)
        evidence = signs(reach, group[0], {test: doubt for test, (doubt, _) in found.items()})
        chances = {test: _chance(evidence[test]) for test in sorted(found)}
        ranked = sorted(chances, key=lambda test: -chances[test])
        count = len(ranked) if every else worth_running([chances[test] for test in ranked])
        certain = [test for test in ranked[count:] if not found[test][0]]
        chosen += [(chances[test], test, found[test][1]) for test in ranked[:count] + certain]
    tests: dict[str, int] = {}
    for _, test, node in sorted(chosen, key=lambda choice: -choice[0]):
        tests.setdefault(test, node)
    return tests


def signs(
    reach: Reachability, target: Symbol, doubts: Mapping[str, int]
) -> dict[str, dict[str, float]]:
    """For each test that reaches the target, the value of each sign in `WEIGHTS`."""
    if not doubts:
        return {}
    topic = topic_of(target.path)
    name = words_of(target.name.partition(".")[0])
    namesakes = {test for test in doubts if topic_of(test) == topic}
    said = {test: len(name & reach.words[test]) for test in doubts}
    least = min(doubts.values())
    most_said = max(said.values())
    largest = max(reach.sizes[test] for test in doubts)
    return {
        test: {
            "base": 1,
            "doubt": log1p(doubt),
            "doubt beyond the best test's": log1p(doubt - least),
            "tests in the suite": log(len(reach.tests)),
            "tests that can reach it": log(len(doubts)),
            "another test is named after the file": bool(namesakes) and test not in namesakes,
            "words of its name that another test says": most_said - said[test],
            "size beside the largest test": log1p(reach.sizes[test]) - log1p(largest),
        }
        for test, doubt in doubts.items()
    }


def _chance(evidence: Mapping[str, float]) -> float:
    return 1 / (1 + exp(-sum(WEIGHTS[name] * value for name, value in evidence.items())))


def worth_running(chances: list[float]) -> int:
    """How many of the likeliest give the best expected recall and precision together.

    Tests share the branches on their way, so they succeed or fail together. The truth is taken to
    be the first few, and to end after a test as often as the chance drops there.
    """
    ends = [chance - after for chance, after in zip(chances, [*chances[1:], 0], strict=False)]

    def worth(count: int) -> float:
        return sum(
            odds * min(count, true) * (MISS / true + 1 / count) for true, odds in enumerate(ends, 1)
        )

    return max(range(1, len(chances) + 1), key=worth, default=0)
