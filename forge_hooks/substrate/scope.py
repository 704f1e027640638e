"""Which of a task's files can be worked on apart, and which unnamed files go with them."""

from __future__ import annotations

import os

from forge_hooks.atlas.history import co_changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment

COUPLED = 0.4  # the share of a file's commits that makes another its companion


def run(task: Assignment) -> results.Scope:
    if not task.paths:
        return {"clusters": [], "coupled": []}
    users = [path for path in task.radius if task.hops[path] <= 1]
    return _scope(task.atlas, task.paths, dict.fromkeys(users, "it uses what the task edits"))


def of_files(atlas: Atlas, names: list[str]) -> results.Scope:
    """The scope of files, folders or definitions. Raises `BadInput` for one that is absent."""
    from forge_hooks.atlas.targets import find_targets, from_root

    found = []
    for given in names:
        # The slash keeps the folder `cart` from being taken for a function `cart`.
        name = os.path.join(given, "") if os.path.isdir(given) else given
        files = atlas.files_named(from_root(atlas, name))
        found += files or [symbol.path for symbol in find_targets(atlas, name)]
    paths = list(dict.fromkeys(found))
    users = {user: f"it imports {path}" for path in paths for user in atlas.importers_of(path)}
    return _scope(atlas, paths, users)


def companions(atlas: Atlas, paths: Iterable[str]) -> dict[str, float]:
    """The files that usually change with these, each with its share of their commits."""
    shares = co_changes(atlas.repo, set(paths)).items()
    return {path: n for path, n in shares if n >= COUPLED and path in atlas.index.entries}


def _scope(atlas: Atlas, paths: list[str], users: dict[str, str]) -> results.Scope:
    history = {path: companions(atlas, [path]) for path in paths}
    coupled = {
        other: f"it changed in {share:.0%} of the recent commits to {path}"
        for path, others in history.items()
        for other, share in others.items()
    }
    coupled |= {path: why for path, why in users.items() if path not in coupled}
    ties = {path: {*history[path], *atlas.imports_of(path)} for path in paths if len(paths) > 1}
    return {
        "clusters": _clusters(paths, ties),
        "coupled": [
            {"path": path, "why": why} for path, why in coupled.items() if path not in paths
        ],
    }


def _clusters(paths: list[str], ties: dict[str, set[str]]) -> list[list[str]]:
    """The paths in connected groups. `ties` has each path's imports and companions."""
    clusters: list[list[str]] = []
    for path in paths:
        joined = [c for c in clusters if any(path in ties[p] or p in ties[path] for p in c)]
        clusters = [cluster for cluster in clusters if cluster not in joined]
        clusters.append(sorted([path, *(member for cluster in joined for member in cluster)]))
    return sorted(clusters)
