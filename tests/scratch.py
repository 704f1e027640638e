"""A real git repository to try the product in."""

import json
import os
import random
import shutil
import string
import subprocess
import sysconfig
import textwrap
from pathlib import Path

import pytest

from forge_hooks.core.change import Change
from forge_hooks.core.git import Repository

PROJECT = Path(__file__).resolve().parent.parent
FORGE = str(Path(sysconfig.get_path("scripts"), "forge"))
AGENT = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s1"}
REAL_HOME = Path.home()  # read before the scratch home is set; toolchains live there


def fake_token(seed=0):
    """Shaped like a GitLab token, and never issued."""
    return "glpat-" + "".join(
        random.Random(seed).choices(string.ascii_letters + string.digits, k=20)
    )


def need(program):
    """The path of an outside program. `.ci/run` installs them all; elsewhere the test skips."""
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path):
        path.mkdir(parents=True)
        repo = cls(path.resolve())
        repo.git("init", "-q")
        return repo

    def run(self, *argv, env=None, cwd=".", stdin=""):
        return subprocess.run(
            [str(word) for word in argv],
            cwd=self.path / cwd,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    def git(self, *args, **how):
        done = self.run("git", *args, **how)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write text (dedented) or bytes; None deletes."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                text = isinstance(content, str)
                path.write_bytes(
                    textwrap.dedent(content).lstrip("\n").encode() if text else content
                )
        return self

    def read(self, name):
        return (self.path / name).read_text()

    def stage(self, files=None):
        self.write(files or {}).git("add", "-A")
        return self

    def commit(self, files=None, message="change"):
        """Commit everything without running hooks, and return the commit's id."""
        self.stage(files).git(
            "-c", f"core.hooksPath={os.devnull}", "commit", "-qm", message, "--allow-empty"
        )
        return self.git("rev-parse", "HEAD")

    def worktree(self, place):
        self.git("worktree", "add", "-q", place)
        return Repo((self.path / place).resolve())

    def forge(self, *args, agent=False, env=None, **how):
        """Run the installed command."""
        env = {"FORGE_DEBUG": "1"} | (AGENT if agent else {}) | (env or {})
        done = self.run(FORGE, *args, env=env, **how)
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        return done

    def json(self, *args, **how):
        done = self.forge(*args, "--json", **how)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def hook(self, event, env=None, cwd=".", **fields):
        """Send one of Claude Code's events and return the answer; silence is `{}`."""
        payload = {"session_id": "s1", "cwd": str(self.path / cwd), "hook_event_name": event}
        done = self.forge("hook", agent=True, env=env, cwd=cwd, stdin=json.dumps(payload | fields))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "{}")

    def open(self):
        """The product's own view, for calling a gate in this process."""
        return Repository(str(self.path))

    def staged(self):
        return Change.staged(self.open())


def rules(report, severity="error"):
    """The rules of a JSON report's findings of one severity."""
    return sorted(f["rule"] for f in report["findings"] if f["severity"] == severity)
