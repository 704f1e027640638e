"""Keeping secrets out of a recording that may wait on disk. Our own interpreter has the rules."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .session import Test

PYTHON = "FORGE_RECORD_PYTHON"  # names that interpreter, unless the recording is read at once
FILTER = "forge_hooks.core.secrets"
TIMEOUT = 30  # seconds


def hide_secrets(python: str, root: str, tests: list[Test]) -> None:
    """The filter sees the variables that the tests had, which a later hook does not."""
    telling = [test for test in tests if test.message or "[" in test.name]  # `test_login[hunter2]`
    if not telling:
        return
    from subprocess import check_output

    texts = json.dumps([[test.name, test.message] for test in telling]).encode()
    masked = check_output(
        [python, "-E", "-P", "-m", FILTER], input=texts, cwd=root, timeout=TIMEOUT
    )
    for test, (name, message) in zip(telling, json.loads(masked)):  # noqa: B905 - for 3.8
        test.name = name
        test.message = message
