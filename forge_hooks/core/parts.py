"""Loading the optional parts of a language or a runner."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


def optional_module(name: str) -> ModuleType | None:
    """The module, or None if there is no such file. An import that fails inside it still raises."""
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        return None
