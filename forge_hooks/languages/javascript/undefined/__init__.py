"""Invented symbols in JavaScript and TypeScript."""

from __future__ import annotations

import re
from posixpath import basename, dirname

from forge_hooks.core.paths import TEST, suffix
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages import PYTHON as PYTHON
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.javascript.module import DEFAULT
from forge_hooks.languages.javascript.nodes import CLASSES, declaration_in
from forge_hooks.languages.javascript.undefined.imports import import_faults
from forge_hooks.languages.javascript.undefined.members import member_faults
from forge_hooks.languages.javascript.undefined.names import name_faults
from forge_hooks.languages.javascript.undefined.program import ScriptProject
from forge_hooks.languages.treesitter.nodes import field_text
from forge_hooks.languages.treesitter.search import TwoSidedSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.core.change import Change
    from forge_hooks.languages.model.candidates import Candidate
    from forge_hooks.languages.protocols import FileKinds
    from forge_hooks.languages.treesitter.focus import Focus

# A comment that tells another checker to look away, on this line or the next.
EXCUSE = rb"(?://|/\*|(?m:^\s*\*)).*(?:@ts-expect-error|@ts-ignore|no-undef\b|no-unresolved|webpackIgnore)"
LONGEST_WRITTEN_LINE = 5000  # past this, a file is a minified bundle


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
        stem = basename(path).partition(".")[0]
        spelling = basename(dirname(path)) if stem == "index" else stem
        offered = {(spelling, f"the file {path}")}
        if suffix(path) not in JAVASCRIPT.suffixes:
            return offered
        for name in self.exported(path)[0]:
            offered.add((spelling, "its default") if name == DEFAULT else (name, ""))
        for node in map(declaration_in, self.module(path).statements):
            if node.type in (*CLASSES, "enum_declaration"):
                offered |= {(key, field_text(node, "name")) for key in self.members(path, node)}
        return offered

    def faults(self, path: str, focus: Focus) -> Iterator[Candidate]:
        lines = self.source(path).split(b"\n")
        if "node_modules" in path.split("/") or max(map(len, lines)) > LONGEST_WRITTEN_LINE:
            return
        # A component among tests is often a compiler's input, which nothing runs.
        is_input = suffix(path) in JAVASCRIPT.embedded and self.files.kind(path) == TEST
        for check in (import_faults, name_faults, member_faults):
            for fault in check(self, path, focus):
                nearby = b"\n".join(lines[max(fault.line - 2, 0) : fault.line])
                if is_input or re.search(EXCUSE, nearby):
                    fault.certain = False
                yield fault
