"""How strictly the settings of mypy and Pyright check the project."""

from __future__ import annotations

from collections.abc import Mapping

from forge_hooks.core.documents import load_ini, load_object, load_toml
from forge_hooks.core.paths import suffix

MYPY_TIGHTENING = ("strict", "check_untyped_defs", "disallow_untyped_defs")
PYRIGHT_MODES = ("off", "basic", "standard", "strict")


def strictness(path: str, content: bytes) -> dict[str, int]:
    if suffix(path) == ".json":
        return _pyright(load_object(content, path, comments=True))
    if suffix(path) != ".toml":
        return _mypy(load_ini(content, path).get("mypy", {}))
    tools = _table(load_toml(content, path), "tool")
    return _mypy(_table(tools, "mypy")) | _pyright(_table(tools, "pyright"))


def exemptions(path: str, content: bytes) -> set[str]:
    if suffix(path) == ".json":
        return set()
    if suffix(path) != ".toml":
        sections = load_ini(content, path).items()
        ignored = (name for name, section in sections if _is_true(section.get("ignore_errors")))
        return {name.removeprefix("mypy-") for name in ignored if name.startswith("mypy-")}
    overrides = _table(_table(load_toml(content, path), "tool"), "mypy").get("overrides")
    found: set[str] = set()
    for override in overrides if isinstance(overrides, list) else ():
        if isinstance(override, dict) and _is_true(override.get("ignore_errors")):
            modules = override.get("module")
            found.update(map(str, modules if isinstance(modules, list) else [modules]))
    return found


def scripts(_path: str, _content: bytes) -> dict[str, str]:
    return {}


def _mypy(settings: Mapping[str, object]) -> dict[str, int]:
    """With no settings there is nothing to compare: they may have moved, or the tool has gone."""
    if not settings:
        return {}
    is_strict = _is_true(settings.get("strict"))
    levels = {
        f"mypy's {key}": int(_is_true(settings.get(key, is_strict))) for key in MYPY_TIGHTENING
    }
    return levels | {"mypy's ignore_errors": -_is_true(settings.get("ignore_errors"))}


def _pyright(settings: Mapping[str, object]) -> dict[str, int]:
    mode = settings.get("typeCheckingMode", "standard")
    if not settings or mode not in PYRIGHT_MODES:
        return {}
    level = PYRIGHT_MODES.index(mode) - PYRIGHT_MODES.index("standard")
    return {"Pyright's typeCheckingMode": level}


def _table(document: Mapping[str, object], key: str) -> Mapping[str, object]:
    table = document.get(key)
    return table if isinstance(table, dict) else {}


def _is_true(value: object) -> bool:
    return str(value).lower() in ("true", "1", "yes", "on")
