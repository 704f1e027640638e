"""Past commits, each staged on its parent and judged as if it were being made now."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from forge_hooks.calibrate.sandbox import Sandbox
from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.verdict import WARNING, Finding, Verdict


@dataclass
class Replayed:
    commit: str
    subject: str
    verdict: Verdict  # as a person gets it
    for_agents: list[Finding]  # the warnings that would stop an agent
    seconds: float | None = None


def replay(
    sandbox: Sandbox,
    commit: str,
    subject: str,
    gates: Sequence[str] | None = None,
    *,
    timed: bool = False,
) -> Replayed:
    try:
        sandbox.stage_commit(commit)
        seconds = sandbox.time_hook() if timed else None
        verdict = sandbox.judge(gates, strict=False)
    except (BadInput, Incomplete) as error:  # one unreadable commit spares the rest
        return Replayed(commit, subject, Verdict(incomplete=[str(error)]), [])
    refused = {finding.id for finding in verdict.errors}
    warning = sorted({f.gate for f in verdict.findings if f.severity == WARNING})
    # Only a gate that warned a person can have more to say to an agent.
    strict = sandbox.judge(warning, strict=True).errors if warning else []
    return Replayed(commit, subject, verdict, [f for f in strict if f.id not in refused], seconds)
