"""A pass covers every test that is there, with the code and the environment that go with it."""

import os
import time

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.languages.python.environment import _short_hash, find_environment
from forge_hooks.project.suites import find_suites
from forge_hooks.runners.reports import junit, printed
from tests.scratch import need, rules


def test_a_skipped_class_hides_no_pass_of_unittest():
    lines = ["s.", "-" * 70, "Ran 1 test in 0.0s", "", "OK (skipped=1)"]
    assert printed.read(lines).counts == {"passed": 1, "failed": 0, "skipped": 1}


def test_a_failed_try_is_no_pass(tmp_path):
    test = '<testcase classname="m" name="t"'
    (tmp_path / "r").write_text(f"<testsuite>{test}/>{test}><failure/></testcase></testsuite>")
    assert junit.read(tmp_path / "r", junit.pytest_naming(tmp_path)).counts["passed"] == 0


def test_a_later_call_of_pytest_hides_no_failure(project):
    project.write({"test_a.py": "def test_a(): assert 0", "test_b.py": "def test_b(): pass"})
    project.commit({".forge/config.json": '{"test": "pytest test_a.py; pytest test_b.py"}'})
    tests = project.verify()["tests"]
    assert (tests["failing"], tests["counts"]["passed"]) == (["test_a.py::test_a"], 1)


def test_pytest_takes_the_functions_that_django_passes_over(repo):
    case = "class T(TestCase):\n    def test_a(self): pass\n"
    repo.write({"manage.py": "import django", "test_a.py": case, "test_b.py": "def test_b(): pass"})
    suites = find_suites(WorkTree(repo.open()), Config({}))
    assert [s.command or s.target for s in suites] == ["python3 -m pytest test_b.py", "manage.py"]


def test_an_import_of_ignored_source_is_named(shop):
    shop.write({".gitignore": "__pycache__/\nlib/\n", "lib/__init__.py": "", "lib/tax.py": "A = 1"})
    shop.swap("shop.py", "def total", "from lib.tax import A\n\n\ndef total")
    assert rules(shop.verify(), "warning") == ["ignored-source"]


def test_a_staged_file_is_tested_though_git_does_not_watch_it(shop):
    sound = shop.read("shop.py")
    shop.stage({"shop.py": sound.replace("sum(", "len(")})
    shop.git("update-index", "--assume-unchanged", "shop.py")
    assert shop.write({"shop.py": sound}).verify()["status"] == "PASS"
    assert shop.verify(shop.staged())["status"] == "FAIL"


def test_an_edit_that_git_does_not_watch_ends_a_pass(shop):
    assert shop.verify()["status"] == "PASS"
    shop.git("update-index", "--skip-worktree", "shop.py")
    shop.swap("shop.py", "sum(items)", "0")
    assert shop.verify()["status"] == "FAIL"


def test_a_build_is_old_whatever_else_was_written_there(project):
    need("npm")
    project.write({".gitignore": "dist", "src/a.js": "", "src/b.js": "", "../draft.js": "1"})
    project.write({"package.json": '{"main": "dist/a.js", "scripts": {"test": "node --test"}}'})
    project.commit({"a.test.js": "require('./dist/a.js'); require('node:test')('a', () => {})"})
    project.write({"dist/a.js": "", "dist/b.js": ""})
    assert project.verify()["status"] == "PASS"
    time.sleep(0.02)  # a file system's clock is coarse
    assert project.write({"src/a.js": ""}).verify()["status"] == "PASS"
    os.rename(project.path / "../draft.js", project.path / "src/a.js")
    assert "src/a.js is newer" in project.write({"dist/b.js": ""}).verify()["incomplete"][0]


def test_a_suite_stands_through_a_change_to_a_project_that_it_cannot_reach(project):
    need("mocha")
    package = '{"scripts": {"test": "mocha"}}'
    for name in ("one", "two"):
        project.write({f"{name}/package.json": package, f"{name}/test/a.js": "it('a', () => {})"})
    project.commit()
    project.verify()
    tests = project.write({"two/test/a.js": "it('b', () => {})"}).verify()["tests"]
    assert (tests["ran"], tests["stood"]) == (1, 1)


@pytest.mark.parametrize(
    "place",
    [
        "~/.local/share/hatch/env/virtual/app/{folder}/app",
        "~/.local/share/virtualenvs/repo-{pipfile}",
        ".tox/py312",
        ".venv",
    ],
)
def test_a_managed_environment_is_found_from_a_worktree_too(repo, place, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    repo.commit({"Pipfile": ""})
    hashes = {"folder": _short_hash(repo.path), "pipfile": _short_hash(repo.path / "Pipfile")}
    prefix = repo.path / os.path.expanduser(place.format(**hashes))
    repo.write({prefix / "pyvenv.cfg": "", ".tox/lint/pyvenv.cfg": ""})
    for root in (repo.path, repo.worktree("../linked").path):
        assert find_environment(str(root), Config({})).prefix == str(prefix)


def test_impact_names_the_tests_that_were_seen_to_run_a_function(shop):
    by_name = "import shop\n\ndef test_far():\n    assert vars(shop)['latot'[::-1]]([1]) == 1\n"
    shop.commit({"tests/test_far.py": by_name})
    assert shop.json("impact", "total")["estimate"]
    shop.verify()
    report = shop.json("impact", "total")
    assert report["tests"] == ["tests/test_shop.py", "tests/test_far.py"]
    assert not report["estimate"]
