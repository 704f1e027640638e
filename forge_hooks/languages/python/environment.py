"""Finding a project's Python environment from files alone. No interpreter is started."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property

from forge_hooks.core.config import PATH, Config
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import upward
from forge_hooks.core.root import main_checkout
from forge_hooks.core.text import decode

USUAL_FOLDERS = (".venv", "venv", "env", ".env", ".pixi/envs/default")
TESTING_NAMES = ("py3", "3.", "test", "unit")
INTERPRETERS = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")


class Environment:
    """A virtual environment, a conda one or a plain installation."""

    def __init__(self, prefix: str, python: str | None = None) -> None:
        self.prefix = prefix
        usual = [os.path.join(prefix, name) for name in INTERPRETERS]
        self.python = python or next(filter(os.path.lexists, usual), usual[0])

    @cached_property
    def site_packages(self) -> list[str]:
        """The folders that hold installed packages, in the order that Python searches them."""
        prefixes = [self.prefix]
        if self._settings.get("include-system-site-packages", "").lower() == "true":
            prefixes.append(os.path.dirname(self._settings.get("home", "")))
        versioned = (f"{lib}/{self._library}" for lib in ("lib", "lib64", "local/lib"))
        libraries = ("Lib", *versioned, "lib/python3")
        folders = (
            os.path.realpath(f"{prefix}/{library}/{kind}-packages")
            for prefix in prefixes
            for library in libraries
            for kind in ("site", "dist")
        )
        return list(dict.fromkeys(filter(os.path.isdir, folders)))

    @cached_property
    def import_path(self) -> list[str]:
        """`site_packages`, and the folders that `.pth` files add, as editable installs do."""
        added = (
            os.path.realpath(os.path.join(folder, line))
            for folder in self.site_packages
            for name in _listing(folder)
            if name.endswith(".pth")
            for line in _lines(f"{folder}/{name}")
            if line and not line.startswith(("#", "import "))
        )
        return [*self.site_packages, *filter(os.path.isdir, added)]

    @property
    def version(self) -> tuple[int, int] | None:
        return _version_in(self._library)

    @cached_property
    def _library(self) -> str:
        """The name of the folder under `lib`, such as `python3.12`."""
        stated = self._settings.get("version") or self._settings.get("version_info", "")
        wanted = _version_in(stated) or _version_in(os.path.realpath(self.python))
        found = {_version_in(n): n for n in _listing(f"{self.prefix}/lib") if n.startswith("py")}
        if not wanted or wanted not in found:
            wanted = max(filter(None, found), default=None)
        return found.get(wanted) or stated

    @cached_property
    def _settings(self) -> dict[str, str]:
        pairs = (line.partition("=") for line in _lines(f"{self.prefix}/pyvenv.cfg"))
        return {key.strip(): value.strip() for key, _, value in pairs}


def find_environment(root: str, config: Config, folder: str = "") -> Environment | None:
    """The environment of the project in `folder`, which is relative to the repository's root."""
    chosen = config["python"]
    if chosen:
        return _named(root, chosen)
    prefixes = filter(_is_environment, _candidates(root, folder))
    return next((Environment(os.path.abspath(prefix)) for prefix in prefixes), None)


def _named(root: str, name: str) -> Environment:
    path = os.path.normpath(os.path.join(root, os.path.expanduser(name)))
    if os.path.isdir(path):
        return Environment(path)
    main = None if os.path.lexists(path) else main_checkout(root)
    if main:
        return _named(main, name)
    from shutil import which

    python = path if os.path.lexists(path) else which(name)
    if not python:
        raise BadInput(f"{PATH}: python names {name}, which does not exist")
    folder = os.path.dirname(python)
    in_subfolder = os.path.basename(folder) in ("bin", "Scripts")
    return Environment(os.path.dirname(folder) if in_subfolder else folder, python)


def _candidates(root: str, folder: str) -> Iterator[str]:
    yield from _in_tree(root, folder)
    yield from _activated()
    yield from _managed(root, folder)
    main = main_checkout(root)
    if main:  # a new worktree has none of its own
        yield from _in_tree(main, folder)
        yield from _managed(main, folder)


def _projects(root: str, folder: str) -> list[str]:
    return [os.path.normpath(os.path.join(root, above)) for above in upward(folder)]


def _in_tree(root: str, folder: str) -> Iterator[str]:
    chosen = os.environ.get("UV_PROJECT_ENVIRONMENT")
    if chosen:
        yield os.path.join(root, chosen)
    for project in _projects(root, folder):
        yield from (f"{project}/{name}" for name in USUAL_FOLDERS)


def _managed(root: str, folder: str) -> Iterator[str]:
    """The environments that a tool keeps for a project, under names of its own making."""
    for project in _projects(root, folder):
        for manager in (_poetry, _pipenv, _hatch, _tox):
            yield from manager(project)


def _activated() -> Iterator[str]:
    virtual = os.environ.get("VIRTUAL_ENV", "")
    if os.environ.get("PRE_COMMIT"):
        # The host has replaced VIRTUAL_ENV with the hook's own. The user's is still on PATH.
        own = {os.path.realpath(prefix) for prefix in (sys.prefix, virtual) if prefix}
        for prefix in map(os.path.dirname, os.get_exec_path()):
            if os.path.isfile(f"{prefix}/pyvenv.cfg") and os.path.realpath(prefix) not in own:
                yield prefix
    else:
        yield virtual
    if os.environ.get("CONDA_DEFAULT_ENV") != "base":  # active in every shell, whatever the project
        yield os.environ.get("CONDA_PREFIX", "")


def _poetry(project: str) -> Iterator[str]:
    """Poetry names an environment `NAME-HASH-pyX.Y`, after a hash of the project's folder."""
    if not os.path.exists(f"{project}/poetry.lock"):
        return
    mark = f"-{_short_hash(os.path.normcase(os.path.realpath(project)))}-py"
    usual = "~/Library/Caches" if sys.platform == "darwin" else os.getenv("XDG_CACHE_HOME")
    cache = os.getenv("POETRY_CACHE_DIR") or f"{usual or '~/.cache'}/pypoetry"
    store = os.path.expanduser(os.getenv("POETRY_VIRTUALENVS_PATH") or f"{cache}/virtualenvs")
    yield from _newest_first(f"{store}/{name}" for name in _listing(store) if mark in name)


def _pipenv(project: str) -> Iterator[str]:
    """Pipenv names one `NAME-HASH`, after a hash of the Pipfile's path."""
    pipfile = os.path.join(os.path.realpath(project), "Pipfile")
    if not os.path.exists(pipfile):
        return
    usual = "~/.virtualenvs" if sys.platform == "win32" else f"{_data_home()}/virtualenvs"
    store = os.path.expanduser(os.getenv("WORKON_HOME") or usual)
    mark = f"-{_short_hash(pipfile)}"
    yield from _newest_first(f"{store}/{name}" for name in _listing(store) if mark in name)


def _hatch(project: str) -> Iterator[str]:
    """Hatch keeps `NAME/HASH/ENVIRONMENT`, where the default one has the project's name."""
    usual = {"darwin": "~/Library/Application Support", "win32": "~/AppData/Local"}
    data = os.getenv("HATCH_DATA_DIR") or f"{usual.get(sys.platform, _data_home())}/hatch"
    store = os.path.expanduser(f"{data}/env/virtual")
    for name in _listing(store):
        home = f"{store}/{name}/{_short_hash(os.path.realpath(project))}"
        testing = (each for each in _listing(home) if each.startswith(("hatch-test", "test")))
        yield from _newest_first(f"{home}/{each}" for each in testing)
        yield f"{home}/{name}"


def _tox(project: str) -> Iterator[str]:
    """Those of tox and Nox that run tests, such as `py312` and `tests-3-12`, and not `lint`."""
    for store in (f"{project}/.tox", f"{project}/.nox"):
        names = (name for name in _listing(store) if name.startswith(TESTING_NAMES) or name == "py")
        yield from _newest_first(f"{store}/{name}" for name in names)


def _short_hash(path: str) -> str:
    from base64 import urlsafe_b64encode
    from hashlib import sha256

    return urlsafe_b64encode(sha256(os.fsencode(path)).digest()).decode()[:8]


def _data_home() -> str:
    return os.getenv("XDG_DATA_HOME") or "~/.local/share"


def _newest_first(prefixes: Iterable[str]) -> list[str]:
    return sorted(filter(os.path.isdir, prefixes), key=os.path.getmtime, reverse=True)


def _is_environment(prefix: str) -> bool:
    marks = ("pyvenv.cfg", "conda-meta")
    return bool(prefix) and any(os.path.exists(f"{prefix}/{mark}") for mark in marks)


def _version_in(name: str) -> tuple[int, int] | None:
    """From `3.12.1`, `python3.13t` or `/usr/bin/python3.9`."""
    major, _, rest = os.path.basename(name).partition(".")
    minor = rest.partition(".")[0].rstrip("t")
    return (3, int(minor)) if major.endswith("3") and minor.isdecimal() else None


def _listing(folder: str) -> list[str]:
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def _lines(path: str) -> list[str]:
    if not os.path.isfile(path):
        return []
    with open(path, "rb") as file:
        return [line.strip() for line in decode(file.read()).splitlines()]
