"""What the rules ask of a change: which shapes are new, what was asked for, what turned green."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from forge_hooks.core.changed_file import ADDED, EVERY_LINE
from forge_hooks.core.paths import TEST
from forge_hooks.core.text import is_minified
from forge_hooks.core.verdict import WARNING, Finding
from forge_hooks.languages import language_of
from forge_hooks.project.files import files_of, is_generated
from forge_hooks.project.request import Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import TypeVar

    from forge_hooks.core.change import Change
    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.languages.model.shortcuts import Site
    from forge_hooks.languages.protocols import ShortcutReader
    from forge_hooks.project.evidence import history

    Found = TypeVar("Found", bound=Site)
    Question = Callable[[ShortcutReader], Iterable[Found]]


class Work:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.files = files_of(change)
        self.request = Request(change)
        self._readers = {
            file: reader
            for file in change.judged
            if self._is_authored(file)
            # A file that only lost lines may have had a function emptied.
            for reader in _read(file.path, file.content, file.added or [EVERY_LINE])
        }
        self.sources = list(self._readers)
        self.product = [file for file in self.sources if self.files.is_product(file.path)]
        self.tests = [file for file in self.sources if self.files.kind(file.path) == TEST]

    def new(
        self,
        question: Question[Found],
        files: Iterable[ChangedFile],
        where: Callable[[Found], object] = bool,
    ) -> list[tuple[ChangedFile, Found]]:
        """What the change brings to these files. What it only moves or indents is not new."""
        found = [
            (f, site) for f in files for site in _ask(question, self._readers[f]) if where(site)
        ]
        if not found:
            return []
        surplus = Counter[str]()
        # A file that is gone or edited may be where it came from.
        origins = (file for file in self.change.files if file.status != ADDED)
        languages = {language_of(file.path) for file, _ in found}
        for file in {*origins, *(file for file, _ in found)}:
            if language_of(file.path) in languages:
                surplus.update(now.key for now in sites_in(question, file.path, file.content))
                earlier = sites_in(question, file.old_path, file.old_content)
                surplus.subtract(was.key for was in earlier)
        return [(file, site) for file, site in found if surplus[site.key] > 0]

    def finding(
        self, rule: str, file: ChangedFile, site: Site, message: str, fix: str, *, certain: bool
    ) -> Finding:
        severity = self.change.conduct_severity if certain else WARNING
        return Finding(
            "shortcuts",
            rule,
            severity,
            message,
            path=file.path,
            line=site.line,
            symbol=site.function or None,
            fix=fix,
            anchor=site.text,
        )

    def turned_green(self, file: ChangedFile, site: Site) -> list[history.Test]:
        """The tests that failed in this conversation and now pass, and may run this code."""
        if not self.newly_passing:
            return []
        from forge_hooks.languages.model.outline import FUNCTION, METHOD
        from forge_hooks.project.definitions import definitions_in
        from forge_hooks.project.evidence import history
        from forge_hooks.project.evidence.model import WHOLE

        functions = (
            d for d in definitions_in(file.path, file.content) if d.kind in (FUNCTION, METHOD)
        )
        around = [found.name for found in functions if found.line <= site.line <= found.end]
        root = self.change.repo.root
        if not history.users_of(root, file.path):  # the runner does not say what a test ran
            return self.newly_passing
        users = history.users_of(root, file.path, max(around, key=len, default=None))
        # A result may be that of a whole file, which then gives it its name, or of a whole suite.
        names = {WHOLE, *(test.name for test in users)}
        return [test for test in self.newly_passing if not names.isdisjoint((test.name, test.file))]

    @cached_property
    def newly_passing(self) -> list[history.Test]:
        session = self.request.session
        if not (session and session.began()):
            return []
        from forge_hooks.project.evidence import history

        return history.turned_green(self.change.after, self.change.config, session.began())

    def _is_authored(self, file: ChangedFile) -> bool:
        language = language_of(file.path)
        if language is None or file.path.endswith(language.types_only):
            return False
        return not (self.files.is_sample(file.path) or is_generated(file.content))


def _read(path: str, content: bytes | None, lines: Sequence[range]) -> Iterator[ShortcutReader]:
    """The file's reader, if it has one."""
    language = language_of(path)
    if content and language and language.shortcuts and not is_minified(content):
        yield language.shortcuts.read(path, content, lines)


def _ask(question: Question[Found], reader: ShortcutReader) -> list[Found]:
    try:
        return list(question(reader))
    except RecursionError:  # a literal that is nested a thousand deep is nobody's shortcut
        return []


def sites_in(question: Question[Found], path: str, content: bytes | None) -> list[Found]:
    """The answers for the whole of one version of a file."""
    readers = _read(path, content, [EVERY_LINE])
    return [site for reader in readers for site in _ask(question, reader)]
