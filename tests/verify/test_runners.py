"""Each runner for real: one test passes, one fails, and both are read from its report."""

import os
import re
import time
from pathlib import Path

import pytest

from forge_hooks.core.change import Change
from forge_hooks.runners.driver import Request
from forge_hooks.runners.gradle.run import DRIVER
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports import printed
from forge_hooks.verify import scratch
from forge_hooks.verify.workspace import Workspace
from tests.scratch import REAL_HOME, need

CASES = """
    import unittest


    class T(unittest.TestCase):
        def test_good(self):
            self.assertEqual(1, 1)

        def test_bad(self):
            self.assertEqual(1, 2)
"""
JS = "it('good', () => {}); it('bad', () => { throw new Error('wrong') });"
BUN = "import { describe, it } from 'bun:test';"
GO = 'package a\nimport "testing"\nfunc TestGood(t *testing.T) {}\n'
CARGO = '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\ndoctest = false\n'


def node(script, prelude=""):
    manifest = f'{{"scripts": {{"test": "{script}"}}}}'
    return {"package.json": manifest, "test/a.test.js": prelude + JS}


PROJECTS = {
    "python3": ({"tests/test_a.py": CASES}, "test_a.T.test_bad"),
    "make": (
        {"Makefile": b"test:\n\t-python -m pytest check.py\n", "check.py": CASES},
        "check.py::T::test_bad",
    ),
    "node": (node("node --test", "const { it } = require('node:test');"), "test/a.test.js > bad"),
    "jest": (node("jest"), "test/a.test.js > bad"),
    "vitest": (node("vitest --globals"), "test/a.test.js > bad"),
    "mocha": (node("mocha --reporter dot"), "bad"),
    "bun": (
        {
            "package.json": "{}",
            "bun.lock": "",
            "a.test.js": BUN + f"describe('x', () => {{ {JS} }})",
        },
        "a.test.js > x > bad",
    ),
    "go": (
        {
            "go.mod": "module a\n",
            "a_test.go": GO + 'func TestBad(t *testing.T) { t.Error("no") }\n',
        },
        "a.TestBad",
    ),
    "cargo": (
        {
            "Cargo.toml": CARGO,
            "src/lib.rs": "#[test] fn good() {}\n#[test] fn bad() { panic!() }\n",
        },
        "bad",
    ),
}


@pytest.fixture(autouse=True)
def toolchains(monkeypatch):
    for name, folder in (("RUSTUP_HOME", ".rustup"), ("GOCACHE", ".cache/go-build")):
        monkeypatch.setenv(name, os.environ.get(name, str(REAL_HOME / folder)))


@pytest.mark.parametrize("program", PROJECTS)
def test_counts_and_names_come_from_the_report(project, program):
    need(program)
    files, failing = PROJECTS[program]
    project.commit(files | {".gitignore": "target\nCargo.lock\nnode_modules\n"})
    tests = project.verify()["tests"]
    assert tests["counts"] == {"passed": 1, "failed": 1, "skipped": 0}
    assert (tests["status"], tests["failing"]) == ("FAIL", [failing])


def test_a_plain_call_in_the_setting_is_read_as_a_script_is(project):
    need("mocha")
    project.commit({".forge/config.json": '{"test": "mocha"}', "test/a.js": JS})
    assert project.verify()["tests"]["failing"] == ["bad"]


@pytest.mark.parametrize(("declared", "status"), [("left-pad", "INCOMPLETE"), ("other", "FAIL")])
def test_a_node_package_that_is_not_installed(project, declared, status):
    need("npm")
    manifest = f'{{"scripts": {{"test": "node --test"}}, "dependencies": {{"{declared}": "1"}}}}'
    project.commit({"package.json": manifest, "a.test.js": "require('left-pad')"})
    assert project.verify()["status"] == status


@pytest.mark.parametrize(("asked", "status"), [("lib", "INCOMPLETE"), ("peer", "FAIL")])
def test_a_package_that_only_an_installed_one_needs(project, asked, status):
    need("npm")
    project.write({".gitignore": "node_modules", "node_modules/lib/index.mjs": "import 'peer'"})
    project.write({"node_modules/lib/package.json": '{"main": "index.mjs"}'})
    manifest = '{"scripts": {"test": "node --test"}}'
    project.commit({"package.json": manifest, "a.test.mjs": f"import '{asked}'"})
    assert project.verify()["status"] == status


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_worktree_never_passes_on_the_main_checkouts_packages(project, is_installed):
    install = (need("npm"), "install", "--offline", "--no-package-lock", "--no-audit")
    project.commit(
        {
            ".gitignore": "node_modules",
            "package.json": '{"workspaces": ["tax"], "scripts": {"test": "node --test"}}',
            "tax/package.json": '{"name": "@shop/tax"}',
            "tax/index.js": "exports.rate = 1",
            "a.test.js": "require('node:assert').equal(require('@shop/tax').rate, 1)",
        }
    )
    project.run(*install)
    linked = project.worktree(".claude/worktrees/a").write({"tax/index.js": "exports.rate = 2"})
    if is_installed:
        linked.run(*install)
    assert linked.json("verify")["status"] == ("FAIL" if is_installed else "INCOMPLETE")


def test_every_suite_of_a_monorepo_runs_once(project):
    test = "def test_a():\n    assert 1\n"
    project.commit({"pytest.ini": "", "test_a.py": test, "b/pytest.ini": "", "b/test_b.py": test})
    assert [suite["counts"]["passed"] for suite in project.verify()["tests"]["suites"]] == [1, 1]


def test_printed_failures_count_only_with_the_runners_totals():
    assert printed.read(["not ok 1 - printed by a test"]) is None
    report = printed.read(["FAIL: test_a (m.T)", "Ran 3 tests in 0.1s", "", "OK (skipped=1)"])
    assert report.counts == {"passed": 2, "failed": 0, "skipped": 1}


JAVA_REPORT = """<testsuite><testcase classname="shop.TaxTest$Inner" name="adds()"><failure>wrong
\tat app//org.junit.jupiter.api.Assertions.fail(Assertions.java:1)
\tat app//shop.Tax.add(Tax.java:3)
\tat app//shop.TaxTest$Inner.lambda$adds$0(TaxTest.java:7)
\tat java.base/java.lang.reflect.Method.invoke(Method.java:569)
</failure></testcase></testsuite>"""


def test_a_java_failure_has_its_place_and_an_old_report_is_not_read(project):
    source, reports = "a/src/test/java/shop/TaxTest.java", "a/build/test-results/test"
    project.commit({"settings.gradle": "", source: "", ".gitignore": "build\n"})
    change = Change.worktree(project.open())
    space = Workspace.of(change.after, change.config)
    launch = DRIVER.launch(Request(space.suites[0], space, os.devnull))
    for name, age in (("old", 60), ("new", -60)):
        project.write({f"{reports}/TEST-{name}.xml": JAVA_REPORT})
        os.utime(project.path / reports / f"TEST-{name}.xml", (time.time() - age,) * 2)
    [case] = launch.read(None).cases
    assert (case.path, case.line) == (source, 7)
    assert re.findall(r"\w+\.java", case.trace) == ["Tax.java", "TaxTest.java"]


@pytest.mark.parametrize(("stored", "program"), [("8.1-bin", "./gradlew"), ("8.10-bin", "gradle")])
def test_a_wrapper_is_used_only_if_its_version_is_here(project, monkeypatch, stored, program):
    monkeypatch.setenv("GRADLE_USER_HOME", str(project.path / "home"))
    settings = "distributionUrl=https\\://example.invalid/gradle-8.1-bin.zip\r\n"
    project.write({"gradle/wrapper/gradle-wrapper.properties": settings, "gradlew": ""})
    project.write({f"home/wrapper/dists/gradle-{stored}/a": ""})
    (project.path / "gradlew").chmod(0o755)
    change = Change.worktree(project.open())
    request = Request(Suite("gradle"), Workspace.of(change.after, change.config), os.devnull)
    assert DRIVER.launch(request).command[0] == program


def test_a_copy_of_yarns_map_still_leads_to_the_cache(project):
    virtual = "./.yarn/__virtual__/b-virtual-1"
    places = ["./app/", f"{virtual}/1/lib/", "../cache/a.zip/", f"{virtual}/2/cache/b.zip/"]
    rows = "".join(f'"packageLocation": "{place}",\n' for place in places)
    project.commit({".gitignore": ".pnp.*\n"})
    repo = project.write({".pnp.cjs": rows}).open()
    change = Change.worktree(repo)
    with scratch.copy_of(Workspace.of(change.after, change.config)) as copy:
        moved = re.findall(r': "(.*)"', Path(copy.path(".pnp.cjs")).read_text())
        depth, rest = moved[3].removeprefix(f"{virtual}/").split("/", 1)
        reached = copy.path(moved[2]), copy.path(".yarn/" + "../" * int(depth) + rest)
    cache = f"{os.path.dirname(repo.root)}/cache"
    assert (moved[:2], reached) == (places[:2], (f"{cache}/a.zip", f"{cache}/b.zip"))
