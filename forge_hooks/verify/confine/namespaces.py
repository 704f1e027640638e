"""Confines this process with Linux namespaces, by the rules that `launch.py` was given.

own=PATH       may be written
layer=PATH     seems writable, but what is written there is thrown away
isolate=       all else is read-only, and no outside process or socket can be reached
"""

import ctypes
import os
import stat
import struct

NEW_MOUNTS = 1 << 17
NEW_IPC = 1 << 27
NEW_USER = 1 << 28
NEW_PIDS = 1 << 29
NEW_NETWORK = 1 << 30
BIND = 1 << 12
RECURSIVE = 1 << 14
PRIVATE = 1 << 18
READ_ONLY = 1
NO_DEVICES = 4
MOUNT_SETATTR = 442
AT_FDCWD = -100
AT_RECURSIVE = 0x8000
SET_PARENT_DEATH_SIGNAL = 1
DROP_CAPABILITY = 24
NO_NEW_PRIVILEGES = 38
SIGKILL = 9
# Root keeps its rights over files and its own processes, and that of binding a low port.
KEPT_CAPABILITIES = (0, 1, 3, 4, 5, 6, 7, 10)
DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")

libc = ctypes.CDLL(None, use_errno=True)


def checked(result: int, action: str) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{action}: {os.strerror(ctypes.get_errno())}")
    return result


def mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    names = map(os.fsencode, (source, target, kind))
    checked(libc.mount(*names, ctypes.c_ulong(flags), options.encode()), f"mount {target}")


def set_flags(path: str, add: int = 0, remove: int = 0, depth: int = 0) -> None:
    change = struct.pack("4Q", add, remove, 0, 0)
    size = ctypes.c_size_t(len(change))
    result = libc.syscall(MOUNT_SETATTR, AT_FDCWD, os.fsencode(path), depth, change, size)
    checked(result, f"remount {path}")


def pinned(path: str) -> str:
    """A name for what is at `path` now, which outlasts a mount over it."""
    return f"/proc/self/fd/{os.open(path, os.O_PATH)}"


def write(path: str, text: str) -> None:
    with open(path, "w") as file:
        file.write(text)


def enter(namespaces: int) -> None:
    """Root needs no user namespace, in which it would lose its rights over others' files."""
    user = os.geteuid()
    group = os.getegid()
    if libc.unshare(namespaces) < 0:
        checked(libc.unshare(namespaces | NEW_USER), "user namespace")
        write("/proc/self/setgroups", "deny")
        write("/proc/self/uid_map", f"{user} {user} 1")
        write("/proc/self/gid_map", f"{group} {group} 1")
    mount("none", "/", flags=RECURSIVE | PRIVATE)  # or the mounts below would reach the host


def add_layer(path: str, store: str) -> bool:
    """Whether writes to the folder now go to `store`."""
    os.makedirs(f"{store}/work")
    os.mkdir(f"{store}/upper")
    os.chmod(f"{store}/upper", stat.S_IMODE(os.stat(path).st_mode))
    options = f"lowerdir=.,upperdir={store}/upper,workdir={store}/work,userxattr"
    try:
        os.chdir(path)  # its name may hold a comma
        mount("overlay", path, "overlay", options=options)
    except OSError:  # a single file, or a file system that takes no layer
        return False
    return True


def add_layers(paths: list[str], spare_folder: str) -> None:
    """What is written lives in memory. A path that cannot take a layer is made read-only."""
    mounts = mount_points()
    mount("tmpfs", spare_folder, "tmpfs")
    store = pinned(spare_folder)
    covered: tuple[str, ...] = ()
    for number, path in enumerate(sorted(paths)):
        if not os.path.exists(path) or path.startswith(covered):
            continue
        # A layer over a home folder would hide the project that is mounted inside it.
        holds_mount = any(point.startswith(f"{path}/") for point in mounts)
        if not holds_mount and add_layer(path, f"{store}/{number}"):
            covered += (f"{path}/",)
        else:
            mount(path, path, flags=BIND | RECURSIVE)
            set_flags(path, add=READ_ONLY, depth=AT_RECURSIVE)


def listed(table: str, column: int) -> list[str]:
    """Each row of a table in /proc, from this column on."""
    with open(table, "rb") as rows:
        cells = (row.rstrip(b"\n").split(None, column)[column:] for row in rows)
        return [os.fsdecode(cell[0]) for cell in cells if cell]


def mount_points() -> list[str]:
    rows = listed("/proc/self/mountinfo", 4)
    return [row.partition(" ")[0].replace("\\040", " ") for row in rows]


def service_sockets() -> list[str]:
    """Paths that may be sockets. A container gets Docker's as a mount, which is not listed."""
    paths = {*listed("/proc/net/unix", 7), *mount_points()}
    return [path for path in paths if path.startswith("/")]


def cover_sockets(paths: list[str], own: str) -> None:
    """A read-only mount does not stop a connection."""
    for path in paths:
        try:
            is_socket = stat.S_ISSOCK(os.stat(path).st_mode)
        except OSError:
            continue
        if is_socket and not path.startswith(f"{own}/"):
            mount(os.devnull, path, flags=BIND)


def add_devices() -> None:
    for device in filter(os.path.exists, DEVICES):
        mount(device, device, flags=BIND)
        set_flags(device, remove=NO_DEVICES)
    if os.path.isdir("/dev/shm"):
        mount("tmpfs", "/dev/shm", "tmpfs")
    if os.path.isdir("/dev/pts"):
        mount("devpts", "/dev/pts", "devpts", options="newinstance,ptmxmode=0666")
        mount("/dev/pts/ptmx", "/dev/ptmx", flags=BIND)


def start_loopback() -> None:
    internet = 2
    datagram = 2
    set_interface_flags = 0x8914
    up = 1
    handle = checked(libc.socket(internet, datagram, 0), "socket")
    checked(libc.ioctl(handle, set_interface_flags, struct.pack("16sH22x", b"lo", up)), "loopback")
    os.close(handle)


def continue_in_child() -> None:
    """Only the child returns. The parent collects orphans, and ends as the child does."""
    child = os.fork()
    if not child:
        libc.prctl(SET_PARENT_DEATH_SIGNAL, ctypes.c_ulong(SIGKILL))
        return
    while True:
        ended, status = os.wait()
        if ended == child:
            code = os.waitstatus_to_exitcode(status)
            os._exit(code if code >= 0 else 128 - code)


def drop_privileges() -> None:
    for capability in set(range(64)).difference(KEPT_CAPABILITIES):
        libc.prctl(DROP_CAPABILITY, ctypes.c_ulong(capability))  # fails for one that is unknown
    checked(libc.prctl(NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0))), "prctl")


def protect(own: str, layers: list[str]) -> None:
    enter(NEW_MOUNTS)
    real = pinned(own)
    add_layers(layers, own)
    mount(real, own, flags=BIND)


def isolate(own: str, layers: list[str]) -> None:
    sockets = service_sockets()
    enter(NEW_MOUNTS | NEW_IPC | NEW_PIDS | NEW_NETWORK)
    start_loopback()
    continue_in_child()  # as process 1, whose end ends all the others
    real = pinned(own)
    set_flags("/", add=READ_ONLY | NO_DEVICES, depth=AT_RECURSIVE)
    add_devices()
    add_layers(layers, own)
    mount(real, own, flags=BIND)
    set_flags(own, remove=READ_ONLY)
    cover_sockets(sockets, own)
    mount("proc", "/proc", "proc", READ_ONLY)
    drop_privileges()
    continue_in_child()  # process 1 is deaf to most signals, so the program must not be it


def apply(rules: dict[str, list[str]]) -> None:
    [own] = rules["own"]
    folder = os.getcwd()
    confine = isolate if "isolate" in rules else protect
    confine(own, rules.get("layer", []))
    os.chdir(folder)  # into the new mount
