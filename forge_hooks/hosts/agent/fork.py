"""A forked conversation has a new name, and still answers for what it did under the old one."""

from __future__ import annotations

import time

from forge_hooks.core.session import BASELINE, Session
from forge_hooks.hosts.agent.conversation import Conversation


def inherit(conversation: Conversation, idle_seconds: float) -> None:
    """The host does not name the parent, so it is the session that last worked that long ago."""
    home = conversation.home
    if home.has(BASELINE):
        return
    worked = {each: each.last_worked() for each in Session.all_in(home.root)}
    then = time.time() - idle_seconds
    distances = {each: abs(at - then) for each, at in worked.items() if at is not None}
    if not distances:
        return
    parent = min(distances, key=distances.__getitem__)
    for root in {home.root, *(root for _, root in parent.visits())}:
        Session(root, home.name).inherit(Session(root, parent.name))
