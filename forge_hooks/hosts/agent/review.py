"""The floor's verdict on an agent's changes in one work tree, in words for the agent and user."""

from __future__ import annotations

from functools import cache, cached_property
from importlib import import_module
from threading import Thread

from forge_hooks.core.errors import cause_of
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.paths import DOCS
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.verdict import Verdict
from forge_hooks.hosts.agent.event import Event
from forge_hooks.project.files import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.change import Change

# What judging changed code takes longest to load. With no change, nothing waits for them.
NEEDED_SOON = (
    "languages.python.undefined.search",
    "gates.secrets.search",
    "gates.weakening",
    "gates.completion",
    "atlas.graph",
    "atlas.impact",
    "atlas.edits",
    "atlas.reading",
    "languages.python.imports",
    "report.checklist",
    "memory.handoff",
)


def may_block(event: Event, session: Session, mark: str) -> bool:
    """Never twice in a row. `mark` records our own block, as the host's flag is for any hook's."""
    if not event.continuing:
        return True
    # Where no mark can be kept, only the host's flag stands between us and an endless loop.
    return not session.has(mark) and session.can_remember()


class TreeReview:
    def __init__(self, session: Session, event: Event) -> None:
        self.session = session
        self.event = event
        self.change: Change | None = None
        try:
            self.verdict = self._judge()
        except Exception as error:  # the other work trees are still judged
            self.verdict = Verdict(incomplete=[cause_of(error)])

    def _judge(self) -> Verdict:
        disk = WorkTree(Repository(self.session.root))
        disk.start_listing()
        # Loaded while git looks at the disk.
        from forge_hooks.core.baseline import Baseline
        from forge_hooks.gates import floor

        loading = _preload()
        change = Baseline(disk, self.session).change()
        self.session.claim(change.by_path)
        self.change = change
        if not change.files:
            return Verdict()
        loading.join()  # two threads that import the same package can deadlock
        return floor.judge(change)

    @cached_property
    def excuse(self) -> str | None:
        """Why the agent says that it is blocked on this code, if it does."""
        _preload().join()
        from forge_hooks.memory import handoff

        return handoff.blocked_reason(self.change) if self.change else None

    def block(self) -> str:
        """What the agent must mend. Empty if nothing, or if it has been told for this code."""
        # Saying "I am blocked" excuses missing or failing tests, and nothing else.
        errors = [f for f in self.verdict.errors if not (f.gate == "completion" and self.excuse)]
        if not (errors and self.session.first_time(f"blocked-{self._state()}")):
            return ""
        from forge_hooks.report.checklist import checklist

        way_out = forge_command("handoff", "--blocked", "WHY")
        ending = f"If you cannot, run `{way_out}` and tell the user."
        return checklist(f"forge: {self._subject()} is not done yet.", errors, ending)

    def notice(self) -> str:
        """What the user must know of work that ends like this. Empty if it is verified."""
        verdict = self.verdict
        if not (verdict.findings or verdict.incomplete):
            return ""
        from forge_hooks.report.checklist import checklist
        from forge_hooks.report.text import safe

        open_points = [f for f in verdict.findings if f in verdict.errors or f.gate == "completion"]
        causes = [f"INCOMPLETE: {safe(cause)}" for cause in verdict.incomplete]
        if self.excuse:
            causes.append(f"The agent says that it is blocked: {safe(self.excuse)}")
        if not (open_points or causes):
            return ""
        return checklist(f"forge: {self._subject()} is not verified.", open_points, *causes)

    def _subject(self) -> str:
        from forge_hooks.report.text import safe

        root = self.session.root
        return "this work" if root == self.event.root else f"the work in {safe(root)}"

    def _state(self) -> str:
        """The same for the same agent and the same code with the same faults."""
        from hashlib import sha256

        assert self.change
        faults = sorted(finding.id for finding in self.verdict.errors)
        digest = sha256((self.event.subagent + " ".join(faults)).encode())
        for file in self.change.files:
            if kind_of(file) != DOCS:
                digest.update(ascii(file.path).encode())
                for chunk in self.change.after.chunks(file.path) or ():
                    digest.update(chunk)
        return digest.hexdigest()[:16]


@cache
def _preload() -> Thread:
    """The one thread that imports `NEEDED_SOON`, started."""

    def load() -> None:
        for module in NEEDED_SOON:
            import_module(f"forge_hooks.{module}")

    thread = Thread(target=load, daemon=True)
    thread.start()
    return thread
