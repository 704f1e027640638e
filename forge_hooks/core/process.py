"""Child processes that start at once and are read later, so that they overlap our own work."""

from __future__ import annotations

import os
from _thread import allocate_lock, start_new_thread
from io import BufferedReader, FileIO

from forge_hooks.core.errors import Incomplete

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    import subprocess
    from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
    from typing import Any
else:
    import _signal as signal  # `signal` builds three enums

CHUNK = 1 << 20
SURELY_FITS = 512  # bytes, in a pipe that nobody reads yet
WINDOWS_ENDINGS = (".exe", ".cmd", ".bat")


def spawn(
    argv: Sequence[str], cwd: str, env: Mapping[str, str] | None = None, **options: Any
) -> subprocess.Popen[bytes]:
    """A stream that `options` does not name is closed. A failure to start is `Incomplete`."""
    import subprocess

    for stream in ("stdin", "stdout", "stderr"):
        options.setdefault(stream, subprocess.DEVNULL)
    if os.name == "nt":
        argv = [_windows_program(argv[0], cwd, env), *argv[1:]]
    try:
        return subprocess.Popen(argv, cwd=cwd, env=env, **options)
    except OSError as error:
        raise _not_started(argv[0], error) from None


def _not_started(program: str, error: OSError) -> Incomplete:
    is_absent = isinstance(error, FileNotFoundError)
    cause = f"{error.filename} was not found" if is_absent else error.strerror
    return Incomplete(f"cannot run {os.path.basename(program)}: {cause}")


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
    """A running program. A missing one, a timeout and a bad exit status are all `Incomplete`.

    A long `feed` is written once its output is asked for. An empty one lets `send` talk to it.
    """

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
        stdin, self._stdin = _pipe()
        answers, stdout = _pipe()
        self._stderr, stderr = _pipe()
        self.stdout = BufferedReader(answers)
        if feed is None or 0 < len(feed) <= SURELY_FITS:
            self._write_feed()
            self.feed = None
        with stdin, stdout, stderr:
            self.process = _start(argv, cwd, env, [stdin, stdout, stderr])

    def send(self, request: bytes) -> None:
        """Write to its standard input. If it has ended, its exit status will say why."""
        rest = memoryview(request)
        try:
            while rest:
                rest = rest[self._stdin.write(rest) :]
        except OSError:
            return

    def output(self, timeout: float | None = None) -> bytes:
        """Wait for the end and return all of the standard output."""
        if timeout is None:
            return b"".join(self.chunks())
        reading = _Background(self.output)
        if not reading.ends_within(timeout):
            self.process.kill()
            raise Incomplete(f"{self.name} did not finish in {timeout:g} s")
        return reading.result()

    def chunks(self) -> Iterator[bytes]:
        """The standard output as it comes, for output of any size. Leaving early ends the child."""
        # A child with many warnings would never end if nobody read them.
        complaint = _Background(self._read_stderr)
        if self.feed:
            _Background(self._write_feed)
        else:
            self._stdin.close()
        try:
            while chunk := self.stdout.read(CHUNK):
                yield chunk
            self.process.wait()
        finally:
            self.stop()
        status = self.process.wait()
        if status not in self.ok:
            raise failure(self.name, status, complaint.result().decode(errors="replace"))

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.stdout.close()

    def __del__(self) -> None:
        for pipe in (self._stdin, self.stdout, self._stderr):
            pipe.close()

    def _read_stderr(self) -> bytes:
        return self._stderr.readall()

    def _write_feed(self) -> bytes:
        with self._stdin:
            self.send(self.feed or b"")
        return b""


def _pipe() -> tuple[FileIO, FileIO]:
    """The end to read from, and the end to write to."""
    reading, writing = os.pipe()
    return FileIO(reading), FileIO(writing, "w")


def _start(
    argv: Sequence[str], cwd: str, env: Mapping[str, str] | None, streams: list[FileIO]
) -> subprocess.Popen[bytes] | _Spawned:
    """`posix_spawn` spares a hook the tenth of its time that `subprocess` takes to load.

    It cannot change the folder, and it looks for a program on our own PATH.
    """
    env = os.environ if env is None else env
    is_same_program = os.path.isabs(argv[0]) or env.get("PATH") == os.environ.get("PATH")
    try:
        if hasattr(os, "posix_spawnp") and is_same_program and os.path.samefile(cwd, os.curdir):
            return _Spawned(argv, env, streams)
    except OSError as error:
        raise _not_started(argv[0], error) from None
    stdin, stdout, stderr = streams
    return spawn(argv, cwd, env, stdin=stdin, stdout=stdout, stderr=stderr)


class _Spawned:
    """As much of `subprocess.Popen` as `Child` needs."""

    def __init__(self, argv: Sequence[str], env: Mapping[str, str], streams: list[FileIO]) -> None:
        self.returncode: int | None = 0  # until it has started, there is nothing to end
        wiring = [(os.POSIX_SPAWN_DUP2, stream.fileno(), n) for n, stream in enumerate(streams)]
        ignored = (signal.SIGPIPE, signal.SIGXFSZ)  # by Python, which a child must not inherit
        self.pid = os.posix_spawnp(argv[0], list(argv), env, file_actions=wiring, setsigdef=ignored)
        self.returncode = None

    def poll(self) -> int | None:
        return self._collect(os.WNOHANG)

    def wait(self) -> int:
        return self._collect(0) or 0

    def kill(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)

    def _collect(self, options: int) -> int | None:
        if self.returncode is None:
            try:
                ended, status = os.waitpid(self.pid, options)
            except ChildProcessError:  # whoever started us ignores SIGCHLD, or this is a fork
                ended, status = self.pid, 0
            if ended:
                self.returncode = os.waitstatus_to_exitcode(status)
        return self.returncode

    def __del__(self) -> None:
        self.kill()
        self.wait()


class _Background:
    """A function at work in a thread of its own. `threading` would take 2 ms to load."""

    def __init__(self, work: Callable[[], bytes]) -> None:
        self._outcome: bytes | Exception = b""
        self._running = allocate_lock()
        self._running.acquire()
        start_new_thread(self._run, (work,))

    def ends_within(self, seconds: float) -> bool:
        has_ended = self._running.acquire(timeout=max(seconds, 0))
        if has_ended:
            self._running.release()
        return has_ended

    def result(self) -> bytes:
        """Wait for what the function returns or raises."""
        with self._running:
            if isinstance(self._outcome, Exception):
                raise self._outcome
            return self._outcome

    def _run(self, work: Callable[[], bytes]) -> None:
        try:
            self._outcome = work()
        except Exception as error:
            self._outcome = error
        finally:
            self._running.release()


def failure(program: str, status: int, complaint: str) -> Incomplete:
    """The error for a bad exit status, with the line that best explains it."""
    lines = complaint.strip().splitlines()
    fatal = [line for line in lines if line.startswith(("fatal:", "error:"))]
    cause = (fatal or lines[-1:] or [f"exit status {status}"])[0]
    return Incomplete(f"{program} failed: {cause}")


def launch_detached(argv: Sequence[str], cwd: str, env: Mapping[str, str] | None = None) -> None:
    """Start a program that outlives us and holds none of the host's pipes open."""
    spawn(argv, cwd, env, start_new_session=True)
