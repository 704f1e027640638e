"""The code that a change removes, so that its tests may go with it. All of it is parsed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from posixpath import basename, dirname

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import DELETED
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import CODE, upward
from forge_hooks.core.snapshot import Commit
from forge_hooks.core.text import decode
from forge_hooks.languages.model.atoms import Atoms, identifiers, names, texts, words
from forge_hooks.languages.model.outline import CALLED, TEST
from forge_hooks.project.definitions import FileEdit, Version, bare_name, edits_of
from forge_hooks.project.files import files_of

TRIMMED_LINES = 3  # a file that loses this many has lost some code, and was not only tidied
MOST_COMMITS = 10
SHORTEST_MESSAGE = 6
DEPRECATING = r"^\W*(?:@[\w.]*|#\[)[Dd]eprecated\b|// Deprecated:|Deprecation\w*Warning\b"
PREAMBLE = ("@", "#[", "//", "/*", "*")  # how the lines above a definition start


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

    def reduced(self, atoms: Atoms, topics: Atoms) -> str:
        """One of the atoms, or of a title's words, that the code now uses less. Else nothing."""
        return min(
            (atoms | _patched(atoms)) & self._rarer or topics & self._rarer_words, default=""
        )

    def raises_more(self, error: str) -> bool:
        """Whether the changed code raises this kind of error in more places than before."""
        return self._balance_of("raised")[error] < 0

    @cached_property
    def deprecated(self) -> set[str]:
        """The definitions that the change deprecates, in so many words."""
        return {
            name
            for edit in self._files
            for name in _deprecations(edit.new) - _deprecations(edit.old)
        }

    @remembered
    def is_undone(self, test_path: str) -> bool:
        """Whether the test file, and some code, are back as before the last commit to that file.

        An agent's change may be committed already, so its own commits are passed over.
        """
        if not self._files:
            return False
        repo = self.change.repo
        tip = getattr(self.change.before, "rev", "HEAD")
        was = self.change.before.read(test_path)
        for commit in repo.last_commits_to(test_path, tip, MOST_COMMITS):
            if Commit(repo, commit).read(test_path) == was:
                earlier = Commit(repo, f"{commit}^")
                is_back = earlier.read(test_path) == self.change.after.read(test_path)
                return is_back and any(
                    earlier.read(e.file.path) == e.file.content for e in self._files
                )
        return False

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
        after = self.change.after
        files = files_of(self.change)
        for path in after.grep(gone):
            if gone and path not in self.change.by_path and files.kind(path) == CODE:
                gone -= identifiers(decode(after.read(path) or b""))
        return gone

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
        """Words that went with the lines that a file lost, and came back nowhere else."""
        trimmed = Counter[str]()
        for edit in self._files:
            if edit.old.tokens.size - edit.new.tokens.size >= TRIMMED_LINES:
                trimmed.update(edit.old.tokens.words)
                trimmed.subtract(edit.new.tokens.words)
        unused = {name for edit in self._files for name in _unused_parameters(edit.old)}
        return set(self._balance_of("words") & trimmed) - unused

    @cached_property
    def _rarer_words(self) -> Atoms:
        return words(*self._rarer)

    @remembered
    def _balance_of(self, tokens: str) -> Counter[str]:
        """How many more of each the changed code had than it has."""
        balance = Counter[str]()
        for edit in self._files:
            balance.update(getattr(edit.old.tokens, tokens))
            balance.subtract(getattr(edit.new.tokens, tokens))
        return balance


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


def _deprecations(version: Version) -> set[str]:
    """A mark or a comment speaks of the next definition, and any other line of its own."""
    found = set()
    for number, line in enumerate(decode(version.content).splitlines(), 1):
        if not re.search(DEPRECATING, line):
            continue
        around = [each for each in version.definitions if each.line <= number <= each.end]
        below = [each for each in version.definitions if each.line >= number]
        innermost = max(around, key=lambda each: each.line, default=None)
        following = min(below, key=lambda each: each.line, default=None)
        subject = following if line.lstrip().startswith(PREAMBLE) else innermost
        if subject:
            found.add(bare_name(subject))
    return found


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
