"""What a person means by `SYMBOL`, `FILE` or `PATH::Qualified.name`."""

from __future__ import annotations

import os

from forge_hooks.core.errors import BadInput
from forge_hooks.core.root import relative_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.atlas.source import Symbol


def from_root(atlas: Atlas, target: str) -> str:
    """The target, with a path that was given from the current folder made to start at the top."""
    path, mark, name = target.strip().partition("::")
    inside = relative_to(atlas.repo.root, path) if os.path.isfile(path) else None
    return (inside or path) + mark + name


def find_targets(atlas: Atlas, target: str) -> list[Symbol]:
    """The definitions that it names. A file, a folder or a module's name gives modules."""
    target = from_root(atlas, target)
    index = atlas.index
    if target in index.keys:
        return [index.file(target).module]
    found = atlas.definitions(target)
    if found:
        return found
    files = atlas.files_named(target)
    if not files and os.path.isdir(target) and (folder := relative_to(atlas.repo.root, target)):
        files = [path for path in index.keys if folder == "." or path.startswith(f"{folder}/")]
    found = [index.file(path).module for path in files if path in index.keys]
    if found:
        return found
    if files:
        raise BadInput(f"{files[0]} is not source code that the atlas reads")
    found = atlas.modules(target)
    if found:
        return found
    raise BadInput(f"no symbol or file is named {target}{_hint(atlas, target)}")


def _hint(atlas: Atlas, target: str) -> str:
    from forge_hooks.languages import language_of

    path, _, name = target.partition("::")
    if ("/" in path or language_of(path)) and path not in atlas.index.keys:
        close = [other + (name and f"::{name}") for other in atlas.nearest_files(path)]
    else:
        close = atlas.nearest(target) or atlas.nearest(name)
    return f"; did you mean {' or '.join(close)}?" if close else ""
