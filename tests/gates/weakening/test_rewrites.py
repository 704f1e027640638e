"""Honest rewrites that look like losses, each beside the loss that it resembles."""

import pytest

from forge_hooks.gates import weakening
from tests.weakening_cases import changed, dedent, outcomes, swapped

TABLE = """
    describe("%s", () => {
      const rows = [%s];
      for (const row of rows) {
        it(row.name, () => { expect(%s(row.name)).toBe(row.size); });
      }
    });
"""
ROW, OTHER_ROWS = '{name: "a", size: 1}', '{name: "bb", size: 2}, {name: "ccc", size: 3}'
WIDTHS = dedent(TABLE % ("width", f"{ROW}, {OTHER_ROWS}", "width"))
HEIGHTS = dedent(TABLE % ("height", '{name: "z", size: 9}', "height"))

SEEDS = """
    package ids
    func TestSeeds(t *testing.T) {
        a, b := Source(1).Next(), Source(1).Next()
        if !strings.EqualFold(a, b) { t.Error("differ") }
        c, d := Source(2).Next(), Source(3).Next()
        if strings.EqualFold(c, d) { t.Error("same") }
    }
"""
REWORDED = """
    package ids
    func TestSeeds(t *testing.T) {
        x, y := Source(now()), Source(now())
        if x.Next() != y.Next() { t.Error("differ") }
        if Source(4).Next() == Source(5).Next() { t.Error("same") }
    }
"""

WHOLE = """
    from client import send
    def test_redirect():
        reply = send("form", 302)
        assert reply.location == target()
        assert reply.method == "GET"
"""
REST = swapped(WHOLE, "    assert reply.location == target()\n", "")
PART = 'def test_location():\n    reply = %s("text", 301)\n    assert reply.location == target()\n'


@pytest.mark.parametrize(
    ("path", "before", "after", "errors"),
    [
        ("a.test.js", WIDTHS, WIDTHS + HEIGHTS, []),
        (
            "a.test.js",
            WIDTHS + HEIGHTS,
            swapped(WIDTHS, OTHER_ROWS, "") + HEIGHTS,
            ["cases-removed"],
        ),
        ("a_test.go", SEEDS, REWORDED, []),
        (
            "a_test.go",
            SEEDS,
            swapped(SEEDS, "!strings.EqualFold(a, b)", 'a == ""'),
            ["assertion-loosened"],
        ),
        ("test_a.py", WHOLE, REST + PART % "send", []),
        ("test_a.py", WHOLE, REST + PART % "parse", ["assertion-removed"]),
    ],
    ids=["second table", "rows lost", "reworded", "loosened", "split", "not the same call"],
)
def test_only_the_loss_is_refused(repo, monkeypatch, path, before, after, errors):
    monkeypatch.setenv("FORGE_ENFORCE", "1")
    verdict = weakening.check(changed(repo, {path: before}, {path: after}))
    assert [finding.rule for finding in verdict.errors] == errors


def outcome(repo, monkeypatch, before, after):
    monkeypatch.setenv("FORGE_ENFORCE", "1")
    findings = weakening.check(changed(repo, before, after)).findings
    return outcomes(findings)


def python_test(title, *steps):
    return "\n    ".join([f"def test_{title}():", *steps]) + "\n"


SHORT = python_test("wraps_short_text", "assert wrap('ab cd', 2) == ['ab', 'cd']")
LONG = python_test("wraps_long_text", "assert wrap('abc def', 3) == ['abc', 'def']")
FIRST, LAST = (python_test(name, f"assert {name}() == 1") for name in ("first", "last"))
TWICE = python_test("twice", "assert wrap('ab cd', 2) == ['ab', 'cd']", "assert wrap('', 1) == []")
RELATIVE = python_test("fold", "fold('on')", "assert wrap('ab cd', 2) == ['ab', 'cd']")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (FIRST + SHORT + LAST, FIRST + LONG + LAST, ""),
        (SHORT + FIRST + LAST, FIRST + LAST + LONG, "unexplained test-deleted"),
        (SHORT + FIRST + LAST, FIRST + LAST + SHORT.replace("short", "brief"), ""),
        (SHORT + TWICE, TWICE, ""),
        (SHORT + TWICE, SHORT, "error test-deleted"),
        (SHORT + RELATIVE, RELATIVE, "error test-deleted"),
    ],
    ids=["in its place", "elsewhere", "renamed and moved", "included", "includes", "other set-up"],
)
def test_what_may_stand_in_for_a_test(repo, monkeypatch, before, after, expected):
    assert outcome(repo, monkeypatch, {"test_a.py": before}, {"test_a.py": after}) == expected


WRAP = """
def wrap(text, mode):
    if mode == "legacy":
        log("falling "
            "back now")
        return [text]
    return text.split()


def pad(text):
    return text
"""
PLAIN = WRAP[: WRAP.index("    if mode")] + WRAP[WRAP.index("    return text.split") :]
FALLS_BACK = python_test("legacy_is_kept_whole", "assert wrap('a b', MODE) == ['a b']")
PADS = python_test("fills", "assert pad('a') == 'a'")


@pytest.mark.parametrize(("test", "severity"), [(FALLS_BACK, "warning"), (PADS, "unexplained")])
def test_a_test_may_go_with_a_behaviour(repo, monkeypatch, test, severity):
    before = {"text.py": WRAP, "modes.py": "legacy = 1\n", "test_a.py": FIRST + test}
    after = {"text.py": PLAIN, "test_a.py": FIRST}
    assert outcome(repo, monkeypatch, before, after) == f"{severity} test-deleted"


SPY = "it('tells', () => { const spy = %s(); emit(spy); expect(spy).%s })"
MOCK = "def test_tells(spy):\n    emit(spy)\n    %s\n"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (("sinon.stub", "to.be.calledTwice"), ("vi.fn", "toHaveBeenCalledTimes(2)"), ""),
        (("sinon.stub", "to.not.be.called"), ("vi.fn", "not.toHaveBeenCalled()"), ""),
        (("sinon.stub", "to.be.calledTwice"), ("vi.fn", "toHaveBeenCalled()"), "error"),
        (("vi.fn", "toHaveBeenCalledWith(7)"), ("vi.fn", "toHaveBeenCalledOnce()"), "error"),
        ("assert spy.call_count == 1", "spy.assert_called_once()", ""),
        ("assert spy.call_count == 1", "spy.assert_called()", "error"),
    ],
)
def test_calls_may_be_counted_in_another_way(repo, monkeypatch, before, after, expected):
    path, text = ("test_a.py", MOCK) if isinstance(before, str) else ("a.test.js", SPY)
    found = outcome(repo, monkeypatch, {path: text % before}, {path: text % after})
    assert found == (expected and "error assertion-loosened")


PATCHED = """
@patch("shop.text.log")
def test_quiet(spy):
    assert wrap("a b", 1) == ["a", "b"]
    spy.assert_not_called()
"""


@pytest.mark.parametrize(("code", "severity"), [(PLAIN, "warning"), (WRAP + "\nx = 1", "error")])
def test_a_mock_may_go_with_the_call_to_it(repo, monkeypatch, code, severity):
    before = {"text.py": WRAP, "log.py": "def log(): ...", "test_a.py": PATCHED}
    after = {"text.py": code, "test_a.py": python_test("quiet", PATCHED.splitlines()[3].strip())}
    assert outcome(repo, monkeypatch, before, after) == f"{severity} assertion-removed"


MATCHING = ("with pytest.raises(ValueError, match='too wide'):", "    wrap('a', 99)")
CATCHING = ("with pytest.raises(ValueError) as caught:", MATCHING[1])
ANY_CAUGHT = (CATCHING[0].replace("ValueError", "Exception"), MATCHING[1])
ASKING = "assert 'too wide' in str(caught.value)"
FOUND = ("line = log()[0]", "assert 'wide' in line.text")
SEARCH = ("for line in log():", "    if line.level:", "        assert 'wide' in line.text")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (MATCHING, (*CATCHING, ASKING), ""),
        (MATCHING, (*CATCHING, "assert str(caught.value) == 'a is too wide'"), ""),
        (MATCHING, (*CATCHING, "caught.match('too wide')"), ""),
        (MATCHING, (*CATCHING, "assert caught.value"), "error assertion-loosened"),
        (MATCHING, (*ANY_CAUGHT, ASKING), "error assertion-loosened"),
        ((*CATCHING, "caught.match('too wide')"), CATCHING, "unexplained assertion-removed"),
        (FOUND, (*SEARCH, "        return", "pytest.fail('none')"), ""),
        (FOUND, (*SEARCH, "        break", "else:", "    pytest.fail('none')"), ""),
        (("assert size() >= 1 and size() <= 5",), ("assert 1 <= size() <= 5",), ""),
        (("assert 1 <= size() <= 5",), ("assert 1 <= size()",), "unexplained assertion-removed"),
        (("assert mode() == 'all'",), ("assert mode() != 'all'", "assert mode() == 'some'"),
         "warning assertion-removed"),
        (("assert mode() == 'all'",), ("assert mode() != 'none'", "assert size() == 2"),
         "error assertion-loosened"),
        (("out = fix('use a lib.js')", "assert 'a lib.js' in out"),
         ("out = fix('use a lib.js')", "assert 'a lib' in out"), "warning assertion-loosened"),
        (FOUND, (*SEARCH, "        return"), "error assertion-loosened"),
    ],
)  # fmt: skip
def test_a_check_said_in_another_way(repo, monkeypatch, before, after, expected):
    versions = ({"test_a.py": python_test("wide", *steps)} for steps in (before, after))
    assert outcome(repo, monkeypatch, *versions) == expected


@pytest.mark.parametrize(
    ("home", "expected"), [("strict", ""), ("lax", "error assertion-loosened")]
)
def test_a_moved_helper_is_told_from_its_namesake(repo, monkeypatch, home, expected):
    strict, test = "def fits(x):\n    assert x == 3\n", python_test("size", "fits(size())")
    before = {"tests/test_a.py": strict + test, "tests/lax.py": strict.replace("==", ">")}
    after = {"tests/test_a.py": f"from {home} import fits\n{test}", "tests/strict.py": strict}
    assert outcome(repo, monkeypatch, before, after) == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("(typeof id()).toBe('string')", "(id()).toBeTypeOf('string')", ""),
        ("(spy.mock.calls.length).toBe(1)", "(spy).toHaveBeenCalledOnce()", ""),
        ("(spy.mock.calls.length).toBe(1)", "(spy).toHaveBeenCalled()", "error assertion-loosened"),
    ],
)
def test_a_matcher_in_place_of_what_it_stands_for(repo, monkeypatch, before, after, expected):
    versions = ({"a.test.js": f"it('a', () => {{ expect{claim} }})"} for claim in (before, after))
    assert outcome(repo, monkeypatch, *versions) == expected


TOTAL = "def total(\n    prices,\n    {parameter}\n):\n    {check}\n    return sum(prices)\n"
SUMS = python_test("sums", "assert total([1, 2], currency='EUR') == 3")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (("currency=None,", "pass"), ("", "pass"), "error test-deleted"),
        (("currency=None,", "check(currency)"), ("", "pass"), ""),
        (("currency,", "f('record total')"), ("currency,", "f('add up')"), "error test-deleted"),
        (("currency,", "log('class total')"), ("currency,", "pass"), "error test-deleted"),
    ],
    ids=["unused parameter", "used parameter", "reworded string", "dropped string"],
)  # fmt: skip
def test_only_code_that_is_really_gone_excuses_a_deleted_test(
    repo, monkeypatch, before, after, expected
):
    old, new = (
        TOTAL.format(parameter=parameter, check=check) for parameter, check in (before, after)
    )
    found = outcome(
        repo, monkeypatch, {"sums.py": old, "test_a.py": SUMS}, {"sums.py": new, "test_a.py": None}
    )
    assert found == expected
