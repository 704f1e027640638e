"""The limits in pytest's settings, and in the commands of tox."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename

from forge_hooks.core.documents import load_ini
from forge_hooks.core.errors import BadInput
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages import PYTHON
from forge_hooks.runners import commands
from forge_hooks.runners.limits import NARROWED, SETTINGS, Entries, Limit, placed
from forge_hooks.runners.pytest.collection import PythonCollection, Settings, read_settings
from forge_hooks.runners.pytest.suites import PROGRAM

BY_PATH = ("testpaths", "python_files", "norecursedirs")


def read(snapshot: Snapshot, path: str, content: bytes) -> Entries:
    name = basename(path)
    if name == "conftest.py":
        from forge_hooks.runners.pytest import hooks

        return hooks.read(path, content)
    entries = {SETTINGS: [placed(_limits(snapshot, read_settings(name, content)), path, PYTHON)]}
    if name == "tox.ini":
        entries |= _tox_commands(path, content)
    return entries


def _tox_commands(path: str, content: bytes) -> Entries:
    """Each environment is an entry, so a new one may run just a part."""
    try:
        sections = load_ini(content, path)
    except BadInput:
        return {}
    return {
        name: [placed(run, path) for run in commands.runs(script)]
        for name, section in sections.items()
        if (script := section.get("commands"))
    }


def _limits(snapshot: Snapshot, settings: Settings) -> Iterator[Limit]:
    yield from PROGRAM.limits(settings.get("addopts", []))
    for key, values in settings.items():
        text = f"{key} = {' '.join(values)}"
        alone = PythonCollection(snapshot, "pytest.ini", {key: values})
        if key in BY_PATH:
            yield Limit(NARROWED, text, alone.why_left_out)
        elif not (alone.takes_function("test_it") and alone.takes_class("TestIt")):
            yield Limit(NARROWED, text)
