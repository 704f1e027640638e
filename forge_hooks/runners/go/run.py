"""`go test`."""

from __future__ import annotations

import os

from forge_hooks.runners.go import report
from forge_hooks.runners.launch import Launch, Request, configured_command


def launch(request: Request) -> Launch:
    command = configured_command(request) or ["go", "test", "./..."]
    if request.only:
        packages = sorted({f"./{os.path.dirname(path)}" for path in request.only})
        command = [word for word in command if not word.startswith("./")] + packages
    return Launch(
        command, ["-json", "-count=1"], lambda log: report.read(log.lines()), report.remarks
    )
