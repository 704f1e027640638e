"""The commit floor for a host that switches git's hooks off in its agent's commands."""

from __future__ import annotations

from forge_hooks.core.baseline import Baseline
from forge_hooks.core.git import Repository
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.gates import floor
from forge_hooks.hosts.agent import expectations
from forge_hooks.hosts.agent.event import Answer
from forge_hooks.report.checklist import checklist
from forge_hooks.report.text import safe


def judge(session: Session) -> Answer | None:
    """The command may stage anything before it commits, so all of the agent's work counts."""
    change = Baseline(WorkTree(Repository(session.root)), session).change()
    verdict = floor.judge(change)
    verdict.findings += expectations.at_commit(change, session).findings
    causes = [f"INCOMPLETE: {safe(cause)}" for cause in verdict.incomplete]
    if not (verdict.errors or causes):
        return None
    return Answer(block=checklist("forge: mend this, and then commit.", verdict.errors, *causes))
