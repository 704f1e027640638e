"""What a change to some definitions may affect: the files that depend on them, and the tests."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property, partial
from math import inf

from forge_hooks.atlas.radius import Radius
from forge_hooks.atlas.recorded import Recorded
from forge_hooks.atlas.suite import SuiteGraph
from forge_hooks.atlas.users import spelled_as
from forge_hooks.languages.model.outline import CLASS, MODULE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.atlas.source import Symbol
    from forge_hooks.atlas.users import Use
    from forge_hooks.atlas.whole.dependents import CompleteRadius
    from forge_hooks.atlas.whole.links import Links

    Reason = list[Use] | str  # the hops to a target, or other evidence in words
    Evidence = Callable[[], list[Use]] | str  # the hops are found only if someone asks
    Effort = tuple[int, int]

# Each is the most source, in bytes, that is analysed whole, and the work of the short walk that
# stands in for that.
GLANCE = (100_000, 20)
QUICK = (100_000, 250)
NORMAL = (3_000_000, 700)
AVERAGE_FILE = 1_000  # few are smaller, so a count of files can show that a tree is large
COUPLED = 0.3  # the share of a file's commits that makes a test its companion
HOLDS_A_TARGET = "it holds a target"


class Impact:
    """`effort` is GLANCE or QUICK for a hook, NORMAL for a person, or None to follow everything.

    A short walk does not look past the distance `farthest`, for files or for tests. `data` are
    changed files that are no source.
    """

    def __init__(
        self,
        atlas: Atlas,
        targets: list[Symbol],
        effort: Effort | None = NORMAL,
        farthest: float = inf,
        *,
        data: Sequence[str] = (),
    ) -> None:
        self.atlas = atlas
        self.targets = targets
        self._data = data
        self._effort = effort
        self._farthest = farthest
        self._suite = SuiteGraph(atlas)
        self._whole = effort is None or _fits(atlas, effort[0])

    @cached_property
    def files(self) -> list[str]:
        """The files that depend on a target, tests too, nearest first."""
        distances = self._radius.distances
        return sorted(distances, key=lambda path: (distances[path], path))

    @property
    def tests(self) -> list[str]:
        """Test files, the likeliest to fail first."""
        return list(self._tests)

    @property
    def complete(self) -> bool:
        """False when a large repository was searched only near the targets."""
        return self._whole or self._short_walk.complete

    @property
    def is_estimate(self) -> bool:
        """Whether `tests` comes from reading the code, and not from records of their runs."""
        return not self._recorded.is_whole

    def distance(self, path: str) -> int:
        """For one of `files`; 1 is a direct user."""
        return self._radius.distances[path]

    def reason(self, path: str) -> Reason:
        """Why one of `tests` or `files` is there."""
        if path not in self._tests:
            return self._radius.path(path)
        evidence = self._tests[path]
        return evidence if isinstance(evidence, str) else evidence() or HOLDS_A_TARGET

    @cached_property
    def _parts(self) -> list[Symbol]:
        """A module or a class stands for all that it holds."""
        parts = list(self.targets)
        for target in self.targets:
            if target.kind in (MODULE, CLASS):
                prefix = target.name and f"{target.name}."
                parts += (s for s in target.file.symbols if s.name.startswith(prefix))
        return list(dict.fromkeys(parts))

    @cached_property
    def _links(self) -> Links:
        from forge_hooks.atlas.whole.links import Links

        return Links(self._suite)

    @cached_property
    def _radius(self) -> Radius | CompleteRadius:
        if not self._whole:
            return self._short_walk
        from forge_hooks.atlas.whole.dependents import CompleteRadius

        return CompleteRadius(self._links.dependents, self._parts)

    @cached_property
    def _short_walk(self) -> Radius:
        return Radius(self._suite, self._parts, (self._effort or NORMAL)[1], self._farthest)

    @cached_property
    def _recorded(self) -> Recorded:
        return Recorded(self.atlas.repo.root, self.targets, self._data)

    @cached_property
    def _tests(self) -> dict[str, Evidence]:
        """The estimate still gives the order, and speaks for the tests that have no record."""
        estimate = self._estimate() if self.targets else {}
        seen = {p: why for p, why in self._recorded.reasons.items() if p in self.atlas.index.keys}
        if not self.is_estimate:
            kept = {*seen, *self._recorded.unknown_among(list(estimate))}
            kept.update(target.path for target in self.targets)
            estimate = {path: reason for path, reason in estimate.items() if path in kept}
        return estimate | {path: why for path, why in seen.items() if path not in estimate}

    def _estimate(self) -> dict[str, Evidence]:
        paths = dict.fromkeys(target.path for target in self.targets)
        own = {path: HOLDS_A_TARGET for path in paths if self._suite.collects(path)}
        found: dict[str, Evidence] = {**own, **self._covering()}
        reaching = self._reaching() if self._whole else {}
        for evidence in (reaching or self._in_radius(), self._companions(list(paths))):
            found |= {path: reason for path, reason in evidence.items() if path not in found}
        return found

    def _reaching(self) -> dict[str, Evidence]:
        from forge_hooks.atlas.whole.likelihood import by_file, likely_tests
        from forge_hooks.atlas.whole.reach import Reachability

        network = self._links.network
        every = self._effort is None
        reach = Reachability(network, groups := by_file(self._parts))
        likely = likely_tests(reach, groups, every=every)
        if likely:
            return {test: partial(reach.path, test, node) for test, node in likely.items()}
        # Generated code or a framework may call it, most likely for the tests of its neighbours.
        beside = [group[0].file.symbols[1:] for group in groups]
        reason = "no call was found, but it runs other code of the same file"
        likely = likely_tests(Reachability(network, beside), beside, every=every)
        if likely:
            return dict.fromkeys(likely, reason)
        # Or its module is loaded by a name that is made at run time.
        names = {name for t in self.targets for name in (t.bare_name, spelled_as(t.path))}
        return {
            test: f"no call was found, but it mentions {name}"
            for name in sorted(names)
            for test in reach.saying(name)
        }

    def _in_radius(self) -> dict[str, Evidence]:
        """A short walk misses much, so the tests that are named after a target are added."""
        ties = dict(self._short_walk.ties)
        tests = [path for path in self.files if self._suite.collects(path)]
        found: dict[str, Evidence] = {path: partial(self._radius.path, path) for path in tests}
        for test, subject in self._suite.namesakes(self.targets).items():
            found.setdefault(test, f"it is named after {subject}")
            ties[test] = 2 * ties.get(test, 0) + 1
        return {path: found[path] for path in sorted(found, key=lambda path: -ties.get(path, 0))}

    def _covering(self) -> dict[str, Evidence]:
        """The tests that a deep run saw execute a target."""
        from forge_hooks.project import evidence

        root = self.atlas.repo.root
        found = dict[str, "Evidence"]()
        unseen = list(self._parts)  # the newest run that measured a definition speaks for it
        for record in evidence.records(root) if evidence.has_records(root) else ():
            coverage = record.details.get("coverage") or {}
            for target in [part for part in unseen if part.path in coverage]:
                tests = coverage[target.path].get("tests", {}).get(target.name)
                if tests:
                    unseen.remove(target)
                    found |= dict.fromkeys(tests, f"a deep run saw it execute {target.name}")
        return {path: reason for path, reason in found.items() if path in self.atlas.index.keys}

    def _companions(self, paths: list[str]) -> dict[str, Evidence]:
        """Tests that history ties to the targets. They may run them as a program or over HTTP."""
        if self._effort in (GLANCE, QUICK):
            return {}
        from forge_hooks.atlas.history import co_changes

        return {
            path: f"it changed in {share:.0%} of the target's recent commits"
            for path, share in co_changes(self.atlas.repo, paths).items()
            if share >= COUPLED and path in self.atlas.index.keys and self._suite.collects(path)
        }


def link_ahead(atlas: Atlas, before_writing: Callable[[], None]) -> None:
    """Spare the first query of a small repository the linking. `before_writing` may raise."""
    from forge_hooks.atlas.whole.links import Links

    if _fits(atlas, NORMAL[0]):
        Links(SuiteGraph(atlas), before_writing)


def _fits(atlas: Atlas, size: int) -> bool:
    if len(atlas.index.keys) * AVERAGE_FILE > size:
        return False
    for path in atlas.index.keys:
        with suppress(OSError):  # it was deleted a moment ago
            size -= os.path.getsize(atlas.repo.path(path))
        if size < 0:
            return False
    return True
