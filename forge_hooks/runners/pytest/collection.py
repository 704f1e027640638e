"""pytest's settings, from whichever file holds them, and what they make it collect."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from posixpath import basename

from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import matches
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode
from forge_hooks.project.suites import PYTEST_SETTINGS

Settings = dict[str, list[str]]
TEST_FILES = ["test_*.py", "*_test.py"]
SECTION = rb"(?m)^\W*\[(tool[.:])?pytest"
KEYS = ("addopts", "testpaths", "norecursedirs", "python_")
UNVISITED = [".*", "build", "dist", "node_modules", "venv"]
COLLECTING = rb"testpaths|python_(files|classes|functions)|norecursedirs|--ignore|\bnot \w"

AWAITING = (
    "asyncio_mode", "asyncio-mode", "anyio_mode", "anyio_backend", "trio_mode", "mark.asyncio",
    "mark.anyio", "pytest_pyfunc_call", "pytest_pycollect_makeitem", "aiohttp.pytest_plugin",
    "pytest-aiohttp", "pytest-tornasync", "pytest-twisted", "alt-pytest-asyncio",
)  # fmt: skip
AWAITING_PLACES = ("*.toml", "*.ini", "*.cfg", "*.txt", "*conftest.py", "setup.py")
STRICT_MODE = r"\w+[_-]mode\W+strict"


class Collection:
    """`folder` is where the settings are, with a slash at its end unless it is the root."""

    def __init__(self, settings: Settings, folder: str = "") -> None:
        self.settings, self.folder = settings, folder
        options = " ".join(settings.get("addopts", []))
        self.ignored = re.findall(r"--ignore(?:-glob)?[= ](\S+)", options)
        chosen = re.search(r"(?:^| )-m ?(.*?)(?: -|$)", options)
        self.deselected_marks = set(re.findall(r"not (\w+)", chosen[1])) if chosen else set()

    def leaves_out(self, path: str) -> str:
        """Why the file is not collected, or nothing."""
        path = path.removeprefix(self.folder)
        *folders, name = path.split("/")
        patterns = self.settings.get("python_files", TEST_FILES)
        if not any(_names_file(glob, path) for glob in patterns):
            return f"{name} is not the name of a test file"
        roots = self.settings.get("testpaths", ["."])
        if "." not in roots and not matches(path, [f"/{r.removeprefix('./')}" for r in roots]):
            return "the file is outside `testpaths`"
        unvisited = self.settings.get("norecursedirs", UNVISITED)
        if matches("/".join(folders) or "-", unvisited) or matches(path, self.ignored):
            return "the runner ignores that place"
        return ""

    def takes(self, key: str, name: str) -> bool:
        """Whether the name fits `python_classes` or `python_functions`."""
        patterns = self.settings.get(key, ["Test" if key == "python_classes" else "test"])
        return any(name.startswith(glob) or fnmatchcase(name, glob) for glob in patterns)


def _names_file(glob: str, path: str) -> bool:
    if "/" in glob:
        return fnmatchcase(f"/{path}", f"*/{glob}")
    return fnmatchcase(basename(path), glob)


def collection_for(snapshot: Snapshot, path: str) -> Collection:
    return _nearest(snapshot, path[: path.rfind("/") + 1])


@lru_cache(maxsize=64)
def _nearest(snapshot: Snapshot, folder: str) -> Collection:
    """The settings of the innermost project around a folder."""
    files = {name: text for name in PYTEST_SETTINGS if (text := snapshot.read(folder + name))}
    for name, content in files.items():
        if re.search(SECTION, content):
            settings = read_settings(name, content) if re.search(COLLECTING, content) else {}
            return Collection(settings, folder)
    if files or not folder:  # the runner may as well be unittest or Django
        return Collection({"python_files": [*TEST_FILES, "test*.py"]}, folder)
    return collection_for(snapshot, folder[:-1])


@lru_cache(maxsize=4)
def runs_coroutines(snapshot: Snapshot) -> bool:
    """Whether some setting, plugin or hook may await the tests that have no mark to ask for it."""
    paths = snapshot.grep(AWAITING, AWAITING_PLACES)
    texts = (re.sub(STRICT_MODE, "", decode(snapshot.read(path) or b"")) for path in paths)
    return any(word in text for text in texts for word in AWAITING)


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
