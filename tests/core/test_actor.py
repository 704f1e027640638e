import pytest

from forge_hooks.core import actor

IDE = {"CLAUDECODE": "1", "TERM_PROGRAM": "vscode"}


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, None),
        (IDE, None),
        ({"CLAUDECODE": "1", "TERMINAL_EMULATOR": "JetBrains-JediTerm"}, None),
        (IDE | {"TERM_PROGRAM": "tmux", "CLAUDE_CODE_SSE_PORT": "4000"}, None),
        ({"CLAUDECODE": "1"}, "CLAUDECODE"),
        (IDE | {"CLAUDE_CODE_ENTRYPOINT": "cli"}, "CLAUDE_CODE_ENTRYPOINT"),
        (IDE | {"CLAUDE_CODE_SESSION_ID": "s1"}, "CLAUDECODE"),
        ({"COPILOT_CLI": "1"}, "COPILOT_CLI"),
        ({"COPILOT_CLI": "0"}, None),
    ],
)
def test_who_is_driving(monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert actor.agent_variable() == expected


def test_a_refusal_names_the_variable(repo):
    repo.stage({"a.py": "print(nope)\n"})
    env = {"GEMINI_CLI": "1"}
    assert "GEMINI_CLI is set" in repo.forge("precommit", env=env).stdout
    assert "GEMINI_CLI is set" in repo.forge("waive", "--all", "--reason", "x", env=env).stderr
