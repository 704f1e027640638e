import json

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.files import Files, is_installed

KINDS = {
    "code": "a.py deploy.sh App.vue schema.sql build/gen.py vendor/x.py out/main.go A.PY",
    "test": "tests/note.txt test_a.py a_test.go src/a.spec.ts conftest.py src/test/java/A.java",
    "docs": "README README.md CHANGES.rst NOTES.txt docs/topics/db.txt docs/logo.png",
    "config": "setup.cfg Makefile .gitignore vite.config.ts requirements-dev.txt ci/a.yml",
    "data": "rows.csv templates/page.html words.txt",
    "internal": ".forge/config.json .forge/plan.md",
}


def files_of(repo, content=None, **paths):
    return Files(WorkTree(repo.write(content or {}).open()), Config({"paths": paths}))


def package(script, **more):
    return {"package.json": json.dumps({"scripts": {"test": script}} | more)}


@pytest.mark.parametrize("kind", KINDS)
def test_kinds(repo, kind):
    files = files_of(repo)
    assert [path for path in KINDS[kind].split() if files.kind(path) != kind] == []


def test_the_setting_overrides_a_kind(repo):
    assert files_of(repo, code=["prompts/"]).kind("prompts/system.md") == "code"


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("app/openapi_spec.py", "code"),
        ("app/spec/model.py", "code"),
        ("app/testing.py", "code"),
        ("pkg/spec/parse.go", "code"),
        ("src/main/java/AbTest.java", "code"),
        ("src/app/app.config.ts", "code"),
        ("src/a-test.js", "code"),
        ("lib/cart_spec.rb", "test"),
        ("spec/cart.js", "test"),
        ("web/vite.config.ts", "config"),
        (".storybook/main.config.js", "config"),
    ],
)
def test_each_language_has_its_own_conventions(repo, path, kind):
    assert files_of(repo, {"web/package.json": "{}"}).kind(path) == kind


@pytest.mark.parametrize(
    ("settings", "path", "kind"),
    [
        ({"pytest.ini": "[pytest]\npython_files = check_*.py\n"}, "check_m.py", "test"),
        ({"pytest.ini": "[pytest]\npython_files = check_*.py\n"}, "m.py", "code"),
        ({"pytest.ini": "[pytest]\npython_files = *.py\n"}, "m.py", "code"),
        (package("node --import tsx --test"), "src/a-test.js", "test"),
        (package("jest"), "src/a-test.js", "code"),
        (package("jest", jest={"testMatch": ["**/*.check.js"]}), "src/a.check.js", "test"),
        (
            {"vitest.config.ts": "export default {test: {include: ['**/*.e2e.ts']}}"},
            "a.e2e.ts",
            "test",
        ),
        ({"vitest.config.ts": "export default {test: {include: ['src/**']}}"}, "src/a.ts", "code"),
    ],
)
def test_a_runners_settings_name_its_test_files(repo, settings, path, kind):
    assert files_of(repo, settings).kind(path) == kind


@pytest.mark.parametrize(
    ("settings", "path", "is_collected"),
    [
        ({}, "tests/test_a.py", True),
        ({}, "tests/helpers.py", False),
        ({}, "testcalc.py", True),
        ({"pytest.ini": ""}, "testcalc.py", False),
        (package("mocha"), "test/a.js", True),
        (package("jest"), "test/a.js", False),
        (package("jest"), "src/__tests__/a.js", True),
        ({}, "src/test/java/CartTest.java", True),
        ({}, "src/test/java/Carts.java", False),
        ({}, "a_test.go", True),
    ],
)
def test_what_a_runner_collects(repo, settings, path, is_collected):
    assert files_of(repo, settings).is_collected(path) == is_collected


def test_the_setting_names_test_files_only_by_their_own_names(repo):
    files = files_of(repo, test=["*-test.js", "qa/"])
    assert files.is_collected("src/a-test.js")
    assert (files.kind("qa/util.js"), files.is_collected("qa/util.js")) == ("test", False)


@pytest.mark.parametrize(
    ("path", "is_sample"),
    [
        ("tests/bad_syntax.py", True),
        ("tests/badge.py", False),
        ("tests/test_errors.py", False),
        ("tests/ui/borrow.rs", True),
        ("tests/ui/page.py", False),
        ("vendor/a.py", True),
        ("shop/errors.py", False),
    ],
)
def test_samples(repo, path, is_sample):
    assert files_of(repo).is_sample(path) == is_sample


def test_a_folder_of_the_product_may_be_called_vendor(repo):
    assert not files_of(repo, code=["vendor/"]).is_vendored("vendor/models.py")
    assert not is_installed("vendor/models.py")
    assert is_installed("vendor/github.com/a/b.go")
