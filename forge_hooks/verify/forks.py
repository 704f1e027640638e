"""Starting pytest by a fork, since most of a short run goes on loading pytest itself."""

from __future__ import annotations

import json
import socket
import struct
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.process import spawn
from forge_hooks.verify.process import Log
from forge_hooks.verify.process_tree import Leader
from forge_hooks.verify.workspace import Workspace

TIMEOUT = 10.0  # seconds for a server to load pytest, or the libraries
CREDENTIALS = struct.Struct("iII")  # a process, its user and its group


class Forks:
    """Starts programs one at a time, as `Workspace.start` does, which it falls back on."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._servers: dict[object, _Server] = {}

    def start(self, argv: Sequence[str], cwd: str, env: Mapping[str, str], log: Log) -> Leader:
        # macOS's system libraries do not survive a fork.
        if sys.platform == "linux" and list(argv[1:3]) == ["-m", "pytest"]:
            with suppress(OSError, Incomplete, subprocess.TimeoutExpired):
                python = argv[0]
                key = (python, cwd, *env.items())
                if key not in self._servers:
                    self._servers[key] = _Server(
                        [*self._space.confinement.launcher, python], cwd, env
                    )
                return self._servers[key].fork(argv[3:], log)
        return self._space.start(argv, cwd, env, log)

    def close(self) -> None:
        for server in self._servers.values():
            server.close()


class _Server:
    """Runs probe/forge_forks.py. Its input closes when we end, however we end, and so does it."""

    def __init__(self, python: Sequence[str], cwd: str, env: Mapping[str, str]) -> None:
        self._answers, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        # A confined run knows only its id in its own namespace. The kernel tells us the real one.
        self._answers.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        with theirs:
            self._process = spawn(
                [*python, "-m", "forge_forks", str(theirs.fileno())],
                cwd,
                env,
                stdin=subprocess.PIPE,
                bufsize=0,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def fork(self, arguments: Sequence[str], log: Log) -> _Fork:
        assert self._process.stdin
        self._process.stdin.write(json.dumps([list(arguments), log.path]).encode() + b"\n")
        try:
            sender, _ = self.answer(TIMEOUT)
            return _Fork(self, sender)
        except subprocess.TimeoutExpired:
            self._process.kill()  # or it would yet start a run that nobody watches
            self._process.wait()
            raise

    def answer(self, timeout: float | None) -> tuple[int, bytes]:
        """The id of the process that answered, and what it said."""
        self._answers.settimeout(timeout)
        try:
            said, notes, _, _ = self._answers.recvmsg(64, socket.CMSG_SPACE(CREDENTIALS.size))
        except (TimeoutError, BlockingIOError):  # the second, with a timeout of 0
            raise subprocess.TimeoutExpired("pytest", timeout or 0) from None
        if not said:
            raise Incomplete("the process that starts pytest has ended")
        [(_, _, credentials)] = notes
        return CREDENTIALS.unpack(credentials)[0], said

    def close(self) -> None:
        with self._answers, self._process:
            self._process.kill()


class _Fork:
    def __init__(self, server: _Server, pid: int) -> None:
        self.pid = pid
        self._server = server
        self._status: int | None = None

    def wait(self, timeout: float | None = None) -> int:
        if self._status is None:
            self._status = int(self._server.answer(timeout)[1])
        return self._status
