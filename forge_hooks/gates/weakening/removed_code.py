"""The code that a change removes, so that its tests may go with it. All of it is parsed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable
from functools import cached_property
from posixpath import basename, dirname

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import DELETED
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import CODE, CONFIG, DATA, upward
from forge_hooks.core.snapshot import Commit, Snapshot
from forge_hooks.core.text import decode
from forge_hooks.languages.model.atoms import Atoms, identifiers, names, texts
from forge_hooks.languages.model.outline import CALLED, TEST
from forge_hooks.project.definitions import FileEdit, Version, edits_of
from forge_hooks.project.files import files_of, kind_of

TRIMMED_LINES = 3  # a file that loses this many has lost some code, and was not only tidied
MOST_COMMITS = 10
SHORTEST_MESSAGE = 6


class RemovedCode:
    def __init__(self, change: Change) -> None:
        self.change = change
        self._edits = edits_of(change)
        self._files = self._edits.files

    def explains(self, atoms: Atoms) -> bool:
        """Whether a test or an assertion that is made of these atoms has lost its subject."""
        if not self._edits.removed.isdisjoint(atoms | _patched(atoms)):
            return True
        # "--dry-run" and "colour" may be an option and a key.
        keys = (text.lstrip("-") for text in texts(atoms))
        if not self._vanished.isdisjoint([*names(atoms), *keys]):
            return True
        if any(self._lost_parameters.get(name, set()) & atoms for name in names(atoms)):
            return True
        messages = (t for t in texts(atoms) if len(t) >= SHORTEST_MESSAGE and not t.isidentifier())
        return any(map(self._has_lost_text, messages))

    def reduced(self, atoms: Atoms) -> str:
        """One of the atoms that the code now uses less. Else nothing."""
        return min((atoms | _patched(atoms)) & self._rarer, default="")

    def lines_behind(self, atoms: Atoms) -> int:
        """By how many lines the code has shrunk, in the files where it may concern these atoms."""
        concerned = (edit for edit in self._shrunk if _is_edited(edit, names(atoms)) is not False)
        return sum(edit.old.tokens.size - edit.new.tokens.size for edit in concerned)

    def edits_subject(self, test_path: str, atoms: Atoms) -> bool:
        """Whether the change edits code that a test calls, or the file that it is named after."""
        subject = subject_of_file(test_path)
        return any(
            subject_of_file(edit.file.path) == subject or _is_edited(edit, names(atoms))
            for edit in self._files
            if edit.old.code != edit.new.code
        )

    def adds_any(self, sought: Atoms) -> bool:
        """Whether the changed code has more of one of these words than it had."""
        return any(self._balance[word] < 0 for word in sought)

    def is_in_code(self, word: str) -> bool:
        """Whether the product's code holds this word after the change. It costs a search."""
        return not self._unknown_among({word})

    @cached_property
    def changes_code(self) -> bool:
        """Whether the change does more to the product's code than lay it out or comment on it."""
        return any(edit.old.code != edit.new.code for edit in self._files)

    @cached_property
    def changes_product(self) -> bool:
        """Templates and settings count, and tests and docs do not."""
        others = (file for file in self.change.files if kind_of(file) in (CONFIG, DATA))
        return self.changes_code or any(others)

    @property
    def loses_code(self) -> bool:
        """Whether it takes something away. Code that only grows leaves no test out of date."""
        return bool(self._rarer)

    @remembered
    def is_undone(self, test_path: str) -> bool:
        """Whether the change reverses what a recent commit did to this file and to some code."""
        if not self._files:
            return False
        repo = self.change.repo
        tip = getattr(self.change.before, "rev", "HEAD")

        def reverses(commit: str, path: str) -> bool:
            before = self.change.before
            after = self.change.after
            parent = Commit(repo, f"{commit}^")
            lines = _line_changes(before, after, path)
            is_back = after.read(path) == parent.read(path)
            is_reversed = lines == _line_changes(Commit(repo, commit), parent, path)
            return any(lines) and (is_back or is_reversed)

        return any(
            reverses(commit, test_path) and any(reverses(commit, e.file.path) for e in self._files)
            for commit in repo.last_commits_to(test_path, tip, MOST_COMMITS)
        )

    @remembered
    def took_module_of(self, test_path: str) -> bool:
        """Whether the test file is named after a file that is gone, or went with a whole folder."""
        subject = subject_of_file(test_path)
        namesakes = [
            edit.file for edit in self._files if subject_of_file(edit.file.path) == subject
        ]
        if namesakes and all(file.status == DELETED for file in namesakes):
            return True
        return not self._emptied.isdisjoint(upward(dirname(test_path)))

    @cached_property
    def _emptied(self) -> set[str]:
        """The folders that held code, and now hold nothing."""
        deleted = [edit.file.path for edit in self._files if edit.file.status == DELETED]
        left = _folders_of(self.change.after.entries) if deleted else set()
        return _folders_of(deleted) - left - {""}

    @cached_property
    def _shrunk(self) -> list[FileEdit]:
        return [edit for edit in self._files if edit.new.tokens.size < edit.old.tokens.size]

    @cached_property
    def _vanished(self) -> set[str]:
        """The keys, options and fields that the code read, and that no code holds any longer."""
        gone = {word for edit in self._shrunk for word in _keys_and_fields(edit.old)}
        for edit in self._files:
            gone.difference_update(edit.new.tokens.words)
        return self._unknown_among(gone, self.change.by_path)

    def _unknown_among(self, sought: set[str], passed_over: Container[str] = ()) -> set[str]:
        """Those of the words that no code holds after the change."""
        after = self.change.after
        files = files_of(self.change)
        for path in after.grep(sought):
            if sought and path not in passed_over and files.kind(path) == CODE:
                sought = sought - identifiers(decode(after.read(path) or b""))
        return sought

    @cached_property
    def _lost_parameters(self) -> dict[str, set[str]]:
        """Each parameter that a function used and has lost, with the names that it is called by.

        One that it never read did nothing, so no test was about it.
        """
        lost: dict[str, set[str]] = {}
        for edit in self._files:
            kept = {
                (found.name, name) for found in edit.new.definitions for name in found.parameters
            }
            for found in edit.old.definitions:
                for name in found.parameters:
                    if (found.name, name) not in kept and _uses(edit.old, found.name, name) > 1:
                        lost.setdefault(name, set()).update(found.name.split("."))
        return lost

    def _has_lost_text(self, text: str) -> bool:
        """Whether a string that held this text is gone. One that is only reworded is not."""
        old, new = self._strings
        return text in old and text not in new

    @cached_property
    def _strings(self) -> tuple[str, str]:
        """The old strings of the files that now have fewer, and the new strings of all."""
        fewer = (e for e in self._shrunk if len(e.new.tokens.strings) < len(e.old.tokens.strings))
        old = "\0".join(text for edit in fewer for text in edit.old.tokens.strings)
        return old, "\0".join(text for edit in self._files for text in edit.new.tokens.strings)

    @cached_property
    def _rarer(self) -> set[str]:
        """Words that went with the lines that a file lost, or that it has lost altogether."""
        trimmed = Counter[str]()
        for edit in self._files:
            old = edit.old.tokens
            new = edit.new.tokens
            is_trimmed = old.size - new.size >= TRIMMED_LINES
            trimmed.update(w for w in old.words - new.words if is_trimmed or w not in new.words)
        unused = {name for edit in self._files for name in _unused_parameters(edit.old)}
        return set(self._balance & trimmed) - unused

    @cached_property
    def _balance(self) -> Counter[str]:
        """How many more of each word the changed code had than it has."""
        balance = Counter[str]()
        for edit in self._files:
            balance.update(edit.old.tokens.words)
            balance.subtract(edit.new.tokens.words)
        return balance


def _is_edited(edit: FileEdit, used: Atoms) -> bool | None:
    """Whether these names lead to edited code in this file. None if it defines none of them."""
    code = edit.old.code
    reached: set[str] = set()
    while True:
        found = {name for name in code if not used.isdisjoint(name.split("."))} - reached
        if not found:
            return any(code[n] != edit.new.code.get(n) for n in reached) if reached else None
        reached |= found
        used = identifiers(decode(b" ".join(line for name in found for line in code[name])))


def _keys_and_fields(version: Version) -> set[str]:
    """The one-word strings of a file, and the members that it reads without calling them."""
    keys = {text.lstrip("-") for text in version.tokens.strings}
    chains = (
        reference.split(".")[1:]
        for found in version.outline.definitions
        if not found.traits & TEST
        for reference, (_, how) in found.uses.items()
        if not how & CALLED
    )
    return {word for word in keys.union(*chains) if len(word) > 2 and word.isidentifier()}


def _uses(version: Version, definition: str, word: str) -> int:
    """How often the word stands in a definition's own code, its signature included."""
    return len(
        re.findall(rb"\b%b\b" % re.escape(word.encode()), b"\n".join(version.code[definition]))
    )


def _unused_parameters(version: Version) -> set[str]:
    """The names that a file has as parameters, and nowhere else."""
    declared = Counter(name for found in version.definitions for name in found.parameters)
    return {name for name, count in declared.items() if version.tokens.words[name] <= count}


def _line_changes(old: Snapshot, new: Snapshot, path: str) -> tuple[Counter[bytes], Counter[bytes]]:
    """The lines that a file loses and those that it gains, whatever their order and indent."""
    was, now = (
        Counter(filter(None, map(bytes.strip, (side.read(path) or b"").splitlines())))
        for side in (old, new)
    )
    return was - now, now - was


def _folders_of(paths: Iterable[str]) -> set[str]:
    return {above for folder in set(map(dirname, paths)) for above in upward(folder)}


def _patched(atoms: Atoms) -> Atoms:
    """The names that texts such as "shop.cart.total" lead to."""
    paths = (text for text in texts(atoms) if re.fullmatch(r"\w+(\.\w+){2,}", text))
    return frozenset(path.rpartition(".")[2] for path in paths)


def subject_of(title: str) -> str:
    """`Cart` for `TestCart`, and `cart` for `test_cart`."""
    return re.sub(r"^[Tt]est_?|_test$|Tests?$", "", title)


def subject_of_file(path: str) -> str:
    return subject_of(basename(path).partition(".")[0])
