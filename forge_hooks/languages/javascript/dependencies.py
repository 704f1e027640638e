"""New dependencies in package.json that are neither installed nor in the lock file."""

from __future__ import annotations

import os
import re
from posixpath import basename, dirname, join

from forge_hooks.core.paths import upward
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.javascript.well_known import PACKAGES
from forge_hooks.languages.model.dependencies import unconfirmed
from forge_hooks.languages.model.tree import FileTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.core.change import Change
    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.languages.model.candidates import Candidate

# A peer or an optional dependency may well be absent.
REQUIRED = ("dependencies", "devDependencies")
NOT_FROM_A_REGISTRY = r"(?!catalog:).*[:/]"  # `workspace:*`, `file:../a`, `owner/repository`


def candidates(change: Change) -> Iterator[Candidate]:
    for file in change.judged:
        if basename(file.path) == manifest.PACKAGE and file.content:
            yield from _in_manifest(change, file)


def _in_manifest(change: Change, file: ChangedFile) -> Iterator[Candidate]:
    old = FileTree([file.old_path], lambda _: file.old_content or b"{}")
    known = manifest.dependencies(old, file.old_path)
    package = manifest.document(FileTree([file.path], lambda _: file.content), file.path)
    new = [
        name
        for key in REQUIRED
        for name, wanted in manifest.table(package, key).items()
        if name not in known and not re.match(NOT_FROM_A_REGISTRY, str(wanted))
    ]
    if not new:
        return
    tree = FileTree(change.after.entries, change.after.read)
    folders = _installing_for(tree, dirname(file.path))
    locks = [path for path in manifest.locks_above(tree, folders[0]) if dirname(path) in folders]
    stores = [change.repo.path(join(folder, "node_modules")) for folder in folders]
    stores = list(filter(os.path.isdir, stores))
    missing_from = [*(["installed"] if stores else []), *(f"in {lock}" for lock in locks[:1])]
    for name in new if missing_from else ():
        is_installed = any(os.path.exists(join(store, name)) for store in stores)
        is_locked = any(manifest.is_locked(tree, lock, name) for lock in locks)
        if not (is_installed or is_locked or name in tree.once(manifest.own_packages)):
            yield unconfirmed(file, name, missing_from=missing_from, real={*PACKAGES, *known})


def _installing_for(tree: FileTree, folder: str) -> list[str]:
    """The folder itself, and each root of workspaces above it."""

    def is_root(above: str) -> bool:
        package = manifest.document(tree, join(above, manifest.PACKAGE)) or {}
        return "workspaces" in package or join(above, "pnpm-workspace.yaml") in tree

    return [above for above in upward(folder) if above == folder or is_root(above)]
