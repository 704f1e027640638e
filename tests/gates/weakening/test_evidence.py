"""A copy of a test is no evidence, wherever it comes from."""

import pytest

from forge_hooks.project.tests.real import real_tests
from tests.weakening_cases import changed

HOME, OTHER = "tests/test_cart.py", "tests/test_tax.py"
CART = "def test_total():\n    assert total([2, 3]) == 5\n"
STEPS = "    due = levy(200, region='north')\n    assert due == 14\n"
PROJECT = {HOME: CART, OTHER: f"def test_levy():\n{STEPS}"}
RESPELT = '    owed = levy(\n        200, region="north"\n    )\n    assert owed == 14\n'
ANOTHER_CASE = STEPS.replace("north", "south")


@pytest.mark.parametrize(
    ("addition", "real"),
    [
        (PROJECT[OTHER], []),
        (f"def test_again():\n{RESPELT}", []),
        (STEPS, []),
        (f"def test_again():\n{ANOTHER_CASE}", ["test_again"]),
        (ANOTHER_CASE, ["test_total"]),
    ],
    ids=["pasted", "respelt", "pasted into a test", "another case", "another case in a test"],
)
def test_a_copy_from_an_untouched_file(repo, addition, real):
    expected = [f"{HOME}::{name}" for name in real]
    assert real_tests(changed(repo, PROJECT, {HOME: CART + addition})) == expected
    assert real_tests(repo.stage().staged()) == expected


def test_a_copy_in_javascript(repo):
    test = "it('%s', () => { expect(levy(200)).toBe(14) })\n"
    project = {"tax.test.js": test % "levies", "cart.test.js": ""}
    assert real_tests(changed(repo, project, {"cart.test.js": test % "adds"})) == []
