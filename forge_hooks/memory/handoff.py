"""`.forge/state.md`: what a session says it did, beside what the evidence says."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence

from forge_hooks.core import state
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import decode
from forge_hooks.core.verdict import PASS
from forge_hooks.project import evidence

PATH = ".forge/state.md"
VERSION = 1
BLOCKED = "blocked.json"
LIMIT = 10_000


def write(
    change: Change, done: Sequence[str], next_steps: Sequence[str], blocked: str | None
) -> str:
    """Store the handoff for the code that `change` leads to, and return its evidence status."""
    from forge_hooks.core.secrets import holds_secret, mask

    root = change.repo.root
    sections = {"Blocked": [blocked or ""], "Done, as claimed": done, "Next": next_steps}
    body = "".join(_section(title, items) for title, items in sections.items())
    if not body:
        raise BadInput('say what was done, or why you are stuck with --blocked "WHY"')
    if len(body) > LIMIT:
        raise BadInput(f"the handoff is over the limit of {LIMIT:,} characters")
    if holds_secret(body):
        raise BadInput("the handoff holds what looks like a secret; nothing was written")
    fingerprint = evidence.fingerprint(change.after, change.config)
    status = _describe(evidence.latest(root, fingerprint), blocked=bool(blocked))
    when = time.strftime("%Y-%m-%d %H:%M %Z")
    where = change.repo.branch() or "a detached HEAD"
    head = f"# Handoff (format {VERSION})\n\nWritten {when} on {where}.\nEvidence: {status}\n"
    state.write(root, PATH, mask(head + body).encode(errors="replace"))
    reason = blocked and mask(blocked)
    state.save_record(root, BLOCKED, VERSION, {"fingerprint": fingerprint, "reason": reason})
    return status


def read(root: str) -> str:
    # A cloned repository could hold a link here, to bring any file into the agent's context.
    full = os.path.join(root, PATH)
    is_link = os.path.realpath(full) != full
    return "" if is_link or not os.path.isfile(full) else decode(state.read(root, PATH) or b"")


def blocked_reason(change: Change) -> str | None:
    """Why the agent gave up, as long as the code is as it left it."""
    record = state.load_record(change.repo.root, BLOCKED, VERSION)
    if not record or not record.get("reason"):
        return None
    fresh = record.get("fingerprint") == evidence.fingerprint(change.after, change.config)
    return str(record["reason"]) if fresh else None


def _section(title: str, items: Sequence[str]) -> str:
    # One line each, so that a claim cannot forge the evidence line.
    lines = [f"- {' '.join(item.split())}\n" for item in items if item.strip()]
    return f"\n## {title}\n{''.join(lines)}" if lines else ""


def _describe(record: evidence.Record | None, *, blocked: bool) -> str:
    if record is None:
        return "not verified; no test run is on record for this code"
    if record.status == PASS and blocked:
        return "not verified; the tests passed on this code, but the work is blocked"
    if record.status == PASS:
        return "verified; the tests passed on this code"
    return f"not verified; the last run on this code was {record.status}"
