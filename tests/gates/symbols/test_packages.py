"""New dependencies, packages that cannot be known, and what hosts supply, in both languages."""

import json

import pytest

from tests.gates.symbols.languages import judge

NPM_LOCK = {"package-lock.json": '{"packages": {"node_modules/left-pad": {}}}'}
ENVIRONMENT = {
    ".venv/pyvenv.cfg": "version = 3.11.0\n",
    ".venv/.gitignore": "*\n",
    ".venv/lib/python3.11/site-packages/click-8.0.dist-info/RECORD": "click/__init__.py\n",
}


def npm(*names, **others):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(names, "1") | others})}


def found(repo, files):
    return [f"{f.severity} {f.rule} {f.symbol}" for f in judge(repo, files).findings]


def test_a_new_npm_dependency(repo):
    repo.commit(npm() | NPM_LOCK)
    assert found(repo, npm("expresss", "left-pad", "zorb-kit", own="workspace:*")) == [
        "error unknown-dependency expresss",
        "warning unknown-dependency zorb-kit",
    ]


def test_a_new_requirement(repo):
    repo.commit({"requirements.txt": "old-and-absent\n"})
    repo.write(ENVIRONMENT)
    lines = "old-and-absent>=2\nClick\nreqeusts\nzorb_kit==1\npywin32; os_name == 'nt'\n"
    verdict = judge(repo, {"requirements.txt": lines})
    assert [(f.severity, f.line, f.symbol) for f in verdict.findings] == [
        ("error", 3, "reqeusts"),
        ("warning", 4, "zorb-kit"),
    ]
    assert "one typo away from requests" in verdict.errors[0].message


def test_a_new_dependency_in_pyproject_is_sought_in_the_lock_file(repo):
    repo.commit({"uv.lock": '[[package]]\nname = "click"\n'})
    text = '[build-system]\nrequires = ["hatchling"]\n[project]\ndependencies = ["click", "zorb"]\n'
    assert found(repo, {"pyproject.toml": text}) == ["warning unknown-dependency zorb"]


def test_a_new_dependency_is_not_judged_with_nothing_to_compare(repo):
    repo.commit(npm() | {"requirements.txt": ""})
    assert found(repo, npm("expresss") | {"requirements.txt": "reqeusts\n"}) == []


@pytest.mark.parametrize(
    ("project", "path", "text"),
    [
        ({"requirements.txt": "flask\n"}, "a.py", "import werkzeug"),
        (npm("express"), "a.js", "import 'body-parser'"),
        (npm("@mui/material"), "a.js", "import '@mui/system'"),
    ],
)
def test_a_frameworks_own_dependency_is_an_error_only_if_a_lock_lacks_it(repo, project, path, text):
    repo.commit(project)
    assert [line.split()[0] for line in found(repo, {path: text})] == ["warning"]
    repo.stage({path: None})
    repo.commit(NPM_LOCK | {"uv.lock": '[[package]]\nname = "flask"\n'})
    assert [line.split()[0] for line in found(repo, {path: text})] == ["error"]


def test_an_import_name_that_resembles_a_package_which_is_not_installed(repo):
    repo.commit({"requirements.txt": "django\ndjango-oauth-toolkit\n"})
    assert found(repo, {"a.py": "import oauth2_provider\nimport django_zorb\n"}) == [
        "warning undeclared-package oauth2_provider",
        "error undeclared-package django_zorb",
    ]


@pytest.mark.parametrize(
    ("sign", "path", "text"),
    [
        ({"envs/a.yaml": "dependencies:\n  - zorb =1\n"}, "a.py", "import zorb"),
        ({"lamp/manifest.json": '{"requirements": ["zorb[a]==1"]}'}, "a.py", "import zorb"),
        ({"package.xml": "<exec_depend>python3-zorb</exec_depend>"}, "a.py", "import zorb"),
        ({"default.nix": "python3.withPackages (p: [ p.zorb ])"}, "a.py", "import zorb"),
        ({"Dockerfile": "RUN pip install -q a \\\n  zorb\n"}, "a.py", "import zorb"),
        ({"mypy.ini": "[mypy-zorb.*]\nignore_missing_imports = true\n"}, "a.py", "import zorb"),
        ({"pyproject.toml": "[tool.pytest.ini_options]\n"}, "tests/test_a.py", "import pytest"),
        ({"databricks.yml": ""}, "src/a.py", "spark.sql('')"),
        ({".pylintrc": "additional-builtins=host\n"}, "a.py", "host.run()"),
        ({"macros/old.py": "host.run()\n"}, "macros/new.py", "host.stop()"),
        ({"package.json": '{"_moduleAliases": {"log": "a"}}'}, "a.js", "require('log')"),
        ({"mix.exs": ""}, "assets/a.js", "import 'phoenix'"),
        ({"vitest.config.ts": ""}, "a.test.ts", "import 'vitest'"),
        (npm("next"), "app/page.tsx", "export let props: PageProps"),
        ({"img/a@2x.png": "x"}, "a.js", "require('./img/a.png')"),
    ],
)
def test_what_is_supplied_is_an_error_only_without_its_sign(repo, sign, path, text):
    repo.commit(npm())
    assert judge(repo, {path: text}).errors
    repo.stage({path: None})
    repo.commit(sign)
    assert not judge(repo, {path: text}).errors


def test_the_mongo_shell_gives_only_its_own_names(repo):
    text = "printjson(db.getSiblingDB('a'))\nzorbulate()\n"
    assert found(repo, {"init.js": text}) == ["error undefined-name zorbulate"]


@pytest.mark.parametrize("beside", [{}, {"app/cache/__init__.py": ""}])
def test_a_module_may_be_named_like_the_package_that_it_imports(repo, beside):
    repo.commit({"requirements.txt": "redis\n", "app/__init__.py": "", **beside})
    text = "import redis\nfrom redis.lock import Lock\nredis.from_url('')\n"
    assert not judge(repo, {"app/cache/redis.py": text}).errors


def test_a_java_module_import_hides_nothing(repo):
    text = "import module java.base;\nclass A { void a() { this.lost(); } }\n"
    assert found(repo, {"A.java": text}) == ["error missing-attribute lost"]


def test_a_broken_test_among_the_artifacts_of_tests_only_warns(repo):
    files = dict.fromkeys(["artifacts/a.test.js", "test/artifacts/a.test.js"], "import './lost'\n")
    assert [finding.path for finding in judge(repo, files).errors] == ["artifacts/a.test.js"]


def test_a_sibling_of_a_dependency_is_no_typo(repo):
    repo.commit(npm("@cloud/client-sqs") | NPM_LOCK)
    assert found(repo, npm("@cloud/client-sqs", "@cloud/client-sns")) == [
        "warning unknown-dependency @cloud/client-sns"
    ]
