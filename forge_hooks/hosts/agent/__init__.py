"""An agent's hook events. A dialect translates one host's JSON; a handler answers one event.

A dialect is a module with `read` and `write`, its events' `NAMES`, `SHELL_TOOLS` and `EDIT_TOOLS`.
"""

from __future__ import annotations

import os
from importlib import import_module

from forge_hooks.core import state
from forge_hooks.core.errors import cause_of
from forge_hooks.hosts.agent import deadline
from forge_hooks.hosts.agent.event import Answer, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DIALECTS = ("claude", "codex", "copilot", "cursor", "gemini", "opencode")


def answer(dialect_name: str, payload: dict[str, Any]) -> dict[str, Any] | None:
    """The host's reply, or None for silence."""
    borrower = _borrower(payload) if dialect_name == "claude" else None
    dialect = load(borrower or dialect_name)
    event: Event | None = dialect.read(payload)
    if event is None:
        return None
    if event.is_powershell and not event.paths:
        from forge_hooks.hosts.guard.powershell import as_sh

        event.command = as_sh(event.command)
    stands_aside = event.is_echo or (borrower and _is_wired(borrower, dialect.SETTINGS, event))
    result = None if stands_aside else _handle(event)
    reply: dict[str, Any] = dialect.write(event, result or Answer())
    return reply or None


def load(module: str) -> Any:
    return import_module(f"{__name__}.{module}")


def _borrower(payload: dict[str, Any]) -> str | None:
    """The other host that is running the hooks in Claude Code's settings, in its own dialect."""
    if "cursor_version" in payload:
        return "cursor"
    # Claude Code, started from Copilot's shell, has the variable but sends no time.
    return "copilot" if os.environ.get("COPILOT_CLI") and "timestamp" in payload else None


def _is_wired(host: str, settings: str, event: Event) -> bool:
    """Whether that host's own settings send us this event too."""
    from shutil import which

    content = state.read(event.project, settings) or b""
    return f"hook --agent {host}".encode() in content and bool(which("forge-hooks"))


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
