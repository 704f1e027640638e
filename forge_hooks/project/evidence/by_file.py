"""A recorded run of Jest, Vitest or `node --test`, as results for the store. The unit is a file."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from posixpath import dirname, join, normpath

from forge_hooks.core.paths import is_inside, upward
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.project.evidence import model
from forge_hooks.project.evidence.model import FAILED, PASSED, SKIPPED, Input, Result
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.node.recording import walk
from forge_hooks.runners.python.recorder.variables import digest
from forge_hooks.runners.reports.model import Case, Recording, Report, Uses


class Translation:
    """`root` is where the tests ran, which may be a copy of the repository."""

    def __init__(self, snapshot: Snapshot, suite: Suite, root: str, recording: Recording) -> None:
        self._tree = FileTree(snapshot.entries, snapshot.read)
        self._suite = suite
        self._static = suite.runner.inputs
        self._roots = (root, snapshot.repo.root)
        self._recording = recording
        self._by_module: dict[str, set[Input]] = {}

    def results(self, report: Report, searched: Collection[str] = ()) -> list[Result]:
        """`searched` are files that the runner was free to take. Those it left hold no test."""
        cases: dict[str, list[Case]] = defaultdict(list)
        for case in report.cases:
            cases[case.path or ""].append(case)
        results: list[Result] = []
        for source in dict.fromkeys([*report.seconds, *cases]):
            results += self._of_file(source, cases[source], report.seconds.get(source, 0))
        rest = set(searched).difference(result.file for result in results)
        return results + [self.passed_over(path, model.code(path)) for path in rest]

    @staticmethod
    def passed_over(path: str, used: Input) -> Result:
        """The entry of a file that has a test's name, and that the runner does not take."""
        return Result(path, SKIPPED, path, inputs=[used])

    def _of_file(self, source: str, cases: list[Case], seconds: float) -> Iterator[Result]:
        path = normpath(join(self._suite.folder, source))
        full = join(self._roots[0], path)
        uses = self._recording.files.get(full) or Uses()
        used = self._inputs(uses)
        if full not in uses.loaded:  # as in a browser, where we see nothing
            used.add(model.tree())
        broken = next((case for case in cases if case.name == source), None)
        fate = FAILED if broken else PASSED
        message = broken.message if broken else ""
        yield Result(path, fate, path, seconds=seconds, message=message, inputs=used)
        for case in cases:
            if case is not broken:
                yield Result(case.name, case.fate, path, message=case.message)

    def shared(self) -> set[Input]:
        """The inputs of every file."""
        shared = self._recording.shared
        # A runner looks at much that is there, such as each test file, and needs little of it.
        shared.sought = {path for path in shared.sought if not os.path.lexists(path)}
        found = self._inputs(shared)
        found.update(self._files(self._static.settings(self._tree, self._suite)))
        for path in self._static.bundled_settings(self._tree, self._suite):
            found |= self._module(path)
        for folder in upward(self._suite.folder):
            found.add(model.packages(join(folder, "node_modules")))
            found.add(model.listing(join(folder, "__mocks__")))
        found.update(map(model.content, self._paths(self._recording.programs)))
        found.update(
            map(model.content, self._paths(self._static.telling(self._recording.installed)))
        )
        return found

    def written(self) -> set[str]:
        return self._paths(self._recording.written)

    def _inputs(self, uses: Uses) -> set[Input]:
        loaded = self._paths(uses.loaded)
        found = {used for path in loaded for used in self._module(path)}
        found.update(self._files(self._paths(uses.read | uses.probed)))
        found.update(model.presence(path) for path in self._paths(uses.sought) if path)
        found.update(map(model.listing, self._paths(uses.listed)))
        if any(self._tree.once(self._static.sees_text, path) for path in loaded):
            found.update(map(model.content, loaded))
        if uses.is_partial:
            found.add(model.tree())
        return found

    def _module(self, path: str) -> set[Input]:
        """A file that was loaded, and what decides which files its imports find."""
        if path not in self._by_module:
            found = {model.code(path)}
            if path.endswith(JAVASCRIPT.suffixes + JAVASCRIPT.embedded):
                found.update(self._resolution(path))
                for name in self._static.variables(self._tree, path):
                    found.add((model.VARIABLE, name, digest(os.environ, name)))
                # What git ignores may be a build, which is out of date once any source changes.
                is_built = path not in self._tree and os.path.exists(join(self._roots[0], path))
                if is_built or self._static.reads_unseen(self._tree, path):
                    found.add(model.tree())
                if self._static.sees_other_files(self._tree, path):  # we saw those that it found
                    found.add(model.names())
                    found.update(self._searched(path))
            self._by_module[path] = found
        return self._by_module[path]

    def _searched(self, path: str) -> Iterator[Input]:
        """A tree leaves out documentation and ignored files, which a glob may well find."""
        for top in self._static.searched_folders(self._tree, path):
            full = normpath(join(self._roots[0], top))
            folders = [full, *(folder for folder, _ in walk(full))]
            yield from map(model.listing, self._paths(folders))

    def _resolution(self, path: str) -> Iterator[Input]:
        for place in self._static.sought_names(self._tree, path):
            folder, _, stem = place.rpartition("/")
            yield model.module(folder, stem)
        yield model.listing(join(dirname(path), "__mocks__"))
        names = ("package.json", "tsconfig.json")
        yield from self._files(join(f, name) for f in upward(dirname(path)) for name in names)

    def _files(self, paths: Iterable[str]) -> Iterator[Input]:
        """The bytes of each file, and whether there is one. It may be a folder, or absent."""
        for path in filter(None, paths):
            yield model.presence(path)
            if os.path.isfile(os.path.join(self._roots[0], path)):
                yield model.content(path)

    def _paths(self, full: Iterable[str]) -> set[str]:
        """As the store names them. A link is an input, and so is what it leads to."""
        both = {each for path in full for each in (path, os.path.realpath(path))}
        return set(map(self._from_root, both))

    def _from_root(self, path: str) -> str:
        root = next((root for root in self._roots if is_inside(path, root)), None)
        return path if root is None else path[len(root) + 1 :]
