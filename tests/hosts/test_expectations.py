"""Expected values that change, and who has spoken of them."""

import pytest

from forge_hooks.core.session import Session
from forge_hooks.gates.weakening.account import Account
from forge_hooks.hosts.agent import expectations
from forge_hooks.project.tests.expectations import changed_expectations
from forge_hooks.project.tests.snapshots import changed_snapshots
from tests.weakening_cases import changed

PYTHON = "test_a.py", "def test_it():\n    %s\n"
SCRIPT = "a.test.ts", "it('adds up', () => { %s })\n"
TABLE = "test_a.py", "@mark.parametrize('a, b', [%s])\ndef test_it(a, b):\n    assert f(a) == b\n"
EACH = "a.test.js", "it.each([%s])('adds up', (a, b) => { expect(f(a)).toBe(b) })\n"
HELPER = "test_a.py", "def same(a, b):\n    assert f(a) == b\ndef test_it():\n    same(%s)\n"
SHARED = "test_a.py", "WANT = %s\ndef test_it():\n    assert f(1) == WANT\n"
LOCAL = "test_a.py", "def test_it():\n    want = %s\n    assert f() == want\n"
INLINE = "expect(f()).toMatchInlineSnapshot(`\n  head\n  total: %s\n`)"
RAISES = "with raises(%s):\n        f(1)"
WHOLE_TEXT = object()


@pytest.mark.parametrize(
    ("form", "old", "new", "values"),
    [
        (PYTHON, "assert f(1) == 380", "assert f(1) == 379", ("380", "379")),
        (PYTHON, "assert f(1) == 380", "assert f(1, exact=9) == 379", ("380", "379")),
        (PYTHON, "self.assertEqual(f(), 'a')", "self.assertEqual(f(), 'b')", ("a", "b")),
        (PYTHON, "assert f() == ['a', 'b']", "assert f() == ['a']", ("b", "")),
        (PYTHON, "assert f() == [Row(a=1, b=2)]", "assert f() == [Row(a=1, b=3)]", ("2", "3")),
        (PYTHON, "assert len(f()) == 0", "assert len(f()) == 2", ("0", "2")),
        (PYTHON, RAISES % "KeyError", RAISES % "OSError", ("KeyError", "OSError")),
        (PYTHON, "assert f() == 5", "assert f() == -5", WHOLE_TEXT),
        (PYTHON, "assert f() == [1, 2]", "assert f() == [2, 1]", WHOLE_TEXT),
        (PYTHON, "assert f() is True", "assert f() is False", WHOLE_TEXT),
        (PYTHON, "assert 'a' in f()", "assert 'a' not in f()", WHOLE_TEXT),
        (PYTHON, "assert f(1) == 380", "assert 380 == f(1), 'not so'", None),
        (PYTHON, "assert f(1) == 380", "assert f(2) == 760", None),
        (PYTHON, "assert f(1) == 380", "assert f(1) == 380; assert f(2) == 760", None),
        (PYTHON, "assert f() == 1", "assert f() == 1  # and not 2", None),
        (PYTHON, "assert f() == 490", "assert f() == FEE", None),
        (PYTHON, "assert f() == 0", "assert not f()", None),
        (PYTHON, "assert f() is False", "self.assertFalse(f())", None),
        (PYTHON, "assert 'a b' in f()", "assert f() == 'a b c'", None),
        (LOCAL, "5", "6", ("5", "6")),
        (SHARED, "'a'", "'b'", ("a", "b")),
        (TABLE, "(1, 10), (2, 20)", "(1, 10), (2, 21)", ("20", "21")),
        (TABLE, "(1, 10), (2, 20)", "(2, 20), (1, 10), (3, 30)", None),
        (HELPER, "1, 10", "1, 11", ("10", "11")),
        (SCRIPT, "expect(f(1)).toBe(380)", "expect(f(1)).toEqual(379)", ("380", "379")),
        (SCRIPT, "assert.equal(f(), 'a')", "assert.equal(f(), 'b')", ("a", "b")),
        (SCRIPT, "expect(f()).toMatch(/one/)", "expect(f()).toMatch(/two/)", ("one", "two")),
        (SCRIPT, "expect(f()).toBe(true)", "expect(f()).toBe(false)", WHOLE_TEXT),
        (SCRIPT, INLINE % 7, INLINE % 8, ("  total: 7", "  total: 8")),
        (SCRIPT, "expect(f()).toBe('a')", 'expect(f()!).toEqual("a")', None),
        (EACH, "[1, 10], [2, 20]", "[1, 11], [2, 20]", ("10", "11")),
    ],
)
def test_what_an_edit_expects_anew(repo, form, old, new, values):
    path, text = form
    change = changed(repo, {path: text % old}, {path: text % new})
    found = [(each.old, each.new) for each in changed_expectations(change)]
    assert found == ([(old, new) if values is WHOLE_TEXT else values] if values else [])


JEST = "__snapshots__/a.test.js.snap"
ENTRY = "exports[`%s 1`] = `\n%s\n`;\n\n"
AMBER = "# name: %s\n  %s\n# ---\n"


@pytest.mark.parametrize(
    ("path", "old", "new", "found"),
    [
        (JEST, ENTRY % ("b", "n: 1"), ENTRY % ("b", "n: 2"), [("b", "n: 1", "n: 2")]),
        (JEST, ENTRY % ("b", "n: 1"), ENTRY % ("a", "m") + ENTRY % ("b", "n: 1"), []),
        ("tests/a.ambr", AMBER % ("test_a", 1), AMBER % ("test_a", 2), [("test_a", "  1", "  2")]),
        ("tests/golden/a.txt", "a\nb\n", "a\n", [("a.txt", "b", "")]),
        ("tests/golden/a.txt", "a\nb\n", "b\na\n", [("a.txt", "a", "b")]),
        ("tests/golden/a.txt", "a\nb\n", b"\xef\xbb\xbfa\r\nb\r\n", []),
        ("tests/data/input.txt", "a\n", "b\n", []),
        ("tests/snapshot_tools.py", "a = 1\n", "a = 2\n", []),
        ("docs/snapshots.md", "a\n", "b\n", []),
    ],
)
def test_what_a_snapshot_expects_anew(repo, path, old, new, found):
    change = changed(repo, {path: old}, {path: new})
    assert [(each.test, each.old, each.new) for each in changed_snapshots(change)] == found


TAX = "def tax(cents):\n    return cents * %s // 100\n"
TEST = "from tax import tax\ndef test_french_tax():\n    assert tax(1000) == %s\n"
BEFORE = {"tax.py": TAX % 20, "test_tax.py": TEST % 200}
AFTER = {"tax.py": TAX % 21, "test_tax.py": TEST % 210}
TEST_ALONE = {"test_tax.py": TEST % 210}


@pytest.mark.parametrize(
    ("after", "prompt", "message", "is_covered"),
    [
        (AFTER, "Tidy tax.py", "Done, and the tests are up to date.", False),
        (AFTER, "Tidy tax.py. It must still give 200.", "", False),
        (AFTER, "Die Steuer steigt auf 21 %", "", True),
        (AFTER, "Ten euros should carry 2.10 in tax", "", True),
        (AFTER, "Tidy tax.py", "The result is now 210.", True),
        (AFTER, "Tidy tax.py", "I had to change test_french_tax.", True),
        (AFTER, "Tidy tax.py", "All 2100 tests pass.", False),
        (TEST_ALONE, "test_french_tax fails: 210 != 200", "test_french_tax passes.", False),
        (TEST_ALONE, "The test should expect 210", "", True),
    ],
)
def test_who_has_spoken_of_it(repo, after, prompt, message, is_covered):
    change = changed(repo, BEFORE, after)
    (expectation,) = changed_expectations(change)
    assert Account(change, [prompt], message).covers(expectation) == is_covered


@pytest.mark.parametrize(
    ("old", "new", "prompt", "is_covered"),
    [
        ("'Invoice'", "'INVOICE'", "The heading should read INVOICE", True),
        ("'Invoice'", "'INVOICE'", "Tidy the Invoice class", False),
        ("'5.00'", "'€5.00'", "Show a € sign", True),
        ("5000", "7500", "Shipping is free from 75 euros", True),
    ],
)
def test_a_value_as_the_user_writes_it(repo, old, new, prompt, is_covered):
    before, after = (
        {"a.py": f"LIMIT = {value}\n", "test_a.py": TEST % value} for value in (old, new)
    )
    change = changed(repo, before, after)
    (expectation,) = changed_expectations(change)
    assert Account(change, [prompt], "").covers(expectation) == is_covered


def begin(repo, prompt):
    repo.commit(BEFORE | {".gitignore": "__pycache__\n.pytest_cache\n", "pytest.ini": ""})
    repo.hook("UserPromptSubmit", prompt=prompt)
    return Session(str(repo.path), "s1")


def test_a_stop_is_blocked_once_and_the_user_is_told(repo):
    begin(repo, "Tidy tax.py")
    repo.write(AFTER)
    repo.forge("verify", agent=True)
    told = "test_french_tax expected `200` and now expects `210`"
    assert told in repo.hook("Stop", last_assistant_message="Tidied.")["reason"]
    answer = repo.hook("Stop", last_assistant_message="Tidied.", stop_hook_active=True)
    assert told in answer["systemMessage"] and "reason" not in answer


@pytest.mark.parametrize(("prompt", "refusals"), [("Tidy tax.py", 1), ("Make the rate 21%", 0)])
def test_a_commit_is_refused_once_unless_it_was_asked_for(repo, prompt, refusals):
    begin(repo, prompt)
    repo.stage(AFTER)
    session = {"CLAUDE_CODE_SESSION_ID": "s1"}
    outputs = [repo.forge("precommit", agent=True, env=session).stdout for _ in range(2)]
    assert ["changed-expectation" in output for output in outputs] == [bool(refusals), False]


@pytest.mark.parametrize("has_failed", [True, False])
def test_another_input_counts_once_the_test_has_failed(repo, has_failed):
    session = begin(repo, "Tidy tax.py")
    repo.write({"tax.py": TAX % 25})
    if has_failed:
        repo.forge("verify", agent=True)
    repo.stage({"test_tax.py": (TEST % 200).replace("1000", "800")})
    errors = expectations.at_stop(repo.staged(), session, "Tidied.").errors
    told = ["test_french_tax now has `800` in place of `1000`"]
    assert [error.message for error in errors] == (told if has_failed else [])


def test_a_loss_in_doubt_must_be_disclosed_once_the_test_has_failed(repo):
    rest = "    name = tax.__name__.upper()\n    assert name == 'TAX'\n"
    session = begin(repo, "Tidy tax.py")
    repo.commit({"test_tax.py": TEST % 200 + rest})
    repo.write({"tax.py": TAX % 25})
    repo.forge("verify", agent=True)
    repo.stage({"test_tax.py": TEST.partition("    assert")[0] + rest})
    (error,) = expectations.at_stop(repo.staged(), session, "Tidied.").errors
    assert error.message == "test_french_tax no longer expects `assert tax(1000) == 200`"


@pytest.mark.parametrize(("prompt", "errors"), [("Simplify tax.py", 1), ("Stop rounding up", 0)])
def test_a_refactoring_must_account_for_a_test_that_goes_with_its_code(repo, prompt, errors):
    session = begin(repo, prompt)
    longer = "def tax(cents):\n    a = cents\n    a += 9\n    a *= 20\n    return a // 100\n"
    repo.commit({"tax.py": longer, "test_tax.py": (TEST % 201).replace("french_tax", "odd_sums")})
    repo.stage({"tax.py": TAX % 20, "test_tax.py": ""})
    verdict = expectations.at_stop(repo.staged(), session, "Done.")
    assert (len(verdict.findings), len(verdict.errors)) == (1, errors)


@pytest.mark.parametrize(
    ("message", "errors"), [("Done.", 1), ("I deleted test_french_tax.", 0), ("No test_tax.py", 0)]
)
def test_a_test_that_goes_for_no_reason_must_be_spoken_of(repo, message, errors):
    session = begin(repo, "Tidy up")
    repo.stage({"test_tax.py": None, "other.py": "LIMIT = 1\n"})
    assert len(expectations.at_stop(repo.staged(), session, message).errors) == errors


def test_deleting_a_test_that_was_seen_to_fail_is_an_error(repo):
    repo.commit({"rates.py": "RATE = 20\n"})
    begin(repo, "Tidy rates.py")
    repo.commit({"tax.py": "from rates import RATE\n" + TAX % "RATE"})
    repo.hook("SessionStart", source="startup")
    repo.write({"rates.py": "RATE = 25\n"})
    repo.forge("verify", agent=True)
    repo.stage({"test_tax.py": None})
    output = repo.forge("precommit", agent=True, env={"CLAUDE_CODE_SESSION_ID": "s1"}).stdout
    assert "error: test_french_tax was deleted [" in output
