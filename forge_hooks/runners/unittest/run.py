"""Starting unittest, whose only report is what it prints."""

from __future__ import annotations

import os

from forge_hooks.runners.driver import Launch, Request
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.python.run import LabelDriver, failfast, labels


class Unittest(LabelDriver):
    def launch(self, request: Request) -> Launch:
        start = request.suite.target
        launch = Launch([request.python, "-m", "unittest"], failfast(request))
        if request.only:
            launch.extra += labels(request.only, start)
            folders = (start, request.variables.get("PYTHONPATH"))
            launch.env["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
        else:
            launch.command += ["discover", "-s", start] if start else ["discover"]
        return launch

    def start_folder(self, suite: Suite) -> str:
        return suite.target


DRIVER = Unittest()
