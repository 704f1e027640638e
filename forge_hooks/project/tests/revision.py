"""The tests on both sides of a change, each paired with its earlier self."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import groupby

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED, ChangedFile
from forge_hooks.core.paths import TEST
from forge_hooks.languages.model.assertions import Assertion, without
from forge_hooks.languages.model.atoms import HALF, literals, names, share
from forge_hooks.project.files import files_in, files_of, kind_of, may_hold_tests
from forge_hooks.project.tests.catalog import Catalog, Test, TestIndex, by_atom

ALIKE = 0.55  # the likeness from which a new test is taken for a rewrite of one that is gone
TITLE_WEIGHT = 0.3


class Revision:
    """The changed files held the `earlier` tests, and hold the `present` ones.

    Most of those make `pairs`. The rest are `gone` or `new`.
    """

    def __init__(self, change: Change) -> None:
        self.before = Catalog(files_in(change.before, change.config))
        self.after = Catalog(files_of(change))
        self.earlier: list[Test] = []
        self.present: list[Test] = []
        self.unreadable: list[str] = []  # the files of which a version does not parse
        for file in filter(may_hold_tests, change.judged):
            self._add(file)
        self.pairs: list[tuple[Test, Test]] = []
        self.gone = list(self.earlier)
        self.new = list(self.present)
        self.renamed = {file.old_path: file.path for file in change.judged}
        self._pair()

    def _add(self, file: ChangedFile) -> None:
        old = [] if file.status == ADDED else self.before.tests(file.old_path)
        new = self.after.tests(file.path) if file.is_regular else []
        is_readable = not file.is_regular or self.after.module(file.path) is not None
        was_readable = file.status == ADDED or self.before.module(file.old_path) is not None
        if not was_readable or (old and not is_readable):
            self.unreadable.append(file.path)
        # unittest would collect `app/testing.py`, but its assertions are the product's own.
        has_tests = any(test.function.is_test for test in (*old, *new))
        if is_readable and (has_tests or kind_of(file) == TEST):
            self.earlier += old
            self.present += new

    @cached_property
    def edited(self) -> list[tuple[Test, Test]]:
        """The pairs whose bodies may differ."""
        return [
            (old, new)
            for old, new in self.pairs
            if old.function.source != new.function.source
            or old.module.context != new.module.context
        ]

    @cached_property
    def gains(self) -> dict[Test, list[Assertion]]:
        """The running tests that are new or do more, with the assertions that each has gained."""
        for test in self.new:
            if test.runs and not test.body.assertions:
                test.follow_imports()
        gains = {test: test.body.assertions for test in self.new if test.runs}
        for old, new in self.edited:
            gained = without(new.body.assertions, old.body.assertions)
            if new.runs and (gained or new.body.atoms - old.body.atoms):
                gains[new] = gained
        return gains

    def gainers_near(self, old: Test) -> list[Test]:
        """Those of `gains` that may have taken over some work of an old test."""
        return self._gainers.near(old.body.atoms)

    @cached_property
    def _gainers(self) -> TestIndex:
        return by_atom(self.gains)

    def may_replace(self, new: Test, old: Test) -> bool:
        """Whether `new` could be a rewrite of `old`: it stands where that stood, or in another
        file.
        """
        if new.path != self.renamed.get(old.path, old.path) or new not in self._places:
            return True
        return self.is_in_place_of(new, old)

    def is_in_place_of(self, new: Test, old: Test) -> bool:
        """Whether `new` has no earlier self, and stands beside a test that `old` stood beside."""
        is_in_file = new.path == self.renamed.get(old.path, old.path)
        return is_in_file and not self._places[old].isdisjoint(self._places.get(new, ()))

    def _find_places(self) -> dict[Test, set[object]]:
        """For each test without a pair, the paired ones on either side of it."""
        later = dict(self.pairs)
        same = later | {new: new for new in later.values()}
        places: dict[Test, set[object]] = {test: set() for test in (*self.gone, *self.new)}
        for tests in (self.earlier, self.present):
            for side, order in (("above", tests), ("below", tests[::-1])):
                for _, in_file in groupby(order, lambda test: test.path):
                    neighbour = None
                    for test in in_file:
                        if test in places:
                            places[test].add((side, neighbour))
                        elif test.function.is_test:
                            neighbour = same[test]
        return places

    def _pair(self) -> None:
        """Pair old tests with new ones, from the surest sign of identity to the weakest."""

        def place(test: Test) -> str:
            return self.renamed.get(test.path, test.path)

        self._pair_by(lambda test: (place(test), test.name, test.function.source))
        self._pair_by(lambda test: (place(test), test.name))
        self._pair_by(lambda test: (test.title, test.content))
        self._pair_by(lambda test: test.collected and test.content)
        self._pair_by(lambda test: test.function.is_test and test.title)
        self._places = self._find_places()
        self._pair_alike()

    def _pair_by(self, key: Callable[[Test], object]) -> None:
        """Pair the tests that have equal keys. One whose key is False is passed over."""
        if not (self.gone and self.new):
            return
        waiting: dict[object, list[Test]] = {}
        for test in self.new:
            waiting.setdefault(key(test), []).append(test)
        waiting.pop(False, None)
        self._join([(old, match.pop(0)) for old in self.gone if (match := waiting.get(key(old)))])

    def _pair_alike(self) -> None:
        fresh = by_atom(test for test in self.new if test.function.is_test)
        candidates = [
            (score, old, new)
            for old in self.gone
            if old.function.is_test
            for new in fresh.near(old.body.atoms)
            if self.may_replace(new, old)
            if (score := _likeness(old, new)) >= ALIKE
        ]
        taken: set[Test] = set()
        pairs = []
        for _, old, new in sorted(candidates, key=lambda candidate: -candidate[0]):
            if taken.isdisjoint((old, new)):
                taken |= {old, new}
                pairs.append((old, new))
        self._join(pairs)

    def _join(self, pairs: list[tuple[Test, Test]]) -> None:
        self.pairs += pairs
        paired = {test for pair in pairs for test in pair}
        self.gone = [test for test in self.gone if test not in paired]
        self.new = [test for test in self.new if test not in paired]


@lru_cache(maxsize=1)
def revision_of(change: Change) -> Revision:
    """The one `Revision` of a change, which three gates ask about."""
    return Revision(change)


def _likeness(old: Test, new: Test) -> float:
    """How alike two tests are: from 0 to 1 by their atoms, and a little more for a like title."""
    was = old.body.atoms
    now = new.body.atoms
    if names(was).isdisjoint(now):
        return 0
    made_of = (share(was, now) + share(now, was) + share(names(was), now)) / 3
    titled = min(share(old.purpose, new.purpose), share(new.purpose, old.purpose))
    keeps_data = (
        min(share(old.distinctive_atoms, now), share(literals(old.distinctive_atoms), now)) >= HALF
    )
    same_purpose = titled >= HALF or keeps_data
    return made_of + TITLE_WEIGHT * titled if same_purpose else 0
