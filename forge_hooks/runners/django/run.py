"""Starting `manage.py test`, or a project's own `runtests.py`."""

from __future__ import annotations

import os

from forge_hooks.runners.driver import Launch, Request
from forge_hooks.runners.python.run import LabelDriver, failfast, labels


class Django(LabelDriver):
    def launch(self, request: Request) -> Launch:
        script = request.suite.target
        arguments = ["test", "--noinput"] if script == "manage.py" else []
        chosen = labels(request.only, os.path.dirname(script))
        return Launch([request.python, script, *arguments], failfast(request) + chosen)


DRIVER = Django()
