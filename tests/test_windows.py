"""Every module loads without what POSIX adds. `test_portable.py` is what runs on Windows."""

import sys

# The standard library has its own ways on Windows, so it loads before anything is taken away.
WITHOUT_POSIX = """
import asyncio, concurrent.futures.process, importlib, os, pathlib, pkgutil, select, signal, sys
import forge_hooks

for name in ("fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"):
    sys.modules[name] = None
absent = {
    os: "fork getuid killpg mkfifo nice setsid sched_getaffinity O_NOFOLLOW O_NONBLOCK WNOHANG",
    select: "poll epoll",
    signal: "SIGALRM SIGHUP SIGKILL SIGPIPE SIGQUIT alarm setitimer",
}
for module, names in absent.items():
    for name in names.split():
        vars(module).pop(name, None)
for found in pkgutil.walk_packages(forge_hooks.__path__, "forge_hooks."):
    # The MCP SDK would look for POSIX here, as this is not really Windows.
    if not found.name.endswith("__main__") and not found.name.startswith("forge_hooks.hosts.mcp."):
        importlib.import_module(found.name)
"""


def test_every_module_loads_without_posix(repo):
    done = repo.run(sys.executable, "-c", WITHOUT_POSIX)
    assert done.returncode == 0, done.stderr
