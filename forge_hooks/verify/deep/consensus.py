"""What one lens says, and the status that follows from all of them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from forge_hooks.core.secrets import mask
from forge_hooks.core.verdict import FAIL, PASS, Verdict

NOT_APPLICABLE = "NOT_APPLICABLE"
NOT_RUN = "NOT_RUN"


@dataclass
class LensResult:
    evidence: str  # one line for the table
    verdict: Verdict = field(default_factory=Verdict)
    measured: Collection[str] = ()  # the files whose tests it put to the proof
    skipped: str = ""  # NOT_APPLICABLE or NOT_RUN, if it has no verdict
    static: bool = False  # it ran none of the project's code
    seconds: float = 0.0

    @classmethod
    def not_applicable(cls, why: str) -> LensResult:
        return cls(why, skipped=NOT_APPLICABLE)

    @property
    def status(self) -> str:
        return self.skipped or self.verdict.status

    @property
    def waived(self) -> Any:
        return self.verdict.details.get("waived", [])

    def row(self, name: str) -> dict[str, object]:
        seconds = round(self.seconds, 2)
        evidence = mask(self.evidence)
        return {"name": name, "status": self.status, "seconds": seconds, "evidence": evidence}


def consensus(base: Verdict, opinions: Sequence[LensResult]) -> Verdict:
    """PASS only when the base run passed and every lens agrees.

    A base run that did not pass decides, unless a static lens failed. Then FAIL beats INCOMPLETE.
    """
    if base.status == PASS:
        verdict = Verdict.merge([base, *(opinion.verdict for opinion in opinions)])
        verdict.not_configured = "" if opinions else "every lens is switched off"
        return verdict
    static = [opinion.verdict for opinion in opinions if opinion.static]
    verdict = Verdict.merge([base, *static])
    if verdict.status != FAIL:
        verdict.incomplete = base.incomplete
        verdict.not_configured = base.not_configured
    return verdict
