"""The static gates as lenses."""

from __future__ import annotations

from forge_hooks.core.text import plural
from forge_hooks.gates import floor, spec
from forge_hooks.project.files import kind_of
from forge_hooks.verify.deep.consensus import LensResult
from forge_hooks.verify.deep.subject import LensInput

NAMES = (
    "symbols", "secrets", "conflicts", "syntax", "scan", "spec", "weakening", "shortcuts",
    "settings",
)  # fmt: skip


def run(gate: str, subject: LensInput) -> LensResult:
    change = subject.change
    if change.config.gate_mode(gate) == "off":
        return LensResult.not_applicable("the gates setting turns it off")
    verdict = floor.judge(change, [gate])
    concerned = [file for file in change.files if kind_of(file) in floor.GATES[gate]]
    if verdict.findings or verdict.incomplete:
        evidence = "; ".join(verdict.incomplete) or plural(len(verdict.findings), "finding")
        return LensResult(evidence, verdict)
    if gate == "spec" and not spec.lock_for(change):
        return LensResult.not_applicable("no contract is locked")
    if not concerned:
        return LensResult.not_applicable("no file of its kind changed")
    return LensResult(f"nothing found in {plural(len(concerned), 'file')}", verdict)
