"""Invented symbols in Java: libraries that the build lacks, and what our own types lack."""

from __future__ import annotations

from posixpath import basename

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.java import imports
from forge_hooks.languages.java.outline import TYPES, imports_of, members_of, names_of
from forge_hooks.languages.java.undefined import build
from forge_hooks.languages.java.undefined.receivers import owners
from forge_hooks.languages.java.undefined.types import Types
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, MISSING_IMPORT, Candidate
from forge_hooks.languages.treesitter.nodes import field, field_text, line_of, parts
from forge_hooks.languages.treesitter.search import TwoSidedSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.core.change import Change
    from forge_hooks.languages.java.undefined.types import Place
    from forge_hooks.languages.model.outline import Import
    from forge_hooks.languages.protocols import FileKinds
    from forge_hooks.languages.treesitter.focus import Focus


def start(change: Change, files: FileKinds) -> TwoSidedSearch:
    return TwoSidedSearch(change, files, JavaChecker)


class JavaChecker(Types):
    def offers(self, path: str) -> set[tuple[str, str]]:
        offered = set()
        types = parts(self.tree(path), *TYPES) if path.endswith(".java") else []
        for declaration in types:
            title = field_text(declaration, "name")
            members = members_of(declaration)
            offered |= {(title, ""), *((name, title) for m in members for name in names_of(m))}
            types += [member for member in members if member.type in TYPES]
        return offered

    def faults(self, path: str, focus: Focus) -> Iterator[Candidate]:
        root = self.tree(path)
        for item in imports_of(root):
            if focus.holds(item.line, *item.module.split(".")[-2:]):
                yield from self._import(item)
        if root.has_error:
            return
        for node in focus.nodes(root):
            if node.type in ("method_invocation", "field_access"):
                name = field(node, "name") or field(node, "field")
                if name and name.type == "identifier" and focus.holds(line_of(name), text_of(name)):
                    found = owners(self, path, node)
                    yield from self._lacking(MISSING_ATTRIBUTE, found, text_of(name), line_of(name))

    def _import(self, item: Import) -> Iterator[Candidate]:
        files, inside = imports.locate(item.module, self.project)
        if not files:
            yield from self._unresolved(item)
        elif len(files) == 1 and len(inside) > 1:  # a nested type or a static member
            top = self.declared_in(files[0], inside[0])
            yield from self._lacking(MISSING_IMPORT, [top], inside[1], item.line)

    def _unresolved(self, item: Import) -> Iterator[Candidate]:
        package, title = _package_and_type(item.module)
        if build.is_supplied(self, package):
            return
        siblings = imports.package_files(self.project, package)
        if not siblings:
            yield from build.package_faults(self.project, package, item.line)
        elif title:
            # A type that is not public may share another's file.
            homes = set(self.mentioning(title)).intersection(siblings)
            if not any(self.declared_in(home, title) for home in homes):
                options = (basename(sibling).removesuffix(".java") for sibling in siblings)
                certain = build.shows_every_type(self.project, package, title, siblings)
                message = f"{package} has no type {title}"
                yield Candidate(MISSING_IMPORT, item.line, title, message, options, certain=certain)

    def _lacking(
        self, rule: str, candidates: list[Place | None], name: str, line: int
    ) -> Iterator[Candidate]:
        """A fault if each candidate, innermost first, can be read and none has the member."""
        options: set[str] = set()
        for owner in candidates:
            if not owner or (members := self.members(owner, name)) is None or name in members:
                return
            options |= members
        if candidates and (owner := candidates[0]):
            message = f"{field_text(owner[1], 'name')} has no member {name}"
            yield Candidate(
                rule, line, name, message, options, certain=not self.may_be_hidden(owner)
            )


def _package_and_type(dotted: str) -> tuple[str, str]:
    """By convention, the type is the first word with a capital. There may be none."""
    words = dotted.split(".")
    for index, word in enumerate(words):
        if word[:1].isupper():
            return ".".join(words[:index]), word
    return dotted, ""
