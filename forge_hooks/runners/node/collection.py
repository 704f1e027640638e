"""Which files hold JavaScript tests, by the tool that the nearest package's `test` script calls."""

from __future__ import annotations

import re
from functools import cached_property
from posixpath import basename, dirname, join

from forge_hooks.core.documents import load_object
from forge_hooks.core.errors import BadInput
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import TEST_FOLDERS, is_named
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.model.collection import Collection
from forge_hooks.runners import NODE_SETTINGS
from forge_hooks.runners.node.scripts import NODE_TEST

NODE_TEST_NAMES = ("*-test", "test-*", "test")  # beyond the names that every tool takes
# The folders all of whose files a tool takes. Mocha, AVA, tap and Node take any of these.
WHOLE_FOLDERS = {"jest": ("__tests__",), "vitest": (), "bun": ()}
ANY_TOOLS_FOLDERS = ("test", "tests", "__tests__")
NAMING_KEYS = ("testMatch", "include", "spec", "files")
SETTINGS_SUFFIXES = ("js", "cjs", "mjs", "ts", "cts", "mts", "json", "jsonc", "yml", "yaml")


class NodeCollection(Collection):
    """`folder` is that of the package."""

    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        super().__init__(snapshot)
        self._folder = folder

    def collects(self, path: str) -> bool:
        if super().collects(path) or self.declares(path):
            return True
        parent = basename(dirname(path))
        return parent in ANY_TOOLS_FOLDERS and parent in self._whole_folders

    def declares(self, path: str) -> bool:
        if is_named(path, NODE_TEST_NAMES) and re.search(
            NODE_TEST, "\n".join(self._scripts.values())
        ):
            return True
        if not (self._globs or self._expressions):
            return False
        from forge_hooks.runners.limits import covers, search

        inside = path.removeprefix(join(self._folder, ""))
        by_expression = any(search(expression, f"/{inside}") for expression in self._expressions)
        return by_expression or any(covers(glob, inside) for glob in self._globs)

    def why_left_out(self, path: str) -> str:
        """Below a test folder a script may well be told to look, as by `mocha --recursive`."""
        folders = {*TEST_FOLDERS, *JAVASCRIPT.test_folders}
        if self.collects(path) or not folders.isdisjoint(path.lower().split("/")[:-1]):
            return ""
        return "the file does not have the name of a test file"

    @cached_property
    def _package(self) -> bytes:
        return self.snapshot.read(join(self._folder, "package.json")) or b""

    @cached_property
    def _scripts(self) -> dict[str, str]:
        try:
            scripts = load_object(self._package, "package.json").get("scripts")
        except BadInput:
            return {}
        return (
            {name: str(body) for name, body in scripts.items()} if isinstance(scripts, dict) else {}
        )

    @cached_property
    def _whole_folders(self) -> tuple[str, ...]:
        from forge_hooks.runners.node.settings import tool_of

        return WHOLE_FOLDERS.get(tool_of(self._scripts.get("test", "")), ANY_TOOLS_FOLDERS)

    @cached_property
    def _globs(self) -> list[str]:
        return [text for key, text in self._texts if key in NAMING_KEYS and text[:1] not in "!"]

    @cached_property
    def _expressions(self) -> list[str]:
        return [text for key, text in self._texts if key == "testRegex"]

    @cached_property
    def _texts(self) -> list[tuple[str, str]]:
        """Each text that the package's test settings give, with its key."""
        from forge_hooks.runners.node.settings import values_in

        names = (start + ending for start in NODE_SETTINGS for ending in SETTINGS_SUFFIXES)
        paths = (join(self._folder, name) for name in ("package.json", *names))
        texts = []
        for path in filter(self.snapshot.holds, paths):
            try:
                values = list(values_in(path, self.snapshot.read(path) or b""))
            except BadInput:  # the tool will not start either
                continue
            for key, value in values:
                items = value if isinstance(value, list) else [value]
                texts += [(key, item) for item in items if isinstance(item, str)]
        return texts


def around(snapshot: Snapshot, path: str) -> NodeCollection:
    return _nearest(snapshot, dirname(path))


@remembered
def _nearest(snapshot: Snapshot, folder: str) -> NodeCollection:
    if not folder or snapshot.holds(join(folder, "package.json")):
        return NodeCollection(snapshot, folder)
    return _nearest(snapshot, dirname(folder))
