"""When the agent says that it is done: judge its changes in each work tree, and block once.

While a drive of the task loop is on, a stop that the gates allow is sent back to the tasks.
"""

from __future__ import annotations

import os

from forge_hooks.core.session import SETTLED
from forge_hooks.hosts.agent.conversation import SENT_BACK, Conversation
from forge_hooks.hosts.agent.event import Answer, Event
from forge_hooks.hosts.agent.review import TreeReview, may_block
from forge_hooks.tasks import DRIVE_MARKER


def handle(event: Event) -> Answer | None:
    conversation = Conversation(event)
    home = conversation.home
    reviews = _review_all(conversation)
    drive = _drive(reviews)
    # Every stop of a drive follows a block, and the drive's own count bounds them.
    if drive.block or (reviews and may_block(event, home, SENT_BACK) and not event.has_teammates):
        reasons = _joined(*(review.block() for review in reviews))
        if reasons:
            home.first_time(SENT_BACK)
            return Answer(block=reasons)
    if not any(review.verdict.errors for review in reviews):
        home.forget(SENT_BACK)
    if not (drive.block or event.has_teammates):
        for review in reviews:
            review.session.first_time(SETTLED)
    notices = [review.notice() for review in reviews]
    return Answer(block=drive.block, tell_user=_joined(*notices, drive.tell_user))


def _review_all(conversation: Conversation) -> list[TreeReview]:
    """The project, the shell's work tree, and each other one with work that no stop has passed."""
    event = conversation.event
    if event.root:
        conversation.enter(event.root, untouched=False)
    reviews = []
    for session in conversation.sessions():
        session.begin_pause()
        if session.root in (event.root, conversation.home.root) or not session.has(SETTLED):
            reviews.append(TreeReview(session, event))
    return reviews


def _drive(reviews: list[TreeReview]) -> Answer:
    """What the drive of the task loop says to this stop, if one is on."""
    for review in reviews:
        if review.change and os.path.exists(f"{review.session.root}/{DRIVE_MARKER}"):
            is_blocked = bool(review.excuse)
            from forge_hooks.tasks import drive

            order, ending = drive.at_stop(review.session, blocked=is_blocked)
            if order or ending:
                return Answer(block=order, tell_user=ending)
    return Answer()


def _joined(*texts: str) -> str:
    return "\n".join(filter(None, texts))
