"""Starting pytest, which writes a JUnit report."""

from __future__ import annotations

import os
import re
from itertools import pairwise

from forge_hooks.core.paths import is_inside
from forge_hooks.languages.python import distributions
from forge_hooks.runners.driver import Launch, Request
from forge_hooks.runners.python.run import PythonDriver, declared
from forge_hooks.runners.reports import junit
from forge_hooks.runners.reports.model import Case

# After one of these, a word that names a file is not a test to run.
TAKES_VALUE = ("run", "-c", "-k", "-m", "-p", "--cov", "--deselect", "--ignore", "--rootdir")
# What pytest says when a plugin is absent.
PYTEST_FEATURE = r"fixture '(\w+)' not found|(async) def functions are not natively supported"
PLUGINS_FOR = {"db": "django", "client": "django", "settings": "django", "event_loop": "asyncio"}


class Pytest(PythonDriver):
    collects_all_first = True

    def launch(self, request: Request) -> Launch:
        command = request.words or [request.python, "-m", "pytest"]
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
        return Launch(
            command, [*extra, *request.only], lambda _: junit.read(request.report, naming)
        )

    def address(self, case: Case) -> str:
        return case.name if case.path else ""

    def missing_dependency(self, text: str, request: Request) -> str:
        features = (fixture or keyword for fixture, keyword in re.findall(PYTEST_FEATURE, text))
        plugins = filter(None, (_absent_plugin(feature, request) for feature in features))
        causes = (f"{plugin} is not installed in the project's environment" for plugin in plugins)
        return super().missing_dependency(text, request) or next(causes, "")


DRIVER = Pytest()


def _absent_plugin(feature: str, request: Request) -> str | None:
    """A declared plugin that is absent, and whose name starts as the feature's does."""
    start = f"pytest-{PLUGINS_FOR.get(feature, feature)[:4]}"  # `mocker` is pytest-mock's
    installed = distributions.installed(request.space.site_packages(request.suite.folder))
    absent = declared(request.space.snapshot).difference(installed)
    return min((name for name in absent if name.startswith(start)), default=None)


def _nested_suites(request: Request) -> list[str]:
    """The folders below this suite's that have a pytest suite of their own."""
    own = request.suite.folder
    space = request.space
    folders = (suite.folder for suite in space.suites if suite.runner is request.suite.runner)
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
