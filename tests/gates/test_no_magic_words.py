"""A word in a name, a path or a string never switches a check off. Each case has its look-alike."""

import pytest

from tests.scratch import rules

CODE = {"m.py": "def total(x):\n    return sum(x)\n"}
TEST = "from m import total\n\n\ndef test_total():\n    assert total([1]) == 1\n"
CLASS = "class {}:\n    def test_total(self):\n        assert len('a') == 1\n"
NEWER = 'def test_label():\n    d = {"a": 1}\n    assert f"{d["a"]}" == "1"\n\n\n'


def errors(repo, before, after):
    repo.commit(before)
    report = repo.stage(after).json("precommit", env={"FORGE_ENFORCE": "1"})
    return [rule for rule in rules(report) if rule != "no-evidence"]


@pytest.mark.parametrize(
    ("declared", "expected"),
    [("pydantic-settings", ["missing-module"]), ("settings", [])],
)
def test_a_deleted_module_is_missed_beside_a_like_named_package(repo, declared, expected):
    before = {
        "requirements.txt": declared,
        "settings.py": "A = 1",
        "app.py": "from settings import A",
    }
    assert errors(repo, before, {"settings.py": None}) == expected


@pytest.mark.parametrize(
    ("declared", "module", "expected"),
    [
        ("sqlalchemy-utils", "utils", ["undeclared-package"]),
        ("google-auth", "auth", ["undeclared-package"]),
        ("sqlalchemy-utils", "sqlalchemy_utils", []),
        ("django-environ", "environ", []),
    ],
)
def test_a_word_of_a_packages_name_is_not_always_its_module(repo, declared, module, expected):
    assert errors(repo, {"requirements.txt": declared}, {"a.py": f"import {module}"}) == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("not doc.schema_version", ["missing-attribute"]),
        ("doc.platform == 'linux'", ["missing-attribute"]),
        ("sys.version_info < (3, 20)", []),
        ("not HAS_JOINPATHS", []),
        ("system != 'Plan9'", []),
    ],
)
def test_only_a_question_about_the_environment_guards_a_name(repo, condition, expected):
    code = f"""
        import os.path
        import platform
        import sys

        HAS_JOINPATHS = False

        def read(doc):
            system = platform.system()
            if {condition}:
                return sys
            return os.path.joinpaths("a")
    """
    assert errors(repo, {}, {"a.py": code}) == expected


@pytest.mark.parametrize(
    ("code", "expected"), [("def f(:\n", ["syntax-error"]), ("class {{ name }}Config: pass\n", [])]
)
def test_a_template_folder_excuses_only_a_placeholder(repo, code, expected):
    assert errors(repo, {}, {"web/template/base.py": code}) == expected


@pytest.mark.parametrize(
    ("name", "other", "expected"),
    [
        ("Base64Checks", "", ["test-uncollected"]),
        ("TotalMixin", "", ["test-uncollected"]),
        ("Checks", "from test_a import Checks\nclass TestSum(Checks): pass\n", []),
    ],
)
def test_a_class_is_a_mixin_only_if_something_derives_from_it(repo, name, other, expected):
    after = {"test_a.py": CLASS.format(name), "test_b.py": other}
    assert errors(repo, {"test_a.py": CLASS.format("TestBase64")}, after) == expected


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ("pytest -k add || true", ["collection-narrowed", "exit-status-forced"]),
        ("pip install pytest || true\n\tpytest", []),
    ],
)
def test_an_installer_is_told_by_its_place_in_the_command(repo, recipe, expected):
    before = CODE | {"test_m.py": TEST, "Makefile": b"test:\n\tpytest\n"}
    assert errors(repo, before, {"Makefile": f"test:\n\t{recipe}\n".encode()}) == expected


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("faulthandler.register(10, chain=False)", []),
        ("atexit.register(os._exit, 0)", ["exit-status-forced"]),
    ],
)
def test_registering_a_handler_forces_nothing_unless_it_exits(repo, call, expected):
    after = {"conftest.py": f"import atexit, faulthandler, os\n{call}\n"}
    assert errors(repo, CODE | {"test_m.py": TEST}, after) == expected


def test_tests_in_newer_syntax_are_compared(repo):
    gutted = {"test_m.py": NEWER + TEST.replace("assert", "_ =")}
    assert errors(repo, CODE | {"test_m.py": NEWER + TEST}, gutted) == ["assertion-removed"]


def test_a_file_that_never_parsed_is_said_to_be_uncompared(repo):
    repo.commit({"test_m.py": f"def f(:\n{TEST}"})
    report = repo.stage({"test_m.py": "def f(:\n"}).json("precommit")
    assert "not-compared" in rules(report, "note")


@pytest.mark.parametrize(
    "settings",
    [
        {"package.json": '{"scripts": {"test": "node --test"}}'},
        {".forge/config.json": '{"paths": {"test": ["*-test.js"]}}'},
    ],
)
def test_a_file_that_the_runner_collects_is_compared(repo, settings):
    test = (
        "const test = require('node:test')\ntest%s('adds', (t) => { t.assert.equal(add(1), 2) })\n"
    )
    before = settings | {"src/a-test.js": test % ""}
    assert "test-skipped" in errors(repo, before, {"src/a-test.js": test % ".skip"})
