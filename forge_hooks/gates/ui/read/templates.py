"""Taking a template's code out of its markup, so that an HTML parser can read what is left.

Code that may write something becomes `COMPUTED`. Every line stays where it was.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.gates.ui.model import COMPUTED

# The marks that open code in Jinja, Django, Handlebars, Vue, ERB and PHP, and what closes each.
CODE = {"{{": "}}", "{%": "%}", "<%": "%>", "<?": "?>"}
COMMENTS = {"{# ": "#}", "{#\n": "#}", "{#\r": "#}", "{#-": "#}", "{% comment": "endcomment %}"}
# Past this, an opening mark is more likely plain text.
LONGEST_CODE = 2000
LONGEST_COMMENT = 5000
RAW_TEXT = {"<script": "</script>", "<style": "</style>"}
# Svelte's blocks and JavaScript's comments write nothing themselves.
SILENT = r"(?s)\{\s*(?:[#:]|/[a-z]|@const\b|/\*(?:(?!\*/).)*+\*/\s*\}$)"


def without_tags(text: str) -> str:
    text = _replaced(text, _delimited(text, COMMENTS, LONGEST_COMMENT), "")
    return _replaced(text, _delimited(text, CODE, LONGEST_CODE), COMPUTED)


def without_expressions(text: str) -> str:
    """In Svelte and Astro, braces hold JavaScript, whose `>` and quotes would end a tag early."""
    front_matter = re.match(r"(?s)\s*---.*?\n---", text)
    if front_matter:
        text = _replaced(text, iter([front_matter.span()]), "")
    silent = (span for span in _braced(text) if re.match(SILENT, text[slice(*span)]))
    text = _replaced(text, silent, "")
    return _replaced(text, _braced(text), COMPUTED)


def _replaced(text: str, spans: Iterator[tuple[int, int]], stand_in: str) -> str:
    pieces = []
    position = 0
    for start, end in spans:
        pieces += [text[position:start], stand_in, "\n" * text.count("\n", start, end)]
        position = end
    return "".join([*pieces, text[position:]])


def _delimited(text: str, closers: dict[str, str], longest: int) -> Iterator[tuple[int, int]]:
    position = 0
    next_close = dict.fromkeys(closers, 0)
    for opening in re.finditer("|".join(map(re.escape, closers)), text):
        mark = opening[0]
        if opening.start() < position or next_close[mark] < 0:
            continue
        if next_close[mark] < opening.end():  # each stretch of the text is searched once
            next_close[mark] = text.find(closers[mark], opening.end())
        if 0 <= next_close[mark] - opening.end() <= longest:
            position = next_close[mark] + len(closers[mark])
            yield opening.start(), position


def _braced(text: str) -> Iterator[tuple[int, int]]:
    """The outermost pairs of braces, other than those of scripts and styles."""
    markup = list(text)
    for start, end in _delimited(text, RAW_TEXT, len(text)):
        markup[start:end] = " " * (end - start)
    depth = start = 0
    for index, character in enumerate(markup):
        if character == "{":
            if not depth:
                start = index
            depth += 1
        elif character == "}" and depth:
            depth -= 1
            if not depth:
                yield start, index + 1
