"""Which of a package's scripts run its tests, and which compilers run beside them."""

import json

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.suites import find_type_checks, type_checks_lacking_a_compiler
from forge_hooks.runners.node import scripts

UNIT = {"test:unit": "vitest", "test:watch": "vitest --watch", "lint": "eslint ."}


@pytest.mark.parametrize(
    ("test", "chosen"),
    [
        ("jest", ["test"]),
        ("node build/test.js", ["test"]),
        ("npm run lint && npm run test:unit", ["test"]),
        ("npm run build && npm run test:unit", ["test"]),
        ("npm run test:unit", ["test:unit"]),
        ("npm run lint", ["test:unit"]),
        ("tsc --noEmit && prettier -c .", ["test:unit"]),
        ('echo "no test" && exit 1', ["test:unit"]),
        ("pnpm -r prepare && pnpm run test:unit run && pnpm run build && pnpm dts", ["test:unit"]),
        ("run-s lint test:unit build", ["test:unit"]),
    ],
)
def test_the_script_that_runs_the_tests_is_chosen(test, chosen):
    assert scripts.test_scripts({"test": test, "build": "tsup", **UNIT}) == chosen


def test_a_package_that_only_lints_has_no_tests():
    assert scripts.test_scripts({"test": "xo", "test:e2e": "vitest e2e"}) == []


@pytest.mark.parametrize(
    ("more", "is_apart"),
    [
        ({"test": "eslint . && TZ=UTC vitest run"}, True),
        ({"test": "tsx --test"}, True),
        ({"test": "jest", "pretest": "cp -r a b"}, False),
        ({"test": "rollup -c && jest"}, False),
        ({"test": "c8 node --test"}, False),
        ({"test": "vitest --changed"}, False),
        ({"test": "mocha"}, False),
    ],
)
def test_results_are_kept_by_file_only_where_nothing_else_feeds_the_tests(more, is_apart):
    assert scripts.has_files_apart(more, "test") == is_apart


PACKAGE = json.dumps({"devDependencies": {"typescript": "5"}})
POINTER = json.dumps({"files": [], "references": [{"path": "./tsconfig.app.json"}]})


@pytest.mark.parametrize(
    ("files", "checks"),
    [
        ({"tsconfig.json": "{}"}, [("", "tsconfig.json")]),
        ({"tsconfig.json": POINTER, "tsconfig.app.json": "{}"}, [("", "tsconfig.app.json")]),
        ({"tsconfig.json": "{}", "a/tsconfig.json": "{}"}, [("a", "tsconfig.json")]),
        ({"tsconfig.json": '{"include": ["a"]}', "a/tsconfig.json": "{}"}, [("", "tsconfig.json")]),
        ({"tsconfig.json": "{}", "package.json": "{}"}, []),
    ],
)
def test_the_projects_that_are_type_checked(repo, files, checks):
    repo.write({"package.json": PACKAGE} | files)
    lacking = type_checks_lacking_a_compiler(WorkTree(repo.open()), Config({}))
    assert [(suite.folder, suite.target) for suite in lacking] == checks
    repo.write({"node_modules/.bin/tsc": ""})
    assert len(find_type_checks(WorkTree(repo.open()), Config({}))) == len(checks)
