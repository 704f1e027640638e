"""The statements that a change really alters: not those it only moves, reformats or annotates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import basename

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import CODE
from forge_hooks.languages.model.statements import PRAGMA, Statement
from forge_hooks.project.files import files_in, is_generated, kind_of
from forge_hooks.verify import source
from forge_hooks.verify.source.file import StatementFile

# Nobody writes tests for these.
TOOLING = {"setup.py", "noxfile.py", "manage.py", "fabfile.py", "gulpfile.js", "Gruntfile.js"}
Shape = tuple[str, ...]


@dataclass(eq=False)
class Altered:
    file: ChangedFile
    source: StatementFile
    statement: Statement
    reworded: bool  # only the wording of a text differs
    renamed: bool  # an assignment in which only names differ


def needs_tests(file: ChangedFile) -> bool:
    is_product = files_in(file.after, file.config).is_product(file.path)
    if not (is_product and file.is_regular) or basename(file.path) in TOOLING:
        return False
    return not is_generated(file.content)


def altered(files: Sequence[ChangedFile], strict: bool = False) -> dict[str, list[Altered]]:
    """By path, for every file that we can read as statements.

    An author who is held to the `strict` standard cannot excuse code with a comment of its own.
    """
    removed = Counter[Shape]()  # the statements that the change took out, wherever they stood
    touched: dict[ChangedFile, tuple[StatementFile, list[Statement]]] = {}
    for file in (file for file in files if kind_of(file) == CODE):
        old = source.read(file.old_path, file.old_content or b"")
        if old:
            removed.update(statement.shape for statement in old.statements)
        content = _without_new_pragmas(file) if strict and file.content else file.content
        if content is not None and (new := source.read(file.path, content)):
            edited = [s for s in new.statements if any(map(file.adds, s.lines | {s.line}))]
            removed.subtract(s.shape for s in set(new.statements).difference(edited))
            if needs_tests(file):
                touched[file] = new, edited
    earlier = _Removed(+removed)
    return {
        file.path: [
            Altered(file, new, s, earlier.is_reworded(s.shape), earlier.is_renamed(s.shape))
            for s in edited
            if not earlier.claim(s.shape)
        ]
        for file, (new, edited) in touched.items()
    }


class _Removed:
    """The statements that a change took out, of which a new one may be only a version."""

    def __init__(self, shapes: Counter[Shape]) -> None:
        self._unclaimed = shapes
        self._wordings = {_without_prose(shape) for shape in shapes}
        self._skeletons = {_without_names(shape) for shape in shapes if "=" in shape}

    def claim(self, shape: Shape) -> bool:
        """Whether the statement was only moved or reformatted. Each old one excuses one new."""
        self._unclaimed[shape] -= 1
        return self._unclaimed[shape] >= 0

    def is_reworded(self, shape: Shape) -> bool:
        bare = _without_prose(shape)
        return bare != shape and bare in self._wordings

    def is_renamed(self, shape: Shape) -> bool:
        return _without_names(shape) in self._skeletons


def _without_new_pragmas(file: ChangedFile) -> bytes:
    lines = enumerate((file.content or b"").split(b"\n"), 1)
    return b"\n".join(PRAGMA.sub(b"-", line) if file.adds(n) else line for n, line in lines)


def _without_names(shape: Shape) -> Shape:
    return tuple("" if token.isidentifier() else token for token in shape)


def _without_prose(shape: Shape) -> Shape:
    return tuple(token for token in shape if " " not in token)
