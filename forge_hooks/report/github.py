"""A GitHub Actions step's output: annotations for the pull request, and the report for the log.

GitHub keeps ten annotations of each level, and its log shows none of their places.
"""

from __future__ import annotations

import os

from forge_hooks.core.errors import cause_of
from forge_hooks.core.verdict import NOTE, Finding, Verdict
from forge_hooks.report import text
from forge_hooks.report.redact import ordered
from forge_hooks.report.text import safe


def publish(verdict: Verdict) -> None:
    """Print the annotations and the report. In a job, add the report to its summary too."""
    from forge_hooks.report.job_summary import JobSummary

    summary_path = os.environ.get("GITHUB_STEP_SUMMARY")
    summary = JobSummary(summary_path) if summary_path else None
    shown = summary.finding_ids() if summary else set()
    # `verify` and `precommit` both find an invented symbol.
    fresh = [finding for finding in ordered(verdict) if finding.id not in shown]
    for command in _annotations(verdict, fresh):
        print(command)
    print_inert(text.render(verdict))
    if summary:
        try:
            summary.add(verdict, fresh)
        except OSError as error:  # the verdict stands without it
            print(_command("warning", cause_of(error), title="No job summary"))


def print_inert(report: str) -> None:
    """Print text of which the runner obeys no line, even a test's `::add-mask::` or `##[error]`."""
    if report:
        token = os.urandom(16).hex()
        print(f"::stop-commands::{token}\n{report}\n::{token}::")


def _annotations(verdict: Verdict, findings: list[Finding]) -> list[str]:
    commands = [
        _command(
            "notice" if finding.severity == NOTE else finding.severity,
            finding.message + (f" (fix: {finding.fix})" if finding.fix else ""),
            file=finding.path,
            line=finding.line,
            title=f"{finding.gate}/{finding.rule} {finding.id}",
        )
        for finding in findings
    ]
    commands += [_command("error", cause, title="INCOMPLETE") for cause in verdict.incomplete]
    if verdict.not_configured:
        commands.append(_command("warning", verdict.not_configured, title="NOT_CONFIGURED"))
    return commands


def _command(level: str, message: str, **properties: object) -> str:
    def escape(value: object) -> str:
        return safe(str(value)).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")

    listed = ",".join(f"{key}={escape(value)}" for key, value in properties.items() if value)
    return f"::{level} {listed}::{safe(message).replace('%', '%25')}"
