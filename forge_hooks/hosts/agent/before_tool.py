"""Before a tool runs: refuse what would switch the gates off or forge their records."""

from __future__ import annotations

from forge_hooks.core.session import Session
from forge_hooks.hosts import guard
from forge_hooks.hosts.agent.event import Answer, Event


def handle(event: Event) -> Answer | None:
    reason = guard.objection(event.command, event.cwd)
    if event.paths:
        from forge_hooks.hosts.guard.files import protected

        reason = next(filter(None, (protected(path, event.root) for path in event.paths)), reason)
    if reason:
        advice = "Mend what the gates report instead; if a finding is wrong, tell the user."
        return Answer(block=f"forge refused this: {reason}. {advice}")
    if not (event.command and event.root):
        return None
    session = Session(event.root, event.session)
    session.note_activity()
    if not event.git_hooks_run and guard.makes_commit(event.command, event.cwd):
        from forge_hooks.hosts.agent import before_commit

        return before_commit.judge(session)
    return None
