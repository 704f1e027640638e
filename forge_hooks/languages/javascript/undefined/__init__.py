"""Invented symbols in JavaScript and TypeScript."""

from __future__ import annotations

from posixpath import basename, dirname

from forge_hooks.core.paths import JAVASCRIPT, TEST, kind_of, suffix
from forge_hooks.gates.symbols import COMPONENTS
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.javascript.module import DEFAULT
from forge_hooks.languages.javascript.nodes import CLASSES, declaration_in
from forge_hooks.languages.javascript.undefined.imports import import_faults
from forge_hooks.languages.javascript.undefined.members import member_faults
from forge_hooks.languages.javascript.undefined.names import name_faults
from forge_hooks.languages.javascript.undefined.program import Program
from forge_hooks.languages.treesitter.nodes import field_text
from forge_hooks.languages.treesitter.search import Comparison

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from forge_hooks.core.change import Change
    from forge_hooks.core.verdict import Finding
    from forge_hooks.languages.treesitter.checker import Fault
    from forge_hooks.languages.treesitter.focus import Focus

# A comment that tells another checker to look away, on this line or the next.
EXCUSES = (b"@ts-expect-error", b"@ts-ignore", b"no-undef", b"no-unresolved", b"webpackIgnore")
LONGEST_WRITTEN_LINE = 5000  # past this, a file is a minified bundle


def findings(change: Change) -> Iterable[Finding]:
    return Comparison(change, ScriptChecker).findings()


class ScriptChecker(Program):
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
        if suffix(path) not in JAVASCRIPT:
            return offered
        for name in self.exported(path)[0]:
            offered.add((spelling, "its default") if name == DEFAULT else (name, ""))
        for node in map(declaration_in, self.module(path).statements):
            if node.type in (*CLASSES, "enum_declaration"):
                offered |= {(key, field_text(node, "name")) for key in self.members(path, node)}
        return offered

    def faults(self, path: str, focus: Focus) -> Iterator[Fault]:
        lines = self.source(path).split(b"\n")
        if "node_modules/" in path or max(map(len, lines)) > LONGEST_WRITTEN_LINE:
            return
        # A component among tests is often a compiler's input, which nothing runs.
        is_input = suffix(path) in COMPONENTS and kind_of(path) == TEST
        for check in (import_faults, name_faults, member_faults):
            for fault in check(self, path, focus):
                nearby = b"".join(lines[max(fault.line - 2, 0) : fault.line])
                if is_input or any(excuse in nearby for excuse in EXCUSES):
                    fault.certain = False
                yield fault
