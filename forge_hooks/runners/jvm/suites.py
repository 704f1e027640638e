"""The outermost Maven and Gradle builds that have tests."""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.core.paths import is_inside
from forge_hooks.runners.layout import Layout, Suite, outermost

GRADLE_PROJECT = ("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts")


def suites_of(layout: Layout, runner: str) -> list[Suite]:
    return [suite for suite in _suites(layout) if suite.runner.name == runner]


def _suites(layout: Layout) -> Iterator[Suite]:
    maven = layout.projects("pom.xml")
    for folder in outermost(maven + layout.projects(*GRADLE_PROJECT)):
        if any("src/test/" in path and is_inside(path, folder) for path in layout.paths):
            yield Suite("maven" if folder in maven else "gradle", folder)
