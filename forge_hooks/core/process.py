"""Child processes that start at once and are read later, so that they overlap our own work."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection, Iterator, Mapping, Sequence
from threading import Thread

from forge_hooks.core.errors import Incomplete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CHUNK = 1 << 20
WINDOWS_ENDINGS = (".exe", ".cmd", ".bat")


def spawn(
    argv: Sequence[str], cwd: str, env: Mapping[str, str] | None = None, **options: Any
) -> subprocess.Popen[bytes]:
    """A stream that `options` does not name is closed. A failure to start is `Incomplete`."""
    for stream in ("stdin", "stdout", "stderr"):
        options.setdefault(stream, subprocess.DEVNULL)
    if os.name == "nt":
        argv = [_windows_program(argv[0], cwd, env), *argv[1:]]
    try:
        return subprocess.Popen(argv, cwd=cwd, env=env, **options)
    except OSError as error:
        is_absent = isinstance(error, FileNotFoundError)
        cause = f"{error.filename} was not found" if is_absent else error.strerror
        raise Incomplete(f"cannot run {os.path.basename(argv[0])}: {cause}") from None


def _windows_program(name: str, cwd: str, env: Mapping[str, str] | None) -> str:
    """The file to start. Windows itself would miss `npm.cmd`, and try a repository's `git.exe`."""
    folders = [cwd] if os.path.dirname(name) else os.get_exec_path(env)
    endings = [""] if name.lower().endswith(WINDOWS_ENDINGS) else WINDOWS_ENDINGS
    files = (os.path.join(folder, name + ending) for folder in folders for ending in endings)
    found = next(filter(os.path.isfile, files), None)
    if not found:
        raise Incomplete(f"cannot run {os.path.basename(name)}: {name} was not found")
    return found


class Child:
    """A running program. A missing one, a timeout and a bad exit status are all `Incomplete`."""

    def __init__(
        self,
        argv: Sequence[str],
        cwd: str,
        *,
        env: Mapping[str, str] | None = None,
        feed: bytes | None = None,
        ok: Collection[int] = (0,),
    ) -> None:
        self.name = os.path.basename(argv[0])
        self.feed = feed
        self.ok = ok
        pipe = subprocess.PIPE
        stdin = subprocess.DEVNULL if feed is None else pipe
        self.process = spawn(argv, cwd, env, stdin=stdin, stdout=pipe, stderr=pipe)

    def output(self, timeout: float | None = None) -> bytes:
        """Wait for the end and return all of the standard output."""
        try:
            output, complaint = self.process.communicate(self.feed, timeout)
        except subprocess.TimeoutExpired:
            self.stop()
            raise Incomplete(f"{self.name} did not finish in {timeout:g} s") from None
        self._check(complaint)
        return output

    def chunks(self) -> Iterator[bytes]:
        """The standard output as it comes, for output of any size. Leaving early ends the child."""
        out = self.process.stdout
        err = self.process.stderr
        complaint = list[bytes]()
        assert out and err
        # A child with many warnings would never end if nobody read them.
        listener = Thread(target=lambda: complaint.append(err.read()), daemon=True)
        listener.start()
        try:
            while chunk := out.read(CHUNK):
                yield chunk
            self.process.wait()
        finally:
            self.process.kill()
            listener.join()
            self.stop()
        self._check(complaint[0])

    def stop(self) -> None:
        with self.process:
            self.process.kill()

    def _check(self, complaint: bytes) -> None:
        status = self.process.returncode
        if status not in self.ok:
            raise failure(self.name, status, complaint.decode(errors="replace"))


def failure(program: str, status: int, complaint: str) -> Incomplete:
    """The error for a bad exit status, with the line that best explains it."""
    lines = complaint.strip().splitlines()
    fatal = [line for line in lines if line.startswith(("fatal:", "error:"))]
    cause = (fatal or lines[-1:] or [f"exit status {status}"])[0]
    return Incomplete(f"{program} failed: {cause}")


def launch_detached(argv: Sequence[str], cwd: str, env: Mapping[str, str] | None = None) -> None:
    """Start a program that outlives us and holds none of the host's pipes open."""
    spawn(argv, cwd, env, start_new_session=True)
