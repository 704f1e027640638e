"""`forge init` beside the real husky, lefthook, simple-git-hooks, pre-commit and prek."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from forge_hooks.hosts.wiring.commit_floor import missing_notice
from tests.scratch import FORGE, PROJECT, Repo, fake_token, need

THEIRS = "touch .git/ran"
LEFTHOOK_YAML = (
    f"# ours\npre-commit:  # why\n    commands:\n        a:\n            run: {THEIRS}\n"
)
LEFTHOOK_JSON = f'{{\n\t"pre-commit": {{\n\t\t"jobs": [{{"run": "{THEIRS}"}}]\n\t}}\n}}\n'
SIMPLE_JSON = f'{{\n  "simple-git-hooks": {{\n    "pre-commit": "{THEIRS}; true"\n  }}\n}}\n'
SIMPLE_JS = f"// é\nconst c = {{ 'pre-commit': '{THEIRS}' }}\nexport default c\n"
PREK_HOOK = f'{{id="a", name="a", entry="{THEIRS}", language="system", pass_filenames=false}}'
PREK_REPO = f'repo = "local"\nhooks = [{PREK_HOOK}]\n'
PRE_COMMIT_YAML = f"""\
repos:
- repo: local
  hooks:
  - {{id: a, name: a, entry: {THEIRS}, language: system, pass_filenames: false}}
"""
PROJECTS = {
    "husky": ("husky", {".husky/pre-commit": f"{THEIRS}\n"}),
    "husky-folder": (
        "husky tools/git",
        {
            "package.json": '{"scripts": {"prepare": "husky tools/git"}}',
            "tools/git/pre-commit": THEIRS,
        },
    ),
    "lefthook-yaml": ("lefthook install", {"lefthook.yml": LEFTHOOK_YAML}),
    "lefthook-bom-crlf": (
        "lefthook install",
        {".config/lefthook.yaml": "\ufeff" + LEFTHOOK_YAML.rstrip().replace("\n", "\r\n")},
    ),
    "lefthook-inline": (
        "lefthook install",
        {".lefthook.yml": f"pre-commit: {{jobs: [{{run:\t{THEIRS}}}]}}\n"},
    ),
    "lefthook-json": ("lefthook install", {"lefthook.json": LEFTHOOK_JSON}),
    "lefthook-toml": (
        "lefthook install",
        {"lefthook.toml": f'# ours\n[pre-commit.commands.a]\nrun = "{THEIRS}"'},
    ),
    "simple-json": (
        "simple-git-hooks",
        {"package.json": SIMPLE_JSON},
    ),
    "simple-js": (
        "simple-git-hooks",
        {
            "package.json": "{}",
            ".simple-git-hooks.mjs": SIMPLE_JS,
        },
    ),
    "pre-commit": ("pre-commit install", {".pre-commit-config.yaml": PRE_COMMIT_YAML}),
    "prek-yml": ("prek install", {".pre-commit-config.yml": PRE_COMMIT_YAML.rstrip()}),
    "prek-toml": ("prek install", {"prek.toml": f"# ours\n[[repos]]\n{PREK_REPO}"}),
    "prek-inline": (
        "prek install",
        {"prek.toml": f'repos = [{{repo="local", hooks=[{PREK_HOOK}]}}]\n'},
    ),
    "prek-pyproject": ("prek install", {"pyproject.toml": f"[[tool.prek.repos]]\n{PREK_REPO}"}),
}
ONE_OF_EACH = ["husky", "lefthook-yaml", "simple-json", "pre-commit", "prek-toml"]


def create(repo, name):
    repo.commit({path: text.encode() for path, text in PROJECTS[name][1].items()})


def install(repo, name):
    program, *args = PROJECTS[name][0].split()
    done = repo.run(need(program), *args)
    assert done.returncode == 0, done.stdout + done.stderr


def init(repo, *options):
    done = repo.forge("init", "--agent", "none", *options)
    assert done.returncode == 0, done.stderr


def commit(repo, files, message="x", **how):
    done = repo.stage(files).run("git", "commit", "-m", message, **how)
    return done.returncode, done.stdout + done.stderr


def assert_guarded(repo):
    status, output = commit(repo, {"k.txt": fake_token()})
    assert (status, output.count("k.txt:1")) == (1, 1), output
    assert commit(repo, {"k.txt": "none"}, f"use {fake_token()}")[0] == 1
    status, output = commit(repo, {"k.txt": repo.git("rev-list", "--all", "--count")})
    assert status == 0, output
    assert missing_notice(str(repo.path)) is None


def off_path():
    folders = [f for f in os.get_exec_path() if not Path(f, "forge-hooks").exists()]
    return {"PATH": os.pathsep.join(folders)}


def git_wires(repo, **how):
    return [
        w["status"] for w in repo.json("doctor", **how)["wires"] if w["name"].startswith("git ")
    ]


def assert_comes_out(repo, start):
    assert repo.forge("init", "--remove").returncode == 0
    assert commit(repo, {"k.txt": fake_token()}, fake_token())[0] == 0
    assert repo.git("diff", "--name-only", start) == "k.txt"
    assert missing_notice(str(repo.path)) is None


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_the_wiring_outlives_an_install_and_comes_out_cleanly(repo, name):
    create(repo, name)
    start = repo.git("rev-parse", "HEAD")
    install(repo, name)
    init(repo)
    assert repo.json("init", "--agent", "none")["edits"] == []
    install(repo, name)
    assert_guarded(repo)
    assert (repo.path / ".git/ran").exists()
    assert git_wires(repo, env=off_path()) == ["PASS"] * 3
    assert_comes_out(repo, start)


@pytest.mark.parametrize("name", [name for name in PROJECTS if name not in ONE_OF_EACH])
def test_each_other_form_of_settings_is_edited_and_restored(repo, name):
    create(repo, name)
    start = repo.git("rev-parse", "HEAD")
    install(repo, name)
    init(repo)
    install(repo, name)
    status, output = commit(repo, {"k.txt": fake_token()})
    assert (status, output.count("k.txt:1")) == (1, 1), output
    if name == "prek-pyproject":  # the one whose settings doctor must write inside a table
        assert git_wires(repo) == ["PASS"] * 3
    assert_comes_out(repo, start)
    assert (repo.path / ".git/ran").exists()


@pytest.mark.parametrize("name", ["husky", "lefthook-toml", "simple-js", "prek-toml"])
def test_the_scan_of_harden_outlives_an_install_and_comes_out_cleanly(repo, name):
    create(repo, name)
    start = repo.git("rev-parse", "HEAD")
    repo.git("init", "-q", "--bare", "../remote")
    repo.git("push", "../remote", "main")
    repo.forge("harden")
    assert commit(repo, {"k.txt": fake_token()})[0] == 1
    install(repo, name)
    if name == "prek-toml":  # it keeps the stand-in, and runs it too
        repo.forge("harden")
    assert repo.json("harden", "--dry-run")["edits"] == []
    status, output = commit(repo, {"k.txt": fake_token()}, env=off_path())
    assert (status, output.count("k.txt:1")) == (1, 1), output
    assert commit(repo, {"k.txt": None}, f"use {fake_token()}")[0] == 1
    assert commit(repo, {})[0] == 0
    repo.git("push", "../remote", "main")
    repo.commit({"k.txt": fake_token()})
    repo.commit({"k.txt": None})
    refused = repo.run("git", "push", "../remote", "main")
    assert (refused.returncode, "k.txt:1" in refused.stdout + refused.stderr) == (1, True)
    repo.forge("harden", "--remove")
    assert repo.git("diff", "--name-only", start) == ""
    repo.stage().git("push", "../remote", "main")


@pytest.mark.parametrize("name", ["lefthook-json", "simple-json"])
@pytest.mark.parametrize(("leaves", "stays"), [("init", "harden"), ("harden", "init")])
def test_init_and_harden_each_take_out_only_their_own(repo, name, leaves, stays):
    create(repo, name)
    [config] = PROJECTS[name][1]
    repo.forge(stays)
    expected = repo.read(config)
    repo.forge(leaves)
    assert repo.read(config) != expected
    repo.forge(leaves, "--remove")
    assert repo.read(config) == expected


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_teammate_without_forge_hooks_can_commit(repo, name, tmp_path):
    create(repo, name)
    init(repo)
    repo.commit()
    repo.git("clone", "-q", ".", tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    assert "commits are not checked" in missing_notice(str(clone.path))
    install(clone, name)
    status, output = commit(clone, {"a.txt": "a"}, env=off_path())
    assert (status, "forge-hooks is not on PATH" in output) == (0, True), output
    assert (clone.path / ".git/ran").exists()


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_commits_are_judged_before_the_first_install_and_deletions_and_merges_after(repo, name):
    create(repo, name)
    init(repo)
    assert commit(repo, {"k.txt": fake_token()})[0] == 1
    assert commit(repo, {"k.txt": None}, f"use {fake_token()}")[0] == 1
    install(repo, name)
    repo.commit({"a.py": "A = 1\n", "b.py": "from a import A\n"})
    status, output = commit(repo, {"a.py": None}, env=off_path())  # as from an editor
    assert (status, output.count("b.py:1")) == (1, 1), output
    repo.commit({"b.py": None})
    repo.git("checkout", "-qb", "side", "HEAD~")
    repo.commit({"c.py": "from a import A\n"})
    done = repo.run("git", "merge", "-m", "merge", "main")
    assert (done.returncode, (done.stdout + done.stderr).count("c.py:1")) == (1, 1), done.stderr


def test_lefthook_installs_again_after_its_hook_was_deleted(repo):
    create(repo, "lefthook-yaml")
    for _ in range(2):
        (repo.path / ".git/hooks/pre-commit").unlink(missing_ok=True)
        init(repo)
        install(repo, "lefthook-yaml")
    assert_guarded(repo)


@pytest.mark.parametrize("program", ["pre-commit", "prek"])
def test_the_entry_of_0_1_0_is_upgraded_and_messages_go_through_the_manager(repo, program):
    old = """\
files: txt$
repos:
# forge-hooks init: begin
- repo: local
  hooks:
    - id: forge-precommit
      name: forge-precommit
      entry: forge-hooks precommit --filtered --
      language: system
      stages: [pre-commit, pre-merge-commit]
# forge-hooks init: end
"""
    repo.commit({".pre-commit-config.yaml": old})
    repo.run(need(program), "install", "-t", "pre-commit", "-t", "commit-msg")
    init(repo)
    assert repo.read(".pre-commit-config.yaml").count("command -v forge-hooks") == 2
    assert "forge-hooks init" not in repo.read(".git/hooks/commit-msg")
    assert_guarded(repo)
    wires = repo.json("doctor")["wires"]
    assert [wire["status"] for wire in wires[:4]] == ["PASS", "PASS", "PASS", "note"]
    repo.forge("init", "--remove")
    assert repo.read(".pre-commit-config.yaml") == "files: txt$\nrepos: []\n"


def test_a_husky_script_that_calls_pre_commit_reaches_the_floor_once(repo):
    create(repo, "pre-commit")
    init(repo)
    repo.commit({".husky/pre-commit": "pre-commit run\n"})
    install(repo, "husky")
    init(repo)
    assert "forge" not in repo.read(".pre-commit-config.yaml")
    assert_guarded(repo)


def test_husky_whose_runner_is_missing(repo):
    repo.git("config", "core.hooksPath", ".husky/_")
    init(repo)
    assert_guarded(repo)
    assert repo.git("ls-files", ".husky/_") == ""
    install(repo, "husky")
    assert_guarded(repo)


def test_our_lines_follow_the_loader_of_husky_8_which_runs_the_script_again(repo):
    loader = '. "$(dirname -- "$0")/_/husky.sh"\n'
    repo.git("config", "core.hooksPath", ".husky")
    repo.write({".husky/pre-commit": f"#!/bin/sh\n{loader}", ".husky/_/husky.sh": ""})
    (repo.path / ".husky/pre-commit").chmod(0o755)
    init(repo)
    assert repo.read(".husky/pre-commit").startswith(f"#!/bin/sh\n{loader}# forge-hooks init")
    assert_guarded(repo)


def test_a_line_of_the_users_own_is_not_doubled(repo):
    repo.write(
        {".husky/pre-commit": "forge precommit\n", ".husky/commit-msg": "# forge precommit\n"}
    )
    init(repo)
    assert repo.read(".husky/pre-commit") == "forge precommit\n"
    assert "secrets --message" in repo.read(".husky/commit-msg")


@pytest.mark.parametrize("name", ["lefthook-yaml", "simple-json", "prek-toml"])
def test_a_block_in_the_generated_hook_moves_to_the_config(repo, name):
    create(repo, name)
    install(repo, name)
    shebang, _, rest = repo.read(".git/hooks/pre-commit").partition("\n")
    block = (
        f"# forge-hooks init: begin\n{FORGE}-hooks precommit || exit $?\n# forge-hooks init: end"
    )
    repo.write({".git/hooks/pre-commit": f"{shebang}\n{block}\n{rest}".encode()})
    init(repo)
    ours = repo.read(".git/hooks/pre-commit").count("precommit")
    assert ours == (1 if name == "simple-json" else 0)  # which copies its commands at install
    assert_guarded(repo)


def test_a_replaced_hook_runs_the_floor_when_pre_commit_does_not(repo):
    init(repo)
    create(repo, "pre-commit")
    install(repo, "pre-commit")
    assert_guarded(repo)


def test_lefthook_is_not_given_a_hook_that_the_user_wrote(repo):
    create(repo, "lefthook-yaml")
    repo.write({".git/hooks/commit-msg": '#!/bin/sh\necho Change-Id >> "$1"\n'})
    (repo.path / ".git/hooks/commit-msg").chmod(0o755)
    init(repo)
    install(repo, "lefthook-yaml")
    assert_guarded(repo)
    assert "Change-Id" in repo.git("log", "-1")


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".pre-commit-config.yaml", b"# caf\xe9\nrepos: []\n", "UTF-8"),
        (".pre-commit-config.yaml", "repos: []\n".encode("utf-16"), "UTF-16"),
        ("prek.toml", b"# caf\xe9\nrepos = []\n", "UTF-8"),
        ("lefthook.yml", b"# caf\xe9\n", "UTF-8"),
        ("lefthook.yml", "colors: true\n".encode("utf-16"), "UTF-16"),
        ("lefthook.json", "{}".encode("utf-16"), "UTF-16"),
        ("simple-git-hooks.json", "{}".encode("utf-16"), "UTF-16"),
        (".husky/pre-commit", "true\n".encode("utf-16"), "UTF-16"),
        ("lefthook.yml", b"pre-commit: [", "not valid YAML"),
        ("lefthook.yml", b"a: &a\n  commands: {b: {run: b}}\npre-commit:\n  <<: *a\n", "by hand"),
        ("simple-git-hooks.js", b"module.exports = {...require('base')}", "by hand"),
    ],
)
def test_a_config_that_cannot_be_edited_is_named_and_nothing_is_written(repo, path, content, cause):
    repo.commit({path: content})
    done = repo.forge("init")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert path in done.stderr
    assert cause in done.stderr
    assert repo.git("status", "--porcelain") == ""
    assert not (repo.path / ".git/hooks/pre-commit").exists()


def test_a_hook_in_gits_config_counts_as_the_wire(repo, monkeypatch):
    monkeypatch.setenv("PATH", str(PROJECT / ".tools/git/bin"), prepend=os.pathsep)
    repo.git("config", "hook.floor.event", "pre-commit")
    repo.git("config", "hook.floor.command", "forge-hooks precommit")
    if subprocess.run(
        [shutil.which("git"), "hook", "list", "pre-commit"], cwd=repo.path
    ).returncode:
        pytest.skip("git 2.54 is not installed")
    init(repo)
    assert not (repo.path / ".git/hooks/pre-commit").exists()
    assert_guarded(repo)
    assert git_wires(repo) == ["PASS"] * 3
    repo.git("config", "hook.floor.enabled", "false")
    assert git_wires(repo)[0] == "FAIL"
    assert missing_notice(str(repo.path))


def test_the_notice_is_only_for_a_repository_that_was_wired(repo):
    repo.commit({"a.txt": ""})
    linked = repo.worktree("../linked")
    assert missing_notice(str(repo.path)) is None
    init(repo)
    assert missing_notice(str(linked.path)) is None
    (repo.path / ".git/hooks/pre-commit").unlink()
    assert "forge init" in missing_notice(str(repo.path))
    assert "forge init" in missing_notice(str(linked.path))
