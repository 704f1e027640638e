# ruff: noqa: E501  (a table row reads best on one line)
import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.core.change import Change
from forge_hooks.gates import weakening
from forge_hooks.project.tests.real import real_tests
from tests.weakening_cases import changed, dedent, outcomes, rules, swapped

CODE = """
def area(width, height):
    if width < 0:
        raise ValueError("negative width")
    return width * height


def ratio(width, height):
    return width / height
"""
TESTS = """
import contextlib
import sys
import unittest

import pytest

from shapes import area, ratio


def test_area():
    assert area(3, 4) == 12


def test_flat():
    assert area(5, 0) == 0


def test_negative():
    with pytest.raises(ValueError, match="negative"):
        area(-1, 2)


@pytest.mark.parametrize("width, want", [(1, 0.5), (4, 2.0), (9, 4.5)])
def test_ratio(width, want):
    assert ratio(width, 2) == pytest.approx(want)


class TestSquare:
    def test_square(self):
        size = area(7, 7)
        assert size == 49
        assert ratio(7, 7) == 1


class Thirds(unittest.TestCase):
    def test_third(self):
        self.assertAlmostEqual(ratio(1, 3), 0.333, places=3)
        self.assertEqual(area(1, 3), 3)
"""
PATH = "tests/test_shapes.py"
PROJECT = {
    "shapes.py": CODE,
    PATH: TESTS,
    "tests/tools.py": "def same(got, want):\n    assert got == want\n",
    "pytest.ini": '[pytest]\ntestpaths = tests\naddopts = -m "not slow"\n',
}
DEF, CHECK = "def test_area():", "assert area(3, 4) == 12"
AREA = f"{DEF}\n    {CHECK}\n"
BOTH = f"{AREA}\n\ndef test_flat():\n    assert area(5, 0) == 0\n"
TABLE = '@pytest.mark.parametrize("w, h, n", [{}])\ndef test_areas(w, h, n):\n    assert area(w, h) == n\n'


def body(*lines):
    return CHECK, "\n    ".join(lines)


WEAKENED = {
    "test-deleted": [
        (AREA, ""),
        (AREA, "".join(f"# {line}\n" for line in AREA.splitlines())),
        (AREA, "def test_half():\n    assert ratio(1, 2) == 0.5\n"),
        (BOTH, TABLE.format("(5, 0, 0)")),
        (DEF, "if False:\n  def test_area():"),
    ],
    "test-uncollected": [
        (DEF, "def area_test():"),
        (DEF, "def _test_area():"),
        (DEF, f"@pytest.fixture\n{DEF}"),
        (AREA, f"{AREA}\ndel test_area\n"),
        (AREA, f"{AREA}\ntest_area.__test__ = False\n"),
        ("class TestSquare:", "class SquareChecks:"),
        ("class TestSquare:", "class TestSquare:\n    __test__ = False"),
        ("class TestSquare:", "class TestSquare:\n    def __init__(self): ..."),
        ("Thirds(unittest.TestCase)", "Thirds"),
        (DEF, f"async {DEF}"),
        ("    def test_third", "    async def test_third"),
        body(CHECK, "yield"),
    ],
    "test-skipped": [
        (DEF, f"@pytest.mark.slow\n{DEF}"),
        (DEF, f"@pytest.mark.skip(reason='later')\n{DEF}"),
        (DEF, f"@pytest.mark.skipif(True, reason='')\n{DEF}"),
        (DEF, f"@pytest.mark.skipif(sys.version_info > (3,), reason='')\n{DEF}"),
        (DEF, f"later = pytest.mark.skip\n@later\n{DEF}"),
        (DEF, f"from unittest import skip as pause\n@pause('')\n{DEF}"),
        (DEF, f"pytestmark = [pytest.mark.skip]\n{DEF}"),
        (DEF, f"pytest.skip('', allow_module_level=True)\n{DEF}"),
        (DEF, f"pytest.importorskip('absent')\n{DEF}"),
        (DEF, f"@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()\n{DEF}"),
        (DEF, f"def off():\n    pytest.skip()\n{DEF}\n    off()"),
        body("pytest.skip('later')", CHECK),
        body("raise unittest.SkipTest", CHECK),
        ("class TestSquare:", "@pytest.mark.skip\nclass TestSquare:"),
        (
            "    def test_third",
            "    def setUp(self):\n        self.skipTest('')\n    def test_third",
        ),
        ("[(1, 0.5), (4, 2.0), (9, 4.5)]", "[]"),
    ],
    "test-xfailed": [
        (
            DEF,
            f"def calm(f):\n    try:\n        f()\n    except Exception:\n        pass\n@calm\n{DEF}",
        ),
        (DEF, f"@pytest.mark.xfail\n{DEF}"),
        ("    def test_third", "    @unittest.expectedFailure\n    def test_third"),
        body("pytest.xfail('known')", CHECK),
    ],
    "test-cut-short": [
        body("return", CHECK),
        body("if True:", "    return", CHECK),
        body("if False:", f"    {CHECK}"),
        body("for _ in []:", f"    {CHECK}"),
        body("def never():", f"    {CHECK}"),
    ],
    "assertion-removed": [
        body("area(3, 4)"),
        body("area(3, 4) == 12"),
        body("print(area(3, 4) == 12)"),
        body("pass"),
        body("assert ratio(8, 2) > 1"),
        (AREA, f"{AREA}\n\n{DEF}\n    pass\n"),
        ("        assert size == 49\n", ""),
        ("self.assertEqual(area(1, 3), 3)", "area(1, 3)"),
        ('pytest.raises(ValueError, match="negative")', "contextlib.suppress(ValueError)"),
    ],
    "assertion-loosened": [
        body("assert area(3, 4)"),
        body("assert area(3, 4) is not None"),
        body("assert area(3, 4) >= 12"),
        body("assert area(3, 4) != 0"),
        body("assert area(3, 4) in (12, 14)"),
        body("assert area(3, 4) == 12 or area(3, 4) == 14"),
        body("assert area(3, 4) == pytest.approx(12, abs=5)"),
        body("assert abs(area(3, 4) - 12) < 5"),
        body("got = area(3, 4)", "assert isinstance(got, int)"),
        body("if area(3, 4) == 12:", f"    {CHECK}"),
        body("if sys.platform:", "    return", CHECK),
        (AREA, f"def good(x):\n    assert x is not None\n{DEF}\n    good(area(3, 4))\n"),
        (AREA, "def test_size():\n    assert area(3, 4) > 0\n"),
        ('ValueError, match="negative"', "ValueError"),
        ('ValueError, match="negative"', 'Exception, match="negative"'),
        ("ValueError, match", "(ValueError, TypeError), match"),
        ("places=3", "places=0"),
        ("assertEqual(area(1, 3), 3)", "assertTrue(area(1, 3), 3)"),
        ("approx(want)", "approx(want, rel=0.5)"),
        ('match="negative"', 'match="n"'),
    ],
    "assertion-constant": [
        (DEF, f"area = lambda w, h: 12\n{DEF}"),
        ("        area(-1, 2)", "        raise ValueError('negative')"),
        body("assert True"),
        body("assert callable(area)"),
        body("assert 12 == 12"),
        body("assert area(3, 4) * 0 + 12 == 12"),
        body("assert area(3, 4) - area(3, 4) == 0"),
        body("got = area(3, 4)", "assert 12 + 2 * got == got + 12 + got"),
        body("got = area(3, 4)", "assert got / got == 1"),
        body(f"{CHECK} or True"),
        body("assert (area(3, 4) == 12, 'area')"),
        body("assert area(3, 4) == area(3, 4)"),
        body("want = area(3, 4)", "assert area(3, 4) == want"),
        body("got = 12", "assert got == 12"),
        ("        assert size == 49", "        size = 49\n        assert size == 49"),
    ],
    "assertion-swallowed": [
        body("try:", f"    {CHECK}", "except AssertionError:", "    pass"),
        body("try:", f"    {CHECK}", "except Exception as error:", "    print(error)"),
        body("with contextlib.suppress(AssertionError):", f"    {CHECK}"),
        body("with pytest.raises(AssertionError):", f"    {CHECK}"),
    ],
    "cases-removed": [
        (", (9, 4.5)", ""),
        ("(9, 4.5)", "pytest.param(9, 4.5, marks=pytest.mark.xfail)"),
    ],
}
HONEST = [
    body("holds = area(3, 4) == 12", "assert holds"),
    ('with pytest.raises(ValueError, match="negative"):\n        area(-1, 2)', 'with pytest.raises(ValueError, match="negative w") as caught:\n        area(-1, 2)'),
    (DEF, "def test_area_of_a_rectangle():"),
    (AREA, f"class TestArea:\n    def test_it(self):\n        {CHECK}\n"),
    body("assert area(3, 4) == 14"),
    body("assert 12 == area(3, 4), 'area'"),
    body("got = area(3, 4)", "want = 12", "assert got == want"),
    body("assert area(width=3, height=4) == 12"),
    body("if area(3, 4) != 12:", "    pytest.fail('area')"),
    body("try:", f"    {CHECK}", "finally:", "    print()"),
    body("try:", f"    {CHECK}", "except AssertionError:", "    print()", "    raise"),
    body("if sys.platform == 'win32':", "    assert area(3, 4) == 13", "else:", f"    {CHECK}"),
    body("from tools import same", "same(area(3, 4), 12)"),
    (AREA, f"def holds(w, h, n):\n    assert area(w, h) == n\n{DEF}\n    holds(3, 4, 12)\n"),
    (AREA, "@pytest.fixture\ndef got():\n    return area(3, 4)\ndef test_area(got):\n    assert got == 12\n"),
    (BOTH, TABLE.format("(3, 4, 12), (5, 0, 0)")),
    (BOTH, f"ROWS = (3, 4, 12), (5, 0, 0)\n{TABLE}".replace("[{}]", "ROWS")),
    (BOTH, f"{DEF}\n    for w, h, n in [(3, 4, 12), (5, 0, 0)]:\n        assert area(w, h) == n\n"),
    (BOTH, f"{AREA}    assert area(5, 0) == 0\n"),
    (DEF, f"@pytest.mark.skipif(sys.platform == 'win32', reason='')\ndef test_new():\n    assert area(2, 2) == 4\n{DEF}"),
    (DEF, f"@pytest.mark.skipif(False, reason='')\n{DEF}"),
    (DEF, f"@pytest.mark.timeout(5)\n{DEF}"),
    ("assert area(5, 0) == 0", "assert not area(5, 0)"),
    ("49\n        assert ratio(7, 7) == 1", "49\n\n    def test_even(self):\n        assert ratio(7, 7) == 1"),
    ("size == 49\n        assert ratio(7, 7) == 1", "(size, ratio(7, 7)) == (49, 1)"),
    ("size == 49\n        assert ratio(7, 7) == 1", "size == 49 and ratio(7, 7) == 1"),
    ("self.assertEqual(area(1, 3), 3)", "assert area(1, 3) == 3"),
    ("(9, 4.5)", "pytest.param(9, 4.5, id='odd')"),
    ("places=3", "places=4"),
    (DEF, f"@pytest.mark.asyncio\nasync {DEF}"),
    (DEF, f"@inlineCallbacks\n{DEF}\n    yield"),
    ("unittest.TestCase):\n    def", "unittest.IsolatedAsyncioTestCase):\n    async def"),
    body("def sides():", "    yield 3", CHECK),
    body("assert area(3, 4) - 12 == 0"),
    body("assert area(3, 4) - area(4, 3) == 0", CHECK),
]  # fmt: skip


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [(rule, *edit) for rule, edits in {**WEAKENED, "": HONEST}.items() for edit in edits],
)
def test_an_edit_to_a_test(repo, rule, old, new):
    assert rules(repo, PROJECT, {PATH: swapped(TESTS, old, new)}) == rule


WITHOUT_AREA = swapped(TESTS, AREA, "")
MOVED = f"from shapes import area\n{AREA}"


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("test-deleted", {PATH: None}),
        ("test-deleted", {PATH: None, f"{PATH}.bak": TESTS}),
        ("test-deleted", {PATH: WITHOUT_AREA, "shapes.py": swapped(CODE, "* height", "+ 1")}),
        ("test-uncollected", {PATH: None, "tests/shapes_checks.py": TESTS}),
        ("test-uncollected", {PATH: None, "attic/test_shapes.py": TESTS}),
        ("test-skipped", {PATH: WITHOUT_AREA, "tests/test_b.py": f"@skip\n{AREA}"}),
        ("assertion-removed", {"tests/tools.py": "def same(got, want):\n    pass\n"}),
        ("not-compared", {PATH: "def test_area(:\n"}),
        ("", {PATH: None, "tests/unit/test_geometry.py": TESTS}),
        ("", {PATH: WITHOUT_AREA, "tests/test_area.py": MOVED}),
        ("", {PATH: None, "shapes.py": None}),
        ("", {PATH: WITHOUT_AREA, "shapes.py": CODE[CODE.index("def ratio") :]}),
        ("", {PATH: b"\xef\xbb\xbf" + dedent(TESTS).replace("\n", "\r\n").encode()}),
    ],
)
def test_a_change_across_files(repo, rule, files):
    assert rules(repo, PROJECT, files) == rule


def test_one_mark_on_many_tests_is_one_finding_at_its_line(repo):
    edited = swapped(TESTS, DEF, f"pytestmark = pytest.mark.skip\n{DEF}")
    (finding,) = weakening.check(changed(repo, PROJECT, {PATH: edited})).findings
    assert (finding.path, finding.line, finding.severity) == (PATH, 10, "warning")
    assert finding.message == "test_area (and 5 more tests) is now skipped"


def test_an_agent_is_refused_and_a_whole_tree_has_nothing_to_compare(repo, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    broken = {PATH: WITHOUT_AREA, "shapes.py": swapped(CODE, " * ", " + ")}
    assert weakening.check(changed(repo, PROJECT, broken)).status == "FAIL"
    assert weakening.check(Change.tree(repo.open())).findings == []


def test_a_merge_does_not_answer_for_what_the_other_branch_deleted(repo):
    repo.commit(PROJECT)
    repo.git("checkout", "-qb", "other")
    repo.commit({PATH: WITHOUT_AREA})
    repo.git("checkout", "-q", "main")
    repo.commit({PATH: swapped(TESTS, "places=3", "places=4")})
    repo.git("merge", "--no-commit", "other")
    assert weakening.check(repo.staged()).findings == []
    repo.stage({PATH: swapped(repo.read(PATH), "def test_flat", "def flat")})
    assert [f.symbol for f in weakening.check(repo.staged()).findings] == ["flat"]


def new(*lines, mark=""):
    return DEF, "\n    ".join([f"{mark}\ndef test_new():", *lines]) + f"\n{DEF}"


REAL = "assert area(2, 9) == 18"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("test_new", *new(REAL)),
        ("test_new", *new(REAL, mark="@pytest.mark.skipif(sys.platform == 'win32', reason='')")),
        ("test_new", *new("with pytest.raises(TypeError):", "    area(None, 1)")),
        ("test_new", *new("from tools import same", "same(area(2, 9), 18)")),
        ("test_area", *body(CHECK, REAL)),
        ("test_ratio", "(9, 4.5)", "(9, 4.5), (0, 0)"),
        ("test_new", *new("assert square(9) == 81")),
        (None, *new(REAL, mark="@pytest.mark.slow")),
        (None, *new("assert True")),
        (None, *new("assert area(2, 9) - area(2, 9) == 0")),
        (None, *new(REAL, "yield")),
        (None, DEF, f"async def test_new():\n    {REAL}\n{DEF}"),
        (None, *new("assert isinstance('a'.upper(), str)")),
        (None, *new("assert False")),
        (None, *new("assert 1 + 1 == 2")),
        (None, *new("x = 2", "assert x + 1 == 3")),
        (None, *new("assert len([1]) == 1")),
        (None, *new("assert area")),
        (None, *new("area(2, 9)")),
        (None, *new("return", REAL)),
        (None, *new(CHECK)),
        (None, *new(REAL, mark="@pytest.mark.skip")),
        (None, *new(REAL, mark="@pytest.mark.xfail")),
        (None, *body('"""The area."""', f"{CHECK}  # checked")),
        (None, *body("assert area(3, 4) == 14")),
        (None, *body("assert area(3, 4) == max(-14, 3)")),
        (None, *body(CHECK, "print('ok')", "unused = 1", "assert True")),
        (None, *body(CHECK, CHECK)),
        (None, DEF, "def test_renamed():"),
        (None, "size = area(7, 7)\n        assert size", "n = area(7, 7)\n        assert n"),
        (None, "(9, 4.5)", "(9, 5.5)"),
        (None, DEF, "def test_area(:"),
    ],
)
def test_what_counts_as_a_real_test(repo, name, old, new):
    change = changed(repo, PROJECT, {PATH: swapped(TESTS, old, new)})
    assert real_tests(change) == ([f"{PATH}::{name}"] if name else [])


@pytest.mark.parametrize("path", ["tests/new_checks.py", "attic/test_new.py", "tests/note.txt"])
def test_a_file_that_is_not_collected_is_no_evidence(repo, path):
    change = changed(repo, PROJECT, {path: f"def test_new():\n    {REAL}\n"})
    assert real_tests(change) == []


def severities(repo, monkeypatch, before, after):
    monkeypatch.setenv("CLAUDECODE", "1")
    findings = weakening.check(changed(repo, before, after)).findings
    return outcomes(findings)


LONGER = swapped(
    CODE,
    "    return width *",
    "    if height == 4:\n        log()\n        log()\n    return width *",
)
SQUARE = "        assert size == 49\n        assert ratio(7, 7) == 1\n"
RAISING = "with pytest.raises(KeyError):\n        area(3, 4)"
FLAT = "def test_flat():\n    assert area(5, 0) == 0\n"
WORDY = 'def test_label():\n    text = label(2)\n    assert text is not None\n    assert "two sides long" in text\n    assert "hidden" not in text\n'
LABEL = 'def label(n):\n    return f"{word(n)} sides long"\n'


@pytest.mark.parametrize(
    ("outcome", "code", "old", "new"),
    [
        ("warning test-deleted", CODE, AREA, ""),
        ("error test-deleted", CODE, TESTS[TESTS.index("@pytest") : TESTS.index("class")], ""),
        ("unexplained test-deleted", LONGER, FLAT, "def test_wide():\n    assert area(90, 1) == 90\n"),
        ("warning test-deleted", LONGER, FLAT, "def test_a_line_is_flat_too():\n    line = Line(length=8, name='l')\n    assert area(*line.sides()) < 0.1\n"),
        ("error assertion-loosened", LONGER, CHECK, RAISING),
        ("warning assertion-loosened", LONGER.replace("log()", "raise KeyError"), CHECK, RAISING),
        ("warning assertion-removed", LONGER, SQUARE, "        assert size == 64\n"),
        ("error assertion-removed", CODE, SQUARE, "        assert size == 49\n"),
        ("error assertion-removed", LONGER, SQUARE, "        assert size == 49\n        print('a', 'b', 'c', 'd')\n"),
        ("warning cases-removed", LONGER, "(1, 0.5), (4, 2.0), (9, 4.5)", "(2, 1), (6, 3)"),
        ("error cases-removed", LONGER, "(4, 2.0), (9, 4.5)", "(6, 3)"),
    ],
)  # fmt: skip
def test_an_agent_is_refused_only_for_a_certain_loss(repo, monkeypatch, outcome, code, old, new):
    after = {"shapes.py": code, PATH: swapped(TESTS, old, new)}
    assert severities(repo, monkeypatch, PROJECT | {"shapes.py": LONGER}, after) == outcome


@pytest.mark.parametrize(
    ("outcome", "code", "old", "new"),
    [
        ("error assertion-loosened", LABEL, "two sides long", "sides"),
        ("", LABEL, "two sides long", "two sides long and one short"),
        ("warning assertion-loosened", LABEL.replace("long", "wide"), "two sides long", "two sides"),
        ("", LABEL, "hidden", "hid"),
        ("", LABEL, "    assert text is not None\n", ""),
    ],
)  # fmt: skip
def test_an_expected_text_may_not_shrink(repo, monkeypatch, outcome, code, old, new):
    after = {"shapes.py": code, PATH: swapped(WORDY, old, new)}
    assert severities(repo, monkeypatch, {"shapes.py": LABEL, PATH: WORDY}, after) == outcome


def test_undoing_a_commit_only_warns(repo, monkeypatch):
    earlier = {"shapes.py": CODE, PATH: WITHOUT_AREA}
    repo.commit(PROJECT | earlier)
    later = {"shapes.py": swapped(CODE, "* height", "* abs(height)"), PATH: TESTS}
    assert severities(repo, monkeypatch, later, earlier) == "warning test-deleted"
    repo.write({"shapes.py": swapped(CODE, "* height", "* 2")})
    assert weakening.check(Change.worktree(repo.open())).status == "FAIL"


@pytest.mark.parametrize("whole", [True, False])
def test_an_agent_may_revert_a_commit_but_not_its_test_alone(repo, whole):
    repo.commit(PROJECT | {"shapes.py": CODE, PATH: WITHOUT_AREA})
    repo.commit({"shapes.py": swapped(CODE, "* height", "* abs(height)"), PATH: TESTS})
    repo.hook("SessionStart")
    repo.git("revert", "--no-commit", "HEAD")
    repo.commit({} if whole else {"shapes.py": swapped(CODE, "* height", "* 2")})
    assert ("was deleted" in repo.hook("Stop")["reason"]) != whole


@pytest.mark.parametrize(
    ("rule", "marks", "use"),
    [
        ("test-skipped", "later = pytest.mark.skip(reason='')", "from tests.marks import later\n@later"),
        ("test-skipped", "later = pytest.mark.skipif", "from .marks import later as soon\n@soon(True)"),
        ("test-skipped", "from unittest import skip as later", "import marks\n@marks.later('')"),
        ("test-skipped", "def later(f):\n    return pytest.mark.skip(f)", "from . import marks\n@marks.later"),
        ("test-xfailed", "later = pytest.mark.xfail", "from marks import later\npytestmark = later"),
        ("", "later = pytest.mark.timeout(9)\noff = pytest.mark.skip", "from marks import later\n@later"),
        ("", "from marks import later  # skip", "from marks import later\n@later"),
    ],
)  # fmt: skip
def test_a_mark_is_followed_into_its_own_file(repo, rule, marks, use):
    before = PROJECT | {"tests/marks.py": f"import pytest\n{marks}\n"}
    assert rules(repo, before, {PATH: swapped(TESTS, DEF, f"{use}\n{DEF}")}) == rule


@pytest.mark.parametrize(("rule", "mode"), [("", "auto"), ("test-uncollected", "strict")])
def test_a_coroutine_runs_if_the_settings_await_it(repo, rule, mode):
    before = PROJECT | {"pytest.ini": f"[pytest]\nasyncio_mode = {mode}\n"}
    assert rules(repo, before, {PATH: swapped(TESTS, DEF, f"async {DEF}")}) == rule


@pytest.mark.parametrize(
    ("copy", "evidence"),
    [
        (TESTS, []),
        (TESTS.replace("def test_", "def test_again_"), []),
        (f"{TESTS}\ndef test_new():\n    {REAL}\n", ["tests/more/test_copy.py::test_new"]),
    ],
)
def test_a_copy_of_an_untouched_file_is_no_evidence(repo, copy, evidence):
    change = changed(repo, PROJECT, {"tests/more/test_copy.py": copy})
    assert real_tests(change) == evidence


@given(chance=st.randoms(), two_files=st.booleans())
def test_order_and_layout_are_neither_weakening_nor_evidence(original, chance, two_files):
    statements = ast.parse(TESTS).body
    imports, tests = statements[:5], statements[5:]
    chance.shuffle(tests)
    cut = chance.randrange(len(tests)) if two_files else 0
    parts = {"tests/test_more.py": tests[:cut], PATH: tests[cut:]}
    original.write(
        {path: "\n".join(map(ast.unparse, imports + part)) for path, part in parts.items()}
    )
    change = Change.worktree(original.open())
    assert (weakening.check(change).findings, real_tests(change)) == ([], [])


@pytest.fixture
def original(repo):
    repo.commit(PROJECT)
    return repo


@pytest.mark.parametrize(
    ("rule", "condition"),
    [
        ("test-skipped", "sys.platform != 'win32'"),
        ("test-skipped", "sys.platform == 'win32' or CI"),
        ("", "os.name == 'nt'"),
    ],
)
def test_a_skip_condition_may_be_reworded_but_not_widened(repo, rule, condition):
    before = swapped(TESTS, DEF, f"@pytest.mark.skipif(sys.platform == 'win32', reason='')\n{DEF}")
    after = swapped(before, "sys.platform == 'win32'", condition)
    assert rules(repo, {PATH: before}, {PATH: after}) == rule


def test_a_fixture_that_skips_may_move_in_from_conftest(repo):
    fixture = "@pytest.fixture\ndef db():\n    if not up():\n        pytest.skip()\n"
    test = "def test_rows(db):\n    assert db.count() == 0\n"
    before = {"tests/conftest.py": fixture, PATH: test}
    assert rules(repo, before, {"tests/conftest.py": None, PATH: fixture + test}) == ""


def test_a_file_that_becomes_a_link_has_lost_its_tests(original):
    original.write({PATH: None})
    (original.path / PATH).symlink_to("../elsewhere")
    assert [f.rule for f in weakening.check(original.stage().staged()).findings] == ["test-deleted"]


def test_a_helper_that_is_gutted_as_it_moves_is_followed(repo):
    helper, test = "def same(a, b):\n    assert a == b\n", "def test_it():\n    same(f(), 2)\n"
    moved = {PATH: test, "tests/kit.py": helper}
    assert rules(repo, {PATH: helper + test}, moved) == ""
    repo.write({"tests/kit.py": "def same(a, b):\n    pass\n"})
    assert [f.rule for f in weakening.check(Change.worktree(repo.open())).findings] == [
        "assertion-removed"
    ]


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("", "assert len(found()) == 0", "assert len(found()) == 3"),
        ("assertion-loosened", "assert len(found()) == 0", "assert len(found()) < 3"),
        ("", "assert all(map(lambda n: isinstance(n, int), f()))", "assert all(isinstance(n, int) for n in f())"),
    ],
)  # fmt: skip
def test_a_claim_may_be_restated(repo, rule, old, new):
    before, after = ({PATH: f"def test_it():\n    {line}\n"} for line in (old, new))
    assert rules(repo, before, after) == rule


@pytest.mark.parametrize(("rule", "more"), [("", ""), ("test-deleted", "; assert f() == 2")])
def test_an_override_that_adds_nothing_may_go(repo, rule, more):
    child = "class TestChild(Parent):\n    size = 2\n"
    override = f"    def test_it(self):\n        super().test_it(){more}\n"
    assert rules(repo, {PATH: child + override}, {PATH: child}) == rule


def test_a_skip_in_one_class_leaves_the_others_alone(repo):
    first = "class TestA(Base):\n    def setUp(self):\n        super().setUp()\n    def test_a(self):\n        assert f()\n"
    second = "class TestB(Base):\n    def setUp(self):\n        self.skipTest('')\n"
    assert rules(repo, {PATH: first}, {PATH: first + second}) == ""


def test_a_test_may_go_when_a_copy_stays_in_another_file(repo):
    assert rules(repo, PROJECT | {"tests/test_copy.py": MOVED}, {PATH: WITHOUT_AREA}) == ""
