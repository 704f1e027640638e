"""Every test runs as a person, in a scratch home, on real git repositories."""

import gc
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from forge_hooks.core.actor import AGENT_VARIABLES, CLAUDE_CHILD_VARIABLES
from forge_hooks.core.secrets import known
from tests.scratch import PROJECT, Repo

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

CLEARED_PREFIXES = ("GIT_", "FORGE_", "CLAUDE", "PRE_COMMIT", "PREK_", "XDG_", "GITHUB_", "CONDA_")
CLEARED = (
    *AGENT_VARIABLES,
    *CLAUDE_CHILD_VARIABLES,
    "TERM_PROGRAM",
    "TERMINAL_EMULATOR",
    "VIRTUAL_ENV",
    "CI",
    "NO_COLOR",
    "SKIP",
    "PYTHONDONTWRITEBYTECODE",
)
GIT_CONFIG = """\
[user]
name = Dev
email = dev@example.invalid
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
"""


def pytest_collection_finish():
    """No later collection of garbage has to search the modules and the tests themselves."""
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    (folder / ".gitconfig").write_text(GIT_CONFIG)
    for name in list(os.environ):
        if name in CLEARED or (name.startswith(CLEARED_PREFIXES) and "SSL" not in name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))  # Windows
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # a third of each inner run's time
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return folder


@pytest.fixture(autouse=True)
def no_known_secrets():
    """A value that one test's gate found must not be masked in the next."""
    known._pending.clear()
    known._index.cache_clear()


@pytest.fixture
def repo(tmp_path):
    """An empty repository with no commits."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def shop(repo):
    """A small Python project with one commit and a passing pytest suite."""
    shutil.copytree(PROJECT / "fixtures/shop", repo.path, dirs_exist_ok=True)
    repo.commit()
    return repo
