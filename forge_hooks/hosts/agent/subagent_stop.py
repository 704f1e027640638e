"""When a subagent is done: judge the worktree that it had to itself, while it can still mend it.

In a shared work tree the edits may be anyone's and half done, so they wait for the parent's stop.
"""

from __future__ import annotations

from forge_hooks.hosts.agent.conversation import Conversation
from forge_hooks.hosts.agent.event import Answer, Event


def handle(event: Event) -> Answer | None:
    conversation = Conversation(event)
    if not (event.root and event.subagent and conversation.is_subagents_own(event.root)):
        return None
    from forge_hooks.hosts.agent.blocks import Blocks
    from forge_hooks.hosts.agent.review import TreeReview

    session = conversation.enter(event.root, untouched=False)
    blocks = Blocks(session, event)
    reason = "" if blocks.are_used_up else TreeReview(session, conversation).block(blocks)
    if not reason:
        return None
    blocks.count_one()
    return Answer(block=reason)
