import os

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.runners.driver import Request
from forge_hooks.runners.node.run import DRIVER
from forge_hooks.verify.workspace import Workspace

SCRIPT = '{"scripts": {"test": "jest"}%s}'


def request_in(repo, files):
    space = Workspace.of(WorkTree(repo.write(files).open()), Config({}))
    return Request(space.suites[0], space, os.devnull)


@pytest.mark.parametrize(
    ("own", "manager"), [({"api/package-lock.json": "{}"}, "npm"), ({}, "yarn")]
)
def test_the_nearest_lock_file_names_the_package_manager(repo, own, manager):
    request = request_in(repo, {"yarn.lock": "", "api/package.json": SCRIPT % ""} | own)
    assert DRIVER.launch(request).command[0] == manager


@pytest.mark.parametrize(
    ("more", "is_missing"), [(', "config": {}', False), (', "dependencies": {"config": "3"}', True)]
)
def test_only_a_dependency_can_be_missing_from_the_machine(repo, more, is_missing):
    request = request_in(repo, {"package.json": SCRIPT % more})
    assert bool(DRIVER.missing_dependency("Cannot find module 'config'", request)) == is_missing
