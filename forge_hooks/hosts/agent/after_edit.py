"""After an edit: tell the agent at once of the errors and warnings that it caused in that file."""

from __future__ import annotations

from forge_hooks.core.baseline import Baseline
from forge_hooks.core.git import Repository
from forge_hooks.core.root import relative_to
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.verdict import ERROR, WARNING, Finding
from forge_hooks.gates import floor
from forge_hooks.hosts.agent.conversation import Conversation
from forge_hooks.hosts.agent.event import Answer, Event

GATES = ("symbols", "secrets", "syntax", "shortcuts")
TITLES = {
    ERROR: "forge: mend this{where} before you finish.",
    WARNING: "forge: check this{where}. It may be wrong, and will not hold you.",
}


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
    """The errors and warnings in these files that the agent has not been told of yet."""
    session.note_activity(paths)
    change = Baseline(WorkTree(Repository(session.root)), session).change(only=paths)
    findings = floor.judge(change, GATES).findings if change.files else []
    if not findings:
        return ""
    from forge_hooks.report.checklist import MOST_ITEMS, checklist
    from forge_hooks.report.text import safe

    where = "" if session.root == event.root else f" in {safe(session.root)}"
    lists = []
    for severity, title in TITLES.items():
        new = [f for f in findings if f.severity == severity and not session.has(_mark(f))]
        # What the list has no room for is told after a later edit.
        if [finding for finding in new[:MOST_ITEMS] if session.first_time(_mark(finding))]:
            lists.append(checklist(title.format(where=where), new))
    return "\n".join(lists)


def _mark(finding: Finding) -> str:
    """A warning that grows into an error is told again."""
    return f"told-{finding.id}" if finding.severity == ERROR else f"warned-{finding.id}"
