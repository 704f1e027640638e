"""`.forge/state.md`: what a session says it did, beside what the evidence says."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence

from forge_hooks.core import state
from forge_hooks.core.change import Change
from forge_hooks.core.config import Config
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.root import is_behind_link
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import decode, some
from forge_hooks.core.verdict import FAIL, PASS
from forge_hooks.project import evidence

PATH = ".forge/state.md"
VERSION = 1
FACTS = "blocked.json"  # the code and the branch that it speaks of, and why it is blocked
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
    status = _describe(change, blocked=bool(blocked))
    when = time.strftime("%Y-%m-%d %H:%M %Z")
    where = _place(change.repo)
    status = " ".join(mask(status).split())  # a test's name may hold anything
    head = f"# Handoff (format {VERSION})\n\nWritten {when} on {where}.\nEvidence: {status}\n"
    state.write(root, PATH, mask(head + body).encode(errors="replace"))
    reason = blocked and mask(blocked)
    facts = {"fingerprint": fingerprint, "branch": where, "reason": reason}
    state.save_record(root, FACTS, VERSION, facts)
    return status


def read(root: str) -> str:
    """The last handoff, after a line that says so if it is stale or from another branch."""
    # A cloned repository could hold a link here, to bring any file into the agent's context.
    full = os.path.join(root, PATH)
    is_link = is_behind_link(full)
    note = "" if is_link or not os.path.isfile(full) else decode(state.read(root, PATH) or b"")
    return note and _caveats(Repository(root)) + note


def _caveats(repo: Repository) -> str:
    facts = state.load_record(repo.root, FACTS, VERSION)
    if not facts:
        return "Perhaps stale: nothing records which code this was written for.\n"
    caveats = ""
    here = _place(repo)
    if facts.get("branch", here) != here:
        caveats += f"From another branch: it was written on {facts['branch']}, not on {here}.\n"
    try:
        config = Config.load(repo.root)
    except BadInput:  # the gates will name the damage
        config = Config.parse(None)
    if facts.get("fingerprint") != evidence.fingerprint(WorkTree(repo), config):
        caveats += "Stale: the code has changed since, so its evidence no longer holds.\n"
    return caveats


def _place(repo: Repository) -> str:
    return repo.branch() or "a detached HEAD"


def blocked_reason(change: Change) -> str | None:
    """Why the agent gave up, as long as the code is as it left it."""
    record = state.load_record(change.repo.root, FACTS, VERSION)
    if not record or not record.get("reason"):
        return None
    fresh = record.get("fingerprint") == evidence.fingerprint(change.after, change.config)
    return str(record["reason"]) if fresh else None


def _section(title: str, items: Sequence[str]) -> str:
    # One line each, so that a claim cannot forge the evidence line.
    lines = [f"- {' '.join(item.split())}\n" for item in items if item.strip()]
    return f"\n## {title}\n{''.join(lines)}" if lines else ""


def _describe(change: Change, *, blocked: bool) -> str:
    from forge_hooks.project.evidence.assessment import assess

    assessment = assess(change)
    run = assessment.last_verify
    if assessment.new_failures:
        return f"not verified; tests fail on this code: {some(assessment.new_failures)}"
    if run and run.status != PASS and not (run.tests_status == FAIL and assessment.is_verified):
        return f"not verified; the last run on this code was {run.status}"
    if not assessment.is_verified:
        return "not verified; no whole test run is on record for this code"
    old = assessment.old_failures
    passed = "the tests passed on this code" + (f", apart from {some(old)}" if old else "")
    return f"not verified; {passed}, but the work is blocked" if blocked else f"verified; {passed}"
