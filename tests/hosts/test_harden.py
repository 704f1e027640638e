import json
import os
import shutil

import pytest

from forge_hooks.hosts.harden import hook_caches
from forge_hooks.hosts.harden.setting_types import wrong_types
from tests.claude_client import bash, converse, use
from tests.scratch import fake_token, need

SETTINGS, CONFIG = ".claude/settings.json", ".pre-commit-config.yaml"
TOKEN = fake_token()


def on(event, command):
    return {"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}}


def executable(repo, path, text):
    repo.write({path: text})
    (repo.path / path).chmod(0o755)


def files(repo):
    hooks = (repo.path / ".git/hooks").glob("*")
    others = (p for p in repo.path.rglob("*") if ".git" not in p.parts)
    return {path: path.read_bytes() for path in (*hooks, *others) if path.is_file()}


def test_harden_is_idempotent_and_remove_restores_everything(repo):
    own = {"sandbox": {"enabled": True}, "permissions": {"deny": ["Read(**/.env)", "WebFetch"]}}
    repo.commit(
        {SETTINGS: json.dumps(own, indent=4) + "\n", ".gitignore": b"dist\r\n", "sub/a": ""}
    )
    executable(repo, ".git/hooks/pre-push", "#!/usr/bin/env python3\n")
    before = files(repo)
    assert repo.json("harden", "--dry-run")["edits"]
    assert repo.forge("harden", "--check").returncode == 1
    assert files(repo) == before
    assert repo.forge("harden", cwd="sub").returncode == 0
    assert repo.json("harden")["edits"] == []
    assert not wrong_types(json.loads(repo.read(SETTINGS)))
    repo.forge("harden", "--remove")
    assert files(repo) == before


def test_remove_keeps_what_the_user_changed_since(repo):
    repo.forge("harden")
    settings = json.loads(repo.read(SETTINGS))
    settings["sandbox"]["enabled"] = False
    settings["permissions"]["deny"].append("WebFetch")
    repo.write({SETTINGS: json.dumps(settings)}).forge("harden", "--remove")
    kept = {"sandbox": {"enabled": False}, "permissions": {"deny": ["WebFetch"]}}
    assert json.loads(repo.read(SETTINGS)) == kept


def test_commit_merge_and_push_are_scanned(repo):
    repo.git("init", "-q", "--bare", "../remote")
    repo.git("remote", "add", "origin", "../remote")
    executable(repo, ".git/hooks/pre-push", "#!/bin/sh\ncat > ../refs\n")
    repo.forge("harden")
    repo.stage().git("commit", "-qm", "clean")
    repo.git("push", "-q", "origin", "main")
    assert repo.read("../refs").startswith("refs/heads/main ")

    assert "gitlab-pat" in repo.stage({"a": TOKEN}).run("git", "commit", "-m", "x").stderr
    repo.git("checkout", "-qb", "side")
    repo.commit()
    repo.commit({"a": None})
    refused = repo.run("git", "push", "origin", "main:other", "side")
    assert refused.returncode and "gitlab-pat" in refused.stdout + refused.stderr

    repo.git("checkout", "-q", "main")
    repo.commit({"b": "1"})
    repo.git("merge", "-q", "--no-commit", "side")
    assert repo.stage({"c": TOKEN}).run("git", "commit", "-m", "merge").returncode
    assert repo.run(repo.path / ".git/hooks/pre-merge-commit").returncode


@pytest.mark.parametrize("runner", ["true", "pre-commit"])
def test_a_commits_message_is_scanned(repo, runner):
    repo.write({} if runner == "true" else {CONFIG: "repos: []\n"})
    repo.run(need(runner), "install", "-t", "commit-msg")
    repo.forge("harden")
    assert "gitlab-pat" in repo.stage().run("git", "commit", "-m", f"use {TOKEN}").stderr
    repo.git("commit", "-m", "use a token")


def test_an_earlier_entry_is_made_harmless_for_a_teammate_without_forge(repo):
    entry = "- repo: local\n  hooks:\n  - id: forge-secrets\n"
    entry += "    entry: forge-hooks secrets --filtered --\n"
    repo.write({CONFIG: f"repos:\n# forge-hooks harden: begin\n{entry}# forge-hooks harden: end\n"})
    repo.forge("harden")
    assert "entry: forge-hooks" not in repo.read(CONFIG)
    assert repo.json("harden")["edits"] == []
    repo.forge("harden", "--remove")
    assert repo.read(CONFIG) == "repos: []\n"


def test_gitleaks_or_its_successor_runs_once_it_is_installed(repo, tmp_path):
    repo.forge("harden")
    path = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    for name, command in (("gitleaks", "protect"), ("betterleaks", "git --pre-commit")):
        executable(repo, f"../bin/{name}", f'#!/bin/sh\necho "{name} $*"; exit 1\n')
        done = repo.stage().run("git", "commit", "-m", "x", env=path)
        assert done.returncode and f"{name} {command} --staged --redact" in done.stderr


def test_secret_files_are_ignored_and_real_folders_are_not(repo):
    repo.commit({".gitignore": "!keep.p12\n", ".vscode/a": ""})
    repo.write({".mcp.json": "{}"})
    repo.forge("harden")
    assert repo.json("harden")["edits"] == []
    wanted = [".claude/skills/a/SKILL.md", ".env.example", ".vscode/tasks.json", "keep.p12"]
    repo.stage(dict.fromkeys([*wanted, "sub/.env", "other.p12", ".idea/a.xml"], ""))
    ours = {SETTINGS, ".claude/forge-harden.json", ".gitignore", ".mcp.json", ".vscode/a"}
    assert set(repo.git("ls-files").split()) == {*wanted, *ours}


def test_what_is_still_open_is_reported(repo, tmp_path):
    repo.commit({
        ".env": "A=1", SETTINGS: '{"sandbox": {"enabled": false}, "disableAllHooks": true}',
        ".forge/config.json": '{"gates": {"secrets": "warn"}}', CONFIG: "repos: []\n",
    })  # fmt: skip
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    gaps = "\n".join(repo.json("harden", env={"PATH": str(tmp_path / "bin")})["open"])
    for cause in (".env is tracked", "sandbox.enabled", "disableAllHooks", "set to warn", "cache"):
        assert cause in gaps
    assert "bubblewrap" in gaps or os.uname().sysname != "Linux"
    assert "Read(**/.env)" not in repo.read(SETTINGS)
    assert repo.forge("harden", "--check").returncode == 1


def grants(repo):
    return json.loads(repo.read(SETTINGS))["sandbox"]["filesystem"]["allowWrite"]


def allowing(*paths):
    return {"sandbox": {"filesystem": {"allowWrite": paths}}}


def test_the_whole_caches_that_were_granted_earlier_are_withdrawn(repo):
    caches = ("~/.cache/pre-commit", "~/.cache/prek")
    receipt = {"version": 1, "added": allowing(*caches)}
    repo.write({SETTINGS: json.dumps(allowing("/data", *caches)), CONFIG: "repos: []\n"})
    repo.write({".claude/forge-harden.json": json.dumps(receipt)})
    assert "hook code" not in str(repo.json("harden")["open"])
    assert grants(repo) == ["/data", *hook_caches.GRANTS]
    assert repo.json("harden")["edits"] == []
    repo.forge("harden", "--remove")
    assert grants(repo) == ["/data"]


@pytest.mark.parametrize("path", ["~/.cache/**", "~/.cache/pre-commit", "~/.cache/prek/repos"])
def test_the_users_own_grant_of_hook_code_is_kept_and_reported(repo, path):
    repo.write({SETTINGS: json.dumps(allowing(path))})
    assert f"has {path}, which opens hook code" in str(repo.json("harden")["open"])
    assert grants(repo) == [path]


def test_what_prek_needs_in_the_sandbox_is_reported(repo, home):
    def gaps(**env):
        return [gap for gap in repo.json("harden", env=env)["open"] if "prek" in gap]

    repo.stage({CONFIG: "repos: []\n"})
    cache = home / ".cache/prek"
    (cache / "patches").mkdir(parents=True)
    assert len(gaps()) == 3
    for name in (".lock", ".write.lock", "prek.log"):
        (cache / name).touch()
    assert gaps() == []
    moved = cache.rename(home / "prek")
    assert f"need {moved.resolve()}/patches in" in str(gaps(PREK_HOME=str(moved)))


@pytest.mark.parametrize("text", ['{"sandbox": {"enabled": "true"}}', '{"sandbox": '])
def test_damaged_settings_are_named_and_nothing_is_touched(repo, text):
    before = files(repo.write({SETTINGS: text}))
    done = repo.forge("harden")
    assert done.returncode == 2 and SETTINGS in done.stderr
    assert files(repo) == before


@pytest.mark.parametrize(
    "settings",
    [
        {"permissions": {"deny": [1], "defaultMode": "plan"}, "sandbox": {"unknown": 1}},
        {"permissions": {"deny": "Read"}},
        {"sandbox": {"credentials": {"envVars": [{"name": "A"}]}}},
    ],
)
def test_the_real_client_drops_the_same_settings_that_we_call_wrong(repo, settings):
    repo.write({SETTINGS: json.dumps(on("UserPromptSubmit", "echo hooks are on") | settings)})
    assert converse(repo, []).model_saw("hooks are on") == (not wrong_types(settings))


@pytest.mark.parametrize("runner", ["true", "pre-commit", "prek"])
def test_the_real_client_commits_in_its_sandbox(repo, runner):
    need("bwrap"), need("socat"), need(runner)
    # The hook stands for the user, who has installed pre-commit outside the sandbox.
    caches = "~/.cache/pre-commit ~/.cache/prek/repos ~/.cache/prek/hooks"
    install = f"{runner} install; {runner} run; mkdir -p {caches} ~/.cache/prek/patches"
    own = on("SessionStart", f"({install}) >/dev/null; echo hooks are on")
    # pre-commit would set an unstaged edit aside in the folder that holds the hooks' code.
    unstaged = "1" if runner == "pre-commit" else "2"
    repo.write({SETTINGS: json.dumps(own), "a.txt": "1", "b.txt": "1"})
    repo.write({} if runner == "true" else {CONFIG: "repos: []\n"})
    if any("bubblewrap" in gap for gap in repo.json("harden")["open"]):
        pytest.skip("bubblewrap cannot start a sandbox on this machine")
    repo.commit()
    repo.write({"sub/.env": "kept-from-agent", "leak.md": "x"})
    talk = converse(
        repo,
        [
            bash(f"echo 2 > a.txt; git add -A; printf {unstaged} > b.txt; git commit -m sandboxed"),
            bash(f"for d in {caches}; do touch $d/x || echo $((++n)) refused; done"),
            bash("echo x > ../outside; printenv NPM_TOKEN; tail sub/.e*"),
            use("Read", file_path=str(repo.path / "sub/.env")),
            bash(f"echo {TOKEN} > leak.md && git commit -am leak"),
        ],
        env={"NPM_TOKEN": "kept-from-agent"},
    )
    assert talk.model_saw("hooks are on") and talk.model_saw("gitlab-pat"), talk.output
    assert repo.git("log", "-1", "--format=%s") == "sandboxed", talk.output
    assert repo.git("show", "--name-only", "--format=").split() == ["a.txt", "leak.md"]
    assert repo.read("b.txt") == unstaged
    assert talk.model_saw("3 refused"), talk.output
    assert not talk.model_saw("kept-from-agent") and not (repo.path / "../outside").exists()
