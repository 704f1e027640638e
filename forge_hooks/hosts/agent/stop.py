"""When the agent says that it is done: judge its own changes, and block once.

While a drive of the task loop is on, a stop that the gates allow is sent back to the tasks.
"""

from __future__ import annotations

import os
from importlib import import_module
from threading import Thread

from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.paths import DOCS
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.hosts.agent.event import Answer, Event
from forge_hooks.tasks import DRIVE_MARKER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.change import Change
    from forge_hooks.core.verdict import Verdict

# What judging changed code takes longest to load. With no change, nothing waits for them.
NEEDED_SOON = (
    "gates.symbols.python.review", "gates.secrets.search", "gates.weakening", "gates.completion",
    "atlas.graph", "atlas.impact", "atlas.edits", "atlas.reading", "atlas.languages.python",
    "report.checklist", "memory.handoff",
)  # fmt: skip


def handle(event: Event) -> Answer | None:
    if not event.root:
        return None
    session = Session(event.root, event.session)
    disk = WorkTree(Repository(event.root))
    disk.start_listing()
    session.begin_pause()
    # Loaded while git looks at the disk.
    from forge_hooks.core.baseline import Baseline
    from forge_hooks.gates import floor

    (loading := Thread(target=_preload, daemon=True)).start()
    change = Baseline(disk, session).change()
    session.claim(change.by_path)
    verdict = None
    if change.files:
        loading.join()  # two threads that import the same package can deadlock
        verdict = floor.judge(change)
    drive = _drive(session, change) if os.path.exists(f"{event.root}/{DRIVE_MARKER}") else None
    if not (verdict and (verdict.findings or verdict.incomplete)):
        return drive
    # Every stop of a drive follows a block, and the drive's own count bounds them.
    may_block = not event.continuing or bool(drive and drive.block)
    gate = _answer(session, change, verdict, may_block=may_block)
    if not (gate and drive) or gate.block:
        return gate or drive
    return Answer(block=drive.block, tell_user=f"{gate.tell_user}\n{drive.tell_user}".strip())


def _preload() -> None:
    for module in NEEDED_SOON:
        import_module(f"forge_hooks.{module}")


def _drive(session: Session, change: Change) -> Answer | None:
    from forge_hooks.memory import handoff
    from forge_hooks.tasks import drive

    order, ending = drive.at_stop(session, blocked=bool(handoff.blocked_reason(change)))
    return Answer(block=order, tell_user=ending) if order or ending else None


def _answer(
    session: Session, change: Change, verdict: Verdict, *, may_block: bool
) -> Answer | None:
    from forge_hooks.memory import handoff
    from forge_hooks.report.checklist import checklist
    from forge_hooks.report.text import safe

    # Saying "I am blocked" excuses missing or failing tests, and nothing else.
    excuse = handoff.blocked_reason(change)
    errors = [f for f in verdict.errors if not (excuse and f.gate == "completion")]
    if errors and may_block and session.first_time(f"blocked-{_state(change, verdict)}"):
        way_out = forge_command("handoff", "--blocked", "WHY")
        ending = f"If you cannot, run `{way_out}` and tell the user."
        return Answer(block=checklist("forge: this work is not done yet.", errors, ending))
    open_points = [f for f in verdict.findings if f in verdict.errors or f.gate == "completion"]
    causes = [f"INCOMPLETE: {safe(cause)}" for cause in verdict.incomplete]
    causes += [f"The agent says that it is blocked: {safe(excuse)}"] if excuse else []
    if open_points or causes:
        return Answer(
            tell_user=checklist("forge: this work is not verified.", open_points, *causes)
        )
    return None


def _state(change: Change, verdict: Verdict) -> str:
    """The same for the same code with the same faults."""
    from hashlib import sha256

    digest = sha256(" ".join(sorted(finding.id for finding in verdict.errors)).encode())
    for file in change.files:
        if file.kind != DOCS:
            digest.update(ascii(file.path).encode())
            for chunk in change.after.chunks(file.path) or ():
                digest.update(chunk)
    return digest.hexdigest()[:16]
