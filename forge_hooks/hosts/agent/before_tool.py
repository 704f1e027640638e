"""Before a tool runs: refuse what would switch the gates off or forge their records."""

from __future__ import annotations

from forge_hooks.core.session import RESOLVED_ON
from forge_hooks.hosts import guard
from forge_hooks.hosts.agent import after_command
from forge_hooks.hosts.agent.conversation import Conversation
from forge_hooks.hosts.agent.event import Answer, Event


def handle(event: Event) -> Answer | None:
    reason = guard.objection(event.command, event.cwd)
    if event.paths:
        from forge_hooks.hosts.guard.files import protected

        reason = next(filter(None, (protected(path, event.root) for path in event.paths)), reason)
    if reason:
        advice = "Mend what the gates report instead; if a finding is wrong, tell the user."
        return Answer(block=f"forge refused this: {reason}. {advice}")
    conversation = Conversation(event)
    after_command.note_start(conversation.home, event)
    for root in filter(None, map(conversation.root_of, event.paths)):
        conversation.enter(root, untouched=True)
    if not event.command:
        return None
    for root in conversation.roots_named(event.command):
        conversation.enter(root, untouched=True).note_activity()
    if not event.root:
        return None
    session = conversation.enter(event.root, untouched=False)
    session.note_activity()
    if guard.resumes_am(event.command, event.cwd):
        from forge_hooks.core.git import Repository

        session.first_time(f"{RESOLVED_ON}{Repository(event.root).resolve('HEAD')}")
    if not event.git_hooks_run and guard.makes_commit(event.command, event.cwd):
        from forge_hooks.hosts.agent import before_commit

        return before_commit.judge(session)
    return None
