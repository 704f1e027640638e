"""`.forge/atlas.json`: the graph as plain JSON, for jq and for tools that cannot call us."""

from __future__ import annotations

import json
import os
from hashlib import sha256

from forge_hooks.atlas import NEAREST_TESTS, refresh_in_background
from forge_hooks.atlas.graph import Atlas
from forge_hooks.atlas.index import AtlasIndex, NotBuilt
from forge_hooks.atlas.store import VERSION as STORE_VERSION
from forge_hooks.atlas.suite import SuiteGraph
from forge_hooks.core import state
from forge_hooks.core.snapshot import WorkTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from forge_hooks.core.git import Repository

PATH = ".forge/atlas.json"
VERSION = 1
RECORD = "atlas-export.json"


class Summary:
    def __init__(self, files: int, definitions: int, skipped: dict[str, str]) -> None:
        self.files = files
        self.definitions = definitions
        self.skipped = skipped
        self.parsed = 0


def refresh(repo: Repository) -> None:
    """Bring the file up to date: now if that is quick, and otherwise in the background."""
    try:
        write(Atlas(AtlasIndex(WorkTree(repo), build=False)))
    except NotBuilt:
        refresh_in_background(repo)


def write(atlas: Atlas, before_writing: Callable[[], None] = lambda: None) -> Summary:
    """Write the file, unless it already describes this tree. `before_writing` may raise."""
    repo = atlas.repo
    index = atlas.index
    record = state.load_record(repo.root, RECORD, VERSION) or {}
    index.forget_old_blobs()
    tree = sha256(repr((STORE_VERSION, sorted(index.entries.items()))).encode()).hexdigest()
    if record.get("stamp") == [tree, *_written(repo)]:
        summary = Summary(*record["summary"])
    else:
        summary = Summary(len(index.keys), 0, {})
        imports: dict[str, list[str]] = {}
        masked = _masked_names(sorted(index.keys))
        document = b"".join(_document(atlas, summary, masked, imports))
        nearest = SuiteGraph(atlas).nearest_tests(imports) if repo.is_large else {}
        nearest = {masked.get(path, path): tests for path, tests in nearest.items()}
        before_writing()
        state.write(repo.root, PATH, document)
        before_writing()
        state.save_record(repo.root, *NEAREST_TESTS, {"tests": nearest})
        counts = [summary.files, summary.definitions, summary.skipped]
        record = {"stamp": [tree, *_written(repo)], "summary": counts}
        before_writing()
        state.save_record(repo.root, RECORD, VERSION, record)
    summary.parsed = index.parsed
    return summary


def _written(repo: Repository) -> list[int]:
    try:
        found = os.stat(repo.path(PATH))
    except FileNotFoundError:
        return []
    return [found.st_size, found.st_mtime_ns]


def _masked_names(paths: list[str]) -> dict[str, str]:
    """The name to show for each path that holds a secret."""
    from forge_hooks.core.secrets import mask

    together = "\n".join(paths)
    if mask(together) == together:  # one search clears most trees
        return {}
    return {path: mask(path) for path in paths}


def _document(
    atlas: Atlas, summary: Summary, masked: dict[str, str], imported: dict[str, list[str]]
) -> Iterator[bytes]:
    """One line for each file. Its definitions were encoded when it was parsed.

    `imported` is given what each file with tests imports, unless its name holds a secret.
    """
    yield b'{"version":%d,"files":[' % VERSION
    for number, path in enumerate(sorted(atlas.index.keys)):
        file = atlas.index.file(path, keep=False)
        summary.definitions += len(file.names) - 1
        if file.skipped:
            summary.skipped[masked.get(path, path)] = file.skipped
        imports = [masked.get(other, other) for other in atlas.linker.imported_paths(file)]
        if file.has_tests and masked.get(path, path) == path:
            imported[path] = imports
        about = {"path": masked.get(path, path), "language": file.language.name, "imports": imports}
        yield b",\n" if number else b"\n"
        yield json.dumps(about, separators=(",", ":"))[:-1].encode()
        yield b',"definitions":%b}' % atlas.index.read("exported", path)
    yield b"\n]}\n"
