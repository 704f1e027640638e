"""Completion, with the Tab key of each real shell."""

import os
import pty
import select
import subprocess

import pytest

from forge_hooks import cli
from forge_hooks.cli.completions import candidates
from tests.scratch import need

# What is typed, and what the line has become after one Tab.
TYPED = {
    "forge led": "ledger",
    "forge-hooks ledger rat": "ledger ratify",
    "forge init --dry": "init --dry-run",
    "forge init --agent ge": "init --agent gemini",
    "forge precommit --format=sa": "precommit --format=sarif",
    "forge symbols uniq": "symbols unique.py",
}
SHELLS = {
    "bash": (["--norc", "-i"], 'eval "$(forge completions bash)"'),
    "zsh": (["-f", "-i"], 'autoload compinit; compinit -u -D; eval "$(forge completions zsh)"'),
}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pre", ["precommit", "predict", "preflight"]),
        ("--v", ["--version"]),
        ("atlas ", ["build", "has", "query", "callers"]),
        ("anchor --j", ["--json"]),
        ("ledger add --kind ", ["lesson", "fact", "decision", "solution"]),
        ("init --agent = c", ["claude", "codex", "copilot", "cursor"]),
        ("completions ", ["bash", "zsh", "fish"]),
        ("completions zsh ", []),
        ("precommit --base ", []),
        ("nonsense --", []),
    ],
)
def test_candidates(line, expected):
    assert list(candidates(line.split(" "))) == expected


def test_every_command_offers_something():
    for name in cli.SUMMARIES:
        assert candidates([name, "--"]) or candidates([name, ""]), name


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_in_a_terminal(repo, shell):
    options, setup = SHELLS[shell]
    repo.write({"unique.py": ""})
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    env = os.environ | {"TERM": "dumb", "PS1": "ready$ "}

    def wait_for_prompt():
        seen = b""
        while not seen.rpartition(b"\n")[2].count(b"ready$ "):
            assert select.select([keyboard], [], [], 60)[0], seen
            seen += os.read(keyboard, 4096)

    process = subprocess.Popen(
        [need(shell), *options], cwd=repo.path, env=env, start_new_session=True, **streams
    )
    try:
        # Ctrl-A goes to the start of the line, to have it written down instead of run.
        for keys in (f"{setup}; set -o emacs", *(f"{t}\t\x01>> lines echo " for t in TYPED), ""):
            wait_for_prompt()
            os.write(keyboard, f"{keys}\n".encode())
            seen = b""
            while b"\n" not in seen:
                seen = os.read(keyboard, 1)
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)
        os.close(terminal)
    assert [line.partition(" ")[2] for line in repo.read("lines").splitlines()] == [*TYPED.values()]


def test_fish(repo):
    repo.write({"unique.py": ""})
    script = "forge completions fish | source; for line in $argv; complete -C $line; end"
    done = repo.run(need("fish"), "--no-config", "-c", script, *TYPED)
    offered = [line.partition("\t")[0] for line in done.stdout.splitlines()]
    assert offered == [line.split()[-1] for line in TYPED.values()], done.stderr
