"""Source files as rules and elements: one module for each syntax, loaded when it is met."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress

from forge_hooks.core.documents import LONG_NUMBER, Malformed, OverLimit
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import suffix
from forge_hooks.core.text import decode, is_binary
from forge_hooks.gates.ui.model import StyleSource
from forge_hooks.gates.ui.suffixes import MARKUP, STYLESHEETS, is_tailwind_config


def read(path: str, content: bytes) -> StyleSource:
    """The rules and elements of a file. Raises `Malformed` if it does not parse."""
    if is_binary(content):
        raise Malformed(path, 1, "this is a binary file")
    source = StyleSource(path)
    try:
        _reader(path)(source, decode(content))
    except RecursionError:
        raise OverLimit(path, deep=True) from None
    except ValueError:
        raise OverLimit(path, deep=False, excess=LONG_NUMBER) from None
    return source


def readable(files: Iterable[tuple[str, bytes]]) -> list[StyleSource]:
    """The files that parse. The others are skipped silently, since they are only context."""
    sources = []
    for path, content in files:
        with suppress(BadInput):
            sources.append(read(path, content))
    return sources


def _reader(path: str) -> Callable[[StyleSource, str], None]:
    if suffix(path) in STYLESHEETS:
        from forge_hooks.gates.ui.read import css

        return css.read
    if suffix(path) in MARKUP:
        from forge_hooks.gates.ui.read import markup

        return markup.read
    from forge_hooks.gates.ui.read import jsx, tailwind_config

    return tailwind_config.read if is_tailwind_config(path) else jsx.read
