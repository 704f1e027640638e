"""An agent's hook events. A dialect translates one host's JSON; a handler answers one event.

A dialect is a module with `read` and `write`, its events' `NAMES`, a `SHELL_TOOL` and `EDIT_TOOLS`.
"""

from __future__ import annotations

from importlib import import_module

from forge_hooks.core.errors import cause_of
from forge_hooks.hosts.agent import deadline
from forge_hooks.hosts.agent.event import Answer, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DIALECTS = ("claude", "codex", "cursor", "gemini")


def answer(dialect_name: str, payload: dict[str, Any]) -> dict[str, Any] | None:
    """The host's reply, or None for silence."""
    # Cursor also runs the hooks in Claude Code's settings, and speaks its own dialect to them.
    borrowed = dialect_name == "claude" and "cursor_version" in payload
    dialect = load("cursor" if borrowed else dialect_name)
    event: Event | None = dialect.read(payload)
    if event is None:
        return None
    stands_aside = event.is_echo or (borrowed and dialect.is_wired(payload))
    result = None if stands_aside else _handle(event)
    reply: dict[str, Any] = dialect.write(event, result or Answer())
    return reply or None


def load(module: str) -> Any:
    return import_module(f"{__name__}.{module}")


def _handle(event: Event) -> Answer | None:
    """A failure of ours never blocks: the user is told."""
    deadline.start(event.kind)
    try:
        result: Answer | None = load(event.kind).handle(event)
        return result
    except deadline.Overdue as overdue:
        cause = str(overdue)
    except Exception as error:
        cause = cause_of(error)
    finally:
        deadline.cancel()
    from forge_hooks.report.text import safe

    return Answer(tell_user=f"forge: INCOMPLETE, not checked: {safe(cause)}")
