"""All that is known about a change, as one JSON report. The gates run; no test does."""

from __future__ import annotations

from collections.abc import Iterator
from os.path import basename
from typing import Any

from forge_hooks.atlas import built_atlas
from forge_hooks.atlas.edits import touched
from forge_hooks.atlas.impact import Impact
from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED, DELETED, MODIFIED, RENAMED, ChangedFile
from forge_hooks.core.paths import CODE, suffix
from forge_hooks.core.text import clip, decode, is_binary
from forge_hooks.core.verdict import FAIL, INCOMPLETE, PASS
from forge_hooks.gates import floor
from forge_hooks.project import evidence
from forge_hooks.project.files import CODE_SUFFIXES, files_of, kind_of
from forge_hooks.report import json
from forge_hooks.report.impact import as_mermaid
from forge_hooks.report.redact import redact
from forge_hooks.verify.provenance import signature

STATUSES = {ADDED: "added", MODIFIED: "modified", DELETED: "deleted", RENAMED: "renamed"}
RUN_KEYS = ("id", "status", "tests_status", "command", "counts", "failing", "causes", "by", "when")
CONTEXT = 2
MOST_LINES = 400
WIDEST_LINE = 300


def dossier(change: Change, description: str) -> dict[str, Any]:
    verdict = floor.judge(change)
    root = change.repo.root
    fingerprint = evidence.fingerprint(change.after, change.config)
    run = evidence.latest(root, fingerprint)
    deep = next((r.details for r in evidence.records(root, fingerprint) if r.deep), {})
    gates: dict[str, Any] = json.document(verdict)
    waived = {waiver["id"]: waiver for waiver in gates.get("waived", []) + deep.get("waived", [])}
    leaking = {
        redact(f.get("path")) for f in [*gates["findings"], *waived.values()] if _is_secret(f)
    }
    statuses = (verdict.status, run and run.status)
    files = sorted(change.files, key=lambda file: (kind_of(file) != CODE, file.path))
    facts = {
        "status": next((status for status in (FAIL, INCOMPLETE) if status in statuses), PASS),
        "repository": basename(root),
        "change": description,
        "branch": change.repo.branch(),
        "commit": change.repo.resolve("HEAD"),
        "when": signature(change.repo)["when"],
        "evidence": run and {key: getattr(run, key) for key in RUN_KEYS},
        "lenses": deep.get("lenses", []),
        "coverage": deep.get("coverage", {}),
        "mutants": deep.get("mutants"),
        "waived": list(waived.values()),
        "impact": _impact(change),
    }
    listed = [_file(file, redact(file.path) in leaking) for file in files]
    return gates | dict(redact(facts)) | {"files": listed}


def _is_secret(finding: dict[str, Any]) -> bool:
    return finding.get("gate") == "secrets"


def _file(file: ChangedFile, is_leaking: bool) -> dict[str, Any]:
    lines, unshown = _listing(file, is_leaking)
    status = STATUSES.get(file.status, STATUSES[MODIFIED])
    return {"path": redact(file.path), "status": status, "lines": lines, "unshown": unshown}


def _listing(file: ChangedFile, is_leaking: bool) -> tuple[list[dict[str, Any]], str]:
    """The lines to show of a file, and the reason why some or all are left out."""
    if not file.added:
        return [], "it has no new lines"
    if suffix(file.path) not in CODE_SUFFIXES:  # settings and data hold secrets of any shape
        return [], "it is not code"
    if file.content is None or is_binary(file.content):
        return [], "it is too large, or not text"
    masked = None if is_leaking else _masked_lines(decode(file.content))
    if masked is None:
        return [], "it may hold a secret"
    lines = list(_new_lines(file, masked))
    if len(lines) > MOST_LINES:
        return lines[:MOST_LINES], f"only the first {MOST_LINES} lines are shown"
    return lines, ""


def _masked_lines(text: str) -> list[str] | None:
    """The lines with secrets masked. None if masking a multi-line key changed their number."""
    masked: str = redact(text)
    is_aligned = masked.count("\n") == text.count("\n")
    return masked.removesuffix("\n").split("\n") if is_aligned else None


def _new_lines(file: ChangedFile, lines: list[str]) -> Iterator[dict[str, Any]]:
    last = 0
    for span in file.added:
        first = max(span.start - CONTEXT, last + 1)
        last = min(span.stop - 1 + CONTEXT, len(lines))
        for number in range(first, last + 1):
            text = clip(lines[number - 1].rstrip("\r").expandtabs(4), WIDEST_LINE)
            yield {"number": number, "text": text, "added": file.adds(number)}


def _impact(change: Change) -> dict[str, Any] | None:
    atlas = built_atlas(change.repo)
    targets = touched(atlas, change)
    if not targets:
        return None
    impact = Impact(atlas, targets)
    origins = {target.path for target in targets}
    tests = set(impact.tests)
    paths = [path for path in dict.fromkeys(impact.tests + impact.files) if path not in origins]
    # Samples and test helpers use everything, and would crowd out the product's own code.
    paths.sort(key=lambda path: path not in tests and not _is_product(path, change))
    files = [{"path": p, "test": p in tests, **_route(impact, p, origins)} for p in paths]
    return {"files": files, "complete": impact.complete, "mermaid": as_mermaid(impact)}


def _route(impact: Impact, path: str, origins: set[str]) -> dict[str, Any]:
    """How many files away from the change this one is, and the first of those between."""
    reason = impact.reason(path)
    if isinstance(reason, str):  # no chain of uses is known
        return {"distance": None, "through": None, "why": reason}
    hops = dict.fromkeys(hop.used.path for hop in reason)
    between = [hop for hop in hops if hop != path and hop not in origins]
    if not between:
        return {"distance": 1, "through": None, "why": "uses it directly"}
    return {"distance": len(between) + 1, "through": between[0], "why": f"through {between[0]}"}


def _is_product(path: str, change: Change) -> bool:
    return files_of(change).is_product(path)
