"""semgrep on the changed lines, with the project's own rules or, on request, ours."""

from __future__ import annotations

import shutil

from forge_hooks.core.text import plural
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Verdict
from forge_hooks.gates.scan import semgrep
from forge_hooks.verify.deep.consensus import LensResult
from forge_hooks.verify.deep.subject import LensInput

RULES = (".semgrep.yml", ".semgrep.yaml", "semgrep.yml", "semgrep.yaml", ".semgrep")
SEVERE = ("ERROR", "HIGH", "CRITICAL")


def run(subject: LensInput) -> LensResult:
    tops = {path.partition("/")[0] for path in subject.space.snapshot.entries}
    rules = [name for name in RULES if name in tops]
    required = subject.is_required("semgrep")
    files = {file.path: file for file in subject.files if file.is_regular}
    if not files:
        return LensResult.not_applicable("no code changed")
    if not (rules or required):
        return LensResult.not_applicable("the project has no rules")
    if not (required or shutil.which("semgrep")):
        return LensResult.not_applicable("semgrep is not installed")
    with subject.copy() as copy:
        chosen = rules or [semgrep.BUNDLED_RULES]
        limit = subject.config["deepBudget"]
        matches = semgrep.run(chosen, list(files), copy.root, timeout=limit)
    findings = [_finding(m) for m in matches if files[m.path].adds(m.line, m.end_line)]
    evidence = f"{plural(len(findings), 'finding')} from {', '.join(rules) or 'the bundled rules'}"
    return LensResult(evidence, Verdict(findings))


def _finding(match: semgrep.SemgrepResult) -> Finding:
    severity = ERROR if match.severity in SEVERE else WARNING
    return Finding("semgrep", match.rule, severity, match.message, path=match.path, line=match.line)
