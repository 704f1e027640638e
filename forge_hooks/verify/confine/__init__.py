"""What keeps the programs of a scratch copy from harming the user.

Every copy is *protected*: its programs cannot alter what it borrows from the user, such as `.venv`.
A copy whose code we make faulty is *isolated*: they can alter nothing else, and reach no service.
"""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.process import Child
from forge_hooks.verify import temporary

LIFT = "a person can lift this with `forge config confine false`"
ISOLATION_HINT = f"confined tests reach no service and change no file outside their copy; {LIFT}"
DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx")
# Where tools write as they run. Those inside the home folder count if it cannot take a layer.
TOOL_FOLDERS = ("~", "~/.cache", "~/.cargo", "~/.gradle", "~/.m2", "~/.npm", "/tmp", "/var/tmp")
CACHE_VARIABLES = (
    "XDG_CACHE_HOME", "GOCACHE", "GOPATH", "GOMODCACHE", "GOTMPDIR", "CARGO_HOME",
    "GRADLE_USER_HOME", "npm_config_cache", "NPM_CONFIG_CACHE", "UV_CACHE_DIR",
)  # fmt: skip
PROBE_TIMEOUT = 30


@dataclass(frozen=True)
class Confinement:
    launcher: Sequence[str] = ()  # goes in front of each command
    variables: dict[str, str] = field(default_factory=dict)
    refusal: str = ""  # the error that sound code gets for a write to what the copy borrows
    lacking: str = ""  # why what the copy borrows is open to its programs, if it is


# Given the copy's own folder, what it borrows, and whether to isolate it.
Mechanism = Callable[[str, Sequence[str], bool], Confinement]


def protected(own: str, borrowed: Sequence[str]) -> Confinement:
    try:
        return _mechanism(isolate=False)(own, borrowed, False)
    except Incomplete as error:
        return Confinement(lacking=str(error))


def isolated(own: str, borrowed: Sequence[str]) -> Confinement:
    """Raises `Incomplete` where the system cannot do it."""
    return _mechanism(isolate=True)(own, borrowed, True)


def why_no_fault(trouble: str) -> str:
    """Says why no fault is planted, given what went wrong with sound code in isolation."""
    if trouble.endswith(LIFT):  # isolation itself was not to be had
        return trouble
    return (
        f"no fault was planted, since the tests do not pass confined: {trouble}; {ISOLATION_HINT}"
    )


def _mechanism(isolate: bool) -> Mechanism:
    """The first that works here."""
    causes = []
    for name, mechanism in MECHANISMS.get(sys.platform, {}).items():
        cause = _fault_of(mechanism, isolate)
        if not cause:
            return mechanism
        causes.append(f"{name}: {cause}")
    raise Incomplete(f"this system cannot confine tests ({'; '.join(causes) or sys.platform})")


@cache
def _fault_of(mechanism: Mechanism, isolate: bool) -> str:
    """Why it cannot start a program here, or nothing."""
    with temporary.folder() as own:
        command = [*mechanism(own, [], isolate).launcher, "/bin/sh", "-c", ":"]
        try:
            Child(command, own).output(PROBE_TIMEOUT)
        except Incomplete as error:
            return str(error).rpartition(" failed: ")[2]
    return ""


def namespaces(own: str, borrowed: Sequence[str], isolate: bool) -> Confinement:
    if not isolate:
        launcher = _launcher(use=["namespaces"], own=[own], layer=borrowed)
        return Confinement(launcher, refusal=os.strerror(errno.EROFS))
    # With these under a layer, a tool finds its cache as usual, and may write to it.
    usual = [*TOOL_FOLDERS, *(os.environ.get(name, "") for name in CACHE_VARIABLES)]
    folders = filter(os.path.isabs, map(os.path.expanduser, usual))
    layers = sorted({*borrowed, *map(os.path.realpath, folders)} - {os.sep})
    # Landlock stops named pipes too, and sockets that the kernel does not list.
    use = ["namespaces"] if _fault_of(landlock, False) else ["namespaces", "landlock"]
    writable = [own, "/dev", *layers]
    launcher = _launcher(use=use, own=[own], layer=layers, write=writable, isolate=[""])
    return Confinement(launcher, _temporary_variables(own))


def landlock(own: str, borrowed: Sequence[str], isolate: bool) -> Confinement:
    if not isolate:
        launcher = _launcher(use=["landlock"], write=[os.sep, own], spare=borrowed)
        return Confinement(launcher, _temporary_variables(own), os.strerror(errno.EACCES))
    launcher = _launcher(use=["landlock"], write=[own, *DEVICES], isolate=[""], offline=[""])
    return Confinement(launcher, _temporary_variables(own) | _private_caches(own))


def seatbelt(own: str, borrowed: Sequence[str], isolate: bool) -> Confinement:
    """In a profile, the last rule that matches decides."""
    denied = [os.sep] if isolate else borrowed
    parameters = [f"-DOWN={own}", *(f"-DP{n}={path}" for n, path in enumerate(denied))]
    rules = [
        "(version 1) (allow default)",
        *(f'(deny file-write* (subpath (param "P{n}")))' for n in range(len(denied))),
        '(allow file-write* (subpath (param "OWN")) (subpath "/dev/fd"))',
        *(f'(allow file-write* (literal "{device}"))' for device in DEVICES),
    ]
    variables = {}
    if isolate:
        rules.append('(deny network*) (allow network* (subpath (param "OWN")))')
        rules.append("(deny signal appleevent-send) (allow signal (target same-sandbox))")
        variables = _temporary_variables(own) | _private_caches(own)
    launcher = ["/usr/bin/sandbox-exec", *parameters, "-p", "\n".join(rules)]
    return Confinement(launcher, variables, "" if isolate else os.strerror(errno.EPERM))


MECHANISMS: dict[str, dict[str, Mechanism]] = {
    "linux": {"namespaces": namespaces, "Landlock": landlock},
    "darwin": {"Seatbelt": seatbelt},
}


def _launcher(**rules: Sequence[str]) -> list[str]:
    path = os.path.join(os.path.dirname(__file__), "launch.py")
    words = [f"{kind}={value}" for kind, values in rules.items() for value in values]
    return [sys.executable, "-I", "-S", path, *words, "--"]


def _temporary_variables(own: str) -> dict[str, str]:
    folder = os.path.join(own, temporary.FOR_PROGRAMS)
    variables = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), folder)
    if "CARGO_TARGET_DIR" in os.environ:
        variables["CARGO_TARGET_DIR"] = f"{folder}/target"
    return variables


def _private_caches(own: str) -> dict[str, str]:
    """For the tools that will not run with a cache or a `/tmp` that they cannot write."""
    folder = os.path.join(own, temporary.FOR_PROGRAMS)
    java = f'{os.environ.get("JAVA_TOOL_OPTIONS", "")} "-Djava.io.tmpdir={folder}"'
    return {
        "GOCACHE": f"{folder}/go",
        "GOTMPDIR": folder,
        "npm_config_cache": f"{folder}/npm",
        "JAVA_TOOL_OPTIONS": java.strip(),  # Java ignores TMPDIR
    }
