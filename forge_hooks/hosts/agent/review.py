"""The floor's verdict on an agent's changes in one work tree, in words for the agent and user."""

from __future__ import annotations

from functools import cached_property

from forge_hooks.core import state
from forge_hooks.core.errors import cause_of
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import clip
from forge_hooks.core.verdict import Finding, Verdict
from forge_hooks.hosts.agent.blocks import FALSE_CLAIM, Blocks
from forge_hooks.hosts.agent.conversation import Conversation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.change import Change

NO_EVIDENCE = "no-evidence"
WIDEST = 300
# What judging changed code takes longest to load. With no change, nothing waits for them.
NEEDED_SOON = (
    "languages.python.undefined.search",
    "languages.python.shortcuts",
    "gates.secrets.search",
    "gates.shortcuts",
    "gates.weakening",
    "gates.completion",
    "gates.symbols",
    "gates.syntax",
    "gates.conflicts",
    "gates.scan",
    "gates.settings",
    "languages.python.syntax",
    "languages.python.installs",
    "hosts.agent.claims",
    "hosts.agent.expectations",
    "project.suites",
    "runners.pytest.suites",
    "atlas.predict",
    "core.secrets.known",
    "report.checklist",
    "memory.handoff",
)


class TreeReview:
    def __init__(self, session: Session, conversation: Conversation) -> None:
        self.session = session
        self.event = conversation.event
        self.home = conversation.home
        self.expectations: list[Finding] = []  # the expected values that the change alters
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

        change = Baseline(disk, self.session).change(preload=NEEDED_SOON)
        self.session.claim(change.by_path)
        self.change = change
        # With no change, only a claim against a failure on record can be wrong.
        if not (change.files or (self.event.last_message and state.has_results(self.session.root))):
            return Verdict()
        from forge_hooks.hosts.agent import claims, expectations

        verdict = floor.judge(change) if change.files else Verdict()
        said = claims.review(change, verdict, self.home.prompts(), self.event.last_message)
        altered = expectations.at_stop(change, self.home, self.event.last_message)
        self.expectations = altered.findings
        return Verdict.merge([floor.settle(change, said), verdict, altered])

    @cached_property
    def handed_off(self) -> str | None:
        """Why the agent gave up on this code, if it said so with `forge handoff --blocked`."""
        from forge_hooks.memory import handoff

        return handoff.blocked_reason(self.change) if self.change else None

    def block(self, blocks: Blocks) -> str:
        """What the agent must mend. Empty if nothing, or if it has been told all of it."""
        errors = [finding for finding in self.verdict.errors if not self._is_excused(finding)]
        news = [finding for finding in errors if blocks.is_news(self.session, finding)]
        if not news:
            return ""
        from forge_hooks.report.checklist import checklist

        way_out = forge_command("handoff", "--blocked", "WHY")
        ending = f"If you cannot, run `{way_out}` and tell the user."
        return checklist(f"forge: {self._subject()} is not done yet.", errors, ending)

    def correction(self) -> str:
        """What the user must hear at once, having just read something that is not so."""
        claims = [finding for finding in self.verdict.errors if finding.rule == FALSE_CLAIM]
        if not claims:
            return ""
        from forge_hooks.report.text import safe

        return f"forge: {safe(claims[0].message)}"

    def notice(self) -> str:
        """What the user must know of work that ends like this."""
        verdict = self.verdict
        if not (verdict.findings or verdict.incomplete):
            return ""
        from forge_hooks.report.checklist import checklist
        from forge_hooks.report.text import safe

        open_points = [f for f in verdict.findings if f in verdict.errors or f.rule == NO_EVIDENCE]
        told = [f for f in verdict.findings if f.gate == "completion" or f in self.expectations]
        remarks = [f for f in told if f not in open_points and self._is_untold(f)]
        causes = [f"INCOMPLETE: {safe(cause)}" for cause in verdict.incomplete]
        excuse = self.handed_off or (open_points and self._admission)
        if excuse:
            causes.append(f"The agent says that it is not done: {clip(safe(excuse), WIDEST)}")
        if open_points or causes:
            title = f"forge: {self._subject()} is not verified."
            return checklist(title, open_points + remarks, *causes)
        return checklist(f"forge: about {self._subject()}:", remarks) if remarks else ""

    def _is_untold(self, finding: Finding) -> bool:
        return self.session.first_time(f"told-user-{finding.id}")

    @cached_property
    def _admission(self) -> str:
        if not self.event.last_message:
            return ""
        from forge_hooks.hosts.agent.wording import Message

        return Message(self.event.last_message).admission()

    def _is_excused(self, finding: Finding) -> bool:
        """Saying "I am blocked" excuses missing or failing tests, and a stub that it names."""
        if finding.rule == "placeholder" and finding.symbol and self._admission:
            from forge_hooks.hosts.agent.wording import Message

            return Message(self.event.last_message).mentions(finding.symbol.rpartition(".")[2])
        is_about_tests = finding.gate == "completion" and finding.rule != FALSE_CLAIM
        return is_about_tests and bool(self._admission or self.handed_off)

    def _subject(self) -> str:
        from forge_hooks.report.text import safe

        root = self.session.root
        return "this work" if root == self.event.root else f"the work in {safe(root)}"
