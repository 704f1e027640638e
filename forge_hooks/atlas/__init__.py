"""The code graph: what each file defines, imports and uses.

Files are parsed one by one (`languages`, `reading`) and stored by blob (`store`, `index`). No row
depends on a second file: references are linked as a query meets them (`linker`). `graph` answers
questions about names, and `impact` about what a change reaches.
"""

from __future__ import annotations

import os

from forge_hooks.core import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.core.git import Repository
    from forge_hooks.core.snapshot import WorkTree

STORE = "atlas.db"
NEAREST_TESTS = ("atlas-tests.json", 1)  # a record of each file's likeliest tests, and its version


def open_atlas(
    repo: Repository, *, build: bool, tree: WorkTree | None = None, preload: Iterable[str] = ()
) -> Atlas | None:
    """The graph of the work tree as it is now. Pass a `tree` that is already listed to reuse it.

    A hook passes `build=False`, and gets None when catching up would keep someone waiting.
    `preload` names the modules that it will need next.
    """
    if build:
        return built_atlas(repo, tree)
    begun = has_store(repo.root)
    if not begun and repo.is_large:
        return None
    tree = _being_listed(repo, tree)
    tree.preload(preload)
    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.atlas.index import AtlasIndex, NotBuilt

    try:
        return Atlas(AtlasIndex(tree, build=False))
    except NotBuilt:
        if begun:  # the first build is SessionStart's to launch
            refresh_in_background(repo)
        return None


def built_atlas(repo: Repository, tree: WorkTree | None = None) -> Atlas:
    """The graph of the work tree, however long that takes."""
    tree = _being_listed(repo, tree)
    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.atlas.index import AtlasIndex

    return Atlas(AtlasIndex(tree, build=True))


def refresh_in_background(repo: Repository) -> None:
    """Bring the store and `atlas.json` up to date in a detached process, unless one is at it."""
    from forge_hooks.atlas.background import launch

    launch(repo)


def has_store(root: str) -> bool:
    return os.path.exists(state.local_path(root, STORE))


def _being_listed(repo: Repository, tree: WorkTree | None) -> WorkTree:
    """Git looks at the disk while our modules load and the store opens."""
    from forge_hooks.core.snapshot import WorkTree

    tree = tree or WorkTree(repo)
    tree.start_listing()
    return tree
