"""Both graphs of the work tree, kept in `.forge/local/` and mended after each edit.

Only the definitions that an edit changed are linked again. The exception is an edit to the meaning
of a name that the linker has looked up: any link may rest on that, so all are made anew.
"""

from __future__ import annotations

from binascii import crc32
from contextlib import suppress

from forge_hooks.atlas import store
from forge_hooks.atlas.linker import look_ups_answered_by
from forge_hooks.atlas.whole.dependents import Dependents
from forge_hooks.atlas.whole.network import Network
from forge_hooks.atlas.whole.nodes import Nodes
from forge_hooks.atlas.whole.revision import GraphUpdate
from forge_hooks.core import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable
    from typing import Any

    from forge_hooks.atlas.suite import SuiteGraph

RECORD = "atlas-links.json"
FEW_EDITS = 5  # mending so few definitions again costs less than writing the record
MANIFESTS = (
    ".json",
    ".toml",
    "go.mod",
    ".config.js",
    ".config.cjs",
    ".config.mjs",
    ".config.ts",
    ".config.mts",
)


class Links:
    """`relinked` says that nothing could be reused. `before_writing` may raise."""

    def __init__(
        self, suite: SuiteGraph, before_writing: Callable[[], None] = lambda: None
    ) -> None:
        self._suite = suite
        self._index = suite.index
        self._settings = _settings(suite)
        record = state.load_record(self._index.repo.root, RECORD, store.VERSION) or {}
        revisions = self._revisions_since(record)
        self.relinked = revisions is None
        reused = {} if self.relinked else record
        self.nodes = Nodes(self._index, reused.get("nodes", ()))
        self.network = Network(suite, self.nodes, reused)
        self.dependents = Dependents(suite, self.nodes, reused)
        if self.relinked:
            self._complete(self._index.keys)
        elif revisions:
            self._mend(revisions)
        if revisions is None or sum(len(revision.edited) for revision in revisions) > FEW_EDITS:
            before_writing()
            self._save(reused.get("asked", ()))

    def _mend(self, revisions: list[GraphUpdate]) -> None:
        for revision in revisions:
            self.network.revise(revision)
            self.dependents.revise(revision)
        self._complete([revision.file.path for revision in revisions])

    def _complete(self, changed: Collection[str]) -> None:
        self.network.complete(changed)
        self.dependents.complete(changed)

    def _revisions_since(self, record: dict[str, Any]) -> list[GraphUpdate] | None:
        """None when they may have changed any link."""
        if record.get("settings") != self._settings or record["files"].keys() - self._index.keys:
            return None
        added = [path for path in self._index.keys if path not in record["files"]]
        if added and not self._are_lone_tests(added):
            return None
        revisions = [GraphUpdate(None, self._index.file(path)) for path in added]
        for path, key in record["files"].items():
            if key != self._index.keys[path]:
                old = self._index.stored(path, key.partition(".")[0])
                if not old:
                    return None
                revisions.append(GraphUpdate(old, self._index.file(path)))
        asked = set(record["asked"] if revisions else ())
        return None if any(_reaches_far(revision, asked) for revision in revisions) else revisions

    def _are_lone_tests(self, added: list[str]) -> bool:
        """Any other new file may change what an import means."""
        if not all(map(self._suite.collects, added)):
            return False
        others = map(self._index.file, self._index.keys.keys() - added)
        return set(added).isdisjoint(p for file in others for p in self._suite.linker.imports(file))

    def _save(self, asked_before: Iterable[int]) -> None:
        record = {
            "settings": self._settings,
            "files": self._index.keys,
            "asked": list({*asked_before, *map(_checksum, self._suite.linker.asked)}),
            "nodes": self.nodes.keys,
            **self.network.record(),
            **self.dependents.record(),
        }
        with suppress(OSError):  # a read-only checkout links each time
            state.save_record(self._index.repo.root, RECORD, store.VERSION, record)


def _settings(suite: SuiteGraph) -> int:
    """A checksum of the settings and manifests that decide how source files are linked."""
    manifests = sorted(item for item in suite.index.entries.items() if item[0].endswith(MANIFESTS))
    return _checksum(repr((manifests, suite.files.settings)))


def _reaches_far(revision: GraphUpdate, asked: set[int]) -> bool:
    path = revision.file.path
    if revision.reshaped and path.endswith("conftest.py"):  # each test below it starts its hooks
        return True
    names = revision.reshaped | revision.rebound
    return any(_checksum(key) in asked for n in names for key in look_ups_answered_by(path, n))


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))
