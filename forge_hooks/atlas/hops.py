"""The rules of a blast radius: which uses are hops, how long each is, and where a walk ends."""

from __future__ import annotations

from forge_hooks.atlas.users import BUILTIN_MEMBERS, DISTINCTIVE, HAS, IMPORTS, MENTIONS, Use
from forge_hooks.languages import PYTHON
from forge_hooks.languages.model.outline import CLASS, IMPLICIT, METHOD, MODULE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.atlas.source import Symbol
    from forge_hooks.atlas.suite import SuiteGraph

GUESS = 2  # the extra length of an uncertain hop, and of one through an import


def onward_distance(distance: int, user_name: str) -> int:
    """A module has no name, and all that imports it is only a guess."""
    return distance if user_name else distance + GUESS


class Hops:
    def __init__(self, suite: SuiteGraph) -> None:
        self._suite = suite
        self._linker = suite.linker

    def to_holder(self, symbol: Symbol) -> tuple[int, Use] | None:
        """When its name cannot lead to the users of a member, whatever uses its class is one."""
        if symbol.traits & IMPLICIT:
            return 0, Use(
                self._linker.owner(symbol) or symbol.file.module, symbol.line, HAS, symbol
            )
        if symbol.kind != METHOD or self._is_distinctive(symbol.bare_name):
            return None
        owner = self._linker.owner(symbol)
        return (GUESS, Use(owner, symbol.line, HAS, symbol)) if owner else None

    def only_through_holder(self, symbol: Symbol) -> bool:
        """Python's special methods fit nearly every operator in the repository."""
        if not symbol.traits & IMPLICIT or symbol.file.language is not PYTHON:
            return False
        owner = self._linker.owner(symbol)
        return owner is not None and owner.kind == CLASS

    def length(self, use: Use) -> int | None:
        """None for a use that does not count."""
        if self.only_through_holder(use.used):
            return None
        if use.certain:
            return 1
        return 1 + GUESS if self._is_plausible(use) else None

    def leads_on(self, use: Use) -> bool:
        """Whether a change can pass through the user to its own users."""
        only_names_it = use.verb == MENTIONS or (use.verb == IMPORTS and use.used.kind != MODULE)
        return not (only_names_it or self._suite.is_case(use.user))

    def _is_plausible(self, use: Use) -> bool:
        """Whether a member of an unknown type is likely to be this one."""
        name = use.used.bare_name
        file = use.user.file
        owner = use.used.name.partition(".")[0]
        sees_class = file is use.used.file or owner in file.bindings
        return (sees_class and name not in BUILTIN_MEMBERS) or self._is_distinctive(name)

    def _is_distinctive(self, name: str) -> bool:
        return name not in BUILTIN_MEMBERS and len(self._linker.defining(name)) <= DISTINCTIVE
