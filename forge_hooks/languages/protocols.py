"""What each part of a language provides. A part is a module, or a package, of that name.

`outline` and `imports` are required. Without one of the others, its feature passes the language
over. Only type checkers load this file.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Protocol

from forge_hooks.core.change import Change
from forge_hooks.core.config import Config
from forge_hooks.core.paths import Kind
from forge_hooks.languages.model import shortcuts
from forge_hooks.languages.model.candidates import Candidate
from forge_hooks.languages.model.collection import Collection
from forge_hooks.languages.model.digests import CodeDigests
from forge_hooks.languages.model.faults import FaultSites
from forge_hooks.languages.model.outline import Import, Outline, Scoping
from forge_hooks.languages.model.statements import Dialect
from forge_hooks.languages.model.syntax import SyntaxFault
from forge_hooks.languages.model.tests import TestFile
from forge_hooks.languages.model.tree import FileTree


class OutlinePart(Protocol):
    """For the code graph, the spec lock, and what a change adds and removes."""

    def read(self, source: bytes, suffix: str) -> Outline:
        """The definitions and imports of a file. Of damaged code, those that can be made out."""


class ImportsPart(Protocol):
    """For linking the code graph. Each query loads it, so it must load no parser."""

    SCOPING: Scoping

    def resolve(self, item: Import, importer: str, tree: FileTree) -> list[tuple[str, str]]:
        """Each file that an import leads to, with the name to look up in it.

        The name is empty when the import means the module itself, `*` for all of its names,
        and may be dotted. Anything outside the repository gives nothing.
        """

    def neighbours(self, path: str, tree: FileTree) -> list[str]:
        """The other files whose top-level names this one sees without an import."""


class SyntaxPart(Protocol):
    """For the syntax gate."""

    def faults(self, path: str, content: bytes) -> list[SyntaxFault]:
        """Why a file does not parse, with a certain fault first. Empty if it parses."""


class UndefinedPart(Protocol):
    """For the symbol gate."""

    def start(self, change: Change, files: FileKinds) -> Search:
        """Begin a search of the change. Other gates run before it is asked for its result."""


class DependenciesPart(Protocol):
    """For the symbol gate, when a change touches one of the language's manifests."""

    def candidates(self, change: Change) -> Iterable[Candidate]:
        """The newly declared packages that are neither installed nor locked."""


class InstallsPart(Protocol):
    def homes(self, root: str, config: Config, folder: str) -> list[str]:
        """The paths whose times change when packages are installed for the project in `folder`."""


class Search(Protocol):
    def candidates(self) -> Iterable[Candidate]:
        """The missing names on new lines, and wherever something that is gone is still used."""


class FileKinds(Protocol):
    """What the project knows of its paths."""

    def kind(self, path: str) -> Kind: ...

    def is_sample(self, path: str) -> bool: ...

    def is_aside(self, path: str) -> bool: ...


class TestsPart(Protocol):
    """For the weakening and completion gates, and the spec lock."""

    def read(self, path: str, content: bytes, collection: Collection) -> TestFile | None:
        """The tests and helpers of a file. None if it does not parse."""


class DigestsPart(Protocol):
    """For test evidence, which outlasts an edit that leaves these the same."""

    def read(self, source: bytes, suffix: str) -> CodeDigests | None:
        """None if the file does not parse."""


class ShortcutsPart(Protocol):
    """For the shortcuts gate. Every change to code loads it, so it must load no parser."""

    def read(self, path: str, content: bytes, lines: Sequence[range]) -> ShortcutReader:
        """A reader of what stands on these lines, which are in order."""


class ShortcutReader(Protocol):
    """`model.shortcuts` says what each answer means."""

    def stubs(self) -> Iterable[shortcuts.Stub]: ...

    def elisions(self) -> Iterable[shortcuts.Site]:
        """Comments such as "the rest of the code is unchanged"."""

    def test_probes(self) -> Iterable[shortcuts.TestProbe]: ...

    def branches(self) -> Iterable[shortcuts.Branch]: ...

    def handlers(self) -> Iterable[shortcuts.Handler]: ...

    def patched_calls(self) -> Iterable[shortcuts.PatchedCall]: ...

    def suppressions(self) -> Iterable[shortcuts.Suppression]: ...

    def breakpoints(self) -> Iterable[shortcuts.Breakpoint]: ...

    def duplicates(self) -> Iterable[shortcuts.Duplicate]: ...


class ChecksPart(Protocol):
    """For the shortcuts gate. It reads the files that the row's `check_files` names."""

    def strictness(self, path: str, content: bytes) -> dict[str, int]:
        """A level for each setting of a type checker: 0 is its default, and more is stricter."""

    def exemptions(self, path: str, content: bytes) -> set[str]:
        """The modules or files whose type errors the settings ignore."""

    def scripts(self, path: str, content: bytes) -> dict[str, str]:
        """The shell commands that the file defines, by name."""


class StatementsPart(Protocol):
    """For coverage and mutation."""

    DIALECT: Dialect


class FaultsPart(Protocol):
    """For `calibrate`."""

    SITES: FaultSites
