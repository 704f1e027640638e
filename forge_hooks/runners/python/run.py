"""What the drivers of pytest, unittest and Django share."""

from __future__ import annotations

import re
from collections.abc import Sequence

from forge_hooks.core.git import Repository, foreign_environment
from forge_hooks.core.memo import remembered
from forge_hooks.core.root import main_checkout
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages.python import distributions, manifest
from forge_hooks.runners.driver import Driver, Request
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import Case

PYTHON_MODULE = r"(?m)No module named '?(\w+)(?:'|$)"
PYTHON_PART = r"No module named '(\w+(?:\.\w+)+)'"
PYTHON_METADATA = r"No package metadata was found for ([\w.-]+)"
NO_ENVIRONMENT = (
    "no Python environment was found; activate the project's, "
    "or name it in the `python` setting, or a command such as `tox` in the `test` setting"
)


class PythonDriver(Driver):
    always_reports = True

    def can_select(self, suite: Suite) -> bool:
        return True

    def missing_dependency(self, text: str, request: Request) -> str:
        modules = re.findall(PYTHON_MODULE, text) + re.findall(PYTHON_METADATA, text)
        for name in modules:
            if not _is_expected(name, request):
                continue
            if request.space.python_environment(request.suite.folder):
                return f"{name} is not installed in the project's environment"
            return f"{name} is not installed, and {NO_ENVIRONMENT}"
        unbuilt = (name for name in re.findall(PYTHON_PART, text) if _is_built(name, request))
        for name in unbuilt:
            return f"{name} is made by a build; install the project in this worktree"
        return ""


class LabelDriver(PythonDriver):
    """For the runners that name tests as unittest does: `package.module.Class.method`."""

    names_files = False

    def address(self, case: Case) -> str:
        is_fixture = case.name.rpartition(".")[2].startswith(("setUp", "tearDown"))
        return "" if is_fixture else case.name


def failfast(request: Request) -> list[str]:
    return ["--failfast"] if request.first_failure else []


def labels(tests: Sequence[str], start: str) -> list[str]:
    """Files as the dotted names that unittest takes."""
    inside = (test.partition("::")[0].removeprefix(f"{start}/") for test in tests)
    return list(dict.fromkeys(test.removesuffix(".py").replace("/", ".") for test in inside))


@remembered
def declared(snapshot: Snapshot) -> set[str]:
    return manifest.declared(snapshot)


def _is_expected(name: str, request: Request) -> bool:
    """Whether a module is the runner, a declared package, or the project's own to be installed."""
    space = request.space
    own = f"/src/{name}/__init__.py"
    if name in ("pytest", request.suite.runner.name):
        return True
    if any(f"/{path}".endswith(own) for path in space.snapshot.entries):
        return True
    sites = space.site_packages(request.suite.folder)
    packages = declared(space.snapshot)
    return manifest.normalize(name) in packages or distributions.may_provide(packages, name, sites)


def _is_built(module: str, request: Request) -> bool:
    """Whether a build wrote the module into the main checkout. A new worktree has none of that."""
    main = main_checkout(request.space.origin)
    ignored = Repository(main, foreign_environment()).ignored_files() if main else []
    return any(f"/{module.replace('.', '/')}." in f"/{path}" for path in ignored)
