"""Calls of functions and methods that exist nowhere that Rust would look."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, UNDEFINED_NAME, Candidate
from forge_hooks.languages.rust.nodes import attributes_of, used_paths, words_of
from forge_hooks.languages.rust.undefined.modules import (
    INERT_ATTRIBUTE,
    PLAIN_TRAITS,
    derives,
    names_in,
)
from forge_hooks.languages.treesitter.checker import fill
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    descendants,
    enclosing,
    field,
    field_text,
    kind,
    line_of,
    parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.languages.rust.undefined.modules import Modules
    from forge_hooks.languages.treesitter.focus import Focus

DEFINES = rb"\bfn\s+%b\b|![^;]*(?<![.:\w])%b\b"  # a function, or a name given to a macro
GIVEN_TO_A_MACRO = rb"(?m)^\w+!\s*[({][^;]*\b%b\b"
TRAIT_FOR = rb"\bimpl\b[^{;]*?(\w+)(?:<[^{;]*>)?\s+for\s[^{;]*?\b%b\b"
PRELUDE = ("drop", "size_of", "size_of_val", "align_of", "align_of_val")
# The methods of `PLAIN_TRAITS`, and those that every type gets.
COMMON_METHODS = (
    "as_mut", "as_ref", "borrow", "borrow_mut", "clamp", "clone", "clone_from", "clone_into", "cmp",
    "default", "deserialize", "eq", "fmt", "from", "ge", "gt", "hash", "into", "le", "lt", "max",
    "min", "ne", "partial_cmp", "serialize", "to_owned", "to_string", "try_from", "try_into",
    "type_id",
)  # fmt: skip


def call_faults(modules: Modules, path: str, call: Node, focus: Focus) -> Iterator[Candidate]:
    callee = field(call, "function")
    name = field(callee, "field") or field(callee, "name") or callee
    if not name or not text_of(name).islower() or not focus.holds(line_of(name), text_of(name)):
        return
    if name.type == "identifier" and name == callee:
        yield from _function(modules, path, name)
    elif owner := _owner(call):
        yield from _method(modules, path, name, owner)


def _function(modules: Modules, path: str, name: Node) -> Iterator[Candidate]:
    root = modules.tree(path)
    word = text_of(name)
    if not all(field(use.parent, "function") == use for use in modules.tokens(path, word)):
        return  # the file may bind it
    if word in PRELUDE or not modules.is_compiled(path):
        return
    for holder in ancestors(name):
        is_inline = kind(holder.parent) == "mod_item"  # its parent is the next one that we ask
        is_scope = is_inline or holder.type in ("block", "source_file")
        seen_glob = "super" if is_inline else ""
        if is_scope and modules.may_gain(path, holder, word, seen_glob=seen_glob):
            return
    message = f"{word} is not defined"
    yield Candidate(UNDEFINED_NAME, line_of(name), word, message, names_in(root))


def _owner(call: Node) -> list[str]:
    """The path of the type in `Type::f()`, `Self::f()` or `self.f()`."""
    callee = field(call, "function")
    words = words_of(field(callee, "path"))
    if field_text(callee, "value") == "self":
        receiver = parts(field(enclosing(call, ("function_item",)), "parameters"))[:1]
        words = ["Self"] if receiver and receiver[0].type == "self_parameter" else []
    if words != ["Self"]:
        return words
    block = enclosing(call, ("impl_item", "trait_item"))
    target = field(block, "type")
    return [] if field(block, "trait") else words_of(field(target, "type") or target)


def _method(modules: Modules, path: str, name: Node, owner: list[str]) -> Iterator[Candidate]:
    word = text_of(name)
    found = modules.item_at(path, name, owner)
    if word in COMMON_METHODS or not found or found[1].type not in ("struct_item", "enum_item"):
        return
    if f"fn {word}(".encode() in modules.source(found[0]) or modules.is_written(word, DEFINES):
        return
    title = field_text(found[1], "name")
    if _has_only_plain_traits(modules, found[1]):
        home = descendants(modules.tree(found[0]))
        options = (field_text(node, "name") for node in home if node.type == "function_item")
        message = f"{title} has no method {word}"
        certain = not _imports_foreign_trait(modules, path)
        yield Candidate(MISSING_ATTRIBUTE, line_of(name), word, message, options, certain=certain)


def _has_only_plain_traits(modules: Modules, item: Node) -> bool:
    """Whether its traits are all known. Another may bring methods, or lead by `Deref` to more."""
    attributes = attributes_of(item)
    title = field_text(item, "name")
    traits = list(derives(item))
    for path in modules.mentioning(title):
        source = modules.source(path)
        if re.search(fill(GIVEN_TO_A_MACRO, title), source):
            return False
        traits += map(bytes.decode, re.findall(fill(TRAIT_FOR, title), source))
    inert = all(re.match(INERT_ATTRIBUTE, text) for text in attributes)
    return inert and set(traits) <= PLAIN_TRAITS


def _imports_foreign_trait(modules: Modules, path: str) -> bool:
    """Whether the file imports what may be another crate's trait, implemented for every type."""
    uses = parts(modules.tree(path), "use_declaration")
    return any(
        alias in ("*", "_") or (alias.endswith("Ext") and words[0] not in ("std", "core"))
        for use in uses
        for words, alias, _ in used_paths(field(use, "argument"), [])
    )
