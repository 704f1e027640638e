"""One planted fault, and who caught it."""

from __future__ import annotations

from dataclasses import dataclass

from forge_hooks.calibrate.faults.model import PlantedFault
from forge_hooks.calibrate.sandbox import Sandbox
from forge_hooks.core.settings import OPT_IN
from forge_hooks.core.verdict import Verdict
from forge_hooks.gates import floor

# It asks every change of code for a test run, faulty or not. The tests are measured in its place.
EVIDENCE_GATE = "completion"
GATES = [gate for gate in floor.GATES if gate not in (EVIDENCE_GATE, *OPT_IN)]


@dataclass
class Trial:
    fault: PlantedFault
    verdict: Verdict  # of the gates, as an agent gets it
    tests: bool | None = None  # whether they caught it; None until they have run

    @classmethod
    def before_gates(cls, sandbox: Sandbox, fault: PlantedFault) -> Trial:
        sandbox.stage_file(fault.path, fault.content)
        try:
            return cls(fault, sandbox.judge(GATES, strict=True))
        finally:
            sandbox.stage_file(fault.path, fault.original)

    @property
    def refused_by(self) -> list[str]:
        return sorted({finding.gate for finding in self.verdict.errors})

    @property
    def warned(self) -> bool:
        return bool(self.verdict.findings) and not self.refused_by

    @property
    def caught(self) -> bool:
        return bool(self.refused_by or self.tests)
