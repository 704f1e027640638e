"""pytest, unittest and Django's runner."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import pairwise

from forge_hooks.core.paths import is_inside
from forge_hooks.runners.launch import Launch, Request, configured_command
from forge_hooks.runners.reports import junit
from forge_hooks.verify.variables import python_path

# After one of these, a word that names a file is not a test to run.
TAKES_VALUE = ("run", "-c", "-k", "-m", "-p", "--cov", "--deselect", "--ignore", "--rootdir")


def pytest(request: Request) -> Launch:
    command = configured_command(request) or [request.python, "-m", "pytest"]
    extra = [f"--junitxml={request.report}", f"--rootdir={request.folder}"]
    extra += [f"--ignore={folder}" for folder in _nested_suites(request)]
    if request.only:
        command = _without_paths(command, request.folder)
    if request.trial and _has_plugin(request, "pytest_cov"):
        extra.append("--no-cov")
    if request.first_failure:  # start as quickly as can be
        extra += ["-x", "--tb=line", "--assert=plain"]
        if request.only and _has_plugin(request, "xdist"):
            extra.append("-n0")
    else:
        extra.append("--continue-on-collection-errors")
    naming = junit.pytest_naming(request.folder)
    return Launch(command, [*extra, *request.only], lambda _: junit.read(request.report, naming))


def unittest(request: Request) -> Launch:
    start = request.suite.target
    launch = Launch([request.python, "-m", "unittest"], _failfast(request))
    if request.only:
        launch.extra += _labels(request.only, start)
        folders = (start, python_path(request.space, request.suite.folder))
        launch.env["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    else:
        launch.command += ["discover", "-s", start] if start else ["discover"]
    return launch


def django(request: Request) -> Launch:
    script = request.suite.target
    arguments = ["test", "--noinput"] if script == "manage.py" else []
    labels = _labels(request.only, os.path.dirname(script))
    return Launch([request.python, script, *arguments], _failfast(request) + labels)


def _nested_suites(request: Request) -> list[str]:
    """The folders below this suite's that have a pytest suite of their own."""
    own, space = request.suite.folder, request.space
    folders = (suite.folder for suite in space.suites if suite.runner == "pytest")
    return [space.path(folder) for folder in folders if folder != own and is_inside(folder, own)]


def _has_plugin(request: Request, package: str) -> bool:
    sites = request.space.site_packages(request.suite.folder)
    installed = any(os.path.isdir(f"{site}/{package}") for site in sites)
    return installed and not os.environ.get("PYTEST_DISABLE_PLUGIN_AUTOLOAD")


def _without_paths(command: list[str], folder: str) -> list[str]:
    kept = command[:1]
    for before, word in pairwise(command):
        is_path = os.path.exists(os.path.join(folder, word.partition("::")[0]))
        if before in TAKES_VALUE or not is_path:
            kept.append(word)
    return kept


def _failfast(request: Request) -> list[str]:
    return ["--failfast"] if request.first_failure else []


def _labels(tests: Sequence[str], start: str) -> list[str]:
    """Files as the dotted names that unittest takes."""
    inside = (test.partition("::")[0].removeprefix(f"{start}/") for test in tests)
    return list(dict.fromkeys(test.removesuffix(".py").replace("/", ".") for test in inside))
