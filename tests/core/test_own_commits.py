"""In a replayed commit, the agent answers for what it wrote, and not for what the author did."""

import pytest

from tests.scratch import fake_token

LINES = "".join(f"line {number}\n" for number in range(20))
# Each stops at a conflict in notes.txt, and the second command goes on.
REPLAYS = {
    "rebase": ("git checkout -q theirs; git rebase main", "git rebase --continue"),
    "rebase by name": ("git rebase main theirs", "git rebase --continue"),
    "rebase --apply": ("git rebase --apply main theirs", "git rebase --continue"),
    "pull --rebase": ("git checkout -q theirs; git pull --rebase . main", "git rebase --continue"),
    "rebased again": (
        "git rebase main theirs",
        "git rebase --continue; GIT_COMMITTER_NAME=Other git rebase -f main",
    ),
    "cherry-pick": ("git cherry-pick main..theirs", "git cherry-pick --continue"),
    "am": ("git format-patch --stdout main..theirs | git am -3", "git am --continue"),
    "merge": ("git merge theirs", "git merge --continue"),
}


@pytest.fixture
def diverged(repo, monkeypatch):
    """A teammate's branch holds three tokens, and its first commit conflicts with main."""
    monkeypatch.setenv("GIT_EDITOR", "true")
    repo.commit({"notes.txt": "first\n" + LINES})
    repo.git("checkout", "-qb", "theirs")
    text = f"theirs\n{LINES}{fake_token(1)}\n"
    repo.commit({"notes.txt": text, "other.txt": fake_token(2)}, "one")
    repo.commit({"notes.txt": f"{text}{fake_token(3)}\n"}, "two")
    repo.git("checkout", "-q", "main")
    repo.commit({"notes.txt": "ours\n" + LINES}, "ours")
    return repo


def faults(repo):
    """The numbered items of a blocked stop."""
    return repo.hook("Stop").get("reason", "").splitlines()[1:-1]


@pytest.mark.parametrize("careless", [True, False])
@pytest.mark.parametrize(("begin", "resume"), REPLAYS.values(), ids=REPLAYS)
def test_a_resolved_conflict(diverged, begin, resume, careless):
    diverged.hook("SessionStart")
    assert diverged.run("sh", "-c", begin).returncode
    conflicted = diverged.read("notes.txt")
    top = f"{fake_token(4)}\n{conflicted.partition('line 0')[0]}" if careless else "both\n"
    diverged.stage({"notes.txt": top + conflicted[conflicted.index("line 0") :]})
    assert diverged.run("sh", "-ec", resume).returncode == 0
    places = sorted(fault.split()[1] for fault in faults(diverged))
    assert places == (["notes.txt:1:", "notes.txt:2:"] if careless else [])


def test_a_clean_rebase_of_a_file_that_both_sides_changed(repo):
    repo.commit({"a.py": "A = 1\n" + "\n" * 9})
    repo.git("checkout", "-qb", "theirs")
    repo.commit({"a.py": repo.read("a.py") + "add_up()\n"}, "theirs")
    repo.git("checkout", "-q", "main")
    repo.commit({"a.py": repo.read("a.py").replace("1", "2")}, "ours")
    repo.hook("SessionStart")
    repo.git("rebase", "main", "theirs")
    assert repo.hook("Stop") == {}


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_mailed_patch_is_the_agents_only_if_it_applied_it_by_hand(diverged, by_hand):
    patch = diverged.git("format-patch", "--stdout", "-1", "theirs~") + "\n"
    diverged.git("checkout", "-q", "main" if by_hand else "main~")
    diverged.hook("SessionStart")
    diverged.run("git", "am", stdin=patch.replace("[PATCH] one", "[PATCH] by mail"))
    if by_hand:
        diverged.stage({"notes.txt": fake_token(4)})
        diverged.hook("PreToolUse", tool_name="Bash", tool_input={"command": "git am --continue"})
        diverged.git("am", "--continue")
    else:
        diverged.git("branch", "-D", "theirs")
    assert diverged.git("log", "-1", "--format=%s") == "by mail"
    assert len(faults(diverged)) == by_hand
