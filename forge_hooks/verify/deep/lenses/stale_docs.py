"""Public names that the change removed or renamed, and that the docs still mention."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.paths import DOCS
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode, plural
from forge_hooks.core.verdict import WARNING, Finding, Verdict
from forge_hooks.project.definitions import edits_of
from forge_hooks.project.files import files_of, tells_history
from forge_hooks.verify.deep.consensus import LensResult
from forge_hooks.verify.deep.subject import LensInput

ANONYMOUS = "default"  # what the atlas calls a script's export that has no name


def run(subject: LensInput) -> LensResult:
    edits = edits_of(subject.change)
    removed = set(filter(_is_public, edits.removed))
    removed -= edits.still_defined(removed)
    if not removed:
        return LensResult.not_applicable("no public name was removed")
    tree = subject.change.after
    files = files_of(subject.change)
    pages = [
        path for path in tree.grep(removed) if files.kind(path) == DOCS and not tells_history(path)
    ]
    findings = [finding for path in pages for finding in _mentions(tree, path, removed)]
    evidence = f"{plural(len(findings), 'mention')} of {plural(len(removed), 'removed name')}"
    return LensResult(evidence, Verdict(findings))


def _is_public(name: str) -> bool:
    return name.isidentifier() and not name.startswith("_") and name != ANONYMOUS


def _mentions(tree: Snapshot, path: str, names: set[str]) -> Iterator[Finding]:
    text = decode(tree.read(path) or b"")
    for name in sorted(names):
        found = re.search(_mention_of(name), text)
        if found:
            yield Finding(
                "stale-docs",
                "removed-name",
                WARNING,
                f"{name} no longer exists",
                path=path,
                line=text.count("\n", 0, found.start()) + 1,
                symbol=name,
                fix="update or remove the mention",
            )


def _mention_of(name: str) -> str:
    """A name that may also be a word counts only where it is written as code."""
    if name[1:].islower() and "_" not in name:
        return rf"(?<=[`.]){name}\b|\b{name}\(|(?<=:: ){name}\b|(?<=import ){name}\b"
    return rf"\b{name}\b"
