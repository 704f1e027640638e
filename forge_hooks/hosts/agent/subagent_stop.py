"""When a subagent is done: judge the worktree that it had to itself, while it can still mend it.

In a shared work tree the edits may be anyone's and half done, so they wait for the parent's stop.
"""

from __future__ import annotations

from forge_hooks.hosts.agent.conversation import SENT_BACK, Conversation
from forge_hooks.hosts.agent.event import Answer, Event


def handle(event: Event) -> Answer | None:
    conversation = Conversation(event)
    if not (event.root and event.subagent and conversation.is_subagents_own(event.root)):
        return None
    from forge_hooks.hosts.agent.review import TreeReview, may_block

    session = conversation.enter(event.root, untouched=False)
    mark = f"{SENT_BACK}-{event.subagent}"
    if not may_block(event, session, mark):
        return None
    reason = TreeReview(session, event).block()
    if not reason:
        return None
    session.first_time(mark)
    return Answer(block=reason)
