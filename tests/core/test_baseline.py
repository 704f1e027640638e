"""Which changes are the agent's own."""

import pytest

from forge_hooks.core import copies, state
from forge_hooks.core import session as sessions
from forge_hooks.core.baseline import Baseline, record_baseline
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import WorkTree

HISTORY = """
git checkout -qb old; echo old > old.py; git add -A; git commit -qm old; git checkout -q main
echo later > later.py; git add -A; git commit -qm later
"""
CASES = {
    "nothing": ("", "", {}),
    "an edit and a new file": ("", "echo 2 >> a.py; echo 1 > n.py", {"a.py": "M", "n.py": "A"}),
    "earlier dirt": ("echo 2 >> a.py; echo 1 > n.py; rm b.py", "", {}),
    "earlier dirt, committed": ("echo 2 >> a.py; rm b.py", "git commit -qam x", {}),
    "earlier dirt, stashed and restored": ("echo 2 >> a.py", "git stash -q; git stash pop -q", {}),
    "an earlier stash": ("echo 2 >> a.py; git stash -q", "git stash pop -q", {}),
    "its own commit": ("", "echo 2 >> a.py; git commit -qam x", {"a.py": "M"}),
    "its own backdated commit": (
        "",
        "echo 2 >> a.py; GIT_COMMITTER_DATE=2020-01-01T00:00 git commit -qam x --date=2020-01-01",
        {"a.py": "M"},
    ),
    "an edit undone": ("", "echo 2 >> a.py; git commit -qam x; git revert --no-edit HEAD", {}),
    "a move": ("", "mv a.py c.py", {"c.py": "R"}),
    "an older branch checked out": (HISTORY, "git checkout -q old", {}),
    "an older branch merged": (HISTORY, "git merge -qm m old", {}),
    "an older branch squashed": (HISTORY, "git merge -q --squash old; git commit -qm s", {}),
    "an older commit picked": (HISTORY, "git cherry-pick old", {}),
    "an older commit amended": (
        HISTORY,
        "echo 2 >> a.py; git commit -qam x --amend",
        {"a.py": "M"},
    ),
    "its own commit rebased": (
        HISTORY,
        "echo 2 >> a.py; git commit -qam x; git rebase -q old",
        {"a.py": "M"},
    ),
    "a pull that is not committed yet": (
        "git clone -q . ../up; cd ../up; echo 2 >> a.py; git commit -qam up",
        "git pull -q --no-rebase --no-ff --no-commit ../up main",
        {},
    ),
    "much earlier dirt": ("for n in $(seq 600); do echo $n > n$n.py; done", "", {}),
    "commits pulled": (
        "git clone -q . ../up; cd ../up; echo 2 >> a.py; git commit -qam up",
        "git pull -q ../up main",
        {},
    ),
}


def start(repo, name="s1"):
    session = Session(str(repo.path), name)
    record_baseline(repo.open(), session)
    return session


def own(repo, session):
    return {
        file.path: file.status for file in Baseline(WorkTree(repo.open()), session).change().files
    }


@pytest.mark.parametrize(("before", "after", "expected"), CASES.values(), ids=CASES)
def test_own_changes(repo, before, after, expected):
    repo.commit({"a.py": "a\n", "b.py": "b\n"})
    assert repo.run("sh", "-ec", before).returncode == 0
    session = start(repo)
    assert repo.run("sh", "-ec", after).returncode == 0
    assert own(repo, session) == expected


def test_only_its_own_lines_of_a_dirty_file_are_new(repo):
    repo.commit({"a.py": "one\n"})
    session = start(repo.write({"a.py": "one\nearlier\n"}))
    repo.write({"a.py": "one\nearlier\nmine\n"})
    start(repo)  # a resume
    (file,) = Baseline(WorkTree(repo.open()), session).change().files
    assert list(file.added_text()) == [(3, b"mine\n")]


def test_the_first_commit_of_a_repository(repo):
    session = start(repo)
    repo.commit({"a.py": "a\n"})
    assert own(repo, session) == {"a.py": "A"}


def test_two_agents_are_told_apart(repo):
    repo.commit({"a.py": "a\n", "b.py": "b\n"})
    first, second, idle = (start(repo, name) for name in ("first", "second", "../idle"))
    repo.write({"a.py": "1\n", "b.py": "2\n"})
    first.note_activity(["a.py"])
    second.note_activity()
    assert own(repo, second) == {"b.py": "M"}
    assert own(repo, idle) == {}
    second.note_activity(["b.py"])
    assert own(repo, first) == {"a.py": "M"}


def test_copies_of_earlier_dirt_are_for_their_owner_alone(repo):
    start(repo.write({"private.env": "A=1\n"}))
    [copy] = repo.path.glob(".forge/local/copies/*")
    assert (copy.stat().st_mode | copy.parent.stat().st_mode) & 0o077 == 0


def test_copies_are_shared_and_bounded(repo, monkeypatch):
    def stored():
        return [path.read_text() for path in repo.path.glob(".forge/local/copies/*")]

    monkeypatch.setattr(copies, "MOST_BYTES", 3 * copies.BLOCK)
    repo.write({"notes.txt": "same"})
    start(repo, "first")
    start(repo, "second")
    assert stored() == ["same"]
    for number in range(6):
        start(repo.write({"notes.txt": str(number)}), f"s{number}")
    assert len(stored()) == 3
    assert "5" in stored()


def test_the_number_of_sessions_is_bounded(repo, monkeypatch):
    monkeypatch.setattr(sessions, "KEPT_BYTES", 2.5 * sessions.FOLDER_BYTES)
    for number in range(6):
        start(repo, f"s{number}")
    assert len(Session.all_in(str(repo.path))) == 3


def test_pruning_follows_no_link(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(copies, "MOST_BYTES", 0)
    repo.write({"../theirs/precious": "x", ".forge/local/sessions/old/mark": ""})
    (repo.path / ".forge/local/sessions/old/dirt").symlink_to(tmp_path / "theirs")
    start(repo)
    assert (tmp_path / "theirs/precious").exists()


def test_a_session_of_the_first_release_keeps_its_copies(repo):
    head = repo.commit({"a.py": "one\n"})
    session = Session(str(repo.path), "s1")
    dirt = {"a.py": {"stamp": [12, 1, 1], "copy": "dirt/0"}}
    record = {"head": head, "time": 1.0, "tips": [head], "moves": 1, "dirt": dirt}
    state.save_record(session.root, session.file("baseline.json"), 1, record)
    state.write_local(session.root, session.file("dirt/0"), b"one\nearlier\n")
    start(repo.write({"a.py": "one\nearlier\nmine\n"}), "another")
    (file,) = Baseline(WorkTree(repo.open()), session).change().files
    assert list(file.added_text()) == [(3, b"mine\n")]


SUITE = "def test_a():\n    assert f(0) == 1\n\n\ndef test_b():\n    assert g() == 2\n"
SKIP = "@pytest.mark.skip\ndef test_"


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("own_skip", [False, True])
def test_a_merge_answers_only_for_what_no_parent_did(repo, committed, own_skip):
    def suite(argument, *skipped):
        text = "import pytest\nfrom a import f, g\n" + SUITE.replace("f(0)", f"f({argument})")
        for name in skipped:
            text = text.replace(f"def test_{name}", SKIP + name)
        return {"test_a.py": text}

    repo.commit({"a.py": "f = g = int\n"} | suite(0))
    repo.git("checkout", "-qb", "theirs")
    repo.commit(suite(1, "b"))
    repo.git("checkout", "-q", "main")
    repo.commit(suite(2))
    repo.hook("SessionStart")
    assert repo.run("git", "merge", "theirs").returncode == 1
    (repo.commit if committed else repo.write)(suite(2, "b", *"a" * own_skip))
    reason = repo.hook("Stop").get("reason", "")
    assert ("test_a is now skipped" in reason, "test_b" in reason) == (own_skip, False)


def test_installed_packages_are_not_its_work_though_git_does_not_ignore_them(repo):
    repo.commit({"a.py": "a\n"})
    session = start(repo)
    installed = (".venv/bin/x.py", "env/lib/python3.12/site-packages/x.py", "web/node_modules/x.js")
    repo.write(dict.fromkeys((*installed, "venv/own.py"), "x\n"))
    assert own(repo, session) == {"venv/own.py": "A"}
