"""How two versions of a file differ, as far as linking can tell. Line numbers do not count."""

from __future__ import annotations

from forge_hooks.atlas.whole.flow import calls_its_base, has_no_body
from forge_hooks.languages.model.outline import CLASS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from forge_hooks.atlas.source import SourceFile, Symbol


class GraphUpdate:
    """`old` is None for a new file."""

    def __init__(self, old: SourceFile | None, new: SourceFile) -> None:
        self.file = new
        # The names that are imported from elsewhere now, or newly, or no longer.
        self.rebound = _differing(_imports(old), _imports(new))
        # The definitions that came, went, or look different to code that refers to them.
        self.reshaped = _differing(_by_name(old, _outside), _by_name(new, _outside))
        # The definitions whose own links may differ. The module's always may.
        self.edited = {"", *self.reshaped, *_differing(_by_name(old, _uses), _by_name(new, _uses))}


def _outside(symbol: Symbol) -> object:
    """All that is read of a definition while another one is linked."""
    has_members = symbol.kind == CLASS or symbol.file.has_members(symbol.name)
    shape = symbol.kind, symbol.traits, symbol.type, symbol.bases, has_members
    if "." not in symbol.name:
        return shape
    body = bool(symbol.signature), bool(symbol.uses), has_no_body(symbol), calls_its_base(symbol)
    return shape, body


def _uses(symbol: Symbol) -> object:
    return {reference: how for reference, (_, how) in symbol.uses.items()}


def _by_name(file: SourceFile | None, view: Callable[[Symbol], object]) -> dict[str, list[object]]:
    found: dict[str, list[object]] = {}
    for symbol in file.symbols[1:] if file else ():
        found.setdefault(symbol.name, []).append(view(symbol))
    return found


def _imports(file: SourceFile | None) -> dict[str, list[object]]:
    bindings = file.bindings if file else {}
    return {
        bound: [(item.module, item.name) for item in items]
        for bound, items in bindings.items()
        if bound
    }


def _differing(old: dict[str, list[object]], new: dict[str, list[object]]) -> set[str]:
    return {name for name in old | new if old.get(name) != new.get(name)}
