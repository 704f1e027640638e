"""When a session starts: record its baseline, warm the code graph and give the last handoff."""

from __future__ import annotations

from forge_hooks import atlas
from forge_hooks.core.baseline import record_baseline
from forge_hooks.core.git import Repository
from forge_hooks.core.session import Session
from forge_hooks.hosts.agent.event import Answer, Event
from forge_hooks.memory import handoff
from forge_hooks.report.checklist import as_data

HANDOFF_LIMIT = 3000


def handle(event: Event) -> Answer | None:
    if not event.root:
        return None
    repo, session = Repository(event.root), Session(event.root, event.session)
    session.forget_old_ones()
    record_baseline(repo, session)
    session.begin_pause()
    atlas.refresh_in_background(repo)
    if note := handoff.read(event.root):
        return Answer(advice=as_data("The last handoff in this repository", note, HANDOFF_LIMIT))
    return None
