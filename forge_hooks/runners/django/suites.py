"""Where Django's runner runs the tests, and its options."""

from __future__ import annotations

from forge_hooks.languages import PYTHON
from forge_hooks.runners.layout import Layout, Suite
from forge_hooks.runners.programs import Program
from forge_hooks.runners.python.suites import suites_of

PROGRAM = Program(r"manage\.py test", PYTHON, picking="-k --tag --exclude-tag")


def discover(layout: Layout) -> list[Suite]:
    return suites_of(layout, "django")
