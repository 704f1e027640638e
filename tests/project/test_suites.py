import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.suites import find_suites, has_suite

BARE = "def test_a():\n    pass\n"
CASE = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
SCRIPT = '{"scripts": {"test": "jest"}}'
CRATES = {"a/Cargo.toml": "", "a/src/lib.rs": "#[test]\nfn a() {}", "b/Cargo.toml": ""}
PACKAGES = dict.fromkeys(("package.json", "libs/a/package.json", "api/package.json"), SCRIPT)
WORKSPACES = '{"scripts": {"test": "jest"}, "workspaces": %s}'
SERVICE = {"api/setup.py": "", "api/tests/test_a.py": BARE, "other/test_b.py": BARE}
LAYOUTS = [
    ({"a.py": "", "testing.py": "def helper(): pass"}, []),
    ({"setup.cfg": "[tool:pytest]\r\n"}, ["pytest"]),
    ({"pyproject.toml": "[tool.pytest.ini_options]", "t/test_a.py": CASE}, ["pytest"]),
    ({"tox.ini": "[tox]", "a_test.py": BARE}, ["pytest"]),
    ({"tests/test_a.py": CASE}, ["unittest tests"]),
    ({"test_a.py": CASE + "class TestB:\n    def test_b(self): pass\n"}, ["pytest"]),
    ({"test_a.py": CASE + "async def test_b(): pass\n"}, ["pytest"]),
    ({"test_a.py": CASE + "from pytest import raises\n"}, ["pytest"]),
    ({"test_a.py": CASE + "NOTE = 'import pytest'\n"}, ["unittest"]),
    ({"test_a.py": "# Not a TestCase.\nclass TestB:\n    def test_b(self): pass\n"}, ["pytest"]),
    ({"tests/test_a.py": CASE, "tests/__init__.py": ""}, ["unittest"]),
    ({"tests/test_a.py": CASE, "tests/test_b.py": BARE}, ["pytest"]),
    ({"site/manage.py": "import django", "site/a/tests.py": CASE}, ["django site manage.py"]),
    ({"package.json": "\ufeff" + SCRIPT, "Makefile": "test:\n"}, ["node jest"]),
    ({"package.json": '{"scripts": {"test": "echo Error: no test specified"}}'}, []),
    ({"package.json": SCRIPT, "pnpm-workspace.yaml": "", "a/package.json": SCRIPT}, ["node jest"]),
    (
        PACKAGES | {"pnpm-workspace.yaml": "packages: ['.', ./libs/**]"},
        ["node jest", "node api jest"],
    ),
    (PACKAGES | {"package.json": WORKSPACES % '["libs/*"]'}, ["node jest", "node api jest"]),
    (PACKAGES | {"package.json": WORKSPACES % '{"packages": ["libs/*", "api/"]}'}, ["node jest"]),
    (PACKAGES | {"package.json": WORKSPACES % '["{api,libs/*}"]'}, ["node jest"]),
    (SERVICE | {"pytest.ini": "[pytest]"}, ["pytest"]),
    (SERVICE | {"pytest.ini": "[pytest]\ntestpaths = ."}, ["pytest"]),
    (SERVICE | {"pytest.ini": "[pytest]\ntestpaths =\n  tests\n  */tests"}, ["pytest"]),
    (
        SERVICE | {"pyproject.toml": "[tool.pytest]\ntestpaths = [\n'tests']"},
        ["pytest", "pytest api"],
    ),
    (
        {"manage.py": "django", "conftest.py": "DJANGO_SETTINGS_MODULE", "test_a.py": BARE},
        ["pytest"],
    ),
    ({"examples/a/package.json": SCRIPT, "examples/b/test_b.py": BARE}, []),
    (
        {"package.json": "{}", "bun.lock": "", "a.test.ts": "import 'bun:test'"},
        ["node bun test"],
    ),
    ({"package.json": "{}", "bun.lock": "", "a.test.ts": "import 'vitest'"}, []),
    (
        {"package.json": "{}", "bun.lock": "", "a/package.json": SCRIPT, "a/a.test.ts": "bun:test"},
        ["node a jest"],
    ),
    ({"go.mod": "", "a.go": "", "b/go.mod": "", "b/b_test.go": ""}, ["go b"]),
    ({"Cargo.toml": "", "member/Cargo.toml": ""}, ["cargo"]),
    (CRATES | {"Cargo.toml": "[workspace]"}, ["cargo"]),
    (CRATES | {"Cargo.toml": "[workspace]\nexclude = ['./a', 'b']"}, ["cargo", "cargo a"]),
    (CRATES | {"Cargo.toml": "[workspace]", "a/Cargo.toml": "[workspace]"}, ["cargo", "cargo a"]),
    (CRATES | {"Cargo.toml": "[package]"}, ["cargo", "cargo a"]),
    (CRATES | {"Cargo.toml": "[workspace"}, ["cargo"]),
    ({"pom.xml": "", "a/pom.xml": "", "a/src/test/java/T.java": ""}, ["maven"]),
    ({"build.gradle.kts": "", "src/test/java/T.java": ""}, ["gradle"]),
    ({"Makefile": "all test: a\n"}, ["shell make test"]),
    ({"Makefile": "test := 1\n.PHONY: test\n"}, []),
    (
        {"api/setup.py": "", "api/tests/test_a.py": BARE, "web/package.json": SCRIPT},
        ["pytest api", "node web jest"],
    ),
]


@pytest.mark.parametrize(("files", "expected"), LAYOUTS)
def test_suites_are_found_from_files_alone(repo, files, expected):
    git = repo.write(files).open()
    found = find_suites(WorkTree(git), Config({}))
    parts = ([suite.runner.name, suite.folder, suite.target, suite.command] for suite in found)
    assert [" ".join(filter(None, words)) for words in parts] == expected
    assert has_suite(WorkTree(git), Config({})) == bool(expected)


def test_the_setting_replaces_discovery_and_a_plain_call_keeps_its_runner(repo):
    runners = {
        "a": "shell",
        "uv run pytest -n auto": "pytest",
        "pytest && b": "shell",
        "pytest # the quick ones": "shell",
        "go test ./a": "go",
        "bun test": "node",
        "npx vitest run": "node",
        "jest-preview": "shell",
        "bun test:unit": "shell",
    }
    tree = WorkTree(repo.write({"pytest.ini": ""}).open())
    found = find_suites(tree, Config({"test": list(runners)}))
    assert {suite.command: suite.runner.name for suite in found} == runners
