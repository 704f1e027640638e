"""Jest, Vitest and `node --test` rerun the files whose inputs have changed, and no others."""

import json
import os
import random
import subprocess

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.evidence.node_runs import take_in
from forge_hooks.project.evidence.standing import standings
from forge_hooks.runners.node import recording, report
from tests.scratch import need, rules

SCRIPTS = {"node": "node --test", "jest": "jest", "vitest": "vitest run --globals"}
# What each test file takes from the world. It passes if that is 1.
SOURCES = {
    "module": "require('./src/outer').value",
    "json": "require('./src/rates.json').vat",
    "text": "Number(require('fs').readFileSync('data/rate.txt', 'utf8'))",
    "ignored": "Number(require('fs').readFileSync('local/rate.txt', 'utf8'))",
    "folder": "require('fs').readdirSync('data/pages').length",
    "absent": "require('fs').existsSync('data/lock') ? 2 : 1",
    "outside": "Number(require('fs').readFileSync('../rate.txt', 'utf8'))",
    "linked": "through('data/linked', (link) => require('fs').readdirSync(link).length)",
    "computed": "['en', 'fr'].filter((n) => { try { return require('./lang/' + n) } catch {} })"
    ".length",
    "client": "require('.generated/client')",
    "package": "require('dep')",
    "child": "Number(require('child_process').execFileSync('cat', ['docs/child.md']))",
}
FILES = {
    ".gitignore": "node_modules\nlocal\n",
    "src/outer.js": "exports.value = require('./inner').value;\n",
    "src/inner/index.js": "exports.value = 1;\n",
    "src/rates.json": '{"vat": 1}',
    "data/rate.txt": "1",
    "docs/child.md": "1",
    "data/linked/a.txt": "",
    "../rate.txt": "1",
    "lang/en.js": "",
    "node_modules/.generated/client.js": "module.exports = 1;",
    "data/pages/a.md": "",
    "local/rate.txt": "1",
    "node_modules/dep/index.js": "module.exports = 1;",
}
# For each test file, edits that make it fail. None removes a file.
FAULTS = [
    ("module", "src/inner/index.js", "exports.value = 2;\n"),
    ("module", "src/inner.js", "exports.value = 2;\n"),
    ("module", "src/outer.js", None),
    ("json", "src/rates.json", '{"vat": 2}'),
    ("text", "data/rate.txt", "2"),
    ("ignored", "local/rate.txt", "2"),
    ("folder", "data/pages/b.md", ""),
    ("absent", "data/lock", ""),
    ("package", "node_modules/dep/index.js", "module.exports = 2;"),
    ("child", "docs/child.md", "2"),
    ("outside", "../rate.txt", "2"),
    ("linked", "data/linked/b.txt", ""),
    ("computed", "lang/fr.js", ""),
    ("client", "node_modules/.generated/client.js", "module.exports = 2;"),
]
THROUGH = """
function through(folder, use) {
  const link = require('fs').mkdtempSync(require('os').tmpdir() + '/a') + '/link';
  require('fs').symlinkSync(require('path').resolve(folder), link);
  return use(link);
}
"""


def build(project, tool, names=SOURCES):
    need(tool)
    prelude = "const { test } = require('node:test');\n" if tool == "node" else ""
    check = "test('is one', () => require('assert').strictEqual(%s, 1));\n"
    tests = {
        f"{name}.test.js": prelude + check % SOURCES[name] + THROUGH * (name == "linked")
        for name in names
    }
    package = json.dumps({"scripts": {"test": SCRIPTS[tool]}})
    project.commit(FILES | tests | {"package.json": package})


def standing(project):
    [found] = standings(WorkTree(project.open()), Config({})).values()
    return found


def left(project):
    return {path.removesuffix(".test.js") for path in standing(project).left_files}


@pytest.mark.parametrize("tool", SCRIPTS)
def test_each_kind_of_input_ends_the_result_of_the_file_that_used_it(project, tool, monkeypatch):
    (project.path.parent / "temporary").mkdir()  # so that the folder above the project is not one
    monkeypatch.setenv("TMPDIR", str(project.path.parent / "temporary"))
    build(project, tool)
    assert project.verify()["status"] == "PASS"
    project.write({"src/inner/index.js": "// One.\nexports.value =\n  1\n", "notes.txt": "a"})
    assert standing(project).is_verified
    for name, path, fault in FAULTS:
        before = project.read(path) if (project.path / path).exists() else None
        project.write({path: fault})
        # Another program may read anything, and a package is an input of all.
        assert left(project) >= {name}, path
        assert left(project) <= {name, "child", "computed"} or "node_modules" in path, path
        project.write({path: before})
        assert standing(project).is_verified, path
    tests = project.write({"src/rates.json": '{"vat": 2}'}).verify()["tests"]
    assert tests["failing"] == ["json.test.js > is one"]
    assert (tests["ran"], tests["counts"]["passed"]) == (2, len(SOURCES) - 1)


def test_random_edits_give_the_verdict_of_the_whole_suite(project):
    build(project, "node", ["module", "text", "folder", "absent"])
    chance = random.Random(7)
    faults = [fault for fault in FAULTS if (project.path / f"{fault[0]}.test.js").exists()]
    verdicts = set()
    for _ in range(6):
        for _, path, fault in faults:
            project.write({path: ""})  # so that there is one to remove
            project.write({path: fault if chance.random() < 0.08 else FILES.get(path)})
        whole = project.run("node", "--test")
        verdicts.add(whole.returncode)
        tests = project.verify()["tests"]
        assert bool(tests["failing"]) == bool(whole.returncode)
    assert verdicts == {0, 1}


def test_vitest_ties_a_module_to_the_files_that_evaluated_it(project):
    need("vitest")
    project.commit(
        {
            ".gitignore": "node_modules\n",
            "package.json": '{"scripts": {"test": "vitest run"}}',
            "vitest.config.mjs": "import {on} from './on.js'; export default {test: {globals: on}}",
            "on.js": "export const on = true;",
            "a.ts": "export const a: number = 1;",
            "a.test.ts": "import {a} from './a'; import './on'; it('a', () => expect(a).toBe(1));",
            "raw.test.ts": "import a from './a?raw'; it('a', () => expect(a).not.toContain('//'));",
            "b.test.ts": "it('b', () => expect(1).toMatchSnapshot());"
            "it('c', () => expect('c;').toMatchFileSnapshot('out.js'));",
            "out.js": "c;",
            "__snapshots__/b.test.ts.snap": "// Vitest Snapshot v1\n\nexports[`b 1`] = `1`;\n",
        }
    )
    assert project.verify()["status"] == "PASS"
    for path, old, new, stale in [
        ("a.ts", ";", "; // One.", ["raw.test.ts"]),
        ("a.ts", "1", "2", ["a.test.ts", "raw.test.ts"]),
        ("__snapshots__/b.test.ts.snap", "`1`", "`2`", ["b.test.ts"]),
        ("out.js", ";", "; // One.", ["b.test.ts"]),
        ("on.js", "true", "false", ["a.test.ts", "b.test.ts", "raw.test.ts"]),
    ]:
        project.swap(path, old, new)
        assert standing(project).left_files == stale
        project.swap(path, new, old)


def test_vitest_finds_tests_and_files_where_no_name_shows_them(project):
    need("vitest")
    settings = "{test: {include: ['*.' + 'check.js'], includeSource: ['src/*'], globals: true}}"
    pages = "Object.keys(import.meta.glob('./docs/**/*.md'))"
    project.write({"package.json": '{"scripts": {"test": "vitest run"}}', "docs/a/a.md": ""})
    project.write({"vitest.config.mjs": f"export default {settings}", "src/a.js": ""})
    project.write({"pages.check.js": f"it('a', () => expect({pages}).toHaveLength(1))"})
    project.commit({".gitignore": "node_modules"})
    assert project.verify()["status"] == "PASS"
    project.write({"src/none.js": ""})  # no test in a source file, and none in a test file
    assert project.write({"none.check.js": ""}).verify()["tests"]["failing"] == ["none.check.js"]
    assert project.write({"none.check.js": None}).verify()["status"] == "PASS"
    project.write({"docs/a/b.md": ""})
    assert left(project) == {"pages.check.js"}
    project.write({"src/a.js": "import.meta.vitest.it('a', () => expect(1).toBe(2))"})
    assert project.verify()["tests"]["counts"]["failed"] == 2


def test_jest_takes_new_files_that_have_no_tests_name_or_place(project):
    build(project, "jest", ["package", "text"])
    project.swap("package.json", '"jest"', '"jest --testPathIgnorePatterns=e2e"')
    project.commit()
    assert project.verify()["status"] == "PASS"
    project.write({"examples/a.test.js": "test('a', () => {})", "__tests__/deep/b.js": "1"})
    tests = project.write({"src/unused.js": ""}).verify()["tests"]
    assert (tests["ran"], tests["failing"]) == (2, ["__tests__/deep/b.js"])
    project.write({"__tests__/deep/b.js": None, "far/__mocks__/dep.js": "module.exports = 2"})
    assert project.verify()["tests"]["failing"] == ["package.test.js > is one"]


def test_two_tests_of_one_name_stand_as_two(project):
    build(project, "node", ["module"])
    project.write({"module.test.js": project.read("module.test.js") + "test('is one', () => {})"})
    assert project.verify()["status"] == "PASS"
    assert standing(project).counts["passed"] == 2


def test_a_variable_that_a_module_names_is_an_input(project, monkeypatch):
    build(project, "node", ["module", "text"])
    project.commit({"src/inner/index.js": "exports.value = process.env.SHOP_RATE ? 2 : 1"})
    assert project.verify()["status"] == "PASS"
    monkeypatch.setenv("SHOP_RATE", "2")
    tests = project.verify()["tests"]
    assert (tests["ran"], tests["failing"]) == (1, ["module.test.js > is one"])


def test_a_new_test_that_a_build_emits_is_run(project):
    need("node")
    test = "require('node:test')('a', () => require('assert')(%s))"
    project.write({".gitignore": "out", "out/a.test.js": test % 1, "src/a.test.ts": ""})
    project.commit({"package.json": '{"scripts": {"test": "node --test out/*.js"}}'})
    assert project.verify()["status"] == "PASS"
    project.write({"src/b.test.ts": "", "out/b.test.js": test % 0})
    assert project.verify()["tests"]["failing"] == ["out/b.test.js > a"]


def test_an_error_that_no_test_owns_leaves_no_pass_behind(project):
    need("vitest")
    late = "it('a', async () => { Promise.reject(1); await new Promise((r) => setTimeout(r, 9)) })"
    project.commit({"package.json": '{"scripts": {"test": "vitest run --globals"}}'})
    project.write({"a.test.js": late, "b.test.js": "it('b', () => expect(1).toBe(2))"})
    assert project.verify()["status"] == "FAIL"
    assert project.write({"b.test.js": "it('b', () => {})"}).verify()["status"] == "FAIL"


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("// No test yet; assert(later).", "NOT_CONFIGURED"),
        ("require('node:test').describe('a', () => {})", "NOT_CONFIGURED"),
        ("require('assert').equal(1, 1)", "PASS"),
    ],
)
def test_a_file_with_no_test_is_no_pass(project, source, status):
    need("node")
    project.commit({".forge/config.json": '{"test": "node --test"}', "a.test.js": source})
    assert project.verify()["status"] == status


@pytest.mark.parametrize("tool", SCRIPTS)
def test_anyones_run_is_recorded_by_its_environment_alone(project, tool, tmp_path):
    build(project, tool, ["module", "text"])

    def run(*arguments):
        env = os.environ | recording.variables(str(project.path), str(tmp_path / "logs"), {})
        argv = [*SCRIPTS[tool].split(), *arguments]
        subprocess.run(argv, cwd=project.path, env=env, capture_output=True)
        return take_in(WorkTree(project.open()), Config({}), str(tmp_path / "logs"))

    assert not run("--test-name-pattern=none" if tool == "node" else "--testNamePattern=none")
    project.write({"data/rate.txt": "2"})
    assert run("text.test.js")
    assert [failure.name for failure in standing(project).failures] == ["text.test.js > is one"]
    project.write({"data/rate.txt": "1"})
    assert run("text.test.js")
    assert (left(project), standing(project).failures) == ({"module"}, [])


def test_a_new_test_file_that_the_runner_passes_over_is_no_pass(project):
    build(project, "node", ["module"])
    project.write({"new.spec.js": project.read("module.test.js")})
    assert "does not collect it" in project.verify()["incomplete"][0]
    project.write({"new.spec.js": "const { test } = require('@playwright/test');\ntest('a');"})
    verdict = project.verify()
    assert (verdict.get("incomplete"), rules(verdict, "warning")) == (None, ["not-run"])


def test_a_failure_of_the_whole_script_ends_when_the_tests_pass(project):
    build(project, "node", ["module"])
    project.swap("package.json", "node --test", "node --check a.js && node --test")
    assert project.write({"a.js": "("}).verify()["status"] == "FAIL"
    assert project.write({"a.js": ""}).verify()["status"] == "PASS"
    assert standing(project).is_verified


def test_a_new_worktree_takes_the_main_checkouts_packages_and_not_its_code(project):
    build(project, "node", ["package"])
    project.commit({"own/index.js": "module.exports = 1"})
    os.symlink("../own", project.path / "node_modules/own")
    project.swap("package.test.js", "require('dep')", "require('dep') * require('own')")
    project.commit()
    linked = project.worktree("../linked")
    assert linked.json("verify")["status"] == "PASS"
    assert linked.write({"own/index.js": "module.exports = 2"}).json("verify")["status"] == "FAIL"


def test_an_old_failure_does_not_hide_a_worker_that_died(project):
    need("vitest")
    project.write(
        {"old.test.js": "it('old', () => expect(1).toBe(2))", "b.test.js": "it('b', () => {})"}
    )
    project.commit({"package.json": '{"scripts": {"test": "vitest run --globals"}}'})
    project.write({"a.test.js": "it('a', () => process.kill(process.pid, 'SIGKILL'))"})
    assert project.verify()["status"] != "PASS"
    assert not standing(project).is_verified


def test_a_file_whose_worker_died_is_named_and_not_passed(tmp_path):
    test = {"status": "pending", "title": "a", "ancestorTitles": []}
    file = {"name": str(tmp_path / "a.test.js"), "status": "passed", "assertionResults": [test]}
    (tmp_path / "r").write_text(json.dumps({"testResults": [file]}))
    for is_lost, failed in (True, ["a.test.js"]), (False, []):  # to Jest, pending is skipped
        cases = report.read(tmp_path / "r", tmp_path, has_lost_a_worker=is_lost).cases
        assert [case.name for case in cases if case.fate == "failed"] == failed
