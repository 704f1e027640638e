"""Invented symbols in JavaScript and TypeScript."""

from __future__ import annotations

import re
from itertools import product
from posixpath import basename, dirname

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import TEST, suffix
from forge_hooks.core.text import is_minified
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.javascript.module import DEFAULT
from forge_hooks.languages.javascript.nodes import CLASSES, declaration_in, key_of, members_of
from forge_hooks.languages.javascript.undefined.calls import call_faults
from forge_hooks.languages.javascript.undefined.imports import import_faults
from forge_hooks.languages.javascript.undefined.members import member_faults
from forge_hooks.languages.javascript.undefined.names import first_unknown, name_faults
from forge_hooks.languages.javascript.undefined.program import EVERYWHERE, ScriptProject
from forge_hooks.languages.javascript.undefined.promises import is_async_function
from forge_hooks.languages.treesitter.nodes import enclosing, field, field_text, first, occurrences
from forge_hooks.languages.treesitter.search import TwoSidedSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Self

    from tree_sitter import Node

    from forge_hooks.core.change import Change
    from forge_hooks.languages.model.candidates import Candidate
    from forge_hooks.languages.protocols import FileKinds
    from forge_hooks.languages.treesitter.focus import Focus

# A comment that tells another checker to look away, on this line or the next.
EXCUSE = rb"(?://|/\*|(?m:^\s*\*)).*(?:@ts-expect-error|@ts-ignore|no-undef\b|no-unresolved|webpackIgnore)"
BUILT_FOLDERS = {"node_modules", "bower_components", "dist"}


def start(change: Change, files: FileKinds) -> TwoSidedSearch:
    return TwoSidedSearch(change, files, ScriptChecker)


class ScriptChecker(ScriptProject):
    def offers(self, path: str) -> set[tuple[str, str]]:
        if basename(path) == manifest.PACKAGE:
            return {(name, path) for name in manifest.dependencies(self.project, path)}
        if manifest.is_compiler_config(path):
            options = manifest.table(manifest.document(self.project, path), "compilerOptions")
            return {(alias.rstrip("/*"), path) for alias in manifest.table(options, "paths")}
        if suffix(path) not in (*self.SUFFIXES, ".json") or not self.source(path):
            return set()
        spelling = _spelling(path)
        offered = {(spelling, f"the file {path}")}
        if suffix(path) not in JAVASCRIPT.suffixes:
            return offered
        for name in self.exported(path)[0]:
            offered.add((spelling, "its default") if name == DEFAULT else (name, ""))
        for node in map(declaration_in, self.module(path).statements):
            if node.type in (*CLASSES, "enum_declaration"):
                own = (
                    key for key, member in members_of(node) if key and not _overrides(member, key)
                )
                offered.update(product(own, self._titles(path, node)))
        return offered

    def altered(self, path: str, before: Self) -> set[tuple[str, str]]:
        """The functions that the change makes async."""
        if suffix(path) not in JAVASCRIPT.suffixes:
            return set()
        old = set(before.source(path).split(b"\n"))
        lines = enumerate(self.source(path).split(b"\n"))
        rows = {row for row, line in lines if b"async" in line and line not in old}
        new = self._async_functions(path, rows) if rows else set()
        renewed = {(name, owner) for name, owner in new if name.encode() in before.source(path)}
        return renewed - before._async_functions(path) if renewed else set()

    def _async_functions(self, path: str, rows: set[int] | None = None) -> set[tuple[str, str]]:
        """Those that start on these rows, or all: each by its name, and that of its class."""
        found: set[tuple[str, str]] = set()
        for word in occurrences(self.tree(path), "async"):
            if rows and word.start_point[0] not in rows:
                continue
            function = word.parent
            if function and is_async_function(function):
                holder = function if field(function, "name") else function.parent
                name = field_text(holder, "left", "property") or (holder and key_of(holder))
                owner = enclosing(function, CLASSES)
                titles = self._titles(path, owner) if owner else [""]
                found.update(product([name] if name else [], titles))
        return found

    def _titles(self, path: str, owner: Node) -> list[str]:
        """The words by which other files know a class. Its file may export only an instance."""
        title = field_text(owner, "name")
        if title.encode() in self._made_in(path):
            return [title, *re.findall(r"[^\W\d]\w+", _spelling(path))[-1:]]
        return [title]

    @remembered
    def _made_in(self, path: str) -> set[bytes]:
        return set(re.findall(rb"new ([\w$\x80-\xff]+)\(", self.source(path)))

    @remembered
    def is_built(self, path: str) -> bool:
        return not BUILT_FOLDERS.isdisjoint(path.split("/")) or is_minified(self.source(path))

    def look_ahead(self, path: str, focus: Focus) -> None:
        name = None if self.is_built(path) else first_unknown(self, path, focus)
        if name:
            self.search(*EVERYWHERE).begin(name)
            self.declared_packages(path)  # needed after that search, so read during it

    def faults(self, path: str, focus: Focus) -> Iterator[Candidate]:
        if self.is_built(path):
            return
        lines = self.source(path).split(b"\n")
        # A component among tests is often a compiler's input, which nothing runs.
        is_input = suffix(path) in JAVASCRIPT.embedded and self.files.kind(path) == TEST
        for check in (import_faults, name_faults, member_faults, call_faults):
            for fault in check(self, path, focus):
                nearby = b"\n".join(lines[max(fault.line - 2, 0) : fault.line])
                has_comment = b"//" in nearby or b"*" in nearby
                if is_input or (has_comment and re.search(EXCUSE, nearby)):
                    fault.certain = False
                yield fault


def _spelling(path: str) -> str:
    """The word by which an import names a file."""
    stem = basename(path).partition(".")[0]
    return basename(dirname(path)) if stem == "index" else stem


def _overrides(member: Node, name: str) -> bool:
    """Whether a base class has the member too, so that its users do not depend on this one."""
    return bool(first(member, "override_modifier")) or f"super.{name}" in text_of(member)
