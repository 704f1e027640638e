"""Whether a test that is gone was lost, or only moved, merged or outlived by its code."""

from __future__ import annotations

from functools import cached_property

from forge_hooks.gates.weakening.removed_code import RemovedCode, subject_of
from forge_hooks.languages.model.assertions import Assertion, without
from forge_hooks.languages.model.atoms import (
    HALF,
    MOST,
    NOTHING,
    identifiers,
    literals,
    names,
    share,
)
from forge_hooks.project.tests.catalog import Test, TestIndex, by_word
from forge_hooks.project.tests.revision import Revision


class Deletions:
    def __init__(self, revision: Revision, removed: RemovedCode) -> None:
        self.revision = revision
        self.removed = removed

    def lives_on(self, old: Test) -> bool:
        """Whether other tests do the old one's work: a base class's, new ones, or a copy."""
        own = old.function.body
        is_inherited = {"super", old.title} <= own.atoms and len(own.statements) == 1
        return is_inherited or self._was_absorbed(old) or self._was_a_copy(old)

    def lost_its_subject(self, old: Test) -> bool:
        """Whether the change removes the code that the test was about."""
        named = {subject_of(title) for title in old.name.split("::")} - {""}
        atoms = old.body.atoms | named
        return self.removed.took_module_of(old.path) or self.removed.explains(atoms)

    def taken_over(self, old: Test, new: Test) -> list[Assertion]:
        """The assertions that other tests have gained, and that may have come from this one.

        Where nothing but assertions left it, their new home must have much the same set-up.
        """
        gains = self.revision.gains
        homes = [test for test in self.revision.gainers_near(old) if test is not new]
        lost = NOTHING.union(*(a.atoms for a in without(old.body.assertions, new.body.assertions)))
        if new.body.atoms <= old.body.atoms <= new.body.atoms | lost:
            checked = NOTHING.union(*(assertion.atoms for assertion in new.body.assertions))
            scene = old.distinctive_atoms - (checked - lost)
            homes = [test for test in homes if share(scene, test.body.atoms) >= HALF]
        return [assertion for test in homes for assertion in gains[test]]

    def lost_cases(self, old: Test, new: Test) -> int:
        """How many rows of its table no test runs now. Some may have gone to another test."""
        shortfall = len(old.body.cases) - len(new.body.cases)
        if shortfall <= 0 or not (new.body.cases or new.body.atoms <= old.body.atoms):
            return 0
        homes = [test for test in self.revision.gainers_near(old) if test is not new]
        if not new.body.cases:
            homes.append(new)
        lost = [
            case
            for case in set(old.body.cases) - set(new.body.cases)
            if not any(share(literals(case) or case, test.body.atoms) >= MOST for test in homes)
            if not self.removed.explains(case)
        ]
        return min(shortfall, len(lost))

    def _was_absorbed(self, old: Test) -> bool:
        """Whether it was merged into another test, or split among several."""
        atoms = old.body.atoms
        gains = self.revision.gains
        near = self.revision.gainers_near(old)
        successors = [test for test in near if share(names(atoms), test.body.atoms) >= HALF]
        inherited = NOTHING.union(*(test.body.atoms for test in successors))
        now = max((a.strength for test in successors for a in gains[test]), default=0)
        parts = (old.distinctive_atoms, literals(atoms), names(atoms))
        return (
            bool(successors)
            and now >= old.strength
            and all(share(part, inherited) >= MOST for part in parts)
        )

    def _was_a_copy(self, old: Test) -> bool:
        """Whether a test that stays does the same: in a changed file, or by that title in any
        other.
        """
        others = old.alike_among(self._remaining)
        return any(test.runs and _includes(test, old) for test in others)

    @cached_property
    def _remaining(self) -> TestIndex:
        """The tests of the changed files, and those elsewhere with the title of a deleted one."""
        titles = {test.title for test in self.revision.gone if test.runs}
        nearby = self.revision.after.holding(
            (identifiers(title) for title in titles), self.revision.gone
        )
        namesakes = (test for test in nearby if test.title in titles)
        return by_word([*self.revision.present, *namesakes])


def _includes(test: Test, old: Test) -> bool:
    """Whether `test` does all that `old` did, and then at most checks more."""
    own = test.function.body
    was = old.function.body
    further = NOTHING.union(*(a.atoms for a in without(own.assertions, was.assertions)))
    return (
        was.atoms <= own.atoms <= was.atoms | further
        and own.statements[: len(was.statements)] == was.statements
        and (bool(further) or own.statements == was.statements)
        and not without(old.body.assertions, test.body.assertions)
    )
