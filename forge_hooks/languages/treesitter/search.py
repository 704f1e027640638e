"""Finding the faults that a change brings, for the languages that tree-sitter reads.

A `Checker` knows one snapshot. It looks at the new lines, and at every user of a name that the
change removes. What it finds is then sought in the old snapshot, where it is not the author's.
"""

from __future__ import annotations

import re
from itertools import islice

from forge_hooks.core.changed_file import EVERY_LINE, RENAMED
from forge_hooks.core.paths import matches, suffix
from forge_hooks.core.text import decode
from forge_hooks.core.verdict import ERROR, WARNING, Finding
from forge_hooks.languages.model import candidates as rules
from forge_hooks.languages.treesitter.checker import fill
from forge_hooks.languages.treesitter.focus import Focus
from forge_hooks.project.files import is_sample

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from forge_hooks.core.change import Change
    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.languages.treesitter.checker import Checker, Fault

FIXES = {
    rules.UNDEFINED_NAME: "import it or define it",
    rules.MISSING_MODULE: "correct the path, or create the file and add it to git",
    rules.MISSING_IMPORT: "import a name that exists, or add this one to the module",
    rules.MISSING_ATTRIBUTE: "use a member that exists, or add this one",
    rules.UNDECLARED_PACKAGE: "check that this is the real package you mean, then declare it",
}
PRECEDENTS = 5  # how many old files are searched for the same fault


class Comparison:
    def __init__(self, change: Change, language: type[Checker]) -> None:
        self.change, self.after = change, language(change.after)
        # In a merge, one side may remove what the other has begun to use.
        self.sides = [(side, language(side.before)) for side in change.sides or [change]]

    def findings(self) -> Iterator[Finding]:
        removed = set(self._removed())
        words = {word for word, _ in removed}
        ignored = self.change.config.paths.get("ignore", ())
        changed = {f.path: f for f in self.change.select(*self.after.SUFFIXES) if f.content}
        for path in dict.fromkeys([*changed, *self._users(removed)]):
            if not matches(path, ignored):
                yield from self._new_faults(path, changed.get(path), words)

    def _removed(self) -> Iterator[tuple[str, str]]:
        for side, before in self.sides:
            for file in side.files:
                if file.old_content and (offered := before.offers(file.old_path)):
                    lost = offered - self.after.offers(file.old_path)
                    yield from ((word, owner) for word, owner in lost if word)

    def _users(self, removed: set[tuple[str, str]]) -> Iterator[str]:
        """A member's name may be as common as `get`, so its user must name its type as well."""
        needs = {(word, owner if owner.isidentifier() else "") for word, owner in removed}
        for path in self.after.snapshot.grep({word for word, _ in needs}, self.after.globs):
            text = self.after.source(path).decode()
            if any(word in text and owner in text for word, owner in needs):
                yield path

    def _new_faults(
        self, path: str, file: ChangedFile | None, removed: set[str]
    ) -> Iterator[Finding]:
        found = self.after.faults(path, _focus(file, removed))
        faults = {(fault.line, fault.name): fault for fault in found}.values()
        old_path = file.old_path if file else path
        known = {text for _, before in self.sides for text in _also_in(before, [old_path], faults)}
        for fault in faults:
            if not (file and file.adds(fault.line)):
                if fault.message not in known:
                    yield _finding(fault, path, stranded=True)
            elif fault.message not in known and not self._has_precedent(fault):
                yield _finding(fault, path, stranded=False)
            elif fault.certain:
                fault.certain = False
                yield _finding(fault, path, stranded=False)

    def _has_precedent(self, fault: Fault) -> bool:
        """A global or a package that old code relies on comes from somewhere that we cannot see."""
        if fault.rule not in (rules.UNDEFINED_NAME, rules.UNDECLARED_PACKAGE):
            return False
        side, before = self.sides[0]
        # The old snapshot needs no search of its own: it differs only in the changed files.
        changed = (f.old_path for f in side.files if suffix(f.old_path) in before.SUFFIXES)
        candidates = sorted({*self.after.mentioning(fault.name), *changed})
        word = fill(rb"(?<!\w)%b(?!\w)", fault.name)
        files = (p for p in candidates if not is_sample(p) and re.search(word, before.source(p)))
        return fault.message in _also_in(before, islice(files, PRECEDENTS), [fault])


def _focus(file: ChangedFile | None, removed: set[str]) -> Focus:
    if not file:
        return Focus(removed)
    if file.status == RENAMED or file.old_content is None:
        return Focus(lines=[EVERY_LINE])
    # A deleted line may have held a definition or an import that the file itself still needs.
    old, new = (set(decode(text or b"").splitlines()) for text in (file.old_content, file.content))
    dropped = _words(old - new) - _words(new - old)
    return Focus(removed | dropped, file.added)


def _words(lines: set[str]) -> set[str]:
    return set(re.findall(r"#?[\w$]+", " ".join(lines)))


def _also_in(checker: Checker, paths: Iterable[str], faults: Collection[Fault]) -> set[str]:
    """The messages that these files give for the names of `faults`."""
    if not faults:
        return set()
    focus = Focus({fault.name for fault in faults})
    readable = (p for p in paths if suffix(p) in checker.SUFFIXES and checker.source(p))
    return {old.message for path in readable for old in checker.faults(path, focus)}


def _finding(fault: Fault, path: str, *, stranded: bool) -> Finding:
    """A `stranded` use is on a line that the change did not touch."""
    message, advice = fault.message, FIXES[fault.rule]
    if stranded:
        message += " after this change"
        advice = "update this use, or restore what it needs"
    fix = fault.fix or rules.suggest(fault.name, fault.options, advice)
    severity = ERROR if fault.certain else WARNING
    line, name = fault.line, fault.name
    return Finding(
        "symbols", fault.rule, severity, message, path=path, line=line, symbol=name, fix=fix
    )
