"""How each runner is started, and where its report is found. None is ever downloaded."""

from __future__ import annotations

from collections.abc import Callable

from forge_hooks.project.suites import Suite
from forge_hooks.runners.cargo import run
from forge_hooks.runners.go import run as go
from forge_hooks.runners.jvm import run as java
from forge_hooks.runners.launch import Launch, Request
from forge_hooks.runners.node import run as javascript
from forge_hooks.runners.pytest import run as python
from forge_hooks.runners.shell import run as command

RUNNERS: dict[str, Callable[[Request], Launch]] = {
    "pytest": python.pytest,
    "unittest": python.unittest,
    "django": python.django,
    "node": javascript.package_script,
    "js-tool": javascript.plain_call,
    "go": go.launch,
    "cargo": run.launch,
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
