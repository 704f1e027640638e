"""Switching the recorder on, which takes environment variables alone, and reading what it wrote."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STARTUP = os.path.join(os.path.dirname(__file__), "startup")
IN_THE_TREE = "1"  # as the folder: `.forge/local/runs` in the work tree where the runner starts
# A file in the folder. It says that the run is `forge verify`'s, and names what to leave out.
PLAN = "plan.json"
VERSION = 1
# The options that choose tests or shape the output, and leave the meaning of a pass alone.
HARMLESS = (
    r"-[qvxslbf]+|-[qvxsl]*[kmrnt].*|-pno:(?:cacheprovider|randomly|cov|xdist)|--(?:"
    r"quiet|verbose|verbosity|exitfirst|maxfail|failfast|tb|color|no-color|capture|buffer|locals"
    r"|showlocals|show-capture|full-trace|no-header|no-summary|disable-(?:pytest-)?warnings"
    r"|durations.*|lf|ff|nf|sw|last-failed|failed-first|new-first|stepwise|cache-clear|deselect"
    r"|ignore|ignore-glob|co|collect-only|continue-on-collection-errors|strict-markers|junit.*"
    r"|cov.*|no-cov|timeout|dist|numprocesses|log-cli-level|rootdir|noinput|no-input|keepdb"
    r"|reuse-db|create-db|parallel|tag|exclude-tag|start-directory|top-level-directory)"
)


def variables(root: str, folder: str, inherited: Mapping[str, str]) -> dict[str, str]:
    """What to add to the environment, so that each test runner leaves a recording in `folder`.

    With an empty `root`, the repository is the one in which the runner starts.
    """
    path = os.pathsep.join(filter(None, (STARTUP, inherited.get("PYTHONPATH"))))
    added = {"FORGE_RECORD": folder, "FORGE_RECORD_ROOT": root, "PYTHONPATH": path}
    return added | {"FORGE_RECORD_PYTHON": "" if root else sys.executable}


class Row:
    """A test, or with no name a file of tests. Its inputs are one of `Recording.groups`."""

    def __init__(self, fields: list[Any]) -> None:
        self.file: str = fields[0]
        self.name: str = fields[1]  # what follows the file in pytest's name, or unittest's own
        self.fate: str = fields[2]
        self.seconds: float = fields[3]
        self.message: str = fields[4]
        self.inputs: int = fields[5]
        self.lasting: int = fields[6]


class Recording:
    """What one process wrote. Paths are absolute."""

    def __init__(self, facts: dict[str, Any]) -> None:
        self.session: str = facts["session"]  # the same for pytest-xdist and its workers
        self.root: str = facts["root"]
        self.start: str = facts["start"]  # the folder that it started in
        self.began: int = facts["began"]
        self.runner: str = facts["runner"]
        self.options: list[str] = facts["options"]
        self.is_whole: bool = facts["whole"]
        self.inputs: list[tuple[str, str, str]] = [(k, p, part) for k, p, part in facts["inputs"]]
        self.groups: list[list[int]] = facts["groups"]  # of positions in `inputs`
        self.shared: int = facts["shared"]
        self.files = list(map(Row, facts["files"]))
        self.tests = list(map(Row, facts["tests"]))
        # Each file with tests that this runner does not collect, and one of them.
        self.overlooked: dict[str, str] = dict(facts["overlooked"])
        self.made: set[str] = set(facts["made"])  # what it wrote or removed
        self.seen: dict[str, bool | list[str]] = facts["seen"]  # whether there, or a folder's names

    def started_with(self, variables: Mapping[str, str]) -> None:
        """Count these values, and not what a wrapper such as `uv run` has made of them."""
        from forge_hooks.runners.python.recorder.journal import VARIABLE
        from forge_hooks.runners.python.recorder.variables import digest

        self.inputs = [
            (kind, name, digest(variables, name) if kind == VARIABLE else part)
            for kind, name, part in self.inputs
        ]

    def has_usual_options(self, command: str) -> bool:
        """Whether a pass means what it would under the suite's own command."""
        own = {word.partition("=")[0] for word in command.replace("-p ", "-p").split()}
        return all(option in own or re.fullmatch(HARMLESS, option) for option in self.options)


def take(folder: str, root: str) -> list[list[Recording]]:
    """The recordings of a repository in a folder, by session, oldest first. They are removed."""
    sessions: dict[str, list[Recording]] = {}
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        path = os.path.join(folder, name)
        recording = _read(path) if name.endswith(".recording") else None
        if recording and recording.root == os.path.realpath(root):
            sessions.setdefault(recording.session, []).append(recording)
            with suppress(OSError):
                os.remove(path)
    return sorted(sessions.values(), key=lambda session: session[0].began)


def _read(path: str) -> Recording | None:
    import json

    try:
        with open(path, "rb") as file:
            facts = json.load(file)
        return Recording(facts) if facts["version"] == VERSION else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
