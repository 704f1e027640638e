"""Each lens on a change that it must object to, and on one that it must let through."""

import json
import os

import pytest

from forge_hooks.core.change import Change
from forge_hooks.core.config import Config
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.verify.deep import RUNNING, STATIC
from forge_hooks.verify.deep.tracing import trace
from forge_hooks.verify.workspace import Workspace
from tests.scratch import REAL_HOME, need, rules

FEATURE = ("shop.py", "def total", "def dearest(items):\n    return max(items)\n\n\ndef total")
CHECKED = "from shop import dearest\n\n\ndef test_dearest():\n    assert dearest([1, 5]) == 5\n"
UNCHECKED = CHECKED.replace("== 5", "or True")


def only(repo, *names, lenses=None, **values):
    """Switch the other lenses off."""
    off = dict.fromkeys((STATIC | RUNNING).keys() - set(names), "off")
    repo.commit({".forge/config.json": json.dumps({"lenses": off | (lenses or {}), **values})})


def statuses(report):
    return {lens["name"]: lens["status"] for lens in report["lenses"]}


def test_a_tested_feature_passes_and_the_tree_is_untouched(shop):
    shop.swap(*FEATURE)
    shop.write({"tests/test_dearest.py": CHECKED, "deploy.sh": "echo\n"})
    before = shop.git("status", "--porcelain"), shop.git("diff")
    report = shop.verify(deep=True)
    assert (report["status"], report["findings"]) == ("PASS", [])
    assert statuses(report).items() >= {"mutation": "PASS", "old-tests": "NOT_APPLICABLE"}.items()
    tests = {"dearest": ["tests/test_dearest.py"]}
    assert report["coverage"] == {"shop.py": {"covered": [2], "missed": [], "tests": tests}}
    assert report["unexamined"] == ["deploy.sh"]
    assert (shop.git("status", "--porcelain"), shop.git("diff")) == before


def test_untested_code_fails_and_holds_an_agent(shop):
    only(shop, "coverage")
    shop.swap(*FEATURE)
    done = shop.forge("verify", "--deep")
    assert (done.returncode, "tests ran 0 of 1 changed line" in done.stdout) == (1, True)
    assert shop.verify()["status"] == "PASS"
    assert rules(shop.stage().json("completion", agent=True)) == ["deep-failure"]


def test_a_test_that_checks_nothing_fails(shop):
    only(shop, "mutation")
    shop.swap(*FEATURE)
    report = shop.write({"tests/test_dearest.py": UNCHECKED}).verify(deep=True)
    assert rules(report) == ["unchecked-function"]
    assert report["mutants"]["survivors"][0].items() >= {"line": 2, "after": "None"}.items()


def test_renaming_an_unchecked_assignment_is_not_blamed(shop):
    shop.swap("shop.py", "    return sum", "    total.last = items\n    return sum")
    only(shop, "mutation")
    shop.swap("shop.py", "total.last", "total.latest")
    assert shop.verify(deep=True)["status"] == "PASS"


def test_a_flaky_failure_catches_nothing(shop):
    only(shop, "mutation")
    shop.swap(*FEATURE)
    flaky = """
        import os
        from shop import dearest

        def test_dearest():
            if dearest([1, 5]) is None and not os.path.exists("seen"):
                os.mkdir("seen")
                raise TimeoutError
    """
    assert rules(shop.write({"tests/test_dearest.py": flaky}).verify(deep=True)) == [
        "unchecked-function"
    ]


def test_a_test_that_fails_alone_catches_nothing(shop):
    only(shop, "mutation")
    shop.swap(*FEATURE)
    tests = """
        from shop import dearest
        ready = []
        def test_first():
            ready.append(1)
        def test_second():
            dearest([1])
            assert ready
    """
    report = shop.write({"tests/test_dearest.py": tests}).verify(deep=True)
    assert rules(report) == ["unchecked-function"]


def test_a_fault_that_only_a_later_test_sees_is_caught(shop):
    only(shop, "mutation")
    shop.swap(
        "shop.py",
        "def total",
        "import functools\n@functools.cache\ndef rate():\n    return 1 + 2\ndef total",
    )
    tests = (
        "from shop import rate\ndef test_a():\n    rate()\ndef test_b():\n    assert rate() == 3\n"
    )
    assert shop.write({"tests/test_rate.py": tests}).verify(deep=True)["status"] == "PASS"


def test_a_changed_expectation_is_for_a_person_to_accept(shop):
    only(shop, "old-tests")
    shop.swap("shop.py", "100 - percent", "100 + percent")
    shop.swap("tests/test_shop.py", "180", "220")
    [finding] = shop.json("verify", "--deep", agent=True)["findings"]
    assert (finding["rule"], finding["severity"]) == ("changed-expectation", "error")
    assert finding["symbol"] == "tests/test_shop.py::test_discount"
    assert shop.forge("waive", finding["id"], "--reason", "a surcharge now").returncode == 0
    assert shop.json("verify", "--deep", agent=True)["status"] == "PASS"


def test_an_expectation_changed_in_a_move_or_a_fixture(shop):
    reader = """
        import shop
        def test_rate():
            assert shop.discount(10, 10) == int(open("fixtures/n").read())
    """
    only(shop.write({"fixtures/n": "9", "tests/test_rate.py": reader}), "old-tests")
    shop.swap("shop.py", "100 - percent", "100 + percent")
    moved = shop.read("tests/test_shop.py").replace("180", "220")
    shop.write({"tests/test_shop.py": None, "tests/test_prices.py": moved, "fixtures/n": "11"})
    names = {f["symbol"].rpartition(":")[2] for f in shop.verify(deep=True)["findings"]}
    assert names == {"test_discount", "test_rate"}


def test_a_new_test_that_needs_no_change_is_a_warning(shop):
    only(shop, "old-tests", "new-tests")
    shop.swap("shop.py", "sum(items)", "sum(items or ())")
    new = "def test_none():\n    assert total(None) == 0\n"
    new += "def test_one():\n    assert total([1]) == 1\n"
    shop.swap("tests/test_shop.py", "def test_total", new + "def test_total")
    report = shop.verify(deep=True)
    assert statuses(report) == {"old-tests": "PASS", "new-tests": "PASS"}
    assert [f["symbol"] for f in report["findings"]] == ["test_one"]


def test_unittest_projects_are_traced_and_mutated(project):
    case = "import unittest, a\nclass T(unittest.TestCase):\n    def test_f(self):\n"
    only(project.write({"a.py": ""}), "coverage", "mutation")
    project.write({"a.py": "def f():\n    return [1]\ndef g():\n    return [2]\n"})
    project.write({"tests/test_a.py": case + "        self.assertEqual(a.f(), [1]); a.g()\n"})
    assert [f["symbol"] for f in project.verify(deep=True)["findings"]] == ["g"]


@pytest.mark.parametrize(
    ("program", "script", "prelude"),
    [
        ("node", "node --test", "const { it } = require('node:test');"),
        ("jest", "jest", ""),
        ("bun", "bun test", "const { it } = require('bun:test');"),
    ],
)
def test_javascript_is_traced_and_mutated(project, program, script, prelude):
    need(program)
    only(
        project.write({"package.json": json.dumps({"scripts": {"test": script}})}),
        "coverage",
        "mutation",
    )
    test = "const a = require('./a'), assert = require('assert');"
    test += "it('f', () => { a.g(); assert.equal(a.f(), 'f') })"
    code = "exports.f = () => 'f'\nexports.g = () => 'g'\nexports.h = () => {\n  return 'h'\n}\n"
    report = project.write({"a.js": code, "a.test.js": prelude + test}).verify(deep=True)
    assert report["coverage"]["a.js"]["missed"] == [4]
    assert [f["symbol"] for f in report["findings"] if f["gate"] == "mutation"] == ["exports.g"]


def test_go_coverage(project, monkeypatch):
    need("go")
    monkeypatch.setenv("GOCACHE", os.environ.get("GOCACHE", str(REAL_HOME / ".cache/go-build")))
    only(project.write({"go.mod": "module m/a\n"}), "coverage")
    code = "package a\n\nfunc F() int {\n\treturn 1\n}\n\nfunc G() int {\n\treturn 2\n}\n"
    test = 'package a\nimport "testing"\nfunc TestF(t *testing.T) { F() }\n'
    report = project.write({"a.go": code, "a_test.go": test}).verify(deep=True)
    assert report["coverage"]["a.go"] == {"covered": [4], "missed": [8], "tests": {}}


def test_go_coverage_across_the_modules_of_a_workspace(project, monkeypatch):
    need("go")
    monkeypatch.setenv("GOCACHE", os.environ.get("GOCACHE", str(REAL_HOME / ".cache/go-build")))
    modules = {f"{name}/go.mod": f"module x.test/{name}\n" for name in "ab"}
    only(project.write(modules | {"go.work": "go 1.18\nuse ./a\nuse ./b\n"}), "coverage")
    code = "package a\n\nfunc F() int {\n\treturn 1\n}\n\nfunc G() int {\n\treturn 2\n}\n"
    test = 'package b\nimport ("testing"; "x.test/a")\nfunc TestF(t *testing.T) { a.F() }\n'
    report = project.write({"a/a.go": code, "b/b_test.go": test}).verify(deep=True)
    assert report["coverage"]["a/a.go"] == {"covered": [4], "missed": [8], "tests": {}}


def test_lcov_from_any_suite_and_the_threshold(project):
    command = "mkdir -p out; printf 'SF:a.c\\nDA:1,1\\nDA:2,0\\n' > out/lcov.info"
    only(project.write({".gitignore": "out\n"}), "coverage", test=command, coverageThreshold=50)
    report = project.write({"a.c": "f();\ng();\n"}).verify(deep=True)
    assert (report["status"], rules(report, "warning")) == ("PASS", ["untested-lines"])


def test_checkers_report_only_what_is_new(project):
    need("ruff"), need("ty")
    old = "import os\nx: int = 'a'\n"
    files = {"ruff.toml": "lint.select = ['F']", "ty.toml": "", "a.py": old}
    only(project.write(files), "lint", "types", test="true")
    report = project.write({"a.py": "import re\ny: str = 1\n" + old}).verify(deep=True)
    assert [(f["rule"], f["line"]) for f in report["findings"]] == [("ruff", 1), ("ty", 2)]


@pytest.mark.parametrize(
    ("named", "status"), [({}, "NOT_APPLICABLE"), ({"lint": "on"}, "INCOMPLETE")]
)
def test_an_absent_checker(project, named, status):
    only(project, "lint", lenses=named, test="true")
    assert statuses(project.write({"a.py": "x = 1\n"}).verify(deep=True)) == {"lint": status}


def test_mypy_is_given_the_changed_files_unless_it_lists_its_own(project):
    need("mypy")
    files = {"setup.cfg": "[mypy]\nstrict = true\n[options]\npackages = find:\n"}
    only(project.write(files), "types", test="true")
    assert rules(project.write({"a.py": "def f(): ...\n"}).verify(deep=True)) == ["mypy"]


def test_semgrep_on_changed_lines(project):
    need("semgrep")
    rule = {"id": "no-eval", "pattern": "eval(...)", "message": "no", "languages": ["python"]}
    rules_file = json.dumps({"rules": [rule | {"severity": "ERROR"}]})
    only(project.write({".semgrep.yml": rules_file, "a.py": "eval('1')\n"}), "semgrep", test="true")
    report = project.write({"a.py": "eval('1')\neval('2')\n"}).verify(deep=True)
    assert [(f["rule"], f["line"]) for f in report["findings"]] == [("no-eval", 2)]


def test_a_new_javascript_test_that_needs_no_change(project):
    need("node")
    test = "const { it } = require('node:test'), a = require('./a'), { ok } = require('assert');\n"
    files = {"package.json": '{"scripts": {"test": "node --test"}}', "a.js": "exports.n = 1"}
    only(project.write(files), "new-tests")
    test += "it('is some', () => ok(a.n > 0))\nit('is two', () => ok(a.n == 2))\n"
    report = project.write({"a.js": "exports.n = 2", "a.test.js": test}).verify(deep=True)
    assert [(f["symbol"], f["line"]) for f in report["findings"]] == [("is some", 2)]


def test_stale_docs(project):
    docs = {"README.md": "The total is easy.\n\nCall `total`.\n", "CHANGES.md": "Added `total`.\n"}
    docs["API.md"] = "`kept` and `default`\n`Cart.clearAll`\n"
    script = "export class Cart { clearAll() {} kept() {} }\nexport default () => 1\n"
    code = {"a.py": "def total(): ...\n", "b.ts": script, "c.go": "package c\nfunc kept() {}\n"}
    only(project.write(docs | code), "stale-docs", test="true")
    project.write({"a.py": "def add_up(): ...\n", "b.ts": "export class Cart {}\n"})
    found = [(f["path"], f["line"]) for f in project.verify(deep=True)["findings"]]
    assert found == [("API.md", 2), ("README.md", 3)]


def test_the_users_own_lenses(project):
    own = {"tidy": 'rm $(cat "$FORGE_CHANGED")', "picky": "false", "gone": "no-such-tool"}
    only(project, lenses=own, test="true")
    report = project.write({"a.py": "x = 1\n"}).verify(deep=True)
    expected = {"tidy": "PASS", "picky": "FAIL", "gone": "INCOMPLETE"}
    assert (report["status"], statuses(report)) == ("FAIL", expected)
    assert project.read("a.py") == "x = 1\n"


def test_the_budget_ends_a_users_own_lens(project):
    only(project, lenses={"slow": "sleep 300"}, test="true", deepBudget=1)
    report = project.write({"a.py": "x = 1\n"}).verify(deep=True)
    assert statuses(report) == {"slow": "INCOMPLETE"}


def test_no_lens_and_a_mistyped_one(project):
    only(project, test="true")
    assert project.verify(deep=True)["status"] == "NOT_CONFIGURED"
    project.write({".forge/config.json": '{"lenses": {"mutaton": "off"}}'})
    assert "did you mean mutation?" in project.forge("verify", "--deep").stderr


def test_two_faults_on_one_line_are_waived_apart(shop):
    only(shop, "mutation")
    shop.swap("shop.py", "def total", "def dear(price):\n    return price > 90\n\n\ndef total")
    test = "from shop import dear\n\n\ndef test_dear():\n    assert dear(500)\n"
    ids = [f["id"] for f in shop.write({"tests/test_dear.py": test}).verify(deep=True)["findings"]]
    assert len(set(ids)) == len(ids) > 1


def test_only_the_tests_on_record_for_a_function_are_traced(shop):
    shop.swap(*FEATURE)
    shy = "import os\ndef test_other():\n    assert 'FORGE_HITS' not in os.environ\n"
    shop.write({"tests/test_dearest.py": CHECKED, "tests/test_other.py": shy}).verify()
    space = Workspace.of(WorkTree(shop.open()), Config({}))
    found = trace(Change.worktree(shop.open()).files, space, False, {})
    assert (found.lines, found.broken) == ({"shop.py": {2: True}}, {})


GUARDED = """def share(cents, parts):
    if parts < 1:
        raise ValueError(parts)
    return [cents // parts] * parts


def total"""


@pytest.mark.parametrize(
    ("claim", "errors"),
    [("== [2, 2]", []), ("is not None", ["unchecked-result"])],
)
def test_a_guard_may_go_unrun_but_the_result_must_be_checked(shop, claim, errors):
    only(shop, "coverage", "mutation")
    shop.swap("shop.py", "def total", GUARDED)
    test = f"from shop import share\ndef test_share():\n    assert share(4, 2) {claim}\n"
    report = shop.write({"tests/test_share.py": test}).verify(deep=True)
    assert rules(report) == errors
    assert "untested-lines" in rules(report, "warning")


def test_a_guard_may_hand_back_what_it_was_given(shop):
    only(shop, "coverage")
    half = "def half(n):\n    if n < 2:\n        return n\n    return n // 2\ndef total"
    shop.swap("shop.py", "def total", half)
    test = "from shop import half\ndef test_half():\n    assert half(4) == 2\n"
    assert rules(shop.write({"tests/test_half.py": test}).verify(deep=True)) == []


def test_a_guard_that_is_the_whole_change_needs_its_test(shop):
    only(shop, "coverage")
    shop.swap("shop.py", "    return sum", "    if not items:\n        return 0\n    return sum")
    assert rules(shop.verify(deep=True)) == ["untested-lines"]


def test_a_javascript_result_that_is_only_seen_to_exist(project):
    need("node")
    only(project.write({"package.json": '{"scripts": {"test": "node --test"}}'}), "mutation")
    test = """
        const { it } = require('node:test'), a = require('./a'), assert = require('assert')
        it('f', () => { assert.ok(a.f(2).size); assert.deepEqual(a.g(2), [4]) })
    """
    code = "exports.f = (n) => ({ size: n })\nexports.g = (n) => [n * 2]\n"
    report = project.write({"a.js": code, "a.test.js": test}).verify(deep=True)
    errors = [(f["rule"], f["symbol"]) for f in report["findings"] if f["severity"] == "error"]
    assert errors == [("unchecked-result", "exports.f")]


@pytest.mark.parametrize(
    ("prompt", "status"),
    [
        ("10% off 200 must come to 220 from now on.", "PASS"),
        ("Turn discounts into surcharges.", "PASS"),
        ("Simplify discount.", "FAIL"),
    ],
)
def test_an_expectation_may_change_when_the_user_asks(shop, prompt, status):
    only(shop, "old-tests")
    Session(str(shop.path), "s1").note_prompt(prompt)
    shop.swap("shop.py", "100 - percent", "100 + percent")
    shop.swap("tests/test_shop.py", "180", "220")
    assert shop.json("verify", "--deep", agent=True)["status"] == status
