"""Starting `go test`, and reading its coverage profiles."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from posixpath import dirname, join

from forge_hooks.core.paths import upward
from forge_hooks.languages.go.manifest import MANIFEST, directives
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.runners.driver import Driver, Hit, Launch, Request
from forge_hooks.runners.go import report
from forge_hooks.runners.layout import Suite

BLOCK = re.compile(r"(.+):(\d{1,7})\.\d+,(\d{1,7})\.\d+ [1-9]\d* (\d+)$")


class GoTest(Driver):
    is_compiled = True
    measures_coverage = True
    unreachable = (
        r": (Get|reading) \"?https?:",
        r"module lookup disabled",
        r"missing go\.sum entry",
        r"go\.mod requires go >=",
    )

    def launch(self, request: Request) -> Launch:
        command = request.words or ["go", "test", "./..."]
        if request.only:
            packages = sorted({f"./{dirname(path)}" for path in request.only})
            command = [word for word in command if not word.startswith("./")] + packages
        options = ["-json", "-count=1"]
        return Launch(command, options, lambda log: report.read(log.lines()), report.remarks)

    def has_another_fault(self, suite: Suite, output: str) -> bool:
        return bool(re.search(r"\[(?:build|setup) failed\]|(?m:^panic: )", output))

    def can_select(self, suite: Suite) -> bool:
        return True

    def coverage_options(self, request: Request) -> list[str]:
        packages = ",".join(["./...", *(f"{module}/..." for module in _modules(request))])
        return [f"-coverprofile={request.report}", f"-coverpkg={packages}"]

    def coverage(self, request: Request, rows: Iterable[str]) -> Iterator[Hit]:
        modules = _modules(request)
        for path, line, executed in profile(rows):
            module = next((above for above in upward(path) if above in modules), None)
            if module:
                yield join(modules[module], path.removeprefix(f"{module}/")), line, executed


DRIVER = GoTest()


def profile(rows: Iterable[str]) -> Iterator[Hit]:
    """Each line of each block, with its file named by import path."""
    for block in filter(None, map(BLOCK.match, rows)):
        for line in range(int(block[2]), int(block[3]) + 1):
            yield block[1], line, block[4] != "0"


def _modules(request: Request) -> dict[str, str]:
    """The folder of each module, since the tests of one may run the code of another."""
    snapshot = request.space.snapshot
    tree = FileTree(snapshot.entries, snapshot.read)
    own = (path for path in tree.named(MANIFEST) if not request.space.is_aside(path))
    return {module: dirname(path) for path in own for module in directives(tree, path)["module"]}
