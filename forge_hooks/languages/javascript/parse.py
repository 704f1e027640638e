"""Parsing, with valid syntax that the grammars misread first respelt. No position moves."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import parse
from forge_hooks.languages.treesitter.nodes import errors_in, kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

# `using a = b` parses without complaint, as an assignment.
USING = rb"\b(?:await )?using (?=[\w$]+\s*(?:[=:]|of\b))"
BLANK = rb"(?>\s|//.*|/\*(?s:.*?)\*/)"
# Words that are newer than the grammars, or that they do not expect there. None binds a name.
NEWER = (
    rb"(?<=export )type(?= \*)|(?<=import )defer(?= \*)|(?<=import )source(?= \w+ from\b)"
    rb"|(?:(?<=<)|(?<=[, ] ))(?:in out|in|out)(?= [A-Z]\w*(?:[,>]| =| extends))"
    rb"""|(?<=['"] )(?:with|assert) \{\s*type:[^{}\n]*\}"""  # after `export * from "a.json"`
    rb"|(?:(?<=static )|(?<=abstract )|(?<=override ))(?:accessor|override|declare)(?= [#\w])"
    rb"|(?<=[\s{;])declare(?= (?:static|override) )"
    rb"|(?<=keyof )readonly\b"
)
MISREAD = (
    # A generic call signature, after a member that has no semicolon.
    (rb"(?<=[\w>\])}])(\r?\n%b{0,500}?)[ \t]<(?=\s*(?:const )?[A-Z]\w*[\s,>])" % BLANK, rb"\1;<"),
    (rb"(?<=\s)class(?==)", b"klass"),  # as an attribute's name
    # A keyword as the name of a member, or as a label: `in?: string`, `[symbol: string]`.
    (rb"(?m)(?<=[\[,{;])( ?)(?:a(?=bstract\??:)|s(?=(?:ymbol|tring)\??:)|n(?=ew\??:))", rb"\1_"),
    (rb"(?m)^([ \t]+)(?:a(?=bstract\??:)|i(?=n(?:stanceof)?\??:))", rb"\1_"),
    (rb"(?<=\()a(?=ny\) =>)", b"_"),
    (rb"\bexport import (?=\w+ = require\()", b"export const  "),
    (rb"(?m)^([ \t]+)global \{", rb"\1       {"),  # inside `declare module`
)
# `f<typeof import("a")>()` and `import("a").B[]`, but not `import("a").then()`.
IMPORT_CALL = rb"""import\(\s*['"][^()]*\)"""
IMPORTED_TYPE = rb"(?<=typeof )%b|\b%b(?=\.(?!then|catch|finally))" % (IMPORT_CALL, IMPORT_CALL)


def parse_script(grammar: str, source: bytes) -> tuple[bytes, Node]:
    """The text that was parsed, and its tree."""
    if b"using " in source:
        source = re.sub(USING, lambda match: b"const ".rjust(len(match[0])), source)
    root = parse(grammar, source)
    for respell in (_without_bare_ampersands, _in_older_words):
        if not root.has_error:
            break
        respelt = respell(grammar, source)
        retried = parse(grammar, respelt)
        if _damage(retried) < _damage(root):
            source = respelt
            root = retried
    return source, root


def _damage(root: Node) -> int:
    """How much of the text the grammar could not read. It is 0 only if it read everything."""
    places = errors_in(root) if root.has_error else ()
    return sum(place.end_byte - place.start_byte + 1 for place in places)


def _in_older_words(grammar: str, source: bytes) -> bytes:
    source = re.sub(NEWER, lambda match: b" " * len(match[0]), source)
    source = re.sub(IMPORTED_TYPE, _as_plain_type, source)
    for pattern, spelling in MISREAD:
        source = re.sub(pattern, spelling, source)
    return source


def _as_plain_type(match: re.Match[bytes]) -> bytes:
    return b"Object" + re.sub(rb"[^\r\n]", b" ", match[0].removeprefix(b"import"))


def _without_bare_ampersands(grammar: str, source: bytes) -> bytes:
    """In `<p>Save & exit</p>` the grammars take `&` for the start of an entity.

    `|` is valid wherever `&` is, so a parse with that in its place shows which of them are text.
    """
    if grammar == "typescript" or b"&" not in source:
        return source
    trial = parse(grammar, source.replace(b"&", b"|"))

    def respell(match: re.Match[bytes]) -> bytes:
        node = trial.descendant_for_byte_range(*match.span())
        is_text = node and (node.type == "jsx_text" or _is_attribute_text(node))
        return b"+" if is_text else b"&"

    return re.sub(rb"&(?!#?\w+;)", respell, source)


def _is_attribute_text(node: Node) -> bool:
    string = node.parent
    return (
        string is not None and kind(string) == "string" and kind(string.parent) == "jsx_attribute"
    )
