"""After an edit: tell the agent at once about an invented symbol or a secret in that file."""

from __future__ import annotations

from forge_hooks.core.baseline import Baseline
from forge_hooks.core.git import Repository
from forge_hooks.core.root import relative_to
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.gates import floor
from forge_hooks.hosts.agent.conversation import Conversation
from forge_hooks.hosts.agent.event import Answer, Event


def handle(event: Event) -> Answer | None:
    conversation = Conversation(event)
    edited: dict[str, list[str]] = {}
    for path in event.paths:
        root = conversation.root_of(path)
        inside = root and relative_to(root, path)
        if root and inside:
            edited.setdefault(root, []).append(inside)
    sessions = [conversation.enter(root, untouched=False) for root in edited]
    advice = [_advice(session, edited[session.root], event) for session in sessions]
    return Answer(advice="\n".join(filter(None, advice)))


def _advice(session: Session, paths: list[str], event: Event) -> str:
    """The errors in these files that the agent has not been told of yet."""
    session.note_activity(paths)
    change = Baseline(WorkTree(Repository(session.root)), session).change(only=paths)
    errors = floor.judge(change, ("symbols", "secrets")).errors if change.files else []
    new = [finding for finding in errors if session.first_time(f"told-{finding.id}")]
    if not new:
        return ""
    from forge_hooks.report.checklist import checklist
    from forge_hooks.report.text import safe

    where = "" if session.root == event.root else f" in {safe(session.root)}"
    return checklist(f"forge: mend this{where} before you finish.", new)
