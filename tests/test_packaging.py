"""The package as users get it: from a git URL, as a wheel, and through the scripts in `hooks/`."""

import shutil
import subprocess
import sys

import pytest
import yaml

from tests.scratch import PROJECT, REAL_HOME, Repo, fake_token, need

BAD = {"app.py": f"KEY = '{fake_token()}'\nlookup_rate()\n"}
MANIFEST = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())


@pytest.fixture
def published(tmp_path, home, monkeypatch):
    """A git repository with the project as it is on disk, and the user's own package settings."""
    for name in (".config/pip", ".config/uv", ".pip", ".cache/pip", ".cache/uv"):
        if (REAL_HOME / name).exists():
            (home / name).parent.mkdir(exist_ok=True)
            (home / name).symlink_to(REAL_HOME / name)
    monkeypatch.setenv("PIP_COMPILE", "0")  # a third of an install, for modules that never load
    copy = Repo.create(tmp_path / "published")
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "forge_hooks", copy.path / "forge_hooks", ignore=ignore)
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, copy.path)
    copy.commit()
    return copy


def assert_refused(done):
    output = done.stdout + done.stderr
    assert done.returncode == 1, output
    assert "app.py:1" in output
    assert "app.py:2" in output


@pytest.mark.parametrize("host", ["pre-commit", "prek"])
def test_five_lines_of_config_guard_git_commit(repo, published, host):
    need("uv")  # else prek would download it
    # With no contract locked, forge-spec would refuse every commit as NOT_CONFIGURED.
    hooks = [{"id": hook["id"]} for hook in MANIFEST if hook["id"] != "forge-spec"]
    entry = {
        "repo": f"file://{published.path}",
        "rev": published.git("rev-parse", "HEAD"),
        "hooks": hooks,
    }
    repo.commit({".pre-commit-config.yaml": yaml.dump({"repos": [entry]})})
    repo.run(need(host), "install")
    assert_refused(repo.stage(BAD).run("git", "commit", "-m", "x"))
    repo.stage({"app.py": "print()\n"}).git("commit", "-m", "x")


def test_a_wheel_works_outside_the_checkout(repo, published, tmp_path):
    venv = tmp_path / "venv"
    for command in (
        [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, published.path],
        [need("uv"), "venv", "--python", sys.executable, venv],
    ):
        subprocess.run(command, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert repo.run("uv", "pip", "install", "--python", venv, wheel).returncode == 0
    assert_refused(repo.stage(BAD).run(venv / "bin/forge-hooks", "precommit"))
    (site,) = venv.glob("lib/*/site-packages")

    def files(top):
        return {p.relative_to(top) for p in top.glob("forge_hooks/**/*.*") if p.suffix != ".pyc"}

    assert files(site) == files(published.path)
    assert not (site / "hooks").exists()


@pytest.mark.parametrize("gate", ["precommit", "symbols", "secrets", "completion", "scan"])
def test_a_script_answers_as_its_command_does(repo, gate):
    script = repo.stage(BAD).run(sys.executable, PROJECT / f"hooks/{gate}.py", "--json")
    command = repo.forge(gate, "--json")
    assert (script.returncode, script.stdout) == (command.returncode, command.stdout)


def test_the_demo_refuses_the_bad_commit_and_accepts_the_mended_one(repo):
    done = repo.run(PROJECT / "scripts/demo", env={"FORGE_BIN": sys.executable.rpartition("/")[0]})
    assert done.returncode == 0, done.stdout + done.stderr
    assert "lookup_rates" in done.stdout
    assert "2 files changed" in done.stdout
