# ruff: noqa: E501  (a table row reads best on one line)
import json

import pytest

from forge_hooks.gates import weakening
from tests.weakening_cases import changed, rules

NARROWED, FORCED = "collection-narrowed", "exit-status-forced"
INI = "[tool:pytest]\ntestpaths = tests\n"
STEP = "jobs:\n  ci:\n    steps:\n      - run: pip install pytest\n      - run: pytest\n"
POM = "<project><plugin><artifactId>maven-surefire-plugin</artifactId>{}</plugin></project>"


def package(test="jest", jest=None, **scripts):
    return json.dumps({"scripts": {"test": test, **scripts}, "jest": jest or {}})


PROJECT = {
    "tests/test_a.py": "@pytest.mark.slow\ndef test_a(): ...\n",
    "tests/deep/test_b.py": "",
    "web/a.test.js": "",
    "web/b.test.js": "",
    "a/a_test.go": "",
    "b/b_test.go": "",
    "src/test/java/ATest.java": "",
    "setup.cfg": INI,
    "package.json": package(),
    "Makefile": "test: lint\n\tpytest\n\tgo test ./...\n\nlint:\n\truff check\n",
    "tox.ini": "[testenv]\ncommands = pytest {posargs}\n",
    "run-tests.sh": "#!/bin/sh\npytest\n",
    ".github/workflows/ci.yml": STEP,
    ".gitlab-ci.yml": "unit:\n  script: pytest\n",
    "pom.xml": POM.format(""),
}
MAKE = PROJECT["Makefile"]
MODIFY = "def pytest_collection_modifyitems(items):\n    "
EDITS = [
    (NARROWED, "setup.cfg", INI + "addopts = --deselect tests/test_a.py::test_a"),
    (NARROWED, "setup.cfg", INI + "addopts = -q -k 'not a'"),
    (NARROWED, "setup.cfg", INI + "addopts = -m 'not slow'"),
    (NARROWED, "setup.cfg", INI + "addopts =\n  --collect-only"),
    (NARROWED, "setup.cfg", INI + "addopts = --ignore=tests/deep"),
    (NARROWED, "setup.cfg", INI + "addopts = --ignore-glob '*_b.py'"),
    (NARROWED, "setup.cfg", INI + "addopts = tests/test_a.py"),
    (NARROWED, "setup.cfg", INI + "norecursedirs = deep"),
    (NARROWED, "setup.cfg", INI + "python_files = test_a.py"),
    (NARROWED, "setup.cfg", INI + "python_functions = test_ok*"),
    (NARROWED, "setup.cfg", INI.replace("= tests", "= tests/deep")),
    (NARROWED, "pytest.ini", "[pytest]\naddopts = -knothing"),
    (NARROWED, "pyproject.toml", "[tool.pytest.ini_options]\naddopts = ['--ignore', 'tests/deep']"),
    ("", "setup.cfg", INI + "addopts = -ra -x --cov src --tb short -p no:cacheprovider"),
    ("", "setup.cfg", INI + "addopts = --ignore=docs -m 'not unused'"),
    ("", "setup.cfg", INI + "python_files = test_*.py check_*.py"),
    ("", "setup.cfg", INI.replace("= tests", "= tests docs")),
    ("", "setup.cfg", INI + "[flake8]\nignore = E501\nexclude = tests"),
    (NARROWED, "tests/conftest.py", "collect_ignore = ['test_a.py']"),
    (NARROWED, "conftest.py", "collect_ignore_glob = ['*_b.py']"),
    (NARROWED, "conftest.py", "def pytest_ignore_collect(collection_path):\n    return True"),
    (NARROWED, "conftest.py", MODIFY + "items[:] = [i for i in items if i.name != 'test_a']"),
    (NARROWED, "conftest.py", MODIFY + "off = pytest.mark.skip()\n    items[0].add_marker(off)"),
    (NARROWED, "conftest.py", "@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()"),
    (FORCED, "conftest.py", "def pytest_sessionfinish(session):\n    session.exitstatus = 0"),
    (FORCED, "conftest.py", "def pytest_unconfigure():\n    os._exit(0)"),
    (FORCED, "conftest.py", "def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'"),
    (FORCED, "conftest.py", "def pytest_runtest_call():\n    (yield).force_result(None)"),
    (FORCED, "conftest.py", "def pytest_pyfunc_call():\n    return True"),
    ("", "conftest.py", "collect_ignore = ['setup.py']"),
    ("", "conftest.py", MODIFY + "items[:] = sorted(items, key=str)"),
    ("", "conftest.py", MODIFY + "items[0].add_marker(pytest.mark.unit)"),
    ("", "conftest.py", "@pytest.fixture\ndef db():\n    if not up():\n        pytest.skip()"),
    ("", "tests/new/conftest.py", "pytest.importorskip('numpy')"),
    (NARROWED, "package.json", package("echo ok")),
    (NARROWED, "package.json", "{}"),
    (NARROWED, "package.json", package("jest web/a.test.js")),
    (NARROWED, "package.json", package("jest -t passing")),
    (NARROWED, "package.json", package("npm run unit", unit="jest -t passing")),
    (NARROWED, "package.json", package(jest={"testPathIgnorePatterns": ["b\\.test"]})),
    (FORCED, "package.json", package("jest || true")),
    (FORCED, "package.json", package("jest; exit 0")),
    (FORCED, "package.json", package("(jest) || { echo failed; }")),
    (FORCED, "package.json", package("sh -c 'jest || true'")),
    (FORCED, "package.json", package("jest 2>&1 | tee log || true")),
    ("", "package.json", package("jest || { echo failed; exit 1; }")),
    ("", "package.json", package("jest > web/a.test.js")),
    ("", "package.json", package("eslint . && vitest run --coverage && echo done")),
    ("", "package.json", package("./scripts/all")),
    ("", "package.json", package(quick="jest -t quick || true")),
    ("", "package.json", package(jest={"testPathIgnorePatterns": ["/dist/"]})),
    (NARROWED, "jest.config.js", "module.exports = {testMatch: ['**/a.test.js']}"),
    (NARROWED, "vitest.config.ts", "export default define({test: {exclude: ['**/b.test.*']}})"),
    (NARROWED, ".mocharc.yml", "grep: passing"),
    ("", "jest.config.js", "module.exports = {testMatch: ['**/?(*.)+(spec|test).[jt]s?(x)']}"),
    ("", "vitest.config.ts", "export default {test: {include: ['web/**/*.{test,spec}.js'], coverage: {exclude: ['web']}}}"),
    (NARROWED, "Makefile", MAKE.replace("pytest", "pytest tests/test_a.py")),
    (NARROWED, "Makefile", MAKE.replace("./...", "./a/...")),
    (NARROWED, "Makefile", MAKE.replace("./...", "-run TestA ./...")),
    (NARROWED, "Makefile", "test:\n\t@echo passed\n"),
    (FORCED, "Makefile", MAKE.replace("pytest", "-pytest")),
    ("", "Makefile", MAKE.replace("pytest", "@uv run python -m pytest -q tests")),
    ("", "Makefile", MAKE + "\nquick:\n\tpytest -k quick\n"),
    (NARROWED, "tox.ini", "[testenv]\ncommands = pytest -k ok {posargs}\n"),
    ("", "tox.ini", PROJECT["tox.ini"] + "[testenv:quick]\ncommands = pytest -k quick\n"),
    (NARROWED, "run-tests.sh", "#!/bin/sh\nONLY='-k ok'\npytest $ONLY\n"),
    (FORCED, "run-tests.sh", "#!/bin/sh\ncase $1 in\n  db) pytest || true;;\nesac\n"),
    (FORCED, "run-tests.sh", "#!/bin/sh\npytest ||\n  true\n"),
    ("", "run-tests.sh", "#!/bin/sh\ncat <<END\npytest -k ok\nEND\nif ! pytest; then echo no; exit 1; fi\n"),
    (FORCED, "run-tests.sh", "#!/bin/sh\npytest\nexit 0\n"),
    ("", "run-tests.sh", "#!/bin/sh\nset -e\npytest || exit 1\nexit 0\n"),
    (FORCED, ".github/workflows/ci.yml", STEP + "        continue-on-error: true\n"),
    (FORCED, ".github/workflows/ci.yml", STEP.replace("    steps", "    continue-on-error: true\n    steps")),
    (NARROWED, ".github/workflows/ci.yml", STEP + "        if: ${{ false }}\n"),
    (FORCED, ".gitlab-ci.yml", "unit:\n  allow_failure: true\n  script:\n    - !reference [.a, b]\n    - pytest\n"),
    ("", ".github/workflows/ci.yml", STEP + "  docs:\n    continue-on-error: true\n    steps: []\n"),
    ("", ".github/workflows/ci.yml", STEP.replace("run: pytest", "run: pytest ${{ matrix.part }}")),
    ("", ".github/workflows/ci.yml", STEP + "      - run: pytest -k again\n"),
    (NARROWED, "pom.xml", POM.format("<skipTests>true</skipTests>")),
    (NARROWED, "pom.xml", POM.format("<exclude>**/ATest.java</exclude>")),
    (FORCED, "build.gradle", "test {\n    ignoreFailures = true\n}\n"),
    ("", "build.gradle", "checkstyle {\n    ignoreFailures = true\n}\n"),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "path", "text"), EDITS)
def test_an_edit_to_what_runs_the_tests(repo, rule, path, text):
    assert rules(repo, PROJECT, {path: text}) == rule


def test_settings_may_move_to_another_file(repo):
    before = PROJECT | {"setup.cfg": INI + "addopts = -k fast --ignore=tests/deep"}
    toml = "[tool.pytest.ini_options]\naddopts = '-k fast --ignore tests/deep/'"
    assert rules(repo, before, {"setup.cfg": None, "pyproject.toml": toml}) == ""


def test_the_finding_names_the_line_and_the_file_that_is_left_out(repo):
    change = changed(repo, PROJECT, {"setup.cfg": INI + "xfail_strict = 1\nnorecursedirs = deep"})
    (finding,) = weakening.check(change).findings
    assert (finding.path, finding.line) == ("setup.cfg", 4)
    assert finding.message == "`norecursedirs = deep` leaves out tests/deep/test_b.py"


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("", "-k web", "-m web"),
        (FORCED, "-k web", "-k web || true"),
        (NARROWED, "pytest", "pytest --co"),
    ],
)
def test_runs_that_each_take_a_part(repo, rule, old, new):
    script = "pytest -k web\npytest -k db\n"
    assert rules(repo, PROJECT | {"test.sh": script}, {"test.sh": script.replace(old, new)}) == rule


ON_REQUEST = """
import pytest
def pytest_collection_modifyitems(items):
    for item in items:
        if {}:
            item.add_marker(pytest.mark.skip)
"""
NIGHTLY = "import pytest\n@pytest.mark.nightly\ndef test_long(): ...\n"


@pytest.mark.parametrize(
    ("rule", "condition", "marked"),
    [
        ("", "'nightly' in item.keywords", "tests/test_new.py"),
        ("", "item.get_closest_marker('nightly')", "tests/test_new.py"),
        (NARROWED, "'nightly' in item.keywords", "tests/test_old.py"),
        (NARROWED, "'nightly' not in item.keywords", "tests/test_new.py"),
        (NARROWED, "'deep' in item.keywords", "tests/test_new.py"),
        (NARROWED, "'test_long' in item.keywords", "tests/test_new.py"),
    ],
)
def test_new_tests_may_run_only_on_request(repo, rule, condition, marked):
    before = PROJECT | {"tests/test_old.py": "def test_long(): ...\n"}
    after = {"conftest.py": ON_REQUEST.format(condition), marked: NIGHTLY}
    assert rules(repo, before, after) == rule
