"""With git's memory of the folders, a listing must still be what reading them all gives."""

import os

import pytest

from forge_hooks.core import git, state, untracked
from forge_hooks.core.git import Repository, names
from forge_hooks.core.snapshot import WorkTree

FILES = {".gitignore": "*.log\n", "a/one.py": "", "a/b/two.py": "", "a/b/.gitignore": "*.out\n"}
LITTER = {"a/run.log": "", "a/b/run.out": "", "old/note.txt": ""}


@pytest.fixture
def kept(repo, monkeypatch):
    repo.commit(FILES)
    repo.write(LITTER)
    (repo.path / "empty").mkdir()
    for folder, _, _ in os.walk(repo.path):  # git reads again whatever is as new as the copy
        os.utime(folder, (1e9, 1e9))
    monkeypatch.setattr(git, "SMALL_INDEX", 0)
    untracked.keep_folders(Repository(str(repo.path)))
    assert untracked.is_kept(Repository(str(repo.path)))
    return repo


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("touch a/b/new.py", "a/b/new.py"),
        ("touch empty/new.py", "empty/new.py"),
        ("mkdir -p a/c/d && touch a/c/d/new.py", "a/c/d/new.py"),
        ("echo > .gitignore", "a/run.log"),
        ("echo > a/b/.gitignore", "a/b/run.out"),
        ("git rm -q --cached a/one.py", "a/one.py"),
        ("touch a/new.py && git add a/new.py && git commit -qm new", ""),
        ("touch a/new.py && echo new.py >> .git/info/exclude", ""),
        ("git init -q inner", "inner/"),
        ("mkdir a/node_modules && touch a/node_modules/index.js", ""),
        ("touch a/new.py && echo damaged > .forge/local/folders.index", "a/new.py"),
    ],
)
def test_it_finds_what_has_become_untracked_since(kept, script, expected):
    kept.run("sh", "-ec", script)
    repo = Repository(str(kept.path))
    found = untracked.Untracked(repo).paths(WorkTree(repo).staged)
    assert sorted(found) == sorted(filter(None, ["old/note.txt", expected]))
    assert sorted(found) == names(repo.start_untracked().output())


def test_the_users_index_is_left_alone(kept):
    assert b"UNTR" not in (kept.path / ".git/index").read_bytes()
    assert b"UNTR" in state.read_local(str(kept.path), untracked.COPY)


def test_git_can_be_told_not_to_trust_folders(kept):
    kept.git("config", "core.untrackedCache", "false")
    untracked.keep_folders(Repository(str(kept.path)))
    assert not untracked.is_kept(Repository(str(kept.path)))
