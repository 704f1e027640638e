"""Following a path through a crate's modules, for as long as their text tells all."""

from __future__ import annotations

import re
from posixpath import dirname

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.languages.rust import crates
from forge_hooks.languages.rust.manifest import MANIFEST, crate_name, document
from forge_hooks.languages.rust.nodes import attributes_of, macro_in, used_paths
from forge_hooks.languages.treesitter.checker import Checker, fill
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    descendants,
    field,
    field_text,
    is_inside,
    kind,
    parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    Place = tuple[str, Node]  # a file, and in it a module's body or an item
    Gap = tuple[int, list[str], bool]  # which word is missing, what exists, and whether it is sure

INERT_ATTRIBUTE = (
    r"(allow|cfg|cfg_attr|cold|deny|deprecated|derive|doc|expect|ignore|inline|macro_export|serde"
    r"|macro_use|must_use|no_mangle|non_exhaustive|path|repr|rustfmt|should_panic|(\w+::)?test"
    r"|(\w+::)?main|track_caller|warn|error|command|clap|async_trait|(\w+::)?instrument)\b"
)
PLAIN_MACROS = ("thread_local", "lazy_static", "bitflags", "compile_error", "pin_project")
EXPORTED_MACRO = rb"macro(?:_rules!)?\s+%b\b|proc_macro_derive\(%b\b"
MOVED = rb"#\[[^\]]*\bpath\s*="
# Traits that bring no items, and no methods but their few well-known ones.
PLAIN_TRAITS = {
    "Clone", "Copy", "Debug", "Default", "Display", "Drop", "Eq", "From", "FromStr", "Hash", "Ord",
    "PartialEq", "PartialOrd", "Send", "Sync", "TryFrom", "Serialize", "Deserialize",
}  # fmt: skip
LONGEST_DETOUR = 10


def names_in(holder: Node) -> dict[str, Node]:
    """What a module, an enum or an `impl` declares or imports. A glob is under `*`."""
    return {name: item for item in parts(holder) for name in _names_of(item) if name}


class Modules(Checker):
    SUFFIXES = (".rs",)

    @remembered
    def is_compiled(self, path: str) -> bool:
        """Whether plain `mod` lines lead to a file, so that its place tells its module path."""
        stem = crates.module_name(path)
        line = fill(rb"\bmod (?:r#)?%b;", stem)
        if self.project.once(crates.is_root, path):  # unless a test beside it takes it as a module
            others = [] if stem in ("lib", "main") else self.project.files_in(dirname(path))
            return not any(re.search(line, self.source(p)) for p in others if p.endswith(".rs"))
        declaring = [
            p for p in crates.parents(self.project, path) if re.search(line, self.source(p))
        ]
        return any(not re.search(MOVED, self.source(p)) and self.is_compiled(p) for p in declaring)

    @remembered
    def has_foreign_glob(self, path: str) -> bool:
        """Whether the file takes all names of another crate's module, such as a prelude."""
        uses = (node for node in descendants(self.tree(path)) if node.type == "use_declaration")
        paths = (found for use in uses for found in used_paths(field(use, "argument"), []))
        heads = (words[0] for words, alias, _ in paths if alias == "*" and words)
        return any(head.islower() and head not in ("crate", "self", "super") for head in heads)

    def gap_in(self, path: str, place: Node, words: list[str]) -> Gap | None:
        """The first word of a path that surely does not exist, from every place it may start."""
        gaps = []
        for start in self._starts(path, place, words[0]):
            index, (home, holder) = self._walk(start, words)
            if index == len(words) or not (gap := self._gap(home, holder, words[index])):
                return None
            gaps.append((index, *gap))
        return gaps[0] if gaps else None

    def item_at(self, path: str, place: Node, words: list[str], depth: int = 0) -> Place | None:
        """What a path names, from the likeliest place at which it may start."""
        starts = self._starts(path, place, words[0], depth)
        if not starts:
            return None
        index, found = self._walk(starts[0], words, depth)
        return found if index == len(words) else None

    def _starts(self, path: str, place: Node, head: str, depth: int = 0) -> list[Place]:
        """What the first word of a path may name. A file can belong to several crates."""
        around = [node for node in ancestors(place) if _is_module(node)]
        if head == "self":
            return [(path, around[0])]
        if head == "super" and len(around) > 1:
            return [(path, around[1])]
        if head in ("crate", "super"):
            find = crates.roots if head == "crate" else crates.parents
            files = find(self.project, path) if self.is_compiled(path) else []
            return [(file, self.tree(file)) for file in files]
        blocks = (n for n in ancestors(place) if n.type == "block")
        if any({head, "*"} & names_in(block).keys() for block in blocks):
            return []
        if head in names_in(around[0]) and not _is_within_own_use(place, around[0], head):
            entered = self._enter((path, around[0]), head, depth)
            return [entered] if entered else []
        library = self.project.once(crates.libraries).get(head)
        is_ours = library and "*" not in names_in(around[0]) and self._depends_on(path, head)
        return [(library, self.tree(library))] if library and is_ours else []

    def _depends_on(self, path: str, name: str) -> bool:
        """Whether the name means the library in this repository, and no release of it."""
        cargo = self.project.nearest_above(path, MANIFEST) or ""
        package = self.project.once(document, cargo).get("package", {}).get("name", "")
        line = rb"(?m)^%b\b.*\bpath\s*=" % name.replace("_", "[-_]").encode()
        tables = self.source(cargo) + b"\n" + self.source(MANIFEST)
        return crate_name(package) == name or bool(re.search(line, tables))

    def _walk(self, at: Place, words: list[str], depth: int = 0) -> tuple[int, Place]:
        """From the place that the first word names: how many words were followed, and to where."""
        index = 1
        while index < len(words) and _is_module(at[1]):
            inner = self._enter(at, words[index], depth)
            if not inner:
                break
            at = inner
            index = index + 1
        return index, at

    def _enter(self, at: Place, word: str, depth: int) -> Place | None:
        """The module or the item that a word names, if there is just one and it can be read."""
        path, holder = at
        named = [item for item in parts(holder) if word in _names_of(item)]
        if len(named) != 1 or depth > LONGEST_DETOUR:
            return None
        item = named[0]
        if item.type == "use_declaration":
            used = {alias: words for words, alias, _ in used_paths(field(item, "argument"), [])}
            return self.item_at(path, item, used[word], depth + 1)
        if item.type != "mod_item":
            return path, item
        if any(not re.match(INERT_ATTRIBUTE, a) or "path" in a for a in attributes_of(item)):
            return None
        body = field(item, "body")
        if body:
            return path, body
        if not holder.parent and (file := crates.child(self.project, path, word)):
            return file, self.tree(file)
        return None

    def _gap(self, path: str, holder: Node, word: str) -> tuple[list[str], bool] | None:
        """If a module or an enum lacks the word: the names that it has, and whether we are sure."""
        if not re.fullmatch(r"\w+", word) or word in ("super", "self") or holder.has_error:
            return None
        if holder.type == "enum_item":
            return self._gap_in_enum(holder, word)
        if not _is_module(holder) or not self.source(path) or word in (names := names_in(holder)):
            return None
        if self.project.once(crates.is_root, path) and self.is_written(word, EXPORTED_MACRO):
            return None
        if not self.may_gain(path, holder, word):
            return list(names), not any(_may_generate(item, word) for item in parts(holder))
        is_unheard_of = word not in text_of(holder) and len(self.mentioning(word)) < 2
        return (list(names), False) if is_unheard_of else None

    def _gap_in_enum(self, item: Node, word: str) -> tuple[list[str], bool] | None:
        variants = names_in(field(item, "body") or item)
        if word in variants or not word[0].isupper() or word.isupper():
            return None
        if _may_generate(item, "") or self.is_written(word, rb"\b(?:const|type|fn) %b\b"):
            return None
        return list(variants), True

    def may_gain(self, path: str, holder: Node, word: str, *, seen_glob: str = "") -> bool:
        """Whether a glob or a macro among a module's items, or a block's, may supply a name."""
        for item in parts(holder):
            call = macro_in(item) if holder.type != "block" else None
            if call and (word in text_of(call) or not self._is_plain_macro(path, call, word)):
                return True
            for words, alias, _ in used_paths(field(item, "argument"), []):
                from_enum = words[-1:] and words[-1][0].isupper() and word.islower()
                if alias == "*" and not from_enum and words != [seen_glob]:
                    return True
        return False

    def _is_plain_macro(self, path: str, call: Node, word: str) -> bool:
        """Whether a macro can define this name only if it is given it."""
        name = field_text(call, "macro").rpartition(":")[2]
        if b"*;" in (call.text or b""):
            return False
        if name in PLAIN_MACROS:
            return True
        if any(title in word for title in re.findall(r"\b[A-Z]\w+", text_of(call))):
            return False  # as `mock!` makes `MockFile` of `File`
        heading = f"macro_rules! {name} ".encode()
        package = dirname(self.project.nearest_above(path, MANIFEST) or "")
        near = (other for other in self.mentioning("macro_rules") if other.startswith(package))
        homes = [other for other in near if heading in self.source(other)]
        unsure = fill(rb"paste|concat_ident|include!|\b%b\b", word)
        return bool(homes) and not any(re.search(unsure, self.source(home)) for home in homes)


def _is_module(node: Node) -> bool:
    is_body = node.type == "declaration_list" and kind(node.parent) == "mod_item"
    return is_body or node.type == "source_file"


def _names_of(item: Node) -> list[str]:
    if item.type == "use_declaration":
        return [alias for _, alias, _ in used_paths(field(item, "argument"), [])]
    if item.type == "foreign_mod_item":
        return list(names_in(field(item, "body") or item))
    return [field_text(item, "alias") or field_text(item, "name")]


def _is_within_own_use(place: Node, holder: Node, head: str) -> bool:
    """In `use log::log`, the first word is the crate and not what the line itself binds."""
    item = names_in(holder)[head]
    return item.type == "use_declaration" and is_inside(place, item)


def derives(item: Node) -> set[str]:
    lists = (text.partition("derive")[2] for text in attributes_of(item))
    return {trait for text in lists for trait in re.findall(r"\b[A-Z]\w*", text)}


def _may_generate(item: Node, word: str) -> bool:
    """A derive names what it makes after the item, and an attribute macro can make anything."""
    attributes = attributes_of(item)
    if not attributes or item.type == "attribute_item":
        return False
    title = field_text(item, "name").lower()
    derived = derives(item) - PLAIN_TRAITS and title in word.lower().replace("_", "")
    return bool(derived) or not all(re.match(INERT_ATTRIBUTE, a) for a in attributes)
