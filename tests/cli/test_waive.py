import json

import pytest

from tests.scratch import fake_token, rules

LEAK = {"notes.txt": f"key {fake_token()}\n"}


def waive_first(repo):
    finding = repo.json("precommit")["findings"][0]["id"]
    assert repo.forge("waive", finding, "--reason", "a sample").returncode == 0
    return finding


def test_a_waiver_follows_the_content_and_not_the_line(repo):
    waive_first(repo.stage(LEAK))
    assert fake_token() not in repo.read(".forge/waivers.json")
    assert (
        repo.stage({"notes.txt": "\nmoved\n" + LEAK["notes.txt"]}).forge("precommit").stdout == ""
    )
    assert repo.stage({"notes.txt": f"key {fake_token(1)}\n"}).forge("precommit").returncode == 1


def test_a_persons_waiver_applies_to_an_agent_at_once(repo):
    waive_first(repo.stage(LEAK))
    assert repo.stage().json("precommit", agent=True)["findings"] == []


def test_an_agent_cannot_excuse_itself(repo):
    base = repo.commit()
    finding = repo.stage(LEAK).json("precommit")["findings"][0]
    assert repo.forge("waive", finding["id"], "--reason", "x", agent=True).returncode == 2
    repo.stage({".forge/waivers.json": json.dumps({finding["id"]: {"reason": "trust me"}})})
    assert rules(repo.json("precommit", agent=True)) == sorted([finding["rule"], "new-waiver"])
    repo.commit()
    in_review = repo.json("precommit", "--base", base, env={"FORGE_ENFORCE": "1"})
    assert (in_review["status"], rules(in_review, "warning")) == ("PASS", ["new-waiver"])


def test_a_baseline_and_its_stale_waivers(repo):
    repo.commit(LEAK | {"a.py": "missing()\n"})
    assert len(repo.json("waive", "--all", "--reason", "legacy")["waived"]) == 2
    assert repo.json("precommit", "--all-files")["findings"] == []
    repo.commit({"a.py": "print()\n"})
    (stale,) = repo.json("precommit", "--all-files")["findings"]
    assert repo.run("sh", "-c", stale["fix"].split("`")[1]).returncode == 0
    assert len(repo.json("waive", "--list")["waivers"]) == 1


@pytest.mark.parametrize(
    "args", [["00000000", "--reason", "x"], ["00000000"], [], ["x", "--remove"]]
)
def test_bad_usage_is_one_line(repo, args):
    done = repo.forge("waive", *args)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_a_damaged_file_is_named_and_kept(repo):
    damaged = '{\n"a": {\n'
    done = repo.stage(LEAK | {".forge/waivers.json": damaged}).forge(
        "waive", "--all", "--reason", "x"
    )
    assert done.returncode == 2
    assert ".forge/waivers.json:3" in done.stderr
    assert repo.read(".forge/waivers.json") == damaged


@pytest.mark.parametrize("all_at_once", [False, True])
def test_a_secret_that_only_the_history_holds(repo, all_at_once):
    repo.commit(LEAK)
    repo.commit({"notes.txt": None})
    (finding,) = repo.json("secrets", "--history")["findings"]
    assert "--history" in repo.forge("waive", finding["id"], "--reason", "revoked").stderr
    repo.forge("waive", "--all" if all_at_once else finding["id"], "--history", "--reason", "gone")
    assert repo.json("secrets", "--history")["findings"] == []
    assert repo.json("precommit", "--all-files")["findings"] == []
