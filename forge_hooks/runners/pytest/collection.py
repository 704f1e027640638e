"""pytest's settings, from whichever file holds them, and what they make it collect."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from functools import cached_property
from posixpath import basename, dirname, join

from forge_hooks.core.errors import BadInput
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import matches
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode
from forge_hooks.languages.model.collection import Collection
from forge_hooks.runners import PYTEST_SETTINGS

Settings = dict[str, list[str]]
KEYS = ("addopts", "testpaths", "norecursedirs", "python_")
UNVISITED = [".*", "build", "dist", "node_modules", "venv"]
AWAITING = (
    "asyncio_mode", "asyncio-mode", "anyio_mode", "anyio_backend", "trio_mode", "mark.asyncio",
    "mark.anyio", "pytest_pyfunc_call", "pytest_pycollect_makeitem", "aiohttp.pytest_plugin",
    "pytest-aiohttp", "pytest-tornasync", "pytest-twisted", "alt-pytest-asyncio",
)  # fmt: skip
AWAITING_PLACES = ("*.toml", "*.ini", "*.cfg", "*.txt", "*conftest.py", "setup.py")
STRICT_MODE = r"\w+[_-]mode\W+strict"
SECTIONS = ("[tool.pytest", "[tool:pytest]", "[pytest]")


class PythonCollection(Collection):
    """`path` is pytest's settings file. With none, the runner may as well be unittest or Django."""

    def __init__(
        self, snapshot: Snapshot, path: str | None = None, settings: Settings | None = None
    ) -> None:
        super().__init__(snapshot)
        self._path = path
        self._prefix = join(dirname(path or ""), "")
        if settings is not None:
            self._settings = settings

    @cached_property
    def _content(self) -> bytes:
        return (self.snapshot.read(self._path) if self._path else None) or b""

    @cached_property
    def _settings(self) -> Settings:
        return read_settings(basename(self._path or ""), self._content)

    @cached_property
    def _options(self) -> str:
        return " ".join(self._settings.get("addopts", []))

    def deselects(self, mark: str) -> bool:
        chosen = re.search(r"(?:^| )-m ?(.*?)(?: -|$)", self._options)
        return chosen is not None and mark in re.findall(r"not (\w+)", chosen[1])

    def collects(self, path: str) -> bool:
        return not self.why_left_out(path)

    def declares(self, path: str) -> bool:
        # Every commit asks this, so the file is parsed only if it may have that key.
        is_set = b"python_files" in self._content and "python_files" in self._settings
        return is_set and self.collects(path)

    def why_left_out(self, path: str) -> str:
        if not self.has_test_name(path):
            return f"{basename(path)} is not the name of a test file"
        if not self.is_in_testpaths(path):
            return "the file is outside `testpaths`"
        inside = path.removeprefix(self._prefix)
        unvisited = self._settings.get("norecursedirs", UNVISITED)
        ignored = re.findall(r"--ignore(?:-glob)?[= ](\S+)", self._options)
        if matches(dirname(inside) or "-", unvisited) or matches(inside, ignored):
            return "the runner ignores that place"
        return ""

    def has_test_name(self, path: str) -> bool:
        name = basename(path)
        if path == self._included:
            return True
        if "python_files" in self._settings:
            inside = path.removeprefix(self._prefix)
            return any(_names_file(glob, inside) for glob in self._settings["python_files"])
        start = "test_" if self._path else "test"
        return name.endswith("_test.py") or (name.startswith(start) and name.endswith(".py"))

    def is_in_testpaths(self, path: str) -> bool:
        roots = self._settings.get("testpaths") or ["."]
        globs = [f"/{root.removeprefix('./')}" for root in roots]
        return "." in roots or matches(path.removeprefix(self._prefix), globs)

    def takes_function(self, name: str) -> bool:
        return _fits(name, self._settings.get("python_functions", ["test"]))

    def takes_class(self, name: str) -> bool:
        return _fits(name, self._settings.get("python_classes", ["Test"]))

    def awaits_tests(self) -> bool:
        return _awaits_tests(self.snapshot)


def around(snapshot: Snapshot, path: str) -> PythonCollection:
    return _nearest(snapshot, dirname(path))


@remembered
def _nearest(snapshot: Snapshot, folder: str) -> PythonCollection:
    """The settings of the innermost project around a folder."""
    if _candidates(snapshot, folder) or not folder:
        return PythonCollection(snapshot, settings_file(snapshot, folder))
    return _nearest(snapshot, dirname(folder))


@remembered
def _candidates(snapshot: Snapshot, folder: str) -> list[str]:
    return [name for name in PYTEST_SETTINGS if snapshot.holds(join(folder, name))]


def settings_file(snapshot: Snapshot, folder: str) -> str | None:
    """The path of the file in this very folder that configures pytest."""
    for name in _candidates(snapshot, folder):
        path = join(folder, name)
        lines = decode(snapshot.read(path) or b"").splitlines()
        if "pytest" in name or any(line.lstrip().startswith(SECTIONS) for line in lines):
            return path
    return None


@remembered
def _awaits_tests(snapshot: Snapshot) -> bool:
    paths = snapshot.grep(AWAITING, AWAITING_PLACES)
    texts = (re.sub(STRICT_MODE, "", decode(snapshot.read(path) or b"")) for path in paths)
    return any(word in text for text in texts for word in AWAITING)


def _fits(name: str, patterns: list[str]) -> bool:
    return any(name.startswith(glob) or fnmatchcase(name, glob) for glob in patterns)


def _names_file(glob: str, path: str) -> bool:
    if "/" in glob:
        return fnmatchcase(f"/{path}", f"*/{glob}")
    return fnmatchcase(basename(path), glob)


def read_settings(name: str, content: bytes) -> Settings:
    """Nothing when the file is damaged: pytest then refuses to start."""
    if not re.search(rb"addopts|testpaths|norecursedirs|python_[fc]", content):
        return {}
    try:
        table = _toml(name, content) if name.endswith(".toml") else _ini(name, content)
        return {key: _words(value) for key, value in table.items() if key.startswith(KEYS)}
    except (BadInput, ValueError, TypeError, AttributeError):
        return {}


def _words(value: object) -> list[str]:
    import shlex

    return list(map(str, value)) if isinstance(value, list) else shlex.split(str(value))


def _toml(name: str, content: bytes) -> dict[str, object]:
    from forge_hooks.core.documents import load_toml

    document = load_toml(content, name)
    table = document.get("tool", document).get("pytest", {})
    return dict(table.get("ini_options", table))


def _ini(name: str, content: bytes) -> dict[str, object]:
    from forge_hooks.core.documents import load_ini

    sections = load_ini(content, name)
    return dict(sections.get("pytest") or sections.get("tool:pytest", {}))
