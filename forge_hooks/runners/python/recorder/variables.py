"""Seeing which environment variables the tests ask for."""

from __future__ import annotations

import os
from zlib import crc32

from .journal import VARIABLE, Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

# The interpreter or the C library reads these, where nothing shows it.
ALWAYS = ("TZ", "LANG", "LC_ALL", "PYTHONHASHSEED", "PYTHONWARNINGS", "PYTHONUTF8", "PYTHONDEVMODE")
# `forge verify` or the runner sets these, and other inputs account for them.
NEVER = {"PATH", "PYTHONPATH", "VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE", "PYTEST_CURRENT_TEST"}


def digest(variables: Mapping[str, str], name: str) -> str:
    """Too short to give a password away."""
    value = variables.get(name)
    return "-" if value is None else f"{crc32(os.fsencode(value)) & 0xFFFFFF:x}"


def watch(journal: Journal, is_a_tool_asking: Callable[[], bool]) -> None:
    first = dict(os.environ)
    kind: Any = type(os.environ)
    get = kind.__getitem__
    iterate = kind.__iter__
    copied = journal.copied_variables  # `dict(os.environ)` asks for each name, and cares for none

    def number(name: str) -> int:
        return journal.number((VARIABLE, name, digest(first, name)))

    def __getitem__(environment: object, name: object) -> object:
        __tracebackhide__ = True
        if type(name) is str and name not in NEVER:
            if name in copied:
                copied.discard(name)
            elif not is_a_tool_asking():
                journal.note(number(name.upper() if os.name == "nt" else name))
        return get(environment, name)

    def __iter__(environment: object) -> Iterator[str]:
        names = list(iterate(environment))
        copied.update(names)
        return iter(names)

    journal.shared.update(map(number, ALWAYS))
    kind.__getitem__ = __getitem__
    kind.__iter__ = __iter__
