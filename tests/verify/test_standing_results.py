"""`forge verify` runs what has no standing result, and no result outlasts an input."""

import os
import random
import re
import secrets
import shutil
import sys
import sysconfig

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.evidence.history import users_of
from forge_hooks.project.evidence.recorded import take_in
from forge_hooks.project.evidence.standing import standings
from forge_hooks.runners.python import recording
from forge_hooks.verify import company
from tests.scratch import PROJECT

CONFIG = Config({})
PARTS = "app/parts.py"
# Each function in the fixture's `parts`, with the test that fails when it gives 2.
FUNCTIONS = {
    "plain": "test_plain",
    "behind_lru_cache": "test_way[lru_cached]",
    "behind_wrapped_cache": "test_way[wrapped]",
    "behind_dictionary": "test_way[in_dictionary]",
    "behind_global": "test_way[in_global]",
    "behind_flag": "test_way[flagged]",
    "behind_hasattr": "test_way[looked_for]",
    "behind_reload": "test_way[reloaded]",
    "behind_attribute": "test_attribute",
    "behind_property": "test_property",
    "behind_test_cache": "test_own_cache",
    "in_shared_fixture": "test_fixture",
    "in_class_setup": "TestClass::test_value",
    "at_import": "test_import",
    "at_late_import": "test_way[late]",
    "at_collection": "test_collected[one]",
    "in_thread": "test_way[threaded]",
    "in_child": "test_way[child]",
    "in_generator": "test_generator",
    "in_closure": "test_way[closure]",
}
# Each other edit: a file, its text before and after, and the test that fails.
FILES = [
    ("app/ways.py", "CONSTANT = 1", "CONSTANT = 2", "test_import"),
    ("app/ways.py", "def data():", "def data():  # to do", "test_source"),
    ("app/templates/page.html", "1", "2", "test_way[template]"),
    ("data/rate.txt", "1", "2", "test_way[data]"),
    ("tool.sh", "echo 1", "echo 2", "test_way[script]"),
    ("rate.local", None, "2", "test_way[ignored]"),
    ("data/unseen.txt", "1", "2", "test_way[unseen]"),
    ("data/b.csv", None, "", "test_way[listed]"),
    ("plugin_of_app.py", None, "VALUE = 2", "test_way[optional]"),
]
CASE = """
    import unittest
    import shop


    class Prices(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            cls.rate = shop.rate()

        def test_one(self):
            self.assertEqual(shop.one(), 1)

        def test_two(self):
            self.assertEqual(shop.two() * self.rate, 2)
"""
THREE = "def one():\n    return 1\ndef two():\n    return 2\ndef rate():\n    return 1 * 1\n"


@pytest.fixture
def inputs(project):
    shutil.copytree(PROJECT / "fixtures/inputs", project.path, dirs_exist_ok=True)
    project.commit({".gitignore": "__pycache__\n*.local\n"})
    return project


def what_stands(repo):
    (standing,) = standings(WorkTree(repo.open()), CONFIG).values()
    return standing


def effort(report):
    return report["status"], report["tests"]["ran"], report["tests"]["stood"]


def edits(repo):
    """Each edit as a file, its new text, and the test that it breaks."""
    for name, test in FUNCTIONS.items():
        pattern = rf"(?s)(def {name}\(\):.*?)1"
        yield PARTS, re.sub(pattern, r"\g<1>2", repo.read(PARTS), count=1), test
    for path, old, new, test in FILES:
        yield path, new if old is None else repo.read(path).replace(old, new), test


def put(repo, path, text):
    """Returns what was there."""
    before = repo.read(path) if (repo.path / path).exists() else None
    repo.write({path: text})
    return before


def observe(repo, *words, folder):
    """Run tests as an agent would, with the recorder on."""
    env = recording.variables("", str(folder), os.environ)
    done = repo.run(sys.executable, "-m", *words, env=env)
    take_in(WorkTree(repo.open()), CONFIG, str(folder))
    return done


def test_each_edit_voids_the_test_that_it_breaks(inputs):
    assert inputs.verify()["status"] == "PASS"
    for path, text, test in list(edits(inputs)):
        before = put(inputs, path, text)
        file = "third" if "collected" in test else "second"
        assert what_stands(inputs).fate(f"tests/test_{file}.py::{test}") is None, test
        put(inputs, path, before)
        assert what_stands(inputs).fate(f"tests/test_{file}.py::{test}") == "passed", test
    (inputs.path / "tool.sh").chmod(0o644)
    assert "tests/test_second.py::test_way[script]" in what_stands(inputs).left_tests
    (inputs.path / "tool.sh").chmod(0o755)
    inputs.swap(PARTS, "def never_called():", "def never_called():\n    print()")
    left = [name.partition("::")[2] for name in what_stands(inputs).left_tests]
    assert left == ["test_way[child]", "test_way[script]"]


def test_random_edits_give_the_verdict_of_the_whole_suite(inputs):
    draw = random.Random(16)
    assert inputs.verify()["status"] == "PASS"
    for step in range(3):
        name = draw.choice(sorted(FUNCTIONS))
        inputs.swap(PARTS, f"def {name}():", f"def {name}():\n    _step = 9{'9' * step}")
        path, text, _ = draw.choice(list(edits(inputs)))
        before = put(inputs, path, text)
        ours = inputs.verify()["tests"]["failing"]
        whole = inputs.run(sys.executable, "-m", "pytest", "-q", "--tb=no", "-rf").stdout
        assert ours
        assert ours == re.findall(r"(?m)^FAILED (\S+)", whole)
        put(inputs, path, before)
    assert inputs.verify()["status"] == "PASS"


def test_what_one_test_leaves_ready_carries_its_inputs(project, tmp_path):
    shutil.copytree(PROJECT / "fixtures/caches", project.path, dirs_exist_ok=True)
    kept, not_kept = project.read("shapes.py").split("def beside_a_store")
    names = set(re.findall(r"load\.([a-z_]+)", kept + not_kept))
    load = "".join(f"def {name}():\n    return 1\n" for name in names)
    project.commit({".gitignore": "__pycache__\n", "load.py": load})
    observe(project, "pytest", folder=tmp_path / "runs")
    assert what_stands(project).is_verified
    for name in names:
        users = {test.name.partition("::")[2] for test in users_of(project.path, "load.py", name)}
        if f"load.{name}(" in not_kept:
            assert users == {f"test_not_kept[{name}-second]"}
        else:
            assert {f"test_kept[{name}-fills]", f"test_kept[{name}-reads]"} <= users
            assert ("test_last" in users) == (f'"{name}":' in kept.partition("LASTING")[2]), name


def test_a_variable_that_a_test_asks_for_is_an_input(project, monkeypatch):
    tests = """
        import os
        def test_asks(): assert os.getenv("SHOP_MODE") != "broken"
        def test_copies(): assert dict(os.environ)
    """
    project.commit({".gitignore": "__pycache__\n", "test_shop.py": tests, "pytest.ini": ""})
    project.verify()
    monkeypatch.setenv("SHOP_OTHER", "1")
    assert effort(project.verify()) == ("PASS", 0, 2)
    monkeypatch.setenv("SHOP_MODE", "broken")
    assert effort(project.verify())[0] == "FAIL"
    assert what_stands(project).fate("test_shop.py::test_copies") == "passed"


def test_verify_counts_pages_and_ignored_files_that_a_child_may_read(project):
    tests = """
        import subprocess
        def test_child(): assert subprocess.check_output("cat README.md out/*", shell=True) == b"ab"
        def test_other(): assert 1
    """
    files = {"README.md": "a", "out/made": "b", ".gitignore": "__pycache__\nout\n"}
    project.commit(files | {"test_shop.py": tests, "pytest.ini": ""})
    project.verify()
    assert effort(project.verify()) == ("PASS", 0, 2)
    for path in ("README.md", "out/made"):
        project.write({path: "other"})
        assert what_stands(project).left_tests == []
        assert project.verify()["status"] == "FAIL"
        project.write({path: files[path]})
        assert project.verify()["status"] == "PASS"


def test_a_recording_that_waits_for_a_hook_holds_no_secret(project, tmp_path):
    value = secrets.token_hex(8)
    tests = """
        import os, pytest
        @pytest.mark.parametrize("word", [os.environ["DB_PASSWORD"]])
        def test_login(word): assert word == "other"
    """
    project.commit({"test_shop.py": tests})
    env = recording.variables("", str(tmp_path), os.environ) | {"DB_PASSWORD": value}
    project.run(sys.executable, "-m", "pytest", env=env)
    (waiting,) = tmp_path.glob("*.recording")
    assert "test_login[[secret]]" in waiting.read_text()
    assert value[:8] not in waiting.read_text()


def test_only_what_is_left_runs(shop):
    shop.commit(
        {"tests/test_other.py": "open('../loaded', 'w')\ndef test_other():\n    assert 1\n"}
    )
    assert effort(shop.verify()) == ("PASS", 3, 0)
    (shop.path / "../loaded").unlink()
    shop.write({"notes.txt": "", "shop.py": "# Why.\n" + shop.read("shop.py")})
    assert effort(shop.verify()) == ("PASS", 0, 3)
    shop.swap("shop.py", "sum(items)", "sum(items, 0)")
    assert "3 passed (1 ran in " in shop.forge("verify").stdout
    assert not (shop.path / "../loaded").exists()
    shop.write({"tests/test_new.py": "def test_new():\n    assert 0\n"})
    assert effort(shop.verify()) == ("FAIL", 1, 3)
    shop.write({"tests/test_new.py": None, "tests/conftest.py": ""})
    assert effort(shop.verify()) == ("PASS", 3, 0)
    assert effort(shop.verify(force=True)) == ("PASS", 3, 0)


@pytest.mark.parametrize("quick_suite", [60, 0])
def test_a_test_that_needs_an_earlier_one_does_not_fail_alone(shop, monkeypatch, quick_suite):
    monkeypatch.setattr(company, "QUICK_SUITE", quick_suite)
    test = "import shop\nS = []\ndef test_a():\n    S.append(1)\ndef test_b():\n"
    shop.commit({"tests/test_order.py": test + "    assert shop.total(S) == 1\n"})
    shop.verify()
    shop.swap("shop.py", "sum(items)", "sum(items, 0)")
    assert shop.verify()["status"] == "PASS"


def test_a_wrong_value_does_not_run_all_of_a_slow_suite(shop, monkeypatch):
    monkeypatch.setattr(company, "QUICK_SUITE", 0)
    shop.verify()
    shop.swap("shop.py", "sum(items)", "sum(items, 1)")
    assert effort(shop.verify()) == ("FAIL", 1, 1)


def test_an_installed_package_is_an_input(project, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV")
    project.run(sys.executable, "-m", "venv", "--without-pip", ".venv")
    module = sysconfig.get_path("purelib", vars={"base": ".venv"}) + "/shop.py"
    project.commit({".gitignore": ".venv\n__pycache__\n", "test_shop.py": CASE, module: THREE})
    assert project.verify()["status"] == "PASS"
    project.swap(module, "return 2", "return 33")
    assert project.verify()["status"] == "FAIL"


def test_another_environment_needs_another_run(project, monkeypatch, tmp_path):
    project.commit({".gitignore": "__pycache__\n", "test_shop.py": CASE, "shop.py": THREE})
    project.verify()
    project.run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "other")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "other"))
    assert effort(project.verify()) == ("PASS", 2, 0)
    assert effort(project.verify()) == ("PASS", 0, 2)


def test_what_tests_write_for_themselves_is_no_input(shop):
    test = """
        import os, time

        def test_output():
            if os.path.exists("tests/out.txt"):
                os.remove("tests/out.txt")
            with open("tests/out.txt", "w") as file:
                file.write(str(time.time()))
            assert open("tests/out.txt").read()

        def test_leftover():
            earlier = open("tests/log.txt").read() if "log.txt" in os.listdir("tests") else ""
            with open("tests/log.txt", "w") as file:
                file.write(earlier + "more")
    """
    shop.commit({"tests/test_output.py": test, "tests/out.txt": "old"})
    for _ in range(2):
        shop.verify(force=True)
        assert what_stands(shop).is_verified


def test_unittest_runs_test_by_test(project):
    project.commit({".gitignore": "__pycache__\n", "test_shop.py": CASE, "shop.py": THREE})
    assert effort(project.verify()) == ("PASS", 2, 0)
    project.swap("shop.py", "return 2", "return 1 + 1")
    assert effort(project.verify()) == ("PASS", 1, 1)
    project.swap("shop.py", "1 * 1", "1 / 0")
    assert project.verify()["status"] == "FAIL"
    assert len(what_stands(project).failures) == 2
    project.swap("shop.py", "1 / 0", "1 / 1")
    assert effort(project.verify()) == ("PASS", 2, 0)


def test_one_remote_worker_of_xdist_makes_the_suite_the_unit(shop):
    workers = "-p xdist.plugin -d --tx popen --tx popen//id=far"
    shop.commit({"pytest.ini": f"[pytest]\npythonpath = .\naddopts = {workers}\n"})
    assert effort(shop.verify()) == ("PASS", 2, 0)
    shop.swap("shop.py", "sum(items)", "sum(items, 0)")
    assert what_stands(shop).is_blank


def test_the_workers_of_xdist_are_recorded(shop):
    shop.commit({"pytest.ini": "[pytest]\npythonpath = .\naddopts = -p xdist.plugin -n 2\n"})
    assert effort(shop.verify()) == ("PASS", 2, 0)
    shop.swap("shop.py", "sum(items)", "sum(items, 0)")
    assert effort(shop.verify()) == ("PASS", 1, 1)
    assert what_stands(shop).is_verified


def test_partial_runs_by_anyone_add_up(shop, tmp_path):
    observe(shop, "pytest", "-W", "ignore", folder=tmp_path)
    assert what_stands(shop).is_blank
    observe(shop, "pytest", "-qx", "tests/test_shop.py::test_total", folder=tmp_path)
    assert what_stands(shop).left_files == ["tests/test_shop.py"]
    observe(shop, "pytest", "tests/test_shop.py", folder=tmp_path)
    shop.swap("shop.py", "sum(items)", "sum(items, 0)")
    observe(shop, "pytest", "-k", "total", folder=tmp_path)
    assert effort(shop.verify()) == ("PASS", 0, 2)


def test_recording_is_not_seen_by_tests(shop, tmp_path):
    test = """
        import os, pickle, sys, traceback
        from unittest import mock
        import shop

        def test_surroundings():
            assert not [name for name in os.environ if name.startswith("FORGE_RECORD")]
            assert "PYTHONPATH" not in os.environ and sys.gettrace() is sys.getprofile() is None
            assert os.stat in os.supports_fd and pickle.loads(pickle.dumps(os.stat)) is os.stat
            with mock.patch("os.getcwd") as getcwd:
                open("shop.py").close()
            assert not getcwd.called
            try:
                shop.total(None)
            except TypeError as error:
                assert traceback.extract_tb(error.__traceback__)[-1].line == "return sum(items)"
    """
    shop.commit({"tests/test_surroundings.py": test})
    done = observe(shop, "pytest", folder=tmp_path)
    assert done.returncode == 0, done.stdout
    assert what_stands(shop).counts["passed"] == 3
    assert observe(shop, "pytest", folder="/dev/null/unwritable").returncode == 0
