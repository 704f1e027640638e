"""Confines this process with Linux's Landlock, by the rules that `launch.py` was given.

write=PATH     may be written, and nothing else may
spare=PATH     may not be written, though it lies in a folder that may
isolate=       no outside process or Unix socket can be reached, as far as the kernel can tell
offline=       no socket can be opened
"""

import ctypes
import errno
import os
import struct

CREATE_RULESET = 444
ADD_RULE = 445
RESTRICT_SELF = 446
# The versions of Landlock that learned to stop these.
TRUNCATION_SINCE = 3
SCOPES_SINCE = 6
UNIX_SOCKETS_SINCE = 9
FILE_WRITES = 1 << 1 | 1 << 14  # write, truncate
FOLDER_WRITES = 0b11_1111_1111 << 4  # remove, make and move entries of each kind
CONNECT_BY_PATH = 1 << 16
ABSTRACT_SOCKETS_AND_SIGNALS = 0b11
SET_SECCOMP = 22
NO_NEW_PRIVILEGES = 38
# Each processor's name in a seccomp filter, and its number for `socket`.
PROCESSORS = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
IO_URING_SETUP = 425  # a ring can open sockets too

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes) -> int:
    wide = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(libc, function)(*wide)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def without(path: str, exceptions: list[str]) -> list[str]:
    """The largest parts of `path` that hold no exception, since a rule can only allow."""
    if path in exceptions or os.path.islink(path):
        return []
    if not any(each.startswith(os.path.join(path, "")) for each in exceptions):
        return [path]
    entries = os.listdir(path) if os.access(path, os.R_OK) else []
    return [part for name in entries for part in without(os.path.join(path, name), exceptions)]


def allow_writes(ruleset: int, path: str) -> None:
    try:
        handle = os.open(path, os.O_PATH)
    except OSError:  # it is absent, or not this user's to reach
        return
    rights = FILE_WRITES | FOLDER_WRITES if os.path.isdir(path) else FILE_WRITES
    call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0)
    os.close(handle)


def restrict(writable: list[str], isolate: bool) -> None:
    version = call("syscall", CREATE_RULESET, 0, 0, 1)
    if version < TRUNCATION_SINCE:
        raise OSError(errno.ENOSYS, "it needs Linux 6.2")
    handled = FILE_WRITES | FOLDER_WRITES
    if isolate and version >= UNIX_SOCKETS_SINCE:
        handled |= CONNECT_BY_PATH
    scopes = ABSTRACT_SOCKETS_AND_SIGNALS if isolate and version >= SCOPES_SINCE else 0
    attributes = struct.pack("3Q", handled, 0, scopes)
    ruleset = call("syscall", CREATE_RULESET, attributes, len(attributes), 0)
    for path in writable:
        allow_writes(ruleset, path)
    call("prctl", NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    call("syscall", RESTRICT_SELF, ruleset, 0)


def forbid_sockets() -> None:
    """Landlock knows ports and not hosts, so a seccomp filter refuses every new socket."""
    if os.uname().machine not in PROCESSORS:
        raise OSError(errno.ENOSYS, "it cannot close the network on this processor")
    processor, socket = PROCESSORS[os.uname().machine]
    load = 0x20
    jump_if_equal = 0x15
    answer = 0x06
    steps = (  # an operation, the steps to skip if true and if false, and an operand
        (load, 0, 0, 4),
        (jump_if_equal, 0, 4, processor),
        (load, 0, 0, 0),
        (jump_if_equal, 2, 0, socket),
        (jump_if_equal, 1, 0, IO_URING_SETUP),
        (answer, 0, 0, 0x7FFF0000),  # allow
        (answer, 0, 0, 0x00050000 | errno.EACCES),
    )
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    call("prctl", SET_SECCOMP, 2, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0)


def apply(rules: dict[str, list[str]]) -> None:
    spared = rules.get("spare", [])
    writable = [part for path in rules["write"] for part in without(path, spared)]
    restrict(writable, isolate="isolate" in rules)
    if "offline" in rules:
        forbid_sockets()
