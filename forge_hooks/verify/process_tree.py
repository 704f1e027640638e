"""A program with everything that it starts, which ends when we do, even by `kill -9`."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

from forge_hooks.core.process import spawn

GRACE = 2.0  # seconds between asking a program to end and killing it
# Its input closes when we end, however we end.
WATCHDOG = 'read group || exit; read _; kill -s KILL -- "-$group"'


class Leader(Protocol):
    """The first process of a tree, started with the options in `AS_LEADER`."""

    pid: int

    def wait(self, timeout: float | None = None) -> int: ...


AS_LEADER: dict[str, Any]

if sys.platform == "win32":
    import psutil
    import win32api
    import win32con
    import win32job

    # Suspended, so that it starts nothing before it is in the job.
    AS_LEADER = {"creationflags": win32con.CREATE_SUSPENDED}

    @contextmanager
    def ended_with_us(start: Callable[[], Leader]) -> Iterator[Leader]:
        """The tree is a job object, which Windows ends when our handle to it closes."""
        job = win32job.CreateJobObject(None, "")
        kind = win32job.JobObjectExtendedLimitInformation
        limits = win32job.QueryInformationJobObject(job, kind)
        limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        win32job.SetInformationJobObject(job, kind, limits)
        leader = start()
        try:
            handle = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, leader.pid)
            win32job.AssignProcessToJobObject(job, handle)
            psutil.Process(leader.pid).resume()
            yield leader
        finally:
            job.Close()
            with suppress(psutil.Error):  # it is still there only if it never joined the job
                psutil.Process(leader.pid).kill()
            leader.wait()

else:
    AS_LEADER = {"start_new_session": True}

    @contextmanager
    def ended_with_us(start: Callable[[], Leader]) -> Iterator[Leader]:
        """The tree is a process group. The watchdog starts first, so no kill falls in between."""
        argv = ["/bin/sh", "-c", WATCHDOG]
        with spawn(argv, os.sep, stdin=subprocess.PIPE, bufsize=0, **AS_LEADER) as watchdog:
            assert watchdog.stdin
            leader = start()
            try:
                watchdog.stdin.write(b"%d\n" % leader.pid)
                yield leader
            finally:
                with suppress(OSError, subprocess.TimeoutExpired):
                    os.killpg(leader.pid, signal.SIGTERM)
                    leader.wait(GRACE)
                watchdog.stdin.close()
                leader.wait()
