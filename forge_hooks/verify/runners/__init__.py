"""How each runner is started, and where its report is found. None is ever downloaded."""

from __future__ import annotations

from collections.abc import Callable

from forge_hooks.core.suites import Suite
from forge_hooks.verify.runners import cargo, command, go, java, javascript, python
from forge_hooks.verify.runners.launch import Launch, Request

RUNNERS: dict[str, Callable[[Request], Launch]] = {
    "pytest": python.pytest,
    "unittest": python.unittest,
    "django": python.django,
    "node": javascript.package_script,
    "js-tool": javascript.plain_call,
    "go": go.launch,
    "cargo": cargo.launch,
    "maven": java.maven,
    "gradle": java.gradle,
    "command": command.launch,
}
NODE_RUNNERS = ("node", "js-tool")
PYTHON_RUNNERS = ("pytest", "unittest", "django")


def can_select(suite: Suite) -> bool:
    """Whether the runner can be told which files to run."""
    if suite.runner in NODE_RUNNERS:
        return javascript.tool_of(suite.target) in ("jest", "vitest", "bun")
    return suite.runner in (*PYTHON_RUNNERS, "go")
