"""Public names that the change removed or renamed, and that the docs still mention."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.atlas.reading import facts_of
from forge_hooks.core.paths import CODE, DOCS, kind_of
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode, plural
from forge_hooks.core.verdict import WARNING, Finding, Verdict
from forge_hooks.languages import name_for
from forge_hooks.verify.deep.consensus import Opinion
from forge_hooks.verify.deep.subject import Subject

HISTORY = re.compile(r"(?i)change|history|news|release|upgrad|migrat|whatsnew|adr/")
ANONYMOUS = "default"  # what the atlas calls a script's export that has no name


def look(subject: Subject) -> Opinion:
    code, tree = [file for file in subject.files if file.kind == CODE], subject.change.after
    removed = {name for file in code for name in _public(file.old_path, file.old_content)}
    removed -= {name for file in code for name in _public(file.path, file.content)}
    holders = {path: kind_of(path, subject.config.paths) for path in tree.grep(removed)}
    for path in (path for path, kind in holders.items() if kind == CODE):
        content = tree.read(path) or b""
        if any(name.encode() in content for name in removed):
            removed -= _public(path, content)  # another definition has the same name
    if not removed:
        return Opinion.not_applicable("no public name was removed")
    pages = [path for path, kind in holders.items() if kind == DOCS and not HISTORY.search(path)]
    findings = [finding for path in pages for finding in _mentions(tree, path, removed)]
    evidence = f"{plural(len(findings), 'mention')} of {plural(len(removed), 'removed name')}"
    return Opinion(evidence, Verdict(findings))


def _public(path: str, content: bytes | None) -> set[str]:
    if not content or not name_for(path):
        return set()
    names = {found.name.rpartition(".")[2] for found in facts_of(path, content).definitions}
    return {name for name in names - {ANONYMOUS} if name.isidentifier() and name[0] != "_"}


def _mentions(tree: Snapshot, path: str, names: set[str]) -> Iterator[Finding]:
    text = decode(tree.read(path) or b"")
    for name in sorted(names):
        if found := re.search(_mention_of(name), text):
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
