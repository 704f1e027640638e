"""Switching the recorder on, which takes environment variables alone."""

from __future__ import annotations

import os
from collections.abc import Mapping

STARTUP = os.path.join(os.path.dirname(__file__), "startup")
IN_THE_TREE = "1"  # as the folder: `.forge/local/runs` in the work tree where the runner starts
# A file in the folder. It says that the run is `forge verify`'s, and names what to leave out.
PLAN = "plan.json"


def variables(root: str, folder: str, inherited: Mapping[str, str]) -> dict[str, str]:
    """What to add to the environment, so that each test runner leaves a recording in `folder`.

    With an empty `root`, the repository is the one in which the runner starts.
    """
    path = os.pathsep.join(filter(None, (STARTUP, inherited.get("PYTHONPATH"))))
    return {"FORGE_RECORD": folder, "FORGE_RECORD_ROOT": root, "PYTHONPATH": path}
