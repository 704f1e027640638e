"""A hook that was there before `forge init` goes on working."""

import os

import pytest

from tests.scratch import FORGE

PYTHON_HOOK = """\
#!/usr/bin/env python3
import pathlib
me = pathlib.Path(__file__)
raise SystemExit(me.with_name(me.name + ".txt").read_text())
"""
SHELL_HOOK = '#!/bin/sh\ncat "$(dirname "$0")/$(basename "$0").txt"\nexit 1\n'
HOOK = ".git/hooks/pre-commit"


def write_hook(repo, path, text):
    repo.write({path: text, f"{HOOK}.txt": "mine refuses"})
    (repo.path / path).chmod(0o755)


def is_refused_by_mine(repo):
    done = repo.run("git", "commit", "--allow-empty", "-m", "x")
    return done.returncode == 1 and "mine refuses" in done.stderr


@pytest.mark.parametrize("kind", ["python", "link"])
def test_it_keeps_its_name_and_its_neighbours(repo, kind):
    if kind == "link":
        write_hook(repo, "tools/dispatch", SHELL_HOOK)
        (repo.path / HOOK).symlink_to("../../tools/dispatch")
    else:
        write_hook(repo, HOOK, PYTHON_HOOK)
    before = sorted(os.listdir(repo.path / ".git/hooks"))
    repo.forge("init")
    assert is_refused_by_mine(repo)
    assert is_refused_by_mine(repo)  # with the links of the first run in place
    repo.forge("init", "--remove")
    assert is_refused_by_mine(repo)
    assert sorted(os.listdir(repo.path / ".git/hooks")) == before
    assert not (repo.path / ".git/hooks.forge").exists()


def test_it_stays_in_place_when_the_disk_is_full(repo):
    write_hook(repo, HOOK, PYTHON_HOOK)
    assert repo.run("sh", "-c", 'ulimit -f 0; "$0" init', FORGE).returncode != 0
    assert is_refused_by_mine(repo)
    assert repo.forge("init").returncode == 0
    assert is_refused_by_mine(repo)


BLOCK = "# forge-hooks init: begin\nforge-hooks precommit || exit $?\n# forge-hooks init: end\n"
RUNNER_0_1_0 = (
    'earlier="$(dirname "$0")/pre-commit.before-forge"\n'
    '[ ! -x "$earlier" ] || exec "$earlier" "$@"\n'
)


@pytest.mark.parametrize(
    "left",
    [None, PYTHON_HOOK, f"#!/bin/sh\n{BLOCK}", f"#!/bin/sh\n{BLOCK}{RUNNER_0_1_0}"],
    ids=["moved", "copied", "orphaned", "0.1.0"],
)
def test_init_takes_up_what_an_earlier_run_left(repo, left):
    write_hook(repo, f"{HOOK}.before-forge", PYTHON_HOOK)
    if left:
        write_hook(repo, HOOK, left)
    assert repo.forge("init").returncode == 0
    assert is_refused_by_mine(repo)
    repo.forge("init", "--remove")
    assert repo.read(HOOK) == PYTHON_HOOK
