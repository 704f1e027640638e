"""A Makefile's `test` target, and the programs that hand on to a runner."""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.runners.layout import Layout, Suite
from forge_hooks.runners.programs import Program

PROGRAM = Program(r"(?:npm|pnpm|yarn)(?: run)? test|make (?:test|check)|tox|nox")


def discover(layout: Layout) -> Iterator[Suite]:
    for name in ("GNUmakefile", "makefile", "Makefile"):
        for line in layout.text(name).splitlines():
            targets, colon, rest = line.partition(":")
            is_rule = colon and not rest.startswith("=") and not line.startswith(("\t", "#"))
            if is_rule and "=" not in targets and "test" in targets.split():
                yield Suite("shell", command="make test")
                return
