"""Several clones share the tests, and their stores add up to a full pass."""

import shutil

import pytest

from forge_hooks.core.errors import BadInput
from forge_hooks.verify.shards import Shard, divide
from tests.scratch import Repo, need

STORE = ".forge/local"
NODE_TEST = "require('node:test')('a', () => require('assert').equal(require('./%s'), 1))"
PROJECTS = {
    "python3": {".gitignore": "__pycache__\n", "pytest.ini": ""}
    | {f"{name}.py": "ONE = 1\n" for name in "abc"}
    | {f"test_{n}.py": f"def test():\n    import {n}\n    assert {n}.ONE == 1\n" for n in "abc"},
    "node": {"package.json": '{"scripts": {"test": "node --test"}}'}
    | {f"{name}.js": "module.exports = 1" for name in "abc"}
    | {f"{name}.test.js": NODE_TEST % name for name in "abc"},
}


def clone(project, name):
    project.git("clone", "-q", ".", f"../{name}")
    return Repo(project.path.parent / name)


@pytest.mark.parametrize("program", PROJECTS)
def test_shards_add_up_and_a_branch_starts_from_them(project, program, tmp_path):
    need(program)
    base = project.commit(PROJECTS[program])
    stores = tmp_path / "stores"
    ran = []
    for number in (1, 2):
        machine = clone(project, f"machine{number}")
        report = machine.json("verify", "--base", base, "--shard", f"{number}/2")
        assert (report["status"], report["evidence"]["partial"]) == ("PASS", True)
        ran.append(report["tests"]["ran"])
        shutil.copytree(machine.path / STORE, stores / str(number))
    assert ran == [2, 1]
    whole = clone(project, "merger").json("verify", "--base", base, "--store", stores)
    assert (whole["status"], whole["tests"]["ran"], whole["tests"]["stood"]) == ("PASS", 0, 3)
    project.swap("b.js" if program == "node" else "b.py", "1", "22")
    project.commit()
    branch = clone(project, "branch").json("verify", "--base", base, "--store", stores)
    assert (branch["status"], len(branch["tests"]["failing"])) == ("FAIL", 1)


def test_the_longest_files_are_spread_out():
    seconds = {("s", "a"): 9, ("s", "b"): 5, ("s", "c"): 3, ("s", "d"): 1}
    assert [divide(seconds, 2)[unit] for unit in seconds] == [1, 2, 2, 2]


@pytest.mark.parametrize("text", ["0/2", "3/2", "2", "a/b", ""])
def test_a_shard_that_cannot_be_is_refused(text):
    with pytest.raises(BadInput, match="K/N"):
        Shard.parse(text)
