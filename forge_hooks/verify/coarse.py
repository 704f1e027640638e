"""The inputs of a result when nothing watched the tests: all that their suite could load."""

from __future__ import annotations

from posixpath import join

from forge_hooks.core.config import Config
from forge_hooks.core.paths import upward
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages import JAVASCRIPT, PYTHON
from forge_hooks.languages.javascript import installs
from forge_hooks.project.evidence.model import Input, content, packages, tree
from forge_hooks.project.files import files_in
from forge_hooks.runners import reach
from forge_hooks.runners.layout import Layout, Suite


def suite_inputs(snapshot: Snapshot, config: Config, suite: Suite) -> set[Input]:
    layout = Layout(snapshot, snapshot.entries, files_in(snapshot, config).is_aside)
    inputs = {tree(without=reach.unreachable(layout, suite))}
    if suite.runner.language in (PYTHON, None):
        from forge_hooks.languages.python.environment import find_environment

        environment = find_environment(snapshot.repo.root, config, suite.folder)
        inputs.update(map(packages, environment.site_packages if environment else ()))
    if suite.runner.language in (JAVASCRIPT, None):
        for folder in upward(suite.folder):
            modules = join(folder, "node_modules")
            inputs.add(packages(modules))
            inputs.update(content(join(modules, name)) for name in installs.RECORDS)
    return inputs
