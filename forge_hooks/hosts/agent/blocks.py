"""How often a stop is blocked: never twice for the same finding, and three times in a turn."""

from __future__ import annotations

from forge_hooks.core import state
from forge_hooks.core.session import Session
from forge_hooks.hosts.agent.conversation import SENT_BACK
from forge_hooks.hosts.agent.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.verdict import Finding

MOST_IN_A_TURN = 3
FALSE_CLAIM = "false-claim"


class Blocks:
    """Those of this agent's turn. Another hook's block is not one of them."""

    def __init__(self, home: Session, event: Event, *, in_drive: bool = False) -> None:
        self.home = home
        self.agent = event.subagent
        self.log = f"{SENT_BACK}-{self.agent}" if self.agent else SENT_BACK
        # Every stop of a drive follows a block, and the drive's own count bounds them.
        self.is_continuing = event.continuing and not in_drive
        if not self.is_continuing:
            home.forget(self.log)
        logged = state.read_local(home.root, home.file(self.log)) or b""
        self.earlier = logged.decode(errors="replace").splitlines()  # the topics of each block
        self.topics: list[str] = []

    @property
    def are_used_up(self) -> bool:
        # Where nothing can be kept, only the host's flag stands between us and an endless loop.
        is_unbounded = self.is_continuing and not self.home.can_remember()
        return is_unbounded or len(self.earlier) >= MOST_IN_A_TURN

    def is_news(self, session: Session, finding: Finding) -> bool:
        """True once for each finding, unless the agent has heard the same words in this turn."""
        from binascii import crc32

        # A test that fails again after another try is no news. To say again that it passes is.
        gist = finding.id if finding.rule == FALSE_CLAIM else finding.message
        words = ascii((session.root, finding.rule, finding.path, gist))
        topic = f"{crc32(words.encode()):08x}"
        if any(topic in block.split() for block in self.earlier):
            return False
        self.topics.append(topic)
        return session.first_time(f"blocked-{self.agent}{finding.id}")

    def count_one(self) -> None:
        """Record a block for the findings that `is_news` was asked about."""
        from contextlib import suppress

        log = "\n".join([*self.earlier, " ".join(self.topics)])
        with suppress(OSError):
            state.write_local(self.home.root, self.home.file(self.log), log.encode())
