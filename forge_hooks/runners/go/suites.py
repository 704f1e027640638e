"""The modules that have tests, and the options of `go test`."""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.languages import GO
from forge_hooks.runners.layout import Layout, Suite, nearest
from forge_hooks.runners.programs import Program

PROGRAM = Program(
    "go test", GO, picking="-run -skip -list", dropping="-short -c", plain_call="go test"
)


def discover(layout: Layout) -> Iterator[Suite]:
    modules = layout.projects("go.mod")
    if modules:
        tested = {nearest(path, modules) for path in layout.paths if path.endswith("_test.go")}
        yield from (Suite("go", folder) for folder in modules if folder in tested)
