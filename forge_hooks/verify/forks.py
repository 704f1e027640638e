"""Starting pytest by a fork, since most of a short run goes on loading pytest itself."""

from __future__ import annotations

import json
import os
import select
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.process import spawn
from forge_hooks.verify.process import Log, Process, start_logged

PATIENCE = 10.0  # seconds for a server to load pytest, or the libraries


class Forks:
    """Starts programs one at a time, as `start_logged` does, which it falls back on."""

    def __init__(self) -> None:
        self._servers: dict[object, _Server] = {}

    def start(self, argv: Sequence[str], cwd: str, env: Mapping[str, str], log: Log) -> Process:
        # macOS's system libraries do not survive a fork.
        if sys.platform == "linux" and list(argv[1:3]) == ["-m", "pytest"]:
            with suppress(OSError, Incomplete, subprocess.TimeoutExpired):
                python = argv[0]
                if (key := (python, cwd, *env.items())) not in self._servers:
                    self._servers[key] = _Server(python, cwd, env)
                return self._servers[key].fork(argv[3:], log)
        return start_logged(argv, cwd, env, log)

    def close(self) -> None:
        for server in self._servers.values():
            server.close()


class _Server:
    """Runs probe/forge_forks.py. Its input closes when we end, however we end, and so does it."""

    def __init__(self, python: str, cwd: str, env: Mapping[str, str]) -> None:
        reading, writing = os.pipe()
        self._answers = os.fdopen(reading, "rb", buffering=0)
        with os.fdopen(writing, "wb"):
            self._process = spawn(
                [python, "-m", "forge_forks", str(writing)],
                cwd,
                env,
                stdin=subprocess.PIPE,
                bufsize=0,
                pass_fds=[writing],
                start_new_session=True,
            )

    def fork(self, arguments: Sequence[str], log: Log) -> _Fork:
        assert self._process.stdin
        self._process.stdin.write(json.dumps([list(arguments), log.path]).encode() + b"\n")
        try:
            return _Fork(self, self.answer(PATIENCE))
        except subprocess.TimeoutExpired:
            self._process.kill()  # or it would yet start a run that nobody watches
            self._process.wait()
            raise

    def answer(self, timeout: float | None) -> int:
        waiting = select.poll()  # `select` fails on a descriptor past 1,023
        waiting.register(self._answers, select.POLLIN)
        if not waiting.poll(None if timeout is None else timeout * 1000):
            raise subprocess.TimeoutExpired("pytest", timeout or 0)
        if not (line := self._answers.readline()):
            raise Incomplete("the process that starts pytest has ended")
        return int(line)

    def close(self) -> None:
        with self._answers, self._process:
            self._process.kill()


class _Fork:
    def __init__(self, server: _Server, pid: int) -> None:
        self.pid, self._server = pid, server
        self._status: int | None = None

    def wait(self, timeout: float | None = None) -> int:
        if self._status is None:
            self._status = self._server.answer(timeout)
        return self._status
