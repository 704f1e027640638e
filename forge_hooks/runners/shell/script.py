"""A shell script that is named for testing."""

from __future__ import annotations

import re

from forge_hooks.core.text import decode
from forge_hooks.runners import commands
from forge_hooks.runners.limits import FORCED, Entries, Limit

ERREXIT = r"(?m)^(?:set|#!\S+)(?: \S+)* (?:-[a-z]*e|errexit)"


def read(path: str, content: bytes) -> Entries:
    script = decode(content).replace("\r\n", "\n")
    stops = bool(re.search(ERREXIT, script))
    forced = [Limit(FORCED, "exit 0")] if not stops and _always_succeeds(script) else []
    return {"script": [run + forced for run in commands.runs(script, stops_on_error=stops)]}


def _always_succeeds(script: str) -> bool:
    return bool(re.search(r"\nexit 0\s*\Z", script)) and not re.search(r"\$\?|exit [^0]", script)
