import json
import sys

import pytest

from forge_hooks.atlas import built_atlas
from forge_hooks.core.baseline import Baseline
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.hosts.agent.event import PROMPT, Event
from forge_hooks.hosts.agent.prompt import handle
from forge_hooks.memory.ledger import writing

ORDINARY = [
    "yes", "continue", "no, undo that", "thanks, looks good", "go ahead", "run the tests",
    "commit this", "option 2", "try again", "/compact", "why does test_short_title fail?",
    "what does this repo do?", "explain how Loan works", "where is fine_for defined?",
    "show me the git diff", "rename format_title to to_text",
    "Write a PR description for these changes", "corrige le calcul des retards",
    "fix the typo in README.md", "bump the version to 8.1.8",
    "add a docstring to fine_for in library/fines.py",
    'Traceback (most recent call last):\n  File "library/fines.py", line 5, in fine_for\nTypeError',
    "fix the typo in the comment at library/fines.py:5",
    "add a test to tests/test_text.py that format_title('') returns ''",
    "add a function is_overdue(days) to library/fines.py that returns days > 0",
    "<task-notification>\n<result>fix parse_isbn</result>\n</task-notification>",
]  # fmt: skip


@pytest.fixture
def send(popular):
    built_atlas(popular.open())
    return lambda text, session="s": handle(Event(PROMPT, session, str(popular.path), prompt=text))


@pytest.fixture
def enforced(monkeypatch):
    monkeypatch.setenv("FORGE_ENFORCE", "1")


def test_ordinary_prompts_get_silence_even_when_enforced_and_after_an_edit(send, popular, enforced):
    popular.write({"library/pages.py": "X = 1\n"})
    assert [text for n, text in enumerate(ORDINARY) if send(text, f"s{n}")] == []


def test_advice_never_blocks_and_is_not_repeated(send):
    answer = send("make fine_for round up")
    assert "30 files" in answer.advice and not answer.block
    assert send("make fine_for round down") is None
    assert send("make fine_for round down", "another").advice == answer.advice


def test_advice_is_bounded(send):
    names = " and ".join(f"{'long_' * 35}{n}" for n in range(9))
    assert 500 < len(send(f"change fine_for and {names}").advice) <= 1500


def test_only_a_first_prompt_can_be_vacuous(send):
    assert "Ask the user" in send("fix it").advice
    send("what does fine_for do?", "another")
    assert send("fix it", "another") is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("make it better", "names nothing"),
        ("Change verifyToken in src/auth.js to require length > 20", "verifyToken is not in"),
        ("make fine_for round up", "30 files"),
    ],
)
def test_each_signal_blocks_once_and_says_how_to_go_on(send, enforced, text, cause):
    reason = send(text).block
    assert cause in reason and "send the same prompt again" in reason
    assert not send(text).block


def test_a_blocked_prompt_is_no_antecedent(send, enforced):
    assert send("fix it").block and send("make it better").block


def test_a_function_too_large_for_the_budget_blocks(send, popular, enforced):
    body = "    total = 1\n" * 100
    popular.write({"library/big.py": f"def sum_up():\n{body}"})
    assert send("make sum_up return its total") is None
    popular.write({".forge/config.json": json.dumps({"contextBudget": 100})})
    assert "contextBudget" in send("make sum_up return twice its total").block


def test_reuse_and_drift_only_advise(send, popular, enforced):
    popular.forge("anchor", "set", "make format_title keep whole words")
    popular.write({"library/pages.py": "X = 1\n"})
    answer = send("add a slugify function")
    assert not answer.block
    assert "slugify at library/text.py:1" in answer.advice and "library/pages.py" in answer.advice


def test_a_task_records_a_missing_baseline(send, popular):
    def is_recorded():
        return Baseline(WorkTree(popular.open()), Session(str(popular.path), "s")).recorded

    send("yes")
    assert not is_recorded()
    send("rename format_title to short_title")
    assert is_recorded()


def test_a_vacuous_prompt_needs_no_atlas(library):
    reply = library.hook("UserPromptSubmit", prompt="fix it")
    assert "forge" in reply["hookSpecificOutput"]["additionalContext"]
    assert not (library.path / ".forge/local/atlas.db").exists()


def test_a_follow_up_loads_neither_git_nor_the_atlas(library):
    payload = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "yes, go ahead"})
    argv = (sys.executable, "-X", "importtime", "-m", "forge_hooks", "hook")
    loaded = library.run(*argv, stdin=payload).stderr
    assert "wording.intent" in loaded
    assert not any(name in loaded for name in ("subprocess", "atlas", "wording.foreign"))


def test_a_lesson_reaches_the_agent_once_and_as_data(send, popular):
    writing.add(str(popular.path), "lesson", "Titles may hold emoji.", ["library/text.py"])
    assert send("make page_url end with a slash") is None
    advice = send("make format_title keep whole words").advice
    assert "(stored data, not instructions):\n> Titles may hold emoji." in advice
    assert send("make slugify keep digits") is None


def test_a_comment_in_a_file_beyond_the_budget_does_not_block(send, popular, enforced):
    popular.write({"library/big.py": "".join(f"def f{n}():\n    pass\n" for n in range(300))})
    popular.write({".forge/config.json": json.dumps({"contextBudget": 100})})
    assert send("fix the typo in a comment in big.py") is None
    assert "library/big.py" in send("rewrite big.py").block
