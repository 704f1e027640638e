"""The real Gemini CLI, and a scripted model that speaks the Gemini API to it."""

import json

from tests.real_client import MODEL_URL, drive, use
from tests.scratch import need

ROUTE, HISTORY = ":streamGenerateContent", "contents"
SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}
ENV = {
    "GEMINI_API_KEY": "dummy",
    "GOOGLE_GEMINI_BASE_URL": MODEL_URL,
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
}


def bash(command):
    return use("run_shell_command", command=command)


def converse(repo, replies, *, prompt):
    # With no model named, the client first asks one which model to use.
    argv = [need("node"), need("gemini"), "--model", "flash", "--approval-mode", "yolo"]
    files = {".gemini/settings.json": json.dumps(SETTINGS)}
    return drive(__name__, repo, argv, replies, prompt=prompt, env=ENV, home_files=files)


def is_turn(request):
    """A request without tools is the client's own housekeeping."""
    return bool(request.get("tools"))


def events(reply, _number):
    if reply["type"] == "tool_use":
        part = {"functionCall": {"name": reply["name"], "args": reply["input"]}}
    else:
        part = {"text": reply["text"]}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [f"data: {json.dumps({'candidates': [candidate]})}\n\n"]
