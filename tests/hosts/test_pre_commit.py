"""The real pre-commit and prek."""

import pytest
import yaml

from tests.scratch import AGENT, fake_token, need

SECRET = f"KEY = '{fake_token()}'\n"
EMPTY = "repos: []\n"


@pytest.fixture(params=["pre-commit", "prek"])
def host(request, repo):
    """The host, installed in a repository that `forge init` has wired."""
    program = need(request.param)
    repo.write({".pre-commit-config.yaml": EMPTY}).run(program, "install")
    repo.forge("init", "--agent", "none")
    repo.commit({"a.py": "A = 1\n"})
    return program


def test_a_commit(repo, host):
    repo.stage({"k.py": SECRET})
    assert repo.run("git", "commit", "-m", "x").stderr.count("k.py:1") == 1
    repo.stage({"k.py": "K = 1\n"}).write({"k.py": SECRET})
    assert repo.run("git", "commit", "-m", "x").returncode == 0
    assert repo.json("doctor")["status"] == "PASS"


def test_a_partial_commit_is_told_of_the_staged_run(repo, host):
    repo.commit({"test_a.py": "from a import A\n\ndef test_a():\n    assert A\n"})
    repo.stage({"a.py": "A = 2\n"}).write({"a.py": "A = 3\n"})
    assert "--staged" in repo.run("git", "commit", "-m", "x", env=AGENT).stderr


def test_manual_runs(repo, host):
    base = repo.git("rev-parse", "HEAD")
    repo.commit({"k.py": SECRET})

    def refused(*args):
        done = repo.run(host, "run", *args)
        assert bool(done.returncode) == ("k.py:1" in done.stdout), done.stdout + done.stderr
        return bool(done.returncode)

    assert refused("--all-files")
    assert refused("--files", "k.py")
    assert not refused("--files", "a.py")
    assert refused("--from-ref", base, "--to-ref", "HEAD")
    repo.stage({"k.py": SECRET + "B = 2\n"})
    assert not refused()
    assert refused("--all-files")


def test_exclude_is_honoured(repo, host):
    config = "exclude: ^samples/\n" + repo.read(".pre-commit-config.yaml")
    repo.commit({".pre-commit-config.yaml": config})
    assert repo.stage({"samples/k.py": SECRET}).run("git", "commit", "-m", "x").returncode == 0


def test_a_push(repo, host, tmp_path):
    config = repo.read(".pre-commit-config.yaml").replace("pre-merge-commit", "pre-push")
    repo.git("init", "-q", "--bare", tmp_path / "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    repo.run(host, "install", "-t", "pre-push")
    clean = repo.commit({".pre-commit-config.yaml": config})
    for _ in ("with the root commit", "onto a known branch"):
        repo.commit({"k.py": SECRET})
        repo.commit({"k.py": None})
        done = repo.run("git", "push", "origin", "main")
        assert done.returncode == 1
        assert "k.py:1" in done.stdout + done.stderr
        repo.git("reset", "-q", "--hard", clean)
        repo.git("push", "origin", "main")
    repo.git("checkout", "-q", "--orphan", "anew")
    repo.commit({"a.txt": ""})
    repo.git("push", "--force", "origin", "anew:main")


OTHER = "- repo: meta\n  hooks:\n  - id: identity"


@pytest.mark.parametrize(
    "config",
    [
        EMPTY,
        f"repos:\n{OTHER}\n",
        f"# ours\r\nrepos:\r\n{OTHER}\n\nci:\n  skip: []\n".replace("\r", "").replace("\n", "\r\n"),
        "\ufeffrepos:\n    -   repo: meta  # why\n        hooks: [{id: identity}]\nci: {}\n",
    ],
)
def test_init_keeps_the_users_config(repo, config):
    path = repo.write({".pre-commit-config.yaml": config.encode()}).path / ".pre-commit-config.yaml"
    repo.forge("init")
    edited, original = yaml.safe_load(path.read_bytes()), yaml.safe_load(config)
    assert edited["repos"].pop()["hooks"][0]["id"] == "forge-commit-msg"
    assert edited["repos"].pop()["hooks"][0]["id"] == "forge-precommit"
    assert edited == original
    repo.forge("init", "--remove")
    assert path.read_bytes() == config.encode()
