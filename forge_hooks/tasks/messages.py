"""What a task command did and why it stopped, and the cleaning of text that it stores."""

from __future__ import annotations

from forge_hooks.core.errors import BadInput
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.verdict import FAIL, Status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from forge_hooks.tasks.store.task import Task


class Stopped(Exception):
    """The command cannot take its next step. The steps that it has taken are kept."""

    def __init__(self, rule: str, message: str, fix: str = "", status: Status = FAIL) -> None:
        super().__init__(message)
        self.rule = rule
        self.message = message
        self.fix = fix
        self.status = status


class Unverified(Stopped):
    """A verification was recorded, and it is `failed` or `pending`."""


class EventLog:
    """The steps that one command took, in order. The command line prints them."""

    def __init__(self) -> None:
        self.events: list[dict[str, Any]] = []
        self.details: dict[str, Any] = {}  # further keys of the JSON report

    def add(self, event: str, message: str, **facts: Any) -> None:
        """Every fact goes into the JSON report.

        The text report shows two of them: `quote`, which is stored text, and `table`, a list of
        rows.
        """
        self.events.append({"event": event, "message": message, **facts})


def command(*args: str) -> str:
    """A `forge task` command in backticks, for use in a message."""
    return f"`{forge_command('task', *args)}`"


def verify_command(task: Task) -> str:
    """The command that verifies this task. It names the task unless that is in the slot."""
    return command("verify", "--task", task.slug) if task.place else command("verify")


def storable(text: str) -> str:
    """The text, made safe for a tracked file. Raises `BadInput` if it holds a secret."""
    if not text:
        return text
    from forge_hooks.core.secrets import holds_secret, mask_known

    if holds_secret(text):
        raise BadInput("the text holds what looks like a secret; nothing was written")
    return mask_known(text).strip()


def one_line(text: str) -> str:
    """Storable text on one line, so that it cannot forge a field, a marker or a check."""
    return " ".join(storable(text).replace("<!--", "<!-").split())
