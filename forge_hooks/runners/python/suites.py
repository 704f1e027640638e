"""Choosing among pytest, unittest and Django's runner, for each Python project."""

from __future__ import annotations

import ast
import re
import shlex
from posixpath import basename, dirname, join

from forge_hooks.core.paths import is_inside
from forge_hooks.languages.python.imports import PROJECT_FILES
from forge_hooks.languages.python.nodes import Function, last_name, statements
from forge_hooks.languages.python.parse import salvage
from forge_hooks.runners import PYTEST_SETTINGS
from forge_hooks.runners.layout import Layout, Suite, nearest
from forge_hooks.runners.pytest import collection

SETS_UP_DJANGO = r"DJANGO_SETTINGS_MODULE|settings\.configure\("
BARE_TEST = rb"(?m)^(?:(?:async )?def test|class Test\w*:)"
DJANGO_SCRIPTS = ("manage.py", "runtests.py", "tests/runtests.py")


def suites_of(layout: Layout, runner: str) -> list[Suite]:
    return [suite for suite in layout.once(_suites) if suite.runner.name == runner]


def _suites(layout: Layout) -> list[Suite]:
    configured = [
        folder
        for folder in layout.projects(*PYTEST_SETTINGS)
        if collection.settings_file(layout.snapshot, folder)
    ]
    suites = [Suite("pytest", folder) for folder in configured]
    if suites and layout.any_will_do:
        return suites
    for folder, files in _unclaimed_tests(layout, configured).items():
        above = nearest(folder, configured)
        if above is None or not _reaches(layout, above, files):
            suites += _unconfigured(layout, folder, files)
    return suites


def _unclaimed_tests(layout: Layout, configured: list[str]) -> dict[str, list[str]]:
    """The test files of each project that has no settings of its own for pytest."""
    projects = layout.projects(*PROJECT_FILES, "manage.py")
    tests: dict[str, list[str]] = {}
    usual = collection.PythonCollection(layout.snapshot)
    for path in sorted(path for path in layout.paths if path.endswith(".py")):
        if not usual.has_test_name(path) or layout.is_aside(path):
            continue
        project = nearest(path, projects) or ""
        above = nearest(path, configured)
        if above is None or not is_inside(above, project):
            tests.setdefault(project, []).append(path)
    return tests


def _reaches(layout: Layout, folder: str, files: list[str]) -> bool:
    """Whether pytest's `testpaths` in this folder reach any of the tests of a project below."""
    rules = collection.around(layout.snapshot, join(folder, "conftest.py"))
    return any(map(rules.is_in_testpaths, files))


def _unconfigured(layout: Layout, folder: str, files: list[str]) -> list[Suite]:
    """Django's runner if it has one, pytest if any test needs it, and otherwise unittest."""
    with_pytest = [Suite("pytest", folder)]
    conftests = (join(folder, "conftest.py"), join(folder, "tests/conftest.py"))
    if any(re.search(SETS_UP_DJANGO, layout.text(path)) for path in conftests):
        return with_pytest
    for script in DJANGO_SCRIPTS:
        if "django" in layout.text(folder, script):
            left_out = _left_out_by_django(layout, folder, files) if script == "manage.py" else []
            return [Suite("django", folder, script), *left_out]
    starts = set()
    for path in files:
        runner = _runner_for(path, layout.read(path) or b"")
        if runner == "pytest" or (runner and layout.any_will_do):
            return with_pytest
        if runner:
            starts.add(_discovery_start(layout, folder, path))
    if starts and any(path in layout for path in conftests):
        return with_pytest
    return [Suite("unittest", folder, start) for start in sorted(starts)]


def _left_out_by_django(layout: Layout, folder: str, files: list[str]) -> list[Suite]:
    """pytest, for the files of bare test functions, which `manage.py test` passes over."""
    if layout.any_will_do:
        return []
    sources = {path: layout.read(path) or b"" for path in files}
    bare = [
        shlex.quote(path.removeprefix(f"{folder}/"))
        for path, content in sources.items()
        if re.search(BARE_TEST, content) and _runner_for(path, content) == "pytest"
    ]
    return [Suite("pytest", folder, command=" ".join(["python3 -m pytest", *bare]))] if bare else []


def _runner_for(path: str, content: bytes) -> str | None:
    """unittest if it would run every test of the file, else pytest. None if there is no test."""
    body = list(statements(ast.Module(salvage(content), [])))
    classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
    testing = [node for node in classes.values() if any(map(_is_test, node.body))]
    cases = [node for node in classes.values() if _may_be_a_case(node, classes)]
    mixins = {last_name(base) for node in classes.values() for base in node.bases}
    left_out = [
        n for n in testing if n not in cases and n.name.startswith("Test") and n.name not in mixins
    ]
    needs_pytest = any(map(_is_test, body)) or any(map(_imports_pytest, body)) or bool(left_out)
    name = basename(path)
    if cases and testing and name.startswith("test") and not needs_pytest:
        return "unittest"
    has_tests = bool(testing) or any(map(_is_test, body))
    return (
        "pytest" if has_tests and (name.startswith("test_") or name.endswith("_test.py")) else None
    )


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, Function) and node.name.startswith("test")


def _imports_pytest(node: ast.AST) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module == "pytest"
    return isinstance(node, ast.Import) and any(alias.name == "pytest" for alias in node.names)


def _may_be_a_case(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> bool:
    """Whether a base, or a base's base in the same file, has a name that ends in `TestCase`."""
    others = {name: other for name, other in classes.items() if other is not node}
    return any(
        _may_be_a_case(others[name], others) if name in others else name.endswith("TestCase")
        for name in map(last_name, node.bases)
    )


def _discovery_start(layout: Layout, project: str, path: str) -> str:
    """unittest descends only into packages, so it must start at the first folder that is none."""
    folder = dirname(path)
    while folder != project and f"{folder}/__init__.py" in layout.paths:
        folder = dirname(folder)
    return folder.removeprefix(project).lstrip("/")
