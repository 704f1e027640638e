"""When the agent says that it is done: judge its changes in each work tree, and block what is new.

While a drive of the task loop is on, a stop that the gates allow is sent back to the tasks.
"""

from __future__ import annotations

import os

from forge_hooks.core.session import SETTLED
from forge_hooks.hosts.agent.blocks import Blocks
from forge_hooks.hosts.agent.conversation import Conversation
from forge_hooks.hosts.agent.event import Answer, Event
from forge_hooks.hosts.agent.review import TreeReview
from forge_hooks.tasks import DRIVE_MARKER


def handle(event: Event) -> Answer | None:
    conversation = Conversation(event)
    home = conversation.home
    reviews = _review_all(conversation)
    drive = _drive(reviews)
    blocks = Blocks(home, event, in_drive=bool(drive.block))
    if drive.block or (reviews and not (blocks.are_used_up or event.has_teammates)):
        reasons = _joined(*(review.block(blocks) for review in reviews))
        if reasons:
            blocks.count_one()
            corrections = _joined(*(review.correction() for review in reviews))
            return Answer(block=reasons, tell_user=corrections)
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
            reviews.append(TreeReview(session, conversation))
    return reviews


def _drive(reviews: list[TreeReview]) -> Answer:
    """What the drive of the task loop says to this stop, if one is on."""
    for review in reviews:
        if review.change and os.path.exists(f"{review.session.root}/{DRIVE_MARKER}"):
            is_blocked = bool(review.handed_off)
            from forge_hooks.tasks import drive

            order, ending = drive.at_stop(review.session, blocked=is_blocked)
            if order or ending:
                return Answer(block=order, tell_user=ending)
    return Answer()


def _joined(*texts: str) -> str:
    return "\n".join(filter(None, texts))
