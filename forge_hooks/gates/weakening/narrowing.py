"""Settings and scripts that make the runner leave tests out, or hide that they failed.

A runner's `limits` part reads such a file as its ways of running tests, each a list of `Limit`s.
A limit is reported when it is new and bears on a test file that was there before the change.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import clip, decode, plural
from forge_hooks.core.verdict import Finding, Severity
from forge_hooks.gates.weakening import FIX
from forge_hooks.languages import language_of
from forge_hooks.project.files import files_in
from forge_hooks.runners import steered_by
from forge_hooks.runners.limits import FORCED, NARROWED, SETTINGS, Entries, Limit, Run


def findings(change: Change, severity: Severity) -> Iterator[Finding]:
    steering = [file for file in change.judged if steered_by(file.path)]
    earlier = {file: _read(change.before, file.old_path, file.old_content) for file in steering}
    # Settings may move from one file to another.
    settings = [run for entries in earlier.values() for run in entries.get(SETTINGS, [])]
    tests = KeptTests(change)
    for file in steering:
        for entry, runs in _read(change.after, file.path, file.content).items():
            old = settings if entry == SETTINGS else earlier[file].get(entry, [])
            if entry != SETTINGS and not old:  # a new script takes nothing away
                continue
            known = [limit for run in old for limit in run]
            for limit in _fresh(runs, old):
                affected = tests.under(limit, known)
                if affected:
                    yield _finding(file, limit, affected, severity)


def _read(snapshot: Snapshot, path: str, content: bytes | None) -> Entries:
    runner = steered_by(path)
    return runner.limits.read(snapshot, path, content) if runner and content is not None else {}


def _fresh(runs: list[Run], old: list[Run]) -> list[Limit]:
    """The limits that are new. Where each run takes a part of the tests, only one on all counts."""
    known = [limit for run in old for limit in run]
    limits = (limit for run in runs for limit in run)
    fresh = {new.text: new for new in limits if not any(map(new.is_within, known))}
    on_all = set(fresh).intersection(*({limit.text for limit in run} for run in runs))
    if 0 < len(old) < len(runs):
        return [limit for limit in fresh.values() if limit.text in on_all]
    if len(runs) > 1 and _is_shared_out(old):
        return [limit for limit in fresh.values() if limit.text in on_all or limit.rule == FORCED]
    return list(fresh.values())


def _is_shared_out(runs: list[Run]) -> bool:
    """Whether several of the runs pick their tests, each by a filter of its own."""
    filters = (
        frozenset(limit.text for limit in run if limit.rule == NARROWED and not limit.drops)
        for run in runs
    )
    return len(set(filter(None, filters))) > 1


class KeptTests:
    """The test files that ran before the change and are still there."""

    def __init__(self, change: Change) -> None:
        self.change = change

    @cached_property
    def paths(self) -> list[str]:
        kept = self.change.before.entries.keys() & self.change.after.entries.keys()
        files = files_in(self.change.before, self.change.config)
        return sorted(path for path in kept if _has_inline_tests(path) or files.is_collected(path))

    def under(self, limit: Limit, known: list[Limit]) -> list[str]:
        """The test files that the limit bears on, less those that the known limits already left
        out.
        """
        in_scope = [path for path in self.paths if limit.concerns(path)]
        if limit.marks:
            fresh = set(limit.marks).difference(*(old.marks for old in known))
            uses = [f"mark.{mark}" for mark in fresh]
            return [p for p in self.change.before.grep(uses) if p in in_scope]
        if limit.keyword:
            naming = self.change.after.grep([limit.keyword])
            return [path for path in in_scope if path in naming or limit.keyword in path]
        if limit.drops is None:
            return in_scope
        dropped = [path for path in in_scope if limit.leaves_out(path)]
        if limit.may_be_other_words and len(dropped) == len(in_scope):
            return []
        return [path for path in dropped if not any(old.leaves_out(path) for old in known)]


def _has_inline_tests(path: str) -> bool:
    language = language_of(path)
    return bool(language and language.inline_tests)


def _finding(file: ChangedFile, limit: Limit, affected: list[str], severity: Severity) -> Finding:
    if limit.rule == FORCED:
        effect = "lets the run pass whatever the tests say"
    elif limit.drops:
        more = f" and {plural(len(affected) - 1, 'more file')}" if affected[1:] else ""
        effect = f"leaves out {affected[0]}{more}"
    else:
        effect = "keeps tests from running"
    message = f"`{clip(limit.text, 80)}` {effect}"
    return Finding(
        "weakening",
        limit.rule,
        severity,
        message,
        path=file.path,
        line=_line_of(limit, file),
        fix=FIX,
        anchor=limit.text,
    )


def _line_of(limit: Limit, file: ChangedFile) -> int | None:
    """The new line that holds the longest of its words, or else the first new line."""
    lines = enumerate(decode(file.content or b"").split("\n"), 1)
    added = {number: text for number, text in lines if file.adds(number)}
    words = sorted(limit.text.split(), key=len, reverse=True)
    found = (number for word in words for number, text in added.items() if word in text)
    return next(found, min(added, default=None))
