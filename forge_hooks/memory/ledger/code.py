"""The state of the code that a claim is about."""

from __future__ import annotations

import os
from _blake2 import blake2s  # hashlib would load OpenSSL

from forge_hooks.core.git import Repository
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import whole_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

ABSENT = "absent"
A_FOLDER = "folder"


def digests(root: str, paths: Iterable[str]) -> dict[str, str]:
    """For each path, a value that changes with its content and is the same in every checkout."""
    disk = WorkTree(Repository(root))
    return {path: _digest(disk, path) for path in paths}


def unresolved(root: str, paths: Iterable[str]) -> list[str]:
    """The ids of what the symbols gate cannot find in these files."""
    from forge_hooks.core.change import Change
    from forge_hooks.gates import symbols

    repo = Repository(root)
    try:
        return sorted(finding.id for finding in symbols.start(Change.tree(repo, paths))().errors)
    finally:
        repo.close()


def _digest(disk: WorkTree, path: str) -> str:
    chunks = disk.chunks(path)
    if chunks is None:
        return A_FOLDER if os.path.isdir(disk.repo.path(path)) else ABSENT
    digest = blake2s(digest_size=6)
    for lines in whole_lines(chunks):
        digest.update(lines.replace(b"\r\n", b"\n"))
    return digest.hexdigest()
