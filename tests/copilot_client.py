"""The real GitHub Copilot CLI, offline. Its scripted model speaks the Messages API."""

import json
import os

from tests import claude_client
from tests.real_client import MODEL_URL, drive, use
from tests.scratch import need

ENV = {
    "COPILOT_AUTO_UPDATE": "false",
    "COPILOT_MODEL": "claude-sonnet-4.5",
    "COPILOT_OFFLINE": "true",
    "COPILOT_PROVIDER_API_KEY": "dummy",
    "COPILOT_PROVIDER_BASE_URL": MODEL_URL,
    "COPILOT_PROVIDER_TYPE": "anthropic",
}


def bash(command):
    return use("bash", command=command, description="Run it")


def converse(repo, replies, *, prompt="Do the task."):
    argv = [os.path.realpath(need("copilot")), "--prompt", prompt, "--allow-all-tools"]
    trust = {".copilot/config.json": json.dumps({"trustedFolders": [str(repo.path)]})}
    return drive(claude_client.__name__, repo, argv, replies, prompt="", env=ENV, home_files=trust)
