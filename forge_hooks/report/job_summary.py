"""The Markdown file that GitHub shows on a job's page. The commands of one step share it."""

from __future__ import annotations

import re
from pathlib import Path

from forge_hooks.core.verdict import Finding, Verdict
from forge_hooks.report import markdown
from forge_hooks.report.pages import Badge, Block, Page, Remark, left_out
from forge_hooks.report.text import MOST_SHOWN, place, safe, tally

FINDING_ID = r"`[\w-]+/[\w-]+ ([0-9a-f]{8})`"


class JobSummary:
    def __init__(self, path: str) -> None:
        self.path = Path(path)

    def finding_ids(self) -> set[str]:
        """The ids of the findings that an earlier command of this step has listed."""
        written = self.path.read_text("utf-8", "replace") if self.path.is_file() else ""
        return set(re.findall(FINDING_ID, written))

    def add(self, verdict: Verdict, findings: list[Finding]) -> None:
        """Append the verdict, with those of its findings that are not listed yet."""
        title = "forge-hooks tests" if "tests" in verdict.details else "forge-hooks gates"
        counted = tally(verdict) or "No findings"
        repeated = len(verdict.findings) - len(findings)
        subtitle = f"{counted}; {repeated} listed above" if repeated else counted
        causes = [safe(cause) for cause in [*verdict.incomplete, verdict.not_configured] if cause]
        page = Page(title, subtitle, Badge(verdict.status), figures=[], cautions=causes)
        remarks: list[Block] = [_remark(finding) for finding in findings[:MOST_SHOWN]]
        page.add("Findings", [*remarks, *left_out(findings, MOST_SHOWN, "finding")])
        with self.path.open("a", encoding="utf-8") as file:
            print(markdown.render(page), file=file)


def _remark(finding: Finding) -> Remark:
    label = f"{finding.gate}/{finding.rule} {finding.id}"
    severity = Badge(finding.severity)
    return Remark(severity, place(finding), safe(finding.message), label, safe(finding.fix))
