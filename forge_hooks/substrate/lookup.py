"""What the names in a prompt mean in this repository."""

from __future__ import annotations

import os
import re

from forge_hooks.core.paths import TEST
from forge_hooks.core.root import relative_to
from forge_hooks.languages.model.outline import CLASS, FUNCTION, METHOD
from forge_hooks.substrate.wording.mentions import NEW

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.atlas.source import Symbol
    from forge_hooks.substrate.wording.mentions import Mention

AMBIGUOUS = 3  # a name with more meanings than this points at none of them
# `File "cart.py", line 7`, `cart.ts:7`, `Cart.cs(7` or `tests/test_cart.py::test_total`.
FRAME = r"([\w./\\@-]{1,200}\.[a-z]{1,4})(?:\", line |[:(])(\d{1,7})|([\w./-]{1,200}::[\w:]{1,200})"
MOST_FRAMES = 30


class Named:
    """A mention, with the definitions or the files that it stands for."""

    def __init__(self, mention: Mention, symbols: list[Symbol], paths: list[str]) -> None:
        self.mention = mention
        self.is_absent = not (symbols or paths)
        self.symbols = symbols if len({s.address for s in symbols}) <= AMBIGUOUS else []
        self.paths = paths if len(paths) <= AMBIGUOUS else []


def look_up(atlas: Atlas, mentions: list[Mention]) -> list[Named]:
    files = {m.text: files_for(atlas, m.text) for m in mentions if m.is_path}
    homes = {path for paths in files.values() for path in paths}
    found = []
    for mention in mentions:
        paths = files.get(mention.text)
        if paths:
            at_line = [s for path in paths[:1] for s in _enclosing(atlas, path, mention.line)]
            found.append(Named(mention, at_line, paths))
        elif "/" in mention.text.partition("::")[0] and mention.is_path:
            found.append(Named(mention, [], []))
        else:
            found.append(_name(atlas, mention, homes))
    return found


def files_for(atlas: Atlas, text: str) -> list[str]:
    """The files that `text` names: by a whole path, by its last parts, or without a suffix."""
    root = atlas.repo.root
    inside = relative_to(root, text) if os.path.isfile(text) else None
    if inside in atlas.index.entries:
        return [str(inside)]
    found = atlas.files_named(text)
    if found:
        return found
    return [module.path for module in atlas.modules(text.strip("./"))] if "/" in text else []


def frames(atlas: Atlas, output: str) -> list[Symbol]:
    """The definitions that a traceback or a test report points at, the innermost first."""
    found = re.findall(FRAME, output)
    places = list(dict.fromkeys(found[::-1] if "Traceback" in output else found))
    symbols = []
    for path, line, test in places[:MOST_FRAMES]:
        if test:
            symbols += atlas.definitions(test)
            continue
        own = _own_path(atlas, path.replace("\\", "/"))
        if own:
            symbols += _enclosing(atlas, own, int(line))
    return symbols


def _own_path(atlas: Atlas, path: str) -> str | None:
    """The repository's file with which a path ends: `/ci/build/src/a.py` gives `src/a.py`."""
    parts = path.split("/")
    tails = ("/".join(parts[start:]) for start in range(len(parts)))
    return next((tail for tail in tails if tail in atlas.index.keys), None)


def _enclosing(atlas: Atlas, path: str, line: int) -> list[Symbol]:
    """The innermost definition around a line, preferring a function. At most one."""
    around = [s for s in atlas.outline(path) if s.line <= line <= s.end] if line else []
    return sorted(around, key=lambda s: (s.kind not in (FUNCTION, METHOD), s.end - s.line))[:1]


def _name(atlas: Atlas, mention: Mention, homes: set[str]) -> Named:
    """What a name refers to. Among several, prefer those in named files, then outside tests."""
    name = mention.text.replace("#", ".")
    if mention.plain:
        return Named(mention, _plain_word(atlas, mention, homes), [])
    symbols = atlas.definitions(name)
    if not symbols and "." in name:  # `notes.cfg` or `shop.cart`
        paths = atlas.files_named(name) or [module.path for module in atlas.modules(name)]
        return Named(mention, [], paths)
    for prefer in (
        lambda symbol: symbol.path in homes,
        lambda symbol: atlas.kind_of(symbol.path) != TEST,
        lambda symbol: symbol.name == name,
    ):
        symbols = list(filter(prefer, symbols)) or symbols
    return Named(mention, symbols, [])


def _plain_word(atlas: Atlas, mention: Mention, homes: set[str]) -> list[Symbol]:
    """What an ordinary word such as "slugify" refers to.

    It counts as a name only if a named file defines it, or if just one file has such a function or
    class.
    """
    if mention.role == NEW:
        return []
    sources = [atlas.index.file(path) for path in sorted(homes) if path in atlas.index.keys]
    if sources:
        return [symbol for file in sources for symbol in file.ending_in(mention.text)]
    paths = [p for p in atlas.index.holding(mention.text, "defined") if atlas.kind_of(p) != TEST]
    files = map(atlas.index.file, paths if len(paths) <= 4 * AMBIGUOUS else ())
    found = [s for file in files for s in file.named(mention.text) if s.kind in (FUNCTION, CLASS)]
    return found if len({symbol.path for symbol in found}) == 1 else []
