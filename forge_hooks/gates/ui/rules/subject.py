"""A design's values, and what they are held to."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from forge_hooks.core import config
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.fingerprint import REFERENCE, Fingerprint
from forge_hooks.gates.ui.model import Declaration, Place
from forge_hooks.gates.ui.tastes import NO_TASTE, TASTES, Taste


@dataclass
class Standard:
    taste: Taste = NO_TASTE
    reference: Fingerprint | None = None

    @classmethod
    def read(cls, settings: Callable[[str], bytes | None], taste: str | None = None) -> Standard:
        """`settings` gives the version of a `.forge/` file that applies."""
        name = taste or config.Config.parse(settings(config.PATH))["taste"]
        saved = settings(REFERENCE)
        return cls(TASTES.get(name, NO_TASTE), None if saved is None else Fingerprint.parse(saved))


class RuleInput:
    """`new` is what is judged: the values that the reference and the earlier design both lack."""

    def __init__(self, design: Design, standard: Standard, earlier: Fingerprint | None) -> None:
        self.design = design
        self.taste = standard.taste
        self.reference = standard.reference
        self.values = Fingerprint.of(design)
        self.earlier = earlier
        added = self.values.without(earlier) if earlier else self.values
        self.new = added.without(self.reference) if self.reference else added

    @cached_property
    def elsewhere(self) -> Fingerprint:
        """The values of the project's other stylesheets."""
        return Fingerprint.of(Design(self.design.context))

    @cached_property
    def everywhere(self) -> Fingerprint:
        return Fingerprint.of(Design(self.design.known))


def first_place(uses: Iterable[Declaration]) -> Place:
    return min(use.place for use in uses)
