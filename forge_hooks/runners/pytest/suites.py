"""Where pytest runs the tests, and its options."""

from __future__ import annotations

from forge_hooks.languages import PYTHON
from forge_hooks.runners.layout import Layout, Suite
from forge_hooks.runners.programs import Program
from forge_hooks.runners.python.suites import suites_of

PROGRAM = Program(
    r"py\.?test",
    PYTHON,
    picking="-k -m --deselect",
    dropping="--collect-only --co --collectonly --lf --last-failed --setup-only --setup-plan "
    "--fixtures --markers --version --help -h",
    plain_call=r"((uv|poetry|pdm) run )?(\S*python[\d.]* -m |\S*/)?pytest",
)


def discover(layout: Layout) -> list[Suite]:
    return suites_of(layout, "pytest")
