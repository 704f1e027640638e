"""Finding the faults that a change brings, for the languages that tree-sitter reads.

A `Checker` knows one snapshot. It looks at the new lines, and at every user of a name that the
change removes. What it finds is then sought in the old snapshot, where it is not the author's.
"""

from __future__ import annotations

import re
from itertools import islice

from forge_hooks.core.change import TREE
from forge_hooks.core.changed_file import EVERY_LINE, RENAMED
from forge_hooks.core.paths import matches, suffix
from forge_hooks.core.text import decode
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, not_parsed
from forge_hooks.languages.treesitter.checker import fill
from forge_hooks.languages.treesitter.focus import Focus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from forge_hooks.core.change import Change
    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.languages.model.candidates import Candidate
    from forge_hooks.languages.protocols import FileKinds
    from forge_hooks.languages.treesitter.checker import Checker

FEW_FILES = 3
PRECEDENTS = 5  # how many old files are searched for the same fault


class TwoSidedSearch:
    """Asks one language's `Checker` about the new snapshot, and then about the old."""

    def __init__(self, change: Change, files: FileKinds, checker: type[Checker]) -> None:
        self.change = change
        self.files = files
        self.after = checker(change.after, files)
        # In a merge, one side may remove what the other has begun to use.
        self.sides = [(side, checker(side.before, files)) for side in change.sides or [change]]
        self.changed = {f.path: f for f in change.select(*self.after.SUFFIXES) if f.content}
        if len(self.changed) <= FEW_FILES:  # git then searches while the other gates run
            for path, file in self.changed.items():
                self.after.look_ahead(path, Focus(lines=file.added))

    def candidates(self) -> Iterator[Candidate]:
        removed = set(self._removed())
        for word, owner in removed:
            self.after.lost.setdefault(word, []).append(owner)
        words = set(self.after.lost)
        ignored = self.change.config.paths.get("ignore", ())
        for path in dict.fromkeys([*self.changed, *self._users(removed)]):
            if not (matches(path, ignored) or self.after.is_built(path)):
                yield from self._in_file(path, self.changed.get(path), words)

    def _removed(self) -> Iterator[tuple[str, str]]:
        """Each word that a changed file offered and no longer does, with its owner."""
        for side, before in self.sides:
            for file in side.files:
                if file.old_content and (offered := before.offers(file.old_path)):
                    lost = offered - self.after.offers(file.old_path)
                    lost |= self.after.altered(file.old_path, before)
                    yield from ((word, owner) for word, owner in lost if word)

    def _users(self, removed: set[tuple[str, str]]) -> Iterator[str]:
        """The files that may use what is gone. For a member such as `get`, they must name its type
        too.
        """
        needs = {(word, owner if owner.isidentifier() else "") for word, owner in removed}
        for path in self.after.snapshot.grep({word for word, _ in needs}, self.after.globs):
            text = self.after.source(path).decode()
            # A variable is often named after its type: `orderStore`.
            if any(word in text and owner[1:] in text for word, owner in needs):
                yield path

    def _in_file(
        self, path: str, file: ChangedFile | None, removed: set[str]
    ) -> Iterator[Candidate]:
        cause = self.after.unread(path) if file and file.added else ""
        if cause:
            yield not_parsed(path, cause)
        found = self.after.faults(path, _focus(file, removed))
        unique = {(candidate.line, candidate.name): candidate for candidate in found}.values()
        old_path = file.old_path if file else path
        known = {text for _, before in self.sides for text in _also_in(before, [old_path], unique)}
        for candidate in unique:
            is_new = bool(file and file.adds(candidate.line))
            candidate.path = path
            candidate.predates = candidate.message in known or (
                is_new and self._has_precedent(candidate)
            )
            yield candidate

    def _has_precedent(self, fault: Candidate) -> bool:
        """Whether old code relies on the same global or package, which then comes from somewhere
        unseen.
        """
        if not fault.may_be_ambient:
            return False
        side, before = self.sides[0]
        if side.scope == TREE and fault.rule == MISSING_ATTRIBUTE:  # GNOME adds `"%s".format()`
            others = (path for path in self.after.mentioning(fault.name) if path != fault.path)
            return fault.message in _also_in(self.after, islice(others, PRECEDENTS), [fault])
        # The old snapshot needs no search of its own: it differs only in the changed files.
        changed = (f.old_path for f in side.files if suffix(f.old_path) in before.SUFFIXES)
        candidates = sorted({*self.after.mentioning(fault.name), *changed})
        word = fill(rb"(?<!\w)%b(?!\w)", fault.name)
        files = (
            p
            for p in candidates
            if not self.files.is_sample(p) and re.search(word, before.source(p))
        )
        return fault.message in _also_in(before, islice(files, PRECEDENTS), [fault])


def _focus(file: ChangedFile | None, removed: set[str]) -> Focus:
    """What to look at in a file: its new lines, and each name that it or another file has lost."""
    if not file:
        return Focus(removed)
    if file.status == RENAMED or file.old_content is None:
        return Focus(lines=[EVERY_LINE])
    # A deleted line may have held a definition or an import that the file itself still needs.
    old, new = (set(decode(text or b"").splitlines()) for text in (file.old_content, file.content))
    dropped = _words_in_place(old - new) - _words_in_place(new - old)
    return Focus(removed | {word for _, word, _ in dropped}, file.added)


def _words_in_place(lines: set[str]) -> set[tuple[str, str, str]]:
    """Each word between its neighbours. `import Row from './Cell'` no longer binds `Cell`."""
    found: set[tuple[str, str, str]] = set()
    for line in lines:
        tokens = ["", *re.findall(r"#?[\w$]+|\S", line), ""]
        found.update(zip(tokens, tokens[1:], tokens[2:], strict=False))
    return {place for place in found if place[1][-1].isalnum() or place[1][-1] in "_$"}


def _also_in(checker: Checker, paths: Iterable[str], faults: Collection[Candidate]) -> set[str]:
    """The messages that these files give for the names of `faults`."""
    if not faults:
        return set()
    focus = Focus({fault.name for fault in faults})
    readable = (p for p in paths if suffix(p) in checker.SUFFIXES and checker.source(p))
    return {old.message for path in readable for old in checker.faults(path, focus)}
