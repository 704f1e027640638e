"""Running the repository's programs: output of bounded size, and no process left behind.

`core.process.Child` is for our own short tools, whose output we read from a pipe. A test suite may
run for minutes and start anything, so it writes to a file and leads a process tree that we end.
"""

from __future__ import annotations

import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import Event

from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.process import spawn
from forge_hooks.core.text import decode
from forge_hooks.verify.process_tree import AS_LEADER, Leader, ended_with_us

TICK = 0.05  # the longest pause between two looks at a program
LATENESS = 0.02  # the share of its time by which we may notice its end late
# Bytes.
TAIL = 16_000
LONGEST_LINE = 1 << 20
LARGEST_LOG = 100_000_000  # bytes


class Timeout(Incomplete):
    """A program was ended because its time was up."""


@dataclass
class Deadline:
    """What the runs of one command share: a progress line, a deadline and a way to call off."""

    show: Callable[[str], None] | None = None  # given the last line of output
    deadline: float = float("inf")
    cancelled: Event = field(default_factory=Event)

    def check(self) -> None:
        if self.cancelled.is_set() or time.monotonic() > self.deadline:
            raise Incomplete("the time budget ran out; the deepBudget setting raises it")

    @contextmanager
    def workers(self, count: int) -> Iterator[ThreadPoolExecutor]:
        """Threads whose programs end at once when the caller is interrupted."""
        with ThreadPoolExecutor(count) as pool:
            try:
                yield pool
            except (KeyboardInterrupt, BadInput):
                self.cancelled.set()
                raise


class Log:
    """A program's output. It goes to a file, so no size fills our memory or blocks a pipe."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._dropped_tail: str | None = None  # the end of what `trim` has dropped

    def trim(self) -> None:
        """Empty a log that has grown too large. Its program appends, and so goes on writing."""
        with suppress(FileNotFoundError):
            if os.path.getsize(self.path) > LARGEST_LOG:
                self._dropped_tail = self.tail().rpartition("\n")[0]
                os.truncate(self.path, 0)

    def lines(self) -> Iterator[str]:
        if self._dropped_tail is not None:  # a failure may have been among what was dropped
            raise Incomplete(f"it printed over {LARGEST_LOG // 10**6} MB, too much to be read")
        with open(self.path, "rb") as file:
            while line := file.readline(LONGEST_LINE):
                yield _plain(line).rstrip("\r\n")

    def tail(self) -> str:
        with open(self.path, "rb") as file:
            start = file.seek(max(0, os.path.getsize(self.path) - TAIL))
            text = _plain(file.read(TAIL))
        # Half a line could hold half a secret, which nothing would recognise.
        if start or self._dropped_tail is not None:
            text = text.partition("\n")[2]
        if self._dropped_tail and not start:
            text = f"{self._dropped_tail}\n{text}"
        return text.strip()

    def last_line(self) -> str:
        return self.tail().rpartition("\n")[2]


Start = Callable[[Sequence[str], str, Mapping[str, str], Log], Leader]


def interrupt_when_terminated() -> None:
    """Make a request to end, or a closed terminal, tidy up as Ctrl-C does."""
    for ending in signal.Signals:
        is_ending = ending.name in ("SIGTERM", "SIGHUP")  # Windows lacks the second
        if is_ending and signal.getsignal(ending) != signal.SIG_IGN:  # `nohup` keeps its effect
            signal.signal(ending, signal.default_int_handler)


def start_logged(argv: Sequence[str], cwd: str, env: Mapping[str, str], log: Log) -> Leader:
    with open(log.path, "ab") as file:
        file.truncate(0)
        return spawn(argv, cwd, env, stdout=file, stderr=file, **AS_LEADER)


def execute(
    argv: Sequence[str],
    cwd: str,
    env: Mapping[str, str],
    log: Log,
    timeout: float,
    watch: Deadline,
    start: Start = start_logged,
) -> int:
    """The program's exit status, which is negative if a signal ended it."""
    watch.check()
    began = time.monotonic()
    with ended_with_us(lambda: start(argv, cwd, env, log)) as process:
        while True:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(0)
            seconds = time.monotonic() - began
            log.trim()
            watch.check()
            if seconds > timeout:
                raise Timeout(f"it did not finish in {timeout:g} s")
            if watch.show:
                watch.show(log.last_line())
            time.sleep(min(TICK, 0.002 + seconds * LATENESS))


def _plain(output: bytes) -> str:
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", decode(output))
