"""Listing the untracked files of a large work tree without reading each of its folders.

Git can keep what each folder held, and read again only those that have changed. It keeps that in
an index. The user's is not ours to write, so this is a copy, which any later index may differ from.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from contextlib import suppress

from forge_hooks.core import state
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.git import Repository, names
from forge_hooks.core.paths import INSTALLED_FOLDERS

COPY = "folders.index"
COPIED_NAMES = "folders.names"  # the paths that the copy tracks, each ended by a NUL
# It can hold more files than the project does, and no reader of a listing needs one of them.
LEDGER = ".forge/ledger/"
SETTINGS = (
    "-c", "core.untrackedCache=true", "-c", "status.showUntrackedFiles=all",
    "-c", "core.preloadIndex=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=",
    "-c", f"core.hooksPath={os.devnull}",
)  # fmt: skip
STATUS = (*SETTINGS, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all")


class Untracked:
    """Git at work on the files that it neither tracks nor ignores, less the ledger's."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._copied = state.read_local(repo.root, COPIED_NAMES) if is_kept(repo) else None
        if self._copied:
            self.child = _with_index(repo, state.local_path(repo.root, COPY)).start(*STATUS)
        else:
            self.child = repo.start_untracked(exclude=f"/{LEDGER}")

    def paths(self, tracked: Collection[str]) -> list[str]:
        """Wait for them. `tracked` are the paths of the user's index."""
        if not self._copied:
            return names(self.child.output())
        # The copy hides a file that it still tracks, as after `git rm --cached`.
        is_same = self._copied == _listing(tracked)
        dropped = () if is_same else set(names(self._copied)).difference(tracked)
        if not any(os.path.lexists(self.repo.path(path)) for path in dropped):
            with suppress(Incomplete):  # the copy is damaged
                found = _new_files(self.child.output())
                if not any(map(_is_repository, found)):
                    return [p for p in found if p not in tracked and not _is_left_out(p)]
        return names(self.repo.start_untracked(exclude=f"/{LEDGER}").output())


def is_kept(repo: Repository) -> bool:
    return os.path.isfile(state.local_path(repo.root, COPY))


def keep_folders(repo: Repository) -> None:
    """Make the copy anew, where it pays. It takes as long as two listings."""
    with suppress(OSError, Incomplete):  # without it, git reads every folder
        path = state.prepare_file(repo.root, f"{state.LOCAL}/{COPY}")
        draft = f"{path}.{os.urandom(4).hex()}.tmp"
        try:
            if repo.is_large and _can_trust_folder_times(repo, draft) and _make_copy(repo, draft):
                os.replace(draft, path)
            else:
                os.remove(path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(draft)


def _can_trust_folder_times(repo: Repository, probe: str) -> bool:
    """Whether a new file changes its folder's time. On FAT and on some shares it does not."""
    if repo.setting("core.untrackedCache") == "false" or repo.left_out:
        return False
    folder = os.path.dirname(probe)
    os.utime(folder, (0, 0))
    before = os.stat(folder).st_mtime_ns
    with open(probe, "xb"):
        return os.stat(folder).st_mtime_ns != before


def _make_copy(repo: Repository, draft: str) -> bool:
    """False if `status` would have to read folders that a plain listing passes by."""
    from shutil import copy2

    began = os.stat(draft).st_mtime_ns
    copy2(os.path.join(repo.git_dir, "index"), draft)
    copy = _with_index(repo, draft)
    copy.env["GIT_OPTIONAL_LOCKS"] = "1"
    # Edits are another listing's job, so git may take every file on trust but the ignore rules.
    tracked = copy.tracked()
    rules = [path for path in tracked if f"/{path}".endswith("/.gitignore")]
    update = (*SETTINGS, "update-index", "-q", "--unmerged")
    copy.git("-c", "core.ignoreStat=true", *update, "--really-refresh", ok=(0, 1))
    copy.git(*update, "--no-assume-unchanged", "-z", "--stdin", feed=_listing(rules))
    found = _new_files(copy.git(*STATUS))
    # Git doubts a folder that is as new as the index. One may have changed while it was read.
    os.utime(draft, ns=(began, began))
    listing = _listing(path for path in tracked if not path.startswith(LEDGER))
    state.write_local(repo.root, COPIED_NAMES, listing)
    return not any(_is_repository(path) or _is_left_out(path) for path in found)


def _listing(paths: Iterable[str]) -> bytes:
    return os.fsencode("\0".join([*paths, ""]))


def _with_index(repo: Repository, path: str) -> Repository:
    return Repository(repo.root, repo.env | {"GIT_INDEX_FILE": os.path.abspath(path)})


def _new_files(status: bytes) -> list[str]:
    return [row[3:] for row in names(status) if row.startswith("?")]


def _is_repository(path: str) -> bool:
    """Git names one inside ours as a whole, and goes on doing so after its `.git` is gone."""
    return path.endswith("/")


def _is_left_out(path: str) -> bool:
    return path.startswith(LEDGER) or any(f"/{name}/" in f"/{path}" for name in INSTALLED_FOLDERS)
