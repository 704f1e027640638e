"""What a `forge task` command did and how it ended, as text and as JSON."""

from __future__ import annotations

from forge_hooks.core.text import clip, printable
from forge_hooks.core.verdict import ERROR, PASS, Finding
from forge_hooks.report.redact import public, redact
from forge_hooks.report.terminal import paint, table
from forge_hooks.report.text import safe
from forge_hooks.tasks.messages import Stopped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.tasks.messages import EventLog
    from forge_hooks.tasks.steps import Step

LONGEST_QUOTE = 20_000


def events(log: EventLog) -> Iterator[str]:
    for event in log.events:
        if event["event"] == "warning":
            yield f"{paint('warning', 'warning')}: {safe(event['message'])}"
        elif event["message"]:
            yield safe(event["message"])
        rows = event.get("table")
        if rows:
            yield table(rows[0], redact(rows[1:]))
        quote = event.get("quote")
        if quote:
            masked = redact(quote)  # as a whole, since a secret may span lines
            for line in clip(masked, LONGEST_QUOTE).strip().splitlines():
                yield f"  > {printable(line)}".rstrip()


def render(log: EventLog, ending: Step | Stopped) -> str:
    lines = list(events(log))
    if isinstance(ending, Stopped):
        status = paint(ending.status, ending.status)
        lines.append(f"{status}: {safe(ending.message)} [task/{ending.rule}]")
        if ending.fix:
            lines.append(f"  fix: {safe(ending.fix)}")
    else:
        lines.append(f"Next: {safe(str(ending))}")
    return "\n".join(lines)


def document(log: EventLog, ending: Step | Stopped) -> object:
    report = {"status": PASS, "findings": [], "events": log.events, "next": None}
    if isinstance(ending, Stopped):
        finding = Finding("task", ending.rule, ERROR, ending.message, fix=ending.fix)
        return redact(report | {"status": ending.status, "findings": [public(finding)]})
    slug = ending.task.slug if ending.task else None
    step = {"step": ending.action, "slug": slug, "message": str(ending)}
    return redact(report | {"next": step} | log.details)
