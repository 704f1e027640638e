"""What a change adds, edits and removes, by the parsed outline of each version of each file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import CODE
from forge_hooks.core.text import UTF16_MARKS, decode, is_bundle
from forge_hooks.languages import BY_SUFFIX, grammar_of, language_of
from forge_hooks.languages.model.outline import FUNCTION, METHOD, TEST, Definition, Import, Outline
from forge_hooks.project.files import files_of, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.treesitter.words import Tokens

IMPORT_WORDS = (b"from ", b"import ", b"use ")


def outline_of(path: str, content: bytes) -> Outline:
    """The outline of a source file. Any other file has an empty one."""
    ending = path[path.rfind(".") :].lower()
    language = BY_SUFFIX.get(ending)
    if language is None:
        return Outline()
    if content.startswith(UTF16_MARKS):
        content = decode(content).encode()
    return language.outline.read(content, ending)


def definitions_in(path: str, content: bytes | None) -> list[Definition]:
    """A file's definitions, without the one that stands for its top level."""
    return outline_of(path, content).definitions[1:] if content else []


def own_lines(
    path: str, content: bytes, definitions: Sequence[Definition], imports: Iterable[Import]
) -> dict[str, list[bytes]]:
    """The lines that belong to each definition, without blank ones, comments and imports."""
    language = language_of(path)
    comments = language.comments if language else ()
    lines = decode(content).encode().splitlines()
    owners = [""] * len(lines)
    # The innermost owns a line, except that a function keeps the attributes that it sets.
    for found in sorted(definitions, key=lambda d: (d.kind in (FUNCTION, METHOD), d.line - d.end)):
        owners[found.line - 1 : found.end] = [found.name] * (found.end - found.line + 1)
    importing = {item.line for item in imports if item.module}
    code: dict[str, list[bytes]] = {found.name: [] for found in definitions}
    for number, (owner, line) in enumerate(zip(owners, lines, strict=False), 1):
        bare = line.strip()
        is_import = number in importing or bare.startswith(IMPORT_WORDS) or bare == b")"
        if bare and not bare.startswith(comments) and (owner or not is_import):
            code[owner].append(line.rstrip())
    return code


class Version:
    """One side of a changed file. An absent one is empty."""

    def __init__(self, path: str, content: bytes | None) -> None:
        self.path = path
        self.content = content or b""

    @cached_property
    def outline(self) -> Outline:
        try:
            return outline_of(self.path, self.content)
        except RecursionError:
            return Outline()

    @property
    def definitions(self) -> list[Definition]:
        return self.outline.definitions[1:]

    @cached_property
    def code(self) -> dict[str, list[bytes]]:
        """The lines of each definition by its qualified name, and of the top level by none."""
        return own_lines(self.path, self.content, self.outline.definitions, self.outline.imports)

    @cached_property
    def tokens(self) -> Tokens:
        """The names and strings of its code. The tests that stand beside that are left out."""
        from forge_hooks.languages.treesitter.words import Tokens

        language = language_of(self.path)
        tests = self.definitions if language and language.inline_tests else []
        lines = {n for test in tests if test.traits & TEST for n in range(test.line, test.end + 1)}
        return Tokens(self.content, grammar_of(self.path), lines)


class FileEdit:
    """The definitions of one changed file, before and after."""

    def __init__(self, file: ChangedFile) -> None:
        self.file = file
        self.old = Version(file.old_path, file.old_content)
        self.new = Version(file.path, file.content)

    @property
    def added(self) -> list[Definition]:
        return _without(self.new.definitions, self.old.definitions)

    @property
    def removed(self) -> list[Definition]:
        return _without(self.old.definitions, self.new.definitions)


class Edits:
    """The product's code that a change touches. Tests, docs, data and bundles are left out."""

    def __init__(self, change: Change) -> None:
        self.change = change
        code = (file for file in change.files if kind_of(file) == CODE)
        self.files = [FileEdit(f) for f in code if not is_bundle(f.content or f.old_content)]

    @cached_property
    def removed(self) -> set[str]:
        """The bare names that the changed files define fewer times than before.

        A definition that only moves from one of them to another is not removed.
        """
        balance = Counter[str]()
        for edit in self.files:
            # A test that stands beside the code, as in Rust, is not the code of its own subject.
            balance.update(bare_name(found) for found in edit.removed if not found.traits & TEST)
            balance.subtract(map(bare_name, edit.added))
        return set(+balance)

    def still_defined(self, names: set[str]) -> set[str]:
        """Those of the bare names that some code defines after the change. It costs a search."""
        after = self.change.after
        files = files_of(self.change)
        holders = (path for path in after.grep(names) if files.kind(path) == CODE)
        sources = ((path, after.read(path)) for path in holders)
        written = ((path, content) for path, content in sources if not is_bundle(content))
        found = (each for path, content in written for each in definitions_in(path, content))
        return names.intersection(map(bare_name, found))


@remembered
def edits_of(change: Change) -> Edits:
    return Edits(change)


def bare_name(definition: Definition) -> str:
    """`close` for `Reader.close`."""
    return definition.name.rpartition(".")[2]


def _without(these: list[Definition], those: list[Definition]) -> list[Definition]:
    names = {definition.name for definition in those}
    return [definition for definition in these if definition.name not in names]
