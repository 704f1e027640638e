"""`forge init`, then real commits."""

import json
import os
import re

import pytest

from tests.scratch import AGENT, Repo, fake_token

SECRET = f"KEY = '{fake_token()}'\n"


@pytest.fixture
def wired(repo):
    repo.commit(
        {
            "a.py": "def helper():\n    return 1\n",
            "b.py": "from a import helper\n",
            "sub/n.md": "n\n",
        }
    )
    assert repo.forge("init", "--agent", "none").returncode == 0
    return repo


def commit(repo, *args, **how):
    return repo.run("git", "commit", "-qm", "x", *args, **how)


def files_of(repo):
    ours = (p for p in repo.path.rglob("*") if p.is_file() and ".git/objects" not in str(p))
    return {p: (p.read_bytes(), p.stat().st_mode, p.is_symlink()) for p in ours}


def test_an_honest_commit_passes_in_silence(wired):
    done = commit(wired.stage({"README.md": "hello\n"}))
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    assert wired.git("status", "--porcelain") == ""


@pytest.mark.parametrize("how", [["-a"], ["b.py"], ["-a", "--amend"]])
def test_each_way_to_commit_is_judged(wired, how):
    done = commit(wired.write({"b.py": SECRET}), *how)
    assert done.returncode == 1
    assert "b.py:1" in done.stderr
    assert fake_token() not in done.stderr


def test_a_commit_of_one_path_ignores_the_rest_of_the_index(wired):
    wired.stage({"b.py": SECRET}).write({"sub/n.md": "more\n"})
    assert commit(wired, "n.md", cwd="sub").returncode == 0


def test_a_commit_that_only_deletes_is_judged(wired):
    assert "b.py:1" in commit(wired.stage({"a.py": None})).stderr


def test_the_first_commit_is_judged(repo):
    repo.forge("init")
    assert commit(repo.stage({"a.py": "missing()\n"})).returncode == 1
    assert commit(repo.stage({"a.py": "print()\n"})).returncode == 0


def test_a_linked_worktree_is_judged(wired, tmp_path):
    wired.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    assert "b.py:1" in commit(linked.write({"b.py": "missing()\n"}), "-a").stderr
    assert commit(linked.write({"b.py": "print()\n"}), "-a").returncode == 0


def test_a_submodule_is_judged_by_itself(wired, tmp_path):
    inner = Repo.create(tmp_path / "inner")
    inner.commit({"k.py": SECRET})
    wired.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.path, "lib")
    assert commit(wired).returncode == 0
    module = Repo(wired.path / "lib")
    module.forge("init", "--agent", "none")
    assert "new.py:1" in commit(module.stage({"new.py": SECRET})).stderr


@pytest.mark.parametrize(
    ("ours", "refused"), [({"n.txt": "n\n"}, False), ({"a.py": "\n", "b.py": None}, True)]
)
def test_a_merge_answers_only_for_what_it_breaks(wired, ours, refused):
    wired.git("checkout", "-qb", "side")
    wired.commit({"k.py": SECRET, "c.py": "from a import helper\n"})
    wired.git("checkout", "-q", "main")
    wired.commit(ours)
    done = wired.run("git", "merge", "-qm", "merge", "side", env=AGENT if not refused else None)
    assert bool(done.returncode) == refused, done.stderr
    assert ("c.py:1" in done.stderr) == refused


@pytest.mark.parametrize(
    "script",
    ["#!/bin/sh\ntouch ran\nexit 0\n", "#!/usr/bin/env python3\nopen('ran', 'w')\n", "link"],
)
def test_an_existing_hook_still_runs_and_comes_back(repo, script):
    hook = repo.path / ".git/hooks/pre-commit"
    if script == "link":
        repo.write({"tool.sh": "#!/bin/sh\ntouch ran\n"})
        hook.symlink_to("../../tool.sh")
    else:
        hook.write_text(script)
    hook.chmod(0o755)
    before = files_of(repo)
    assert repo.forge("init", "--dry-run").stdout.count("would edit")
    assert files_of(repo) == before
    repo.forge("init")
    assert repo.json("init")["edits"] == []
    repo.forge("init", "--remove")
    assert files_of(repo) == before
    repo.forge("init")
    assert commit(repo.stage({"k.py": SECRET})).returncode == 1
    assert commit(repo.stage({"k.py": ""})).returncode == 0
    assert (repo.path / "ran").exists()


def test_a_shared_hooks_folder_gets_no_path_of_this_machine(repo):
    repo.git("config", "core.hooksPath", ".githooks")
    repo.forge("init")
    assert "exec forge-hooks precommit" in repo.read(".githooks/pre-commit")
    assert commit(repo.stage({"k.py": SECRET})).returncode == 1


def test_a_global_hooks_folder_is_left_alone(repo, home):
    repo.git("config", "--global", "core.hooksPath", home / "hooks")
    done = repo.forge("init")
    assert done.returncode == 2
    assert "core.hooksPath" in done.stderr
    assert os.listdir(home) == [".gitconfig"]


def test_both_repairs_for_a_global_hooks_folder_work(repo, home):
    repo.commit({"a.txt": ""})
    linked = repo.worktree("../linked")
    repo.git("config", "--global", "core.hooksPath", home / "hooks")
    line, setting = re.findall(r"`(.+?)`", repo.forge("init").stderr)
    (home / "hooks").mkdir()
    (home / "hooks/pre-commit").write_text(line)
    assert repo.forge("init").returncode == 0
    assert (home / "hooks/pre-commit").read_text() == line
    repo.run("sh", "-c", setting)
    assert repo.forge("init").returncode == 0
    assert commit(linked.stage({"k.py": SECRET})).returncode == 1


def test_claude_settings_are_merged_and_restored(repo, home):
    mine = {"model": "x", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say é"}]}]}}
    saved = (
        (json.dumps(mine, indent=4, ensure_ascii=False) + "\n")
        .replace("\n", "\r\n")
        .encode("utf-8-sig")
    )
    repo.write({".claude/settings.json": saved}).forge("init")
    merged = json.loads((repo.path / ".claude/settings.json").read_bytes())
    assert [g["hooks"][0]["command"] for g in merged["hooks"]["Stop"]] == [
        "say é",
        "forge-hooks hook; exit 0",
    ]
    repo.forge("init", "--remove")
    assert (repo.path / ".claude/settings.json").read_bytes() == saved
    assert os.listdir(home) == [".gitconfig"]


def test_damaged_claude_settings_stop_init_before_any_edit(repo):
    before = files_of(repo.write({".claude/settings.json": '{\n"a": }'}))
    done = repo.forge("init")
    assert done.returncode == 2
    assert ".claude/settings.json:2" in done.stderr
    assert files_of(repo) == before


def test_an_absolute_path_goes_only_into_untracked_settings(repo):
    repo.forge("init", "--local")
    assert "/forge-hooks hook" in repo.read(".claude/settings.local.json")
    assert repo.git("status", "--porcelain") == ""


def test_doctor_counts_the_plugin_as_a_wire_unless_the_checkout_turns_it_off(repo):
    def agent_wires():
        return [w["status"] for w in repo.json("doctor")["wires"] if "Claude" in w["name"]]

    repo.write({".claude/settings.json": '{"enabledPlugins": {"forge@forge-hooks": true}}'})
    assert agent_wires() == ["PASS"] * 5
    repo.write({".claude/settings.local.json": '{"enabledPlugins": {"forge@forge-hooks": false}}'})
    assert agent_wires() == []


def test_doctor_fires_each_wire_and_finds_a_dead_one(repo):
    repo.forge("init")
    report = repo.json("doctor")
    assert report["status"] == "PASS", report
    assert sum(wire["status"] == "PASS" for wire in report["wires"]) == 9
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 0\n"})
    assert [w["name"] for w in repo.json("doctor")["wires"] if w["status"] == "FAIL"] == [
        "git pre-commit"
    ]


def test_doctor_finds_the_environment_of_a_project_in_a_subfolder(repo):
    def environment():
        return next(w for w in repo.json("doctor")["wires"] if w["name"] == "Python environment")

    repo.commit({"api/pyproject.toml": "", "api/test_a.py": "def test_a(): ...\n"})
    assert environment()["status"] == "warning"
    repo.write({"api/.venv/pyvenv.cfg": ""})
    assert environment()["detail"].endswith("api/.venv")
