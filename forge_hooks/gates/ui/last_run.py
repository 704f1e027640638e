"""The findings of the last `visual` run, which `forge waive` could not find again by itself."""

from __future__ import annotations

from forge_hooks.core import state
from forge_hooks.core.verdict import Finding
from forge_hooks.gates.ui.model import GATE

NAME = "ui/findings.json"
VERSION = 1
KEPT = ("rule", "severity", "path", "symbol", "anchor")


def save(root: str, findings: list[Finding]) -> None:
    rows = [{key: getattr(finding, key) for key in KEPT} for finding in findings]
    state.save_record(root, NAME, VERSION, {"findings": rows})


def findings(root: str) -> list[Finding]:
    rows = (state.load_record(root, NAME, VERSION) or {}).get("findings", [])
    return [Finding(GATE, message=f"{row['rule']} as rendered", **row) for row in rows]
