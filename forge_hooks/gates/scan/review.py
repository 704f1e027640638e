"""What a scan gathers: findings, and a list of what the target can do."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from forge_hooks.core.text import clip
from forge_hooks.core.verdict import Finding
from forge_hooks.gates.scan.rules import CRITICAL, HIGH, LOW, RULES, SEVERITY

CAPABILITIES = ("hosts", "commands", "tools", "variables")
HOST = r"\b(?:https?|wss?|s?ftp)://(?:[^\s/@\"'`]{1,200}@)?([\w-]{1,63}(?:\.[\w-]{1,63}){1,8})"
BLOCKED = "blocked"
DEEPEST = 8  # code within strings within code
LONGEST_SOURCE = 2000


class Review:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.capabilities: dict[str, dict[str, str]] = {kind: {} for kind in CAPABILITIES}
        self.files = 0

    @property
    def result(self) -> str:
        risks = {finding.risk for finding in self.findings}
        if CRITICAL in risks:
            return BLOCKED
        return "needs review" if HIGH in risks else "no critical signature detected"


class ScannedText:
    """One file under review."""

    def __init__(self, review: Review, path: str, text: str = "") -> None:
        self.review = review
        self.path = path
        self.lines = text.split("\n")
        self.flagged: set[tuple[str, str, int, str | None]] = set()
        # A guide may download a file in one code block and run it in the next.
        self.file_labels: dict[str, frozenset[str]] = {}
        self.checkouts: set[str] = set()


class Site:
    """Where a piece of text stands in its file, and what surrounds it there."""

    def __init__(self, source: ScannedText, line: int = 1) -> None:
        self.source = source
        self.line = line
        self.warned = False  # quoted by a text that warns against it
        self.in_guide = False  # in a reference about attacks, where a person has to tell
        self.for_person = False  # in a page that no agent is led to
        self.mention = False  # named in passing, so not among the target's commands
        self.disguise = ""  # the rule that any attack here falls under, such as a comment's
        self.symbol: str | None = None
        self.depth = 0

    def but(self, **changes: object) -> Site:
        site = object.__new__(Site)  # `copy` takes five times as long
        site.__dict__ = self.__dict__ | changes
        return site

    def below(self, lines: int) -> Site:
        return self.but(line=self.line + lines) if lines else self

    def inside(self) -> Site:
        """The site of code that is held in a string here."""
        if self.depth == DEEPEST:
            raise RecursionError
        return self.but(depth=self.depth + 1)

    def locator(self, text: str | bytes) -> Callable[[int], Site]:
        """A function that gives the site of any offset in `text`, which starts here."""
        lines = text.split("\n") if isinstance(text, str) else text.split(b"\n")
        ends = list(accumulate(len(line) + 1 for line in lines))
        return lambda offset: self.below(bisect_right(ends, offset))

    def flag(self, name: str, evidence: str, detail: str = "", risk: str = "") -> None:
        """Add a finding of the named rule here. Its id follows `evidence`, the text at fault."""
        risk = risk or RULES[name].risk
        if self.disguise and risk == CRITICAL:
            name = self.disguise
        is_install_step = self.for_person and name == "fetch-and-run"
        if risk == CRITICAL and (self.in_guide or is_install_step):
            risk = HIGH
        rule = RULES[name]
        source = self.source
        what = f"{rule.what} ({clip(detail, LONGEST_SOURCE)})" if detail else rule.what
        message = "; ".join(filter(None, (what, rule.reason)))
        fix = rule.fix
        if self.warned:
            risk = LOW
            message = f"quotes, as a warning, text that {what}"
            fix = ""
        line = min(self.line, len(source.lines))
        key = (name, risk, line, self.symbol if line else detail)
        if key in source.flagged:
            return
        source.flagged.add(key)
        source.review.findings.append(
            Finding(
                "scan", name, SEVERITY[risk], message, path=source.path, line=line or None,
                symbol=self.symbol, fix=fix, risk=risk, anchor=f"{risk} {evidence}",
                source=source.lines[line - 1][:LONGEST_SOURCE],
            )
        )  # fmt: skip

    def can(self, kind: str, name: str) -> None:
        if name and not self.warned:
            self.source.review.capabilities[kind].setdefault(name, self.source.path)

    def contacts(self, text: str) -> None:
        for host in re.findall(HOST, text) if "://" in text else ():
            self.can("hosts", host.lower())
