"""A JavaScript workspace: which of its packages are suites."""

import json

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.suites import find_suites

MEMBER = json.dumps({"scripts": {"test": "vitest run"}})


@pytest.mark.parametrize(
    ("scripts", "folders"),
    [
        ({"test": "pnpm --color -r run test"}, ["libs/a", "libs/b"]),
        ({"test": "npm test --workspaces --if-present"}, ["libs/a", "libs/b"]),
        ({"test": "yarn workspaces foreach -Ap run test"}, ["libs/a", "libs/b"]),
        ({"test": "pnpm -r --filter a test"}, ["libs/a"]),
        ({"test": "pnpm -r --filter=!@shop/a test"}, ["libs/b"]),
        ({"test": "pnpm -F './libs/*' -F '!./libs/b' run test"}, ["libs/a"]),
        ({"test": "pnpm --filter a... test"}, [""]),
        ({"test": "pnpm -r test", "pretest": "pnpm -r build"}, [""]),
        ({"test": "turbo run test"}, [""]),
    ],
)
def test_a_script_that_only_calls_the_members_is_no_suite(repo, scripts, folders):
    top = json.dumps({"workspaces": ["libs/*"], "scripts": scripts})
    named = json.dumps(json.loads(MEMBER) | {"name": "@shop/a"})
    repo.write({"package.json": top, "libs/a/package.json": named, "libs/b/package.json": MEMBER})
    assert [suite.folder for suite in find_suites(WorkTree(repo.open()), Config({}))] == folders


def test_a_comment_is_not_blamed_for_a_suite_that_names_no_failure(repo):
    repo.commit({"a.js": "export const a = 1;\n", ".forge/config.json": '{"test": "exit 1"}'})
    assert repo.json("verify")["status"] == "FAIL"
    repo.stage({"a.js": "export const a = 1; // one\n"})
    assert repo.json("completion", agent=True)["status"] == "PASS"
    repo.stage({"a.js": "export const a = 2;\n"})
    assert repo.json("completion", agent=True)["status"] == "FAIL"
