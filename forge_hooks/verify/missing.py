"""Telling a machine that lacks something from code that is wrong."""

from __future__ import annotations

import re
from functools import cached_property
from posixpath import join

from forge_hooks.core.git import Repository, foreign_environment, names
from forge_hooks.core.paths import upward
from forge_hooks.core.root import main_checkout
from forge_hooks.core.snapshot import UNTRACKED
from forge_hooks.core.text import decode
from forge_hooks.languages.python import distributions, manifest
from forge_hooks.project.suites import Suite
from forge_hooks.verify.workspace import Workspace

PYTHON_MODULE = r"(?m)No module named '?(\w+)(?:'|$)"
PYTHON_PART = r"No module named '(\w+(?:\.\w+)+)'"
NO_ENVIRONMENT = (
    "no Python environment was found; activate the project's, "
    "or name it in the `python` setting, or a command such as `tox` in the `test` setting"
)
PYTHON_METADATA = r"No package metadata was found for ([\w.-]+)"
# What pytest says when a plugin is absent.
PYTEST_FEATURE = r"fixture '(\w+)' not found|(async) def functions are not natively supported"
PLUGINS_FOR = {"db": "django", "client": "django", "settings": "django", "event_loop": "asyncio"}
NODE_PACKAGE = (
    r"(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) "
    r"""['"]?((?:@[\w.-]+/)?\w[\w.-]*)"""
)
NODE_PEER = r"Cannot find package '([^']+)' imported from .*/node_modules/"  # an installed one's
PROGRAM = r"(?m)^(?:\S*sh|make\S*): (?:line )?(?:\d+: )?(\S+): (?:(?:command )?not found|No such)"
# What Go, Cargo, Maven, Gradle and the Node package managers say when they cannot get one.
UNREACHABLE = (
    r": (Get|reading) \"?https?:",
    r"module lookup disabled",
    r"missing go\.sum entry",
    r"go\.mod requires go >=",
    r"failed to get `[^`]*` as a dependency",
    r"failed to download",
    r"you're using offline mode",
    r"requires rustc \d",
    r"rustup could not choose",
    r"toolchain '[^']*' is not installed",
    r"Could not (resolve (dependencies|all)|transfer artifact)",
    r"could not be resolved",
    r"Cannot find a Java installation|No matching toolchains found",
    r"JAVA_HOME .{0,80}not",
    r"Network access disabled",
    r"find the node_modules state file",
    r"canceled due to missing packages",
    r"Required package missing from disk",
    r"doesn't seem to (have been installed|be present in your lockfile)",
)


class Inventory:
    """What a suite's project declares, against what this machine has."""

    def __init__(self, space: Workspace, suite: Suite) -> None:
        self.space, self.suite = space, suite

    def lacking(self, text: str) -> str:
        """What a failure's text shows to be absent, or nothing."""
        modules = re.findall(PYTHON_MODULE, text) + re.findall(PYTHON_METADATA, text)
        features = [fixture or keyword for fixture, keyword in re.findall(PYTEST_FEATURE, text)]
        absent = [
            *filter(self._is_expected_module, modules),
            *filter(None, map(self._plugin_for, features)),
            *filter(self._is_declared_for_node, re.findall(NODE_PACKAGE, text)),
            *re.findall(NODE_PEER, text),
        ]
        if not absent:
            return next(filter(None, map(self._unbuilt, re.findall(PYTHON_PART, text))), "")
        if absent[0] in modules and not self.space.python_environment(self.suite.folder):
            return f"{absent[0]} is not installed, and {NO_ENVIRONMENT}"
        return f"{absent[0]} is not installed in the project's environment"

    def unable_to_start(self, output: str) -> str:
        """The same, for a runner that failed though no test did."""
        if found := re.search(PROGRAM, output):
            return f"{found[1]} is not installed"
        for line in output.splitlines():
            if re.search("|".join(UNREACHABLE), line):
                return f"a dependency is missing: {line.strip()}"
        return self.lacking(output)

    @cached_property
    def _declared(self) -> set[str]:
        return manifest.declared(self.space.snapshot)

    def _is_expected_module(self, name: str) -> bool:
        """The runner, a declared package, or one of the project's own that must be installed."""
        own = f"/src/{name}/__init__.py"
        return (
            name in ("pytest", self.suite.runner)
            or any(f"/{path}".endswith(own) for path in self.space.snapshot.entries)
            or manifest.normalize(name) in self._declared
            or distributions.may_provide(self._declared, name)
        )

    def _unbuilt(self, module: str) -> str:
        """A new worktree has none of what a build has written into the main checkout."""
        if not (main := main_checkout(self.space.origin)):
            return ""
        ignored = names(
            Repository(main, foreign_environment()).git(*UNTRACKED, "-i", "--directory")
        )
        if any(f"/{module.replace('.', '/')}." in f"/{path}" for path in ignored):
            return f"{module} is made by a build; install the project in this worktree"
        return ""

    def _plugin_for(self, feature: str) -> str | None:
        """A declared plugin that is absent, and whose name starts as the feature's does."""
        start = f"pytest-{PLUGINS_FOR.get(feature, feature)[:4]}"  # `mocker` is pytest-mock's
        installed = distributions.installed(self.space.site_packages(self.suite.folder))
        absent = self._declared.difference(installed)
        return min((name for name in absent if name.startswith(start)), default=None)

    def _is_declared_for_node(self, package: str) -> bool:
        paths = (join(folder, "package.json") for folder in upward(self.suite.folder))
        manifests = (decode(self.space.snapshot.read(path) or b"") for path in paths)
        return any(re.search(rf'"{re.escape(package)}"\s*:', text) for text in manifests)
