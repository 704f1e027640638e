import pytest

from forge_hooks.core import porcelain
from forge_hooks.core.errors import Incomplete
from tests.scratch import Repo


@pytest.fixture(params=["sha1", "sha256"])
def repo(request, tmp_path):
    repo = Repo(tmp_path.resolve())
    repo.git("init", "-q", f"--object-format={request.param}")
    repo.commit({"a.txt": "a"}, "first")
    return repo


def test_history(repo):
    second = repo.commit({"notes/b.txt": "b"}, "zweite Änderung")
    third = repo.commit({"notes/b.txt": None}, "third")
    repo.git("config", "i18n.logOutputEncoding", "UTF-16")
    assert porcelain.recent_commits(repo.open(), 5) == {third: "third", second: "zweite Änderung"}
    assert porcelain.ever_added(repo.open(), "notes") == ["notes/b.txt"]


def test_a_commit_takes_tracked_changes_and_the_files_named(repo):
    assert porcelain.commit_all(repo.open(), [], "nothing") is None
    repo.write({"a.txt": "b", "caf\udce9.txt": "", "left.txt": ""})
    assert porcelain.is_dirty(repo.open(), but=".forge")
    made = porcelain.commit_all(repo.open(), ["caf\udce9.txt"], "more")
    assert repo.git("rev-parse", "HEAD").startswith(made)
    assert repo.git("status", "--porcelain") == "?? left.txt"


def test_a_hook_may_refuse_it_and_sees_the_users_own_locale(repo, monkeypatch):
    monkeypatch.delenv("LC_ALL", raising=False)
    repo.write({"a.txt": "b", ".git/hooks/pre-commit": '#!/bin/sh\necho "no [$LC_ALL]"\nexit 1\n'})
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    with pytest.raises(porcelain.CommitRefused, match=r"^no \[\]$"):
        porcelain.commit_all(repo.open(), [], "more")


def test_a_failure_of_git_is_incomplete(repo):
    (repo.path / ".git/HEAD").write_text("damaged")
    with pytest.raises(Incomplete, match="git failed: fatal"):
        porcelain.recent_commits(repo.open(), 5)


def test_the_floor_reads_the_diff(repo):
    repo.commit({"a.py": "A = 1\n"})
    [finding] = repo.stage({"a.py": "A = 1\nB = missing\n"}).json("symbols")["findings"]
    assert finding["line"] == 2


def test_ignored_paths_are_named_beside_a_link_and_a_submodule(repo):
    repo.write({".gitignore": "*.log", "real/a": ""})
    (repo.path / "link").symlink_to("real")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{repo.git('rev-parse', 'HEAD')},sub")
    assert repo.open().ignored(["link/a.log", "sub/a.log", "real/a.log", "b"]) == ["real/a.log"]
