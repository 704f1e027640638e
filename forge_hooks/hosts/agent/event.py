"""A hook event and its answer, in no host's words."""

from __future__ import annotations

import os
from collections.abc import Sequence

from forge_hooks.core.root import find_root

# Each kind is also the name of the module that handles it.
START = "start"
PROMPT = "prompt"
STOP = "stop"
BEFORE_TOOL = "before_tool"
AFTER_EDIT = "after_edit"
AFTER_COMMAND = "after_command"
SUBAGENT_STOP = "subagent_stop"


class Event:
    def __init__(
        self,
        kind: str,
        session: str,
        cwd: str,
        *,
        prompt: str = "",
        command: str = "",
        paths: Sequence[str] = (),
        continuing: bool = False,
        subagent: str = "",
    ) -> None:
        self.kind = kind
        self.session = session
        self.cwd = os.path.abspath(cwd)
        self.prompt = prompt
        self.command = command
        self.paths = [os.path.join(self.cwd, path) for path in paths]  # the files of an edit
        self.continuing = continuing  # this stop may follow one that some hook has blocked
        self.subagent = subagent  # empty for the main agent
        self.last_message = ""  # at a stop: what the agent has just told the user
        self.output = ""  # after a command: what it printed
        self.succeeded: bool | None = None  # and whether its status was 0, if the host says so
        self.environment_file = ""  # at a start: shell that the host runs before each command
        self.project = ""  # where the host was started, if it says so; `cwd` follows the agent
        # If this start forks another conversation: the seconds since that one last answered.
        self.forked_after: float | None = None
        self.has_teammates = False  # other agents, which may be in mid-edit or long idle
        self.is_powershell = False  # the language of `command`, where it is not sh
        self.git_hooks_run = True  # in the commands of this host's agent
        self.root = find_root(self.cwd)

    @property
    def is_echo(self) -> bool:
        """Some hosts hand a blocked stop's reason back to the agent as a prompt."""
        return self.kind == PROMPT and self.prompt.startswith("forge: ")


class Answer:
    """`block` refuses and tells the agent why; `advice` only tells it."""

    def __init__(self, *, block: str = "", advice: str = "", tell_user: str = "") -> None:
        self.block = block
        self.advice = advice
        self.tell_user = tell_user
