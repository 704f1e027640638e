"""What a gate answers: findings, and the status that follows from them."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum


class Status(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    INCOMPLETE = "INCOMPLETE"
    NOT_CONFIGURED = "NOT_CONFIGURED"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


PASS, FAIL, INCOMPLETE, NOT_CONFIGURED = Status
ERROR, WARNING, NOTE = Severity
EXIT_STATUS = {PASS: 0, FAIL: 1, INCOMPLETE: 3, NOT_CONFIGURED: 4}


class Finding:
    """One fault: its place, its cause, and a repair that is safe if the gate is wrong."""

    def __init__(
        self,
        gate: str,
        rule: str,
        severity: Severity,
        message: str,
        *,
        path: str | None = None,
        line: int | None = None,
        symbol: str | None = None,
        fix: str = "",
        source: str | None = None,
        anchor: str | None = None,
        risk: str | None = None,
    ) -> None:
        self.gate = gate
        self.rule = rule
        self.severity = severity
        self.message = message
        self.path = path
        self.line = line
        self.symbol = symbol
        self.fix = fix
        self.risk = risk
        self.source = source  # the line to show; the floor fills it in when it is None
        self.anchor = anchor  # the content that the id follows, where that is not the line

    @property
    def id(self) -> str:
        """Follows the content and not the line number, so a waiver survives edits around it."""
        from _blake2 import blake2s  # hashlib would load OpenSSL, for 3 ms

        content = self.anchor or (self.source or "").strip() or self.message
        identity = ascii((self.gate, self.rule, self.path, self.symbol, content))
        return blake2s(identity.encode(), digest_size=4).hexdigest()

    def __repr__(self) -> str:
        return f"<{self.severity} {self.gate}/{self.rule} {self.path}:{self.line} {self.message}>"


class Verdict:
    """Findings, plus whatever kept the check from finishing or from starting."""

    def __init__(
        self,
        findings: Iterable[Finding] = (),
        *,
        incomplete: Iterable[str] = (),
        not_configured: str = "",
        details: dict[str, object] | None = None,
    ) -> None:
        self.findings = list(findings)
        self.incomplete = list(incomplete)  # one cause each
        self.not_configured = not_configured  # why there was nothing to run
        self.details = details or {}  # further keys of the JSON report

    @classmethod
    def merge(cls, verdicts: Iterable[Verdict]) -> Verdict:
        """Several gates as one. A gate with nothing to run does not hold the others back."""
        merged = cls()
        for verdict in verdicts:
            merged.findings += verdict.findings
            merged.incomplete += [c for c in verdict.incomplete if c not in merged.incomplete]
            merged.details |= verdict.details
        return merged

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == ERROR]

    @property
    def status(self) -> Status:
        if self.errors:
            return FAIL
        if self.incomplete:
            return INCOMPLETE
        return NOT_CONFIGURED if self.not_configured else PASS
