"""Invented symbols in Rust: crates that Cargo.toml lacks, and items that our own modules lack."""

from __future__ import annotations

from posixpath import basename

from forge_hooks.languages.model.candidates import (
    MISSING_ATTRIBUTE,
    MISSING_IMPORT,
    MISSING_MODULE,
    Candidate,
)
from forge_hooks.languages.rust import crates, manifest
from forge_hooks.languages.rust.manifest import MANIFEST as MANIFEST
from forge_hooks.languages.rust.manifest import crate_name as crate_name
from forge_hooks.languages.rust.manifest import dependencies as dependencies
from forge_hooks.languages.rust.manifest import document as document
from forge_hooks.languages.rust.nodes import attributes_of, used_paths, words_of
from forge_hooks.languages.rust.undefined.calls import call_faults
from forge_hooks.languages.rust.undefined.dependencies import crate_faults
from forge_hooks.languages.rust.undefined.modules import Modules, names_in
from forge_hooks.languages.treesitter.nodes import field, field_text, kind, line_of, parts
from forge_hooks.languages.treesitter.search import TwoSidedSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.core.change import Change
    from forge_hooks.languages.protocols import FileKinds
    from forge_hooks.languages.treesitter.focus import Focus

PATHS = ("scoped_identifier", "scoped_type_identifier")
PART_OF_MORE = ("scoped", "use_", "attribute")
PLAIN_ATTRIBUTES = ("allow", "doc", "macro_use", "cfg(")


def start(change: Change, files: FileKinds) -> TwoSidedSearch:
    return TwoSidedSearch(change, files, RustChecker)


class RustChecker(Modules):
    def offers(self, path: str) -> set[tuple[str, str]]:
        if basename(path) == manifest.MANIFEST:
            return {(name, path) for name in manifest.dependencies(self.project, path)}
        if not path.endswith(".rs") or not self.source(path):
            return set()
        offered = {(crates.module_name(path), path)}
        holders = [self.tree(path)]
        for holder in holders:
            title = field_text(holder.parent, "name") or field_text(holder.parent, "type")
            offered |= {(name, title) for name in names_in(holder)}
            inner = parts(holder, "mod_item", "enum_item", "impl_item")
            holders += filter(None, (field(item, "body") for item in inner))
        return offered

    def faults(self, path: str, focus: Focus) -> Iterator[Candidate]:
        root = self.tree(path)
        if root.has_error:
            return
        for node in focus.nodes(root):
            if node.type == "use_declaration":
                for words, _, place in used_paths(field(node, "argument"), []):
                    yield from self._path(path, place, words, focus, MISSING_IMPORT)
            elif node.type in PATHS and not kind(node.parent).startswith(PART_OF_MORE):
                yield from self._path(path, node, words_of(node), focus, MISSING_ATTRIBUTE)
            elif node.type == "mod_item" and focus.holds(line_of(node), field_text(node, "name")):
                yield from self._module_file(path, node)
            elif node.type == "call_expression":
                yield from call_faults(self, path, node, focus)

    def _path(
        self, path: str, place: Node, words: list[str], focus: Focus, rule: str
    ) -> Iterator[Candidate]:
        line = line_of(place)
        if not words or not focus.holds(line, *words):
            return
        gap = self.gap_in(path, place, words)
        if gap:
            index, options, certain = gap
            message = f"{'::'.join(words[:index])} has no {words[index]}"
            yield Candidate(rule, line, words[index], message, options, certain=certain)
        else:
            yield from crate_faults(self, path, line, words[0])

    def _module_file(self, path: str, item: Node) -> Iterator[Candidate]:
        name = field_text(item, "name")
        folder = crates.children_folder(self.project, path)
        plain = all(a.startswith(PLAIN_ATTRIBUTES) for a in attributes_of(item))
        if field(item, "body") or not plain or kind(item.parent) != "source_file":
            return
        if not crates.child(self.project, path, name) and self.is_compiled(path):
            files = (f"{folder}/{name}{ending}".lstrip("/") for ending in (".rs", "/mod.rs"))
            if not self.is_out_of_sight(*files):
                options = (basename(p).removesuffix(".rs") for p in self.project.files_in(folder))
                message = f"there is no file for the module {name}"
                yield Candidate(MISSING_MODULE, line_of(item), name, message, options)
