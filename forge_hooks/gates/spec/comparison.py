"""The requirements, symbols and tests as they are now, against their pins."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher

from forge_hooks.core.change import Change
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.text import clip
from forge_hooks.core.verdict import ERROR, WARNING, Finding
from forge_hooks.gates.spec import lock, ties
from forge_hooks.gates.spec.contract import Requirement
from forge_hooks.gates.spec.symbols import CodeReference, Symbols
from forge_hooks.project.files import files_of
from forge_hooks.project.tests.catalog import Test


class LockComparison:
    def __init__(self, change: Change) -> None:
        self.symbols = Symbols(files_of(change))
        self.ties = ties.Ties(files_of(change))
        who = "have a person run" if change.by_agent else "run"
        self.relock = f"{who} `{forge_command('spec', 'lock')}`"
        self.fix = f"undo this, or if it is meant, {self.relock}"

    def findings(
        self,
        entries: dict[str, lock.Entry],
        requirements: dict[str, Requirement],
        *,
        covers_plain_headings: bool = True,
    ) -> Iterator[Finding]:
        for key in sorted(entries.keys() - requirements.keys()):
            yield self._drift("requirement-removed", key, "was removed", entries[key]["path"])
        for key, requirement in requirements.items():
            place = requirement.path, requirement.line
            entry = entries.get(key)
            if entry is None:
                finding = self._drift("requirement-added", key, "is not in the lock", *place)
                if requirement.is_plain and not covers_plain_headings:
                    finding.severity = WARNING
                    finding.fix = f"an older lock leaves such headings out; {self.relock}"
                yield finding
                continue
            if entry["text"] != requirement.text:
                edits = _edits(entry["text"], requirement.text)
                yield self._drift("requirement-changed", key, f"changed: {edits}", *place)
            for pinned, signature in entry["symbols"].items():
                yield from self._symbol(requirement, pinned, signature)
            yield from self._never_built(requirement, entry)
            for scenario in requirement.scenarios:
                yield from self._scenario(requirement, scenario, entry["tests"].get(scenario, {}))

    def _symbol(self, requirement: Requirement, pinned: str, was: str | None) -> Iterator[Finding]:
        key = requirement.key
        path, _, name = pinned.partition("::")
        found = self.symbols.find(path, name)
        if not found:
            what = f"names {name}, which is gone from {path}"
            yield self._drift("symbol-gone", key, what, requirement.path, requirement.line)
        elif was not in found.values():  # a move to another file is no drift
            path, now = min(found.items())
            what = f"pins `{was}`, which is now `{now}`"
            yield self._drift("signature-changed", key, what, path, self.symbols.line(path, name))

    def _never_built(self, requirement: Requirement, entry: lock.Entry) -> Iterator[Finding]:
        """A finding for each code name in the requirement that no code has."""
        pinned = {place.replace("::", ".").rpartition(".")[2] for place in entry["symbols"]}
        place = requirement.path, requirement.line
        for mention in CodeReference.among(requirement.quoted):
            if mention.is_surely_code and not (
                mention.word in pinned or self.symbols.knows(mention)
            ):
                what = f"names {mention.name}, which no code has"
                finding = self._drift("symbol-missing", requirement.key, what, *place)
                finding.fix = "build it, or have a person correct the requirement"
                yield finding

    def _scenario(
        self, requirement: Requirement, scenario: str, pins: dict[str, ties.Pin]
    ) -> Iterator[Finding]:
        key = requirement.key
        place = (requirement.path, requirement.scenarios[scenario])
        if not (pins or self.ties.tied_to(requirement.capability, scenario)):
            finding = self._drift("scenario-untested", key, f"has no test for {scenario!r}", *place)
            finding.severity = WARNING
            finding.fix = f"put the comment `spec: {scenario}` above one"
            yield finding
        for name, pinned in pins.items():
            tied = f"ties {scenario!r} to {name}, which"
            test = self.ties.named(name) or self._successor(requirement, scenario, pins)
            if test is None or not test.collected:
                finding = self._drift("test-gone", key, f"{tied} is gone", *place)
                finding.fix = f"mark its successor `spec: {scenario}`, or else {self.fix}"
                yield finding
            elif ties.is_skipped(pinned, test):
                yield self._drift(
                    "test-skipped", key, f"{tied} is now skipped", test.path, test.line
                )
            else:
                how = ties.weakening(pinned, test)
                if how:
                    what = f"{tied} is weaker: {how}"
                    yield self._drift("test-weakened", key, what, test.path, test.line)

    def _successor(
        self, requirement: Requirement, scenario: str, pins: dict[str, ties.Pin]
    ) -> Test | None:
        """A test that was moved or renamed, and is still tied."""
        tied = self.ties.tied_to(requirement.capability, scenario)
        return next((test for test in tied if test.full_name not in pins), None)

    def _drift(self, rule: str, key: str, what: str, path: str, line: int | None = None) -> Finding:
        message = f'the requirement "{key}" {what}'
        return Finding(
            "spec",
            rule,
            ERROR,
            message,
            path=path,
            line=line,
            symbol=key,
            fix=self.fix,
            anchor=message,
        )


def _edits(before: str, after: str) -> str:
    """The words that differ."""
    old = before.split()
    new = after.split()
    spans = SequenceMatcher(None, old, new).get_opcodes()
    edits = (
        f'"{" ".join(old[a:b])}" to "{" ".join(new[c:d])}"'
        for verb, a, b, c, d in spans
        if verb != "equal"
    )
    return clip(", ".join(edits), 200)
