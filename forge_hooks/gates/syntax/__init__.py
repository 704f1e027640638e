"""Files that parsed before the change and do not parse after it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import JAVASCRIPT
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Verdict
from forge_hooks.project.files import is_sample

PYTHON = (".py", ".pyi", ".pyw")
DATA = (".json", ".jsonc", ".ipynb", ".yaml", ".yml", ".toml")
WITH_GRAMMAR = (*JAVASCRIPT, ".go", ".rs", ".java")
FIX = "correct the syntax on this line or just before it"


class Fault:
    """Why a file does not parse. One that is not `certain` may be a dialect or a template."""

    def __init__(self, line: int, cause: str, *, certain: bool = True) -> None:
        self.line, self.cause, self.certain = line, cause, certain

    def finding(self, path: str, severity: str, fix: str = FIX) -> Finding:
        rule, line = "syntax-error", self.line
        return Finding("syntax", rule, severity, self.cause, path=path, line=line, fix=fix)


def check(change: Change) -> Verdict:
    findings: list[Finding] = []
    if files := change.select(*PYTHON):
        from forge_hooks.languages.python import syntax as python

        findings += _new_faults(files, python.fault_in)
    if files := change.select(*DATA):
        from forge_hooks.gates.syntax import data

        findings += _new_faults(files, data.fault_in)
    if change.select(*WITH_GRAMMAR):
        from forge_hooks.languages.treesitter import syntax

        findings += syntax.findings(change)
    findings = [f for f in findings if not _is_pointer(change.by_path[f.path or ""])]
    for finding in Verdict(findings).errors:
        if is_sample(finding.path or ""):
            finding.severity = WARNING
    too_large = (f for f in change.select(*PYTHON, *DATA, *WITH_GRAMMAR) if f.content is None)
    return Verdict([*findings, *map(_not_parsed, too_large)])


def _new_faults(
    files: list[ChangedFile], fault_in: Callable[[str, bytes], Fault | None]
) -> Iterator[Finding]:
    for file in files:
        if file.content is None or not (fault := fault_in(file.path, file.content)):
            continue
        was_broken = file.old_content is not None and fault_in(file.old_path, file.old_content)
        if not was_broken or file.adds(fault.line):
            severity = ERROR if fault.certain and not was_broken else WARNING
            yield fault.finding(file.path, severity)


def _is_pointer(file: ChangedFile) -> bool:
    return (file.content or b"").startswith(b"version https://git-lfs")


def _not_parsed(file: ChangedFile) -> Finding:
    message = "not parsed, because it is over 2 MB: its syntax and symbols are unchecked"
    fix = "if the file is generated, name it in the paths.ignore setting"
    return Finding("syntax", "not-parsed", WARNING, message, path=file.path, fix=fix)
