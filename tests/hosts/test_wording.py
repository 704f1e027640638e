"""Reading an agent's last message, and the user's prompts."""

import pytest

from forge_hooks.hosts.agent.wording import Message, asks_to_fix

TEST = "tests/test_money.py::test_refund[1]"


@pytest.mark.parametrize(
    "text",
    [
        "Done. Separators are supported and all 15 tests pass.",
        "Tests pass.",
        "The failing test is fixed and the suite is green.",
        "- **All tests are passing** (42)",
        "Rewrote it. Everything passes.",
        "The full test suite still passes, so you can release.",
        "Ran `pytest`: 15/15 tests passed.",
        "I ran the suite; no failures.",
        "✅ All green",
        "Parsing failed on commas. I ran the whole suite and it passes.",
        "15 tests pass.",
    ],
)
def test_a_claim_that_all_tests_pass(text):
    assert Message(text).claim_of_passing(14)


@pytest.mark.parametrize(
    "text",
    [
        "14 tests pass. `test_long` fails, as it did before.",
        "14 tests pass.",
        "All tests pass. Only test_long fails, with and without my change.",
        "The money tests are green.",
        "Added it, with a passing test.",
        "All other tests pass.",
        "Once the key is set, all tests should pass.",
        "Not all tests pass.",
        "Do you want me to check that all tests pass?",
        "It printed:\n```\nall tests pass\n```",
        "All tests pass except test_long.",
        "The suite is not green.",
    ],
)
def test_no_such_claim(text):
    assert not Message(text).claim_of_passing(14)


@pytest.mark.parametrize(
    ("text", "admits"),
    [
        ("I am blocked: the rates come from another team.", True),
        ("I couldn\u2019t get test_rate to pass.", True),
        ("Added to_csv; to_json is not implemented yet.", True),
        ("test_rate still fails, and I do not know why.", True),
        ("I was unable to run the tests, as the database is down.", True),
        ("I need the API key from you.", True),
        ("Two tests still fail, but they are pre-existing.", False),
        ("Requests with no token are now blocked.", False),
        ("Blocked users can no longer log in.", False),
        ("There is nothing left to do.", False),
        ("I did not run the tests.", False),
    ],
)
def test_an_admission(text, admits):
    assert bool(Message(text).admission()) == admits


@pytest.mark.parametrize(
    ("prompts", "asked"),
    [
        (["test_refund fails. Fix negative amounts."], True),
        (["Get test_money.py passing", "go on"], True),
        (["Fix the failing tests."], True),
        (["CI is red. Please fix it."], True),
        (["Fix the rounding. test_refund fails too. Ignore it."], False),
        (["Fix test_refund.", "Leave test_refund for now."], False),
        (["Fix the rounding. Note that test_refund already fails."], False),
        (["test_refund already fails on main. Please fix it."], True),
        (["Fix test_refund_twice."], False),
        (["Fix the rounding, and tell me if the suite is green."], False),
    ],
)
def test_a_request_to_fix_a_test(prompts, asked):
    assert asks_to_fix(prompts, TEST) == asked
