"""The `.forge/` folder: atomic writes, locks, and the untracked part that is safe to delete."""

from __future__ import annotations

import os
import sys

from forge_hooks.core.errors import BadInput
from forge_hooks.core.root import is_behind_link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from contextlib import AbstractContextManager
    from typing import Any

FOLDER = ".forge"
LOCAL = ".forge/local"
RESULTS = "results-1.sqlite"  # under `local/`: each test's results, with the format's version
RUNS = "runs"  # under `local/`: where test runners leave their recordings, to be taken in
SHARED = (
    ".gitattributes", "config.json", "waivers.json", "spec-lock.json", "design.json", "ledger",
    "CONTEXT.md", "adr", "retro", "followups.md", "codebase", "branch",
)  # fmt: skip
# It ignores itself too, so that `git status` is the same after any gate has run.
IGNORE_RULES = "/*\n" + "".join(f"!/{name}\n" for name in SHARED) + "*.tmp\n"


def write_atomically(path: str, content: bytes, mode: int | None = None) -> None:
    """A reader sees the old file or the new one, whatever kills us. The file's mode is kept."""
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb") as file:
            file.write(content)
        if mode is not None or os.path.exists(path):
            os.chmod(draft, os.stat(path).st_mode if mode is None else mode)
        os.replace(draft, path)
    except BaseException as error:
        if os.path.exists(draft):
            os.remove(draft)
        if isinstance(error, OSError):
            error.filename = path
        raise


def prepare(root: str, path: str) -> str:
    """The full name of `path` in `.forge/`, with its folder made and the ignore rules in place."""
    full = os.path.join(root, path)
    folder = os.path.dirname(full)
    # A cloned repository can hold a link that would lead our writes elsewhere.
    if is_behind_link(os.path.join(os.path.realpath(root), os.path.dirname(path))):
        raise BadInput(f"{path} lies behind a symbolic link; forge writes only inside {FOLDER}/")
    if not os.path.isdir(folder):
        _clear_the_way(root, os.path.dirname(path))
    for name, rules in ((FOLDER, IGNORE_RULES), (LOCAL, "*\n")):
        if path.startswith(f"{name}/") and not os.path.lexists(f"{root}/{name}/.gitignore"):
            write_atomically(f"{root}/{name}/.gitignore", rules.encode())
    os.makedirs(folder, exist_ok=True)
    return full


def _clear_the_way(root: str, folder: str) -> None:
    """Remove a file that stands where `local/` or one of its folders belongs."""
    from contextlib import suppress

    while f"{folder}/".startswith(f"{LOCAL}/"):
        with suppress(OSError):  # most often it is absent, or a folder
            os.remove(os.path.join(root, folder))
        folder = os.path.dirname(folder)


def prepare_file(root: str, path: str) -> str:
    """As `prepare`, and a folder in the file's place goes if it is empty or only a cache."""
    full = prepare(root, path)
    if os.path.isdir(full) and not os.path.islink(full):
        from shutil import rmtree

        (rmtree if path.startswith(f"{LOCAL}/") else os.rmdir)(full)
    return full


def write(root: str, path: str, content: bytes) -> None:
    write_atomically(prepare_file(root, path), content)


def read(root: str, path: str) -> bytes | None:
    try:
        with open(os.path.join(root, path), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def local_path(root: str, name: str) -> str:
    return os.path.join(root, LOCAL, name)


def recordings(root: str) -> list[str]:
    """The full name of each recording that waits to be taken in."""
    folder = local_path(root, RUNS)
    names = os.listdir(folder) if os.path.isdir(folder) else ()
    ours = (name for name in names if name.endswith(".recording") or name.startswith("node-"))
    return [os.path.join(folder, name) for name in ours]


def has_results(root: str) -> bool:
    """Whether any test's result was ever kept in this work tree."""
    return os.path.isfile(local_path(root, RESULTS))


def read_local(root: str, name: str) -> bytes | None:
    """None for whatever cannot be read, since it can all be made again."""
    try:
        return read(root, f"{LOCAL}/{name}")
    except OSError:
        return None


def write_local(root: str, name: str, content: bytes) -> None:
    write(root, f"{LOCAL}/{name}", content)


def save_record(root: str, name: str, version: int, record: Mapping[str, object]) -> None:
    """Store a JSON object under `local/`."""
    import json

    fields = json.dumps({"version": version, **record}).encode().removeprefix(b"{")
    write_local(root, name, _sealed(fields))


def load_record(root: str, name: str, version: int) -> dict[str, Any] | None:
    """What `save_record` stored. One that is absent, damaged or of another version is None."""
    content = read_local(root, name)
    if not content or content != _sealed(fields := content.partition(b",")[2]):
        return None
    import json

    record: dict[str, Any] = json.loads(b"{" + fields)
    return record if record.pop("version") == version else None


def _sealed(fields: bytes) -> bytes:
    """With a checksum as the first field, so that no reader has to doubt a record's shape."""
    from binascii import crc32

    return b'{"check": %d,%b' % (crc32(fields), fields)


def lock(root: str, name: str) -> AbstractContextManager[object]:
    """Keep other processes out of a read-change-write, until the end of the `with`."""
    path = prepare_file(root, f"{LOCAL}/locks/{name}")
    if sys.platform == "win32":  # elsewhere its import would cost five interpreter starts
        from filelock import FileLock

        return FileLock(path)
    import fcntl

    file = open(path, "ab")  # noqa: SIM115 - closing it is what ends the lock
    fcntl.flock(file, fcntl.LOCK_EX)
    return file
