"""What a task command did, and why it stopped. The command line prints it."""

from __future__ import annotations

from forge_hooks.core.errors import BadInput
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.verdict import FAIL, Status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from forge_hooks.tasks.store.task import Task


class Stopped(Exception):
    """A step that may not be taken, or a wall. What was done before it stands."""

    def __init__(self, rule: str, message: str, fix: str = "", status: Status = FAIL) -> None:
        super().__init__(message)
        self.rule = rule
        self.message = message
        self.fix = fix
        self.status = status


class Unverified(Stopped):
    """A verification was recorded, and it is `failed` or `pending`."""


class Account:
    def __init__(self) -> None:
        self.events: list[dict[str, Any]] = []
        self.details: dict[str, Any] = {}  # further keys of the JSON report

    def tell(self, event: str, message: str, **facts: Any) -> None:
        """A reader also sees two facts: `quote`, stored text, and `table`, a list of rows."""
        self.events.append({"event": event, "message": message, **facts})


def command(*args: str) -> str:
    """One of the task commands, as it is named in a sentence."""
    return f"`{forge_command('task', *args)}`"


def verify_command(task: Task) -> str:
    """A task outside the slot has to be named."""
    return command("verify", "--task", task.slug) if task.place else command("verify")


def storable(text: str) -> str:
    """Text from the command line, which may end up in a tracked file."""
    if not text:
        return text
    from forge_hooks.core.secrets import holds_secret, mask_known

    if holds_secret(text):
        raise BadInput("the text holds what looks like a secret; nothing was written")
    return mask_known(text).strip()


def one_line(text: str) -> str:
    """So that it cannot forge a field, a marker or a check of the file that it goes into."""
    return " ".join(storable(text).replace("<!--", "<!-").split())
