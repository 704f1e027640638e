"""Whatever a file holds, its reader answers and does not raise."""

import random
import re

import pytest

from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages import language_of
from forge_hooks.runners import collection_for, steered_by
from tests.gates.weakening import test_languages, test_python, test_runners
from tests.weakening_cases import dedent, rules

ROUNDS = 60
SOURCES = {
    path: [dedent(text).replace(old, new, 1) for _, old, new in edits]
    for path, (text, edits, _) in test_languages.FILES.items()
}
SOURCES[test_python.PATH] = [
    dedent(test_python.TESTS).replace(old, new, 1)
    for edits in (*test_python.WEAKENED.values(), test_python.HONEST)
    for old, new in edits
]


def damaged(text, chance):
    """With a few tokens dropped, or put in the place of others."""
    tokens = re.findall(r"\w+|\s+|\([^()]*\)|.", text) or [""]
    for _ in range(chance.randint(1, 3)):
        tokens[chance.randrange(len(tokens))] = chance.choice(["", "()", chance.choice(tokens)])
    return "".join(tokens).encode()


@pytest.mark.parametrize("path", SOURCES)
def test_a_damaged_test_file(repo, path):
    chance, nothing, read = random.Random(1), Snapshot(repo.open()), 0
    for _ in range(ROUNDS):
        content = damaged(chance.choice(SOURCES[path]), chance)
        if module := language_of(path).tests.read(path, content, collection_for(nothing, path)):
            read += sum(len(function.body.assertions) for function in module.functions)
    assert read


def test_damaged_settings(repo):
    chance, read = random.Random(1), 0
    for _ in range(5 * ROUNDS):
        _, path, text = chance.choice(test_runners.EDITS)
        read += len(
            steered_by(path).limits.read(Snapshot(repo.open()), path, damaged(text, chance))
        )
    assert read


def test_a_test_that_is_too_deep_to_follow_still_may_not_go(repo):
    path, parts = "test/TextTest.java", " + ".join(['"a"'] * 2000)
    deep = f"class TextTest {{ @Test void joins() {{ assertEquals({parts}, join()); }} }}"
    assert rules(repo, {path: deep}, {path: "class TextTest {}"}) == "test-deleted"


def test_a_file_that_is_too_deep_to_follow_is_named(repo):
    before, after = "it('a', () => {})", "x = " + "[" * 2000 + "]" * 2000
    assert rules(repo, {"a.test.js": before}, {"a.test.js": after}) == "not-compared"
