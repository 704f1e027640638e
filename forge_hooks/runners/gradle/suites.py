"""Where Gradle runs the tests, and its options."""

from __future__ import annotations

from forge_hooks.languages import JAVA
from forge_hooks.runners.jvm.suites import suites_of
from forge_hooks.runners.layout import Layout, Suite
from forge_hooks.runners.programs import Program

PROGRAM = Program(r"gradlew?(?= .*\b(?:test|check))", JAVA, picking="--tests", dropping="--dry-run")


def discover(layout: Layout) -> list[Suite]:
    return suites_of(layout, "gradle")
