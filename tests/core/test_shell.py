import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forge_hooks.core.shell import commands

PIECES = (
    *"\"'`\\\n (){}<>|&;$#=", "a", "env ", "-u", "sudo ", "sh -c ", "eval ", "command ", "$'\\x",
    "$(", "<<E\n", "export ",
)  # fmt: skip


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("sudo -u a env B=1 git 'x y'", ["git", "x y"]),
        ('a=gi; b=t; $a$b "$a"', ["git", "gi"]),
        ("sh -c 'git push'", ["git", "push"]),
        ("git > out add", ["git", "add"]),
        ("git $'\\x61\u00e9'", ["git", "a\u00e9"]),
    ],
)
def test_a_command_is_seen_through_its_spelling(script, words):
    assert list(commands(script))[-1].words == words


@given(st.lists(st.text("ab '\"$\\;|*\u00e9"), max_size=4))
def test_quoted_words_come_back_as_they_were(words):
    (command,) = commands(shlex.join(["tool", *words]))
    assert command.words == ["tool", *words]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_damaged_script_is_read_as_far_as_it_goes(script):
    assert all(command.line <= script.count("\n") + 1 for command in commands(script))
