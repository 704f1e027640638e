"""The real OpenCode client. Its scripted model speaks the Messages API."""

import json
import os
import sys

from tests import claude_client
from tests.real_client import MODEL_URL, drive, use
from tests.scratch import need

PROVIDER = {"options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": "dummy"}}
CONFIG = {"model": "anthropic/claude-sonnet-4-5", "provider": {"anthropic": PROVIDER}}
ENV = {
    "OPENCODE_CONFIG_CONTENT": json.dumps(CONFIG),
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "npm_config_fetch_retries": "0",
    "npm_config_offline": "true",
}
# `opencode run` alone exits when the agent first goes idle. A server stays, as the terminal
# interface does, so this waits there until the agent has had its last word.
SESSION = """
import json, subprocess, sys, time
from urllib.request import Request, urlopen

def call(path, body=None):
    data = body and json.dumps(body).encode()
    request = Request(f"http://127.0.0.1:4096{path}", data, {"Content-Type": "application/json"})
    return json.load(urlopen(request))

client, prompt, last_word = sys.argv[1:]
with subprocess.Popen([client, "serve", "--port", "4096"], stdout=subprocess.PIPE) as server:
    try:
        next(line for line in server.stdout if b"listening" in line)
        messages = f"/session/{call('/session', {'title': 'task'})['id']}/message"
        call(messages, {"parts": [{"type": "text", "text": prompt}]})
        deadline = time.monotonic() + 120
        while last_word not in json.dumps(call(messages)) and time.monotonic() < deadline:
            time.sleep(0.3)
    finally:
        server.kill()
"""


def bash(command):
    return use("bash", command=command, description="Run it")


def converse(repo, replies, *, prompt="Do the task."):
    client = os.path.realpath(need("opencode"))
    argv = [sys.executable, "-c", SESSION, client, prompt, replies[-1]["text"]]
    return drive(claude_client.__name__, repo, argv, replies, prompt="", env=ENV)
