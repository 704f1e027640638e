"""The limits in pytest's settings, and in the commands of tox."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename

from forge_hooks.core.documents import load_ini
from forge_hooks.core.errors import BadInput
from forge_hooks.runners import commands
from forge_hooks.runners.limits import NARROWED, SETTINGS, Entries, Limit, placed
from forge_hooks.runners.programs import PYTEST
from forge_hooks.runners.pytest.collection import Collection, Settings, read_settings

BY_PATH = ("testpaths", "python_files", "norecursedirs")
USUAL_NAMES = {"python_functions": "test_it", "python_classes": "TestIt"}


def read(path: str, content: bytes) -> Entries:
    name = basename(path)
    entries = {SETTINGS: [placed(_limits(read_settings(name, content)), path, "python")]}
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


def _limits(settings: Settings) -> Iterator[Limit]:
    yield from PYTEST.limits(settings.get("addopts", []))
    for key, values in settings.items():
        text, alone = f"{key} = {' '.join(values)}", Collection({key: values})
        if key in BY_PATH:
            yield Limit(NARROWED, text, alone.leaves_out)
        elif key in USUAL_NAMES and not alone.takes(key, USUAL_NAMES[key]):
            yield Limit(NARROWED, text)
