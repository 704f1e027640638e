"""Codex, Cursor and Gemini CLI, with payloads in the shapes that their documentation gives."""

import json
import re
import signal

import pytest

from forge_hooks.gates import conflicts
from forge_hooks.hosts import agent
from forge_hooks.hosts.agent import codex, deadline

PRICES = "src/shop/prices.py"
BROKEN = {PRICES: "def total(prices):\n    return add_up(prices)\n"}
FILES = {
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
    "gemini": ".gemini/settings.json",
}
CLAUDE = ".claude/settings.json"
ALL = [word for name in FILES for word in ("--agent", name)]


@pytest.fixture
def send(shop, monkeypatch):
    monkeypatch.setenv("AI_AGENT", "test")

    def send(dialect, event, tool=None, given=None, **fields):
        payload = {"session_id": "s1", "cwd": str(shop.path), "hook_event_name": event}
        if dialect == "cursor":
            payload = cursor_payload(shop, event)
        return agent.answer(dialect, payload | {"tool_name": tool, "tool_input": given} | fields)

    return send


def cursor_payload(repo, event, **fields):
    common = {
        "conversation_id": "c1",
        "cursor_version": "3.20",
        "workspace_roots": [str(repo.path)],
    }
    return common | {"cwd": "", "hook_event_name": event} | fields


def patch(*lines):
    return {"command": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}


def test_codex_reads_every_file_of_a_patch():
    given = patch(
        "*** Add File: new file.py", "+*** Add File: quoted.py", "*** Update File: a.py",
        "*** Move to: b.py", " *** Delete File: context.py", "*** Delete File: c.py",
    )  # fmt: skip
    payload = {"hook_event_name": "PreToolUse", "cwd": "/r", "tool_name": "apply_patch"}
    event = codex.read(payload | {"tool_input": given})
    assert event.paths == ["/r/new file.py", "/r/b.py", "/r/a.py", "/r/c.py"]
    assert event.command == "rm -- a.py c.py"


def test_codex(shop, send):
    def decision(tool, given):
        reply = send("codex", "PreToolUse", tool, given)
        return reply and reply["hookSpecificOutput"]["permissionDecision"]

    assert decision("Bash", {"command": "git commit --no-verify"}) == "deny"
    assert decision("apply_patch", patch("*** Add File: .forge/waivers.json")) == "deny"
    assert decision("apply_patch", patch("*** Delete File: .codex/hooks.json")) == "deny"
    assert decision("apply_patch", patch("*** Add File: a.sh", "git commit --no-verify")) is None
    shop.write(BROKEN)
    told = send("codex", "PostToolUse", "apply_patch", patch(f"*** Update File: {PRICES}"))
    assert "add_up" in told["hookSpecificOutput"]["additionalContext"]
    assert send("codex", "Stop").keys() == {"decision", "reason"}  # it forbids unknown keys
    assert send("codex", "Stop", stop_hook_active=True).keys() == {"systemMessage"}


def test_gemini(shop, send):
    remove = {"command": "rm pre-commit"}
    assert send("gemini", "BeforeTool", "run_shell_command", remove) is None
    denied = send("gemini", "BeforeTool", "run_shell_command", remove | {"dir_path": ".git/hooks"})
    assert denied["decision"] == "deny"
    shop.write(BROKEN)
    told = send("gemini", "AfterTool", "replace", {"file_path": PRICES})
    assert told.keys() == {"hookSpecificOutput"}  # a denial would hide the tool's result
    assert "add_up" in told["hookSpecificOutput"]["additionalContext"]
    blocked = send("gemini", "AfterAgent", prompt="forge: mend the total", stop_hook_active=False)
    assert blocked["decision"] == "deny"
    assert send("gemini", "BeforeAgent", prompt=blocked["reason"]) is None


def test_cursor(shop, send, monkeypatch):
    assert send("cursor", "preToolUse", "Shell", {"command": "ls"}) is None
    assert send("cursor", "preToolUse", "Write", "not an object") is None
    denied = send("cursor", "preToolUse", "Delete", {"file_path": ".cursor/hooks.json"})
    assert (denied["permission"], "wiring" in denied["agent_message"]) == ("deny", True)
    shop.write(BROKEN)
    told = send("cursor", "postToolUse", "Write", {"file_path": str(shop.path / PRICES)})
    assert "add_up" in told["additional_context"]
    assert send("cursor", "stop", status="aborted") is None
    assert "add_up" in send("cursor", "stop", status="completed", loop_count=1)["followup_message"]
    assert send("cursor", "stop", status="completed", loop_count=2) is None
    monkeypatch.setenv("FORGE_ENFORCE", "1")
    assert send("cursor", "beforeSubmitPrompt", prompt="fix it")["continue"] is False
    assert send("cursor", "beforeSubmitPrompt", prompt="fix it")["continue"] is True


def test_cursor_is_answered_once_whichever_settings_it_loads(shop):
    def stop(conversation, *options):
        payload = cursor_payload(shop, "stop", conversation_id=conversation)
        return shop.forge("hook", *options, stdin="\ufeff" + json.dumps(payload)).stdout

    shop.write(BROKEN)
    assert "followup_message" in stop("first")
    shop.forge("init", "--agent", "cursor")
    assert stop("second") == ""
    assert "followup_message" in stop("second", "--agent", "cursor")


def test_init_keeps_what_is_there_and_can_be_undone(repo):
    mine = {"type": "command", "command": "./lint.sh"}
    saved = {
        FILES["codex"]: {"hooks": {"Stop": [{"hooks": [mine]}]}},
        FILES["cursor"]: {"version": 1, "hooks": {"stop": [{"command": "./lint.sh"}]}},
        FILES["gemini"]: {"ui": {"theme": "dark"}},
    }
    repo.commit({path: json.dumps(content, indent=4) + "\n" for path, content in saved.items()})
    repo.forge("init", *ALL)
    assert not (repo.path / ".claude").exists()
    assert json.loads(repo.read(FILES["cursor"]))["hooks"]["stop"] == [
        {"command": "./lint.sh"},
        {"type": "command", "command": "forge-hooks hook --agent cursor; exit 0", "timeout": 360},
    ]
    assert repo.json("init", *ALL)["edits"] == []
    edits = repo.json("init", "--remove", "--agent", "codex")["edits"]
    assert [edit["path"] for edit in edits] == [FILES["codex"]]
    repo.forge("init", "--remove")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("name", ["claude", *FILES])
def test_committed_hooks_are_harmless_without_the_program(repo, name):
    repo.forge("init", "--agent", name)
    commands = re.findall(r'"command": "(.*)"', repo.read(FILES.get(name, CLAUDE)))
    assert len(commands) >= 5
    for command in commands:
        done = repo.run("/bin/sh", "-c", command, env={"PATH": "/nonexistent"}, stdin="{}")
        assert (done.returncode, done.stdout) == (0, "")


def test_init_updates_the_hooks_of_the_first_release(repo):
    commands = {"Stop": "uv run forge-hooks hook", "SessionStart": "forge-hooks hook"}
    old = {event: [{"hooks": [{"type": "command", "command": c}]}] for event, c in commands.items()}
    repo.commit({CLAUDE: json.dumps({"hooks": old}, indent=2)})
    repo.forge("init")
    events = json.loads(repo.read(CLAUDE))["hooks"]
    hooks = [hook for groups in events.values() for group in groups for hook in group["hooks"]]
    assert [hook["command"] for hook in hooks] == [
        "uv run forge-hooks hook; exit 0",
        *["forge-hooks hook; exit 0"] * 6,
    ]
    assert all(hook["timeout"] > deadline.GATE_SECONDS for hook in hooks)
    (finding,) = repo.stage().json("precommit", agent=True)["findings"]
    assert "(Stop)" in finding["message"]  # the scan warns of the wrapper, and not of our command


def test_a_hook_that_runs_out_of_time_says_so(shop, send, monkeypatch):
    monkeypatch.setattr(deadline, "GATE_SECONDS", 1)
    monkeypatch.setattr(conflicts, "check", lambda change: signal.pause())
    shop.write(BROKEN)
    assert "INCOMPLETE" in send("claude", "Stop")["systemMessage"]


def test_init_refuses_what_it_cannot_do_without_loss(repo):
    repo.write({FILES["gemini"]: '{\n  // mine\n  "ui": {}\n}\n', FILES["codex"]: "{"})
    for options, cause in [
        (["--agent", "gemini"], "has comments"),
        (["--agent", "codex"], "not valid JSON"),
        (["--agent", "cursor", "--local"], "leave out --local"),
    ]:
        done = repo.forge("init", *options)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert not (repo.path / ".git/hooks/pre-commit").exists()
    assert repo.forge("init", "--remove").returncode == 0


def test_doctor_fires_every_agents_wires_and_sees_their_switches(repo):
    repo.forge("init", *ALL)
    gemini = json.loads(repo.read(FILES["gemini"])) | {"hooksConfig": {"enabled": False}}
    repo.write({FILES["gemini"]: "// mine\n" + json.dumps(gemini)})
    repo.write({".codex/config.toml": "[features]\nhooks = false\n"})
    repo.write({FILES["cursor"]: repo.read(FILES["cursor"]).replace('"stop"', '"sessionEnd"')})
    wires = repo.json("doctor")["wires"]
    assert [w["name"] for w in wires if w["status"] == "FAIL"] == [
        "Codex",
        "Cursor stop",
        "Gemini CLI",
    ]
    agents = ("Codex", "Cursor", "Gemini")
    assert sum(w["status"] == "PASS" and w["name"].startswith(agents) for w in wires) == 14
