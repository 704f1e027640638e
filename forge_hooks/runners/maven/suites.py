"""Where Maven runs the tests, and its options."""

from __future__ import annotations

from forge_hooks.languages import JAVA
from forge_hooks.runners.jvm.suites import suites_of
from forge_hooks.runners.layout import Layout, Suite
from forge_hooks.runners.programs import Program

PROGRAM = Program(
    r"mvnw?(?= .*\b(?:test|verify))",
    JAVA,
    picking="-Dtest -DexcludedGroups",
    dropping="-DskipTests -Dmaven.test.skip",
)


def discover(layout: Layout) -> list[Suite]:
    return suites_of(layout, "maven")
