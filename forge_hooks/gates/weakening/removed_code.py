"""The code that a change removes, so that its tests may go with it."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from itertools import zip_longest
from posixpath import basename

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import DELETED, ChangedFile
from forge_hooks.core.paths import CODE, kind_of, suffix
from forge_hooks.core.snapshot import Commit
from forge_hooks.core.text import decode
from forge_hooks.languages.model.atoms import Atoms, names, texts, words

# These need only be roughly right, in every language: they excuse, and never accuse.
COMMENT = r'(?ms)""".*?"""|^[ \t]*/\*.*?(?:\*/|\Z)|(?:^|[ \t])(?:#(?![\[a-z])|//)[^\n]*'
DEFINITION = (
    r"(?m)\b(?:def|class|function\*?|fn|struct|enum|trait|interface|type|record)\s+(\w+)"
    r"|^func\s+(?:\([^)]*\)\s*)?(\w+)"
    r"|^(?:export |pub )?(?:const |let |var |static )?(\w+)(?:: [^=\n]+)? = "
    r"|^[ \t]*(?:public|protected|static|async)\b[^=(\n]*?(\w+)\("
)
PHRASE = r"(?=\b([A-Za-z]{3,} [A-Za-z]{3,})\b)"  # any two words in a row
SEAM = r"""["'][ +]*\n[ \t+]*f?["']"""
PREAMBLE = ("@", "#[", "//", "/*", "*")  # how the lines above a definition start
DEPRECATING = r"^\W*(?:@[\w.]*|#\[)[Dd]eprecated\b|// Deprecated:|Deprecation\w*Warning\b"
TRIMMED_LINES = 3
MOST_COMMITS = 10
SHORTEST_MESSAGE = 6
RUST_TESTS = r"(?s)#\[cfg\(test\)\]\s*mod \w+ \{.*"


class Retired:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.files = [f for f in change.files if f.kind == CODE]

    def explains(self, atoms: Atoms) -> bool:
        """Whether a test or an assertion that is made of these atoms has lost its subject."""
        if not self._undefined.isdisjoint(atoms | _patched(atoms)):
            return True
        keys = (key for text in texts(atoms) for key in re.findall(r"^-*(\w+)$", text))
        if not self._vanished.isdisjoint([*names(atoms), *keys]):
            return True
        old, new = self._shrunk
        messages = (t for t in texts(atoms) if len(t) >= SHORTEST_MESSAGE and not t.isidentifier())
        return any(message in old and message not in new for message in messages)

    def thinned(self, atoms: Atoms, topics: Atoms) -> str:
        """One of these that the code still has, but has less of."""
        old, new = self._prose
        prose = [text for text in texts(atoms) if re.search(PHRASE, text)]
        phrases = [*prose, *re.findall(PHRASE, "\n".join(prose))]
        found = [phrase for phrase in phrases if phrase in old and phrase not in new]
        found += [name for name in atoms if self._growth[name] <= -TRIMMED_LINES]
        found += (atoms | _patched(atoms)) & self._rarer
        return min(found or topics & words(*self._rarer), default="")

    def dropped_value(self, atoms: Atoms) -> str:
        """One of these values that the code knew by name, such as a mode, and no longer does."""
        old, new = self._whole
        candidates = self._rarer.intersection(texts(atoms))
        return min((w for w in candidates if _quotes(old, w) and not _quotes(new, w)), default="")

    @cached_property
    def deprecated(self) -> set[str]:
        """The definitions that the change deprecates, in so many words."""
        return {
            name
            for file in self.files
            for name in _deprecations(file.content) - _deprecations(file.old_content)
        }

    def shortens(self, text: str, rest: str) -> bool:
        """Whether a line of code loses just what `text` does in becoming `rest`."""
        head, _, tail = text.partition(rest)
        for old, new in self._versions:
            cut = {line.replace(head, "").replace(tail, "") for line in old.splitlines()}
            if cut.intersection(new.splitlines()).difference(old.splitlines()):
                return True
        return False

    def raises_more(self, error: str) -> bool:
        statement = rf"\b(?:raise|throw new) (?:\w+\.)*{re.escape(error)}\b"
        old, new = (len(re.findall(statement, code)) for code in self._whole)
        return new > old

    def is_undone(self, test_path: str) -> bool:
        """Whether the test file, and some code, are back as before the last commit to that file.

        An agent's change may be committed already, so its own commits are passed over.
        """
        if not self.files:
            return False
        repo, tip = self.change.repo, getattr(self.change.before, "rev", "HEAD")
        log = ("log", f"-{MOST_COMMITS}", "--format=%H", tip, "--", f":(literal){test_path}")
        commits, was = repo.ask(*log, ok=(0, 128)).split(), self.change.before.read(test_path)
        if not (last := next((c for c in commits if Commit(repo, c).read(test_path) == was), None)):
            return False
        earlier = Commit(repo, f"{last}^")
        return earlier.read(test_path) == self.change.after.read(test_path) and any(
            earlier.read(file.path) == file.content for file in self.files
        )

    def took_module_of(self, test_path: str) -> bool:
        """Whether the test file is named after a file that is gone, or went with a whole folder."""
        namesakes = [
            file for file in self.files if subject_of_file(file.path) == subject_of_file(test_path)
        ]
        if namesakes and all(file.status == DELETED for file in namesakes):
            return True
        return test_path.startswith(self._emptied)

    @cached_property
    def _emptied(self) -> tuple[str, ...]:
        """The folders that held code, and now hold nothing."""
        deleted = (file.path for file in self.files if file.status == DELETED)
        folders = {path[: slash.end()] for path in deleted for slash in re.finditer("/", path)}
        left = self.change.after.entries
        return tuple(folder for folder in folders if not any(p.startswith(folder) for p in left))

    @cached_property
    def _versions(self) -> list[tuple[str, str]]:
        return [(_code(file, file.old_content), _code(file, file.content)) for file in self.files]

    @cached_property
    def _whole(self) -> tuple[str, str]:
        """The old text of all the code in the change, and the new."""
        before = "\n".join(old for old, _ in self._versions)
        return before, "\n".join(new for _, new in self._versions)

    @cached_property
    def _prose(self) -> tuple[str, str]:
        """As `_whole`, with each text that runs over several lines in one piece."""
        old, new = self._whole
        return re.sub(SEAM, "", old), re.sub(SEAM, "", new)

    @cached_property
    def _undefined(self) -> set[str]:
        """The names that are defined fewer times than before."""
        balance = Counter[str]()
        for old, new in self._versions:
            balance.update(map("".join, re.findall(DEFINITION, old)))
            balance.subtract(map("".join, re.findall(DEFINITION, new)))
        return set(+balance)

    @cached_property
    def _growth(self) -> Counter[str]:
        """By how many lines each definition grew."""
        growth = Counter[str]()
        for old, new in self._versions:
            growth.update(_sizes(new))
            growth.subtract(_sizes(old))
        return growth

    @cached_property
    def _shrunk(self) -> tuple[str, str]:
        """The old text of the files that lost lines, and the new text of all of them."""
        old = "\n".join(old for old, new in self._versions if _size(new) < _size(old))
        return old, self._whole[1]

    @cached_property
    def _vanished(self) -> set[str]:
        """Words, such as options and fields, that no code holds any longer."""
        old, new = (set(re.findall(r"[^\W\d]\w{2,}", code)) for code in self._shrunk)
        gone = old - new
        for path in self.change.after.grep(gone):
            if gone and kind_of(path) == CODE and path not in self.change.by_path:
                gone -= set(re.findall(r"\w+", decode(self.change.after.read(path) or b"")))
        return gone

    @cached_property
    def _rarer(self) -> set[str]:
        """Words that went with the lines that a file lost, and came back nowhere else."""
        everywhere, in_shrunk = Counter[str](), Counter[str]()
        for old, new in self._versions:
            balance = Counter(re.findall(r"\w+", old))
            balance.subtract(re.findall(r"\w+", new))
            everywhere.update(balance)
            if _size(old) - _size(new) >= TRIMMED_LINES:
                in_shrunk.update(balance)
        return set(everywhere & in_shrunk)


def _code(file: ChangedFile, content: bytes | None) -> str:
    """Without its comments and its tests."""
    code = re.sub(COMMENT, "", decode(content or b""))
    return re.sub(RUST_TESTS, "", code) if suffix(file.path) == ".rs" else code


def _deprecations(content: bytes | None) -> set[str]:
    """A mark or a comment speaks of the next definition, and any other line of its own."""
    found: set[str] = set()
    current, is_announced = "", False
    for line in decode(content or b"").splitlines():
        if definition := re.search(DEFINITION, re.sub(COMMENT, "", line)):
            current = "".join(definition.groups(""))
            if is_announced:
                found.add(current)
            is_announced = False
        elif re.search(DEPRECATING, line):
            is_announced = line.lstrip().startswith(PREAMBLE)
            if not is_announced:
                found.add(current)
    return found


def _patched(atoms: Atoms) -> Atoms:
    """The names that texts such as "shop.cart.total" lead to."""
    paths = (text for text in texts(atoms) if re.fullmatch(r"\w+(\.\w+){2,}", text))
    return frozenset(path.rpartition(".")[2] for path in paths)


def _quotes(code: str, word: str) -> bool:
    return f'"{word}"' in code or f"'{word}'" in code


def _size(code: str) -> int:
    return sum(1 for line in code.splitlines() if line.strip())


def _sizes(code: str) -> Counter[str]:
    """The lines of each definition. One ends where the next begins."""
    sizes, starts = Counter[str](), list(re.finditer(DEFINITION, code))
    for start, following in zip_longest(starts, starts[1:]):
        end = following.start() if following else len(code)
        sizes["".join(start.groups(""))] += _size(code[start.start() : end])
    return sizes


def subject_of(title: str) -> str:
    """`Cart` for `TestCart`, and `cart` for `test_cart`."""
    return re.sub(r"^[Tt]est_?|_test$|Tests?$", "", title)


def subject_of_file(path: str) -> str:
    return subject_of(basename(path).partition(".")[0])
