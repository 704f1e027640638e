"""Vue and Svelte components: their scripts as one module, and the names that a compiler adds."""

from __future__ import annotations

import re

from forge_hooks.languages.javascript.nodes import bound_by, unwrap
from forge_hooks.languages.treesitter.checker import fill
from forge_hooks.languages.treesitter.nodes import field, field_text, first, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

# A script, or else a comment or an element in which a script is not the component's own.
BLOCK = (
    rb"(?s)<!--.*?(?:-->|\Z)|<(?P<aside>docs|svelte:head)\b.*?(?:</(?P=aside)>|\Z)"
    rb"""|<script\b(?P<attributes>(?:"[^"]*+"?|'[^']*+'?|[^>"'])*+)>?(?P<code>.*?)(?:</script|\Z)"""
)
LINE_ENDS = (b"\n", b"\r")
AS_A_MODULE = b"\nexport {}"  # a component is one, whether or not it says so
SUFFIX_OF_LANGUAGE = {b"js": ".js", b"jsx": ".js", b"ts": ".ts", b"tsx": ".tsx"}
# Runes and stores, Vue's macros, and the macros that plugins add in the same style.
COMPILER_NAME = r"\$.*|define[A-Z]\w*|withDefaults"
DECLARED_IN_MARKUP = rb"""\bgenerics?=(?:"[^"]*|'[^']*)\b%b\b|\{#snippet\s+%b\b"""


def script_of(markup: bytes) -> tuple[bytes, str]:
    """The code with each line where it was, and the suffix that it would have as a file.

    A component that is laid out in any way that could mislead us has no code.
    """
    blocks = [block for block in re.finditer(BLOCK, markup) if block["code"] is not None]
    suffixes = {_suffix(block["attributes"]) for block in blocks}
    # One that does not start its line lies inside the template.
    is_nested = any(b.start() and not markup.endswith(LINE_ENDS, 0, b.start()) for b in blocks)
    if is_nested or len(blocks) > 2 or "" in suffixes:
        return AS_A_MODULE, ".js"
    code = b""
    position = 0
    for block in blocks:
        code += b"\n" * markup.count(b"\n", position, block.start("code")) + block["code"] + b";"
        position = block.end("code")
    return code + AS_A_MODULE, max(suffixes, default=".js")  # TypeScript, if either block is


def _suffix(attributes: bytes) -> str:
    """Empty for a script in another language, or one that holds data."""
    if re.search(rb"""\btype=(?!["']?module)""", attributes):
        return ""
    language = re.search(rb"""\blang=["']?(\w+)""", attributes)
    return SUFFIX_OF_LANGUAGE.get(language[1], "") if language else ".js"


def is_from_compiler(markup: bytes, root: Node, name: str) -> bool:
    """Whether the name is a macro, a type parameter, a snippet, or declared by `$: name = ...`."""
    if re.fullmatch(COMPILER_NAME, name) or re.search(fill(DECLARED_IN_MARKUP, name), markup):
        return True
    labelled = parts(root, "labeled_statement")
    reactive = (unwrap(first(field(s, "body"))) for s in labelled if field_text(s, "label") == "$")
    return any(name in bound_by(field(assignment, "left")) for assignment in reactive)
