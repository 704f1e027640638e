"""Drives an agent's real client against a scripted model.

The client runs in a network namespace of its own that has only loopback, with an empty
environment, a scratch home and a dummy key. This file is also the program that runs in there.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path

import pytest

from tests.scratch import PROJECT, need

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
PORT = 8000  # always free, since the network is private
MODEL_URL = f"http://127.0.0.1:{PORT}"
# Python for an agent to run, to show that its commands are tied to its session.
SHOW_SESSION = (
    "from forge_hooks.core.session import BASELINE, Session;"
    "print('baseline:', Session.current('.').has(BASELINE))"
)


def use(tool, **arguments):
    return {"type": "tool_use", "name": tool, "input": arguments}


def say(text):
    return {"type": "text", "text": text}


@dataclass
class Conversation:
    returncode: int
    output: str  # the client's own event stream, then its standard error
    requests: list  # what it sent to the model, in order
    histories: list  # the messages of each request

    def model_saw(self, text):
        return json.dumps(text)[1:-1] in json.dumps(self.histories)


def drive(api, repo, argv, replies, *, prompt, env, home_files=None):
    """The model gives `replies` in turn, and then says "done". The tool calls really run.

    `api` names the module that speaks for the model. It has the `ROUTE` that requests go to, the
    key of their `HISTORY`, `is_turn(request)`, and `events(reply, number)` to stream one reply.
    """
    need("ip")
    isolate = [need("unshare"), "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if subprocess.run([*isolate, "true"], capture_output=True).returncode:
        pytest.skip("this machine does not allow a private network namespace")
    files = {".gitconfig": (Path.home() / ".gitconfig").read_text(), **(home_files or {})}
    with tempfile.TemporaryDirectory() as home:
        for name, text in files.items():
            Path(home, name).parent.mkdir(parents=True, exist_ok=True)
            Path(home, name).write_text(text)
        basics = {"HOME": home, "TMPDIR": home, "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
        basics["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"]
        basics["CLAUDE_CONFIG_DIR"] = f"{home}/.claude"
        basics["PATH"] = f"{Path(sys.executable).parent}:{SYSTEM_PATH}"
        client = {"args": argv, "cwd": str(repo.path), "input": prompt, "env": basics | env}
        inside = subprocess.run(
            [*isolate, sys.executable, "-m", __name__],
            input=json.dumps({"api": api, "replies": replies, "client": client}),
            cwd=PROJECT,
            env={"PATH": SYSTEM_PATH},
            capture_output=True,
            text=True,
        )
    assert inside.returncode == 0, inside.stderr
    return Conversation(**json.loads(inside.stdout))


def run_isolated(job):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "the network is not private"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    api, requests, replies = import_module(job["api"]), [], iter(job["replies"])

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if not self.path.split("?")[0].endswith(api.ROUTE):
                return self.send_error(404)
            requests.append(request := json.loads(body))
            reply = next(replies, say("done")) if api.is_turn(request) else say("done")
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            return self.wfile.write("".join(api.events(reply, len(requests))).encode())

    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    done = subprocess.run(**job["client"], capture_output=True, text=True, timeout=300)
    return {
        "returncode": done.returncode,
        "output": done.stdout + done.stderr,
        "requests": requests,
        "histories": [request[api.HISTORY] for request in requests],
    }


def named_events(events):
    """Server-sent events that each carry their name twice, as Anthropic's and OpenAI's do."""
    return [f"event: {k}\ndata: {json.dumps({'type': k} | v)}\n\n" for k, v in events.items()]


if __name__ == "__main__":
    print(json.dumps(run_isolated(json.load(sys.stdin))))
