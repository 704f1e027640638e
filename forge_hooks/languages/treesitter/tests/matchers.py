"""How much an assertion claims, from its name.

Assertion libraries share a vocabulary across languages: `toBeGreaterThan`, `isGreaterThan` and
`assert.Greater` all say the same.
"""

from __future__ import annotations

import re

from forge_hooks.languages.model.assertions import EXACT, PARTIAL, VAGUE

PREFIX = r"^(?:debug_)?(?:assert_?|to(?:Be|Have(?:Been)?)?|is(?=[A-Z])|has(?=[A-Z]))"
TRUE = ("", "ok", "true", "truthy", "truef")
FALSE = ("false", "falsy", "notok", "falsef")
VAGUE_WORDS = (
    r"defined|exists?|not(null|nil|equals?|equalto|same|sameinstanceas|strictequal|deepequal)|ne"
    r"|instanceof|typeof|type|an?|called|anything"
)
PARTIAL_WORDS = (
    r"contain(?!sexactly)|include|match(es|object|regex)?$|regexp|greater|less|above|below"
    r"|least|most|within|length|^len$|size|startswith|endswith|property|notempty|oneof|^in$"
    r"|subset|called(times|once|twice|thrice)$|callcount"
)
TEXT_SEEKING = r"(error)?contains?f?$|includes?$|match(es)?$|(start|end)s_?with|prefix|suffix|throw"
THROWING = r"throws?|throwerror|rejects|panics|error"


def word(name: str) -> str:
    """`greaterthan` for `toBeGreaterThan`."""
    return re.sub(PREFIX, "", name).lower()


def is_near(name: str) -> bool:
    return word(name) in ("closeto", "indelta", "inepsilon", "approximately")


def seeks_text(name: str) -> bool:
    """Whether it looks for a text within a longer one."""
    return bool(re.match(TEXT_SEEKING, word(name)))


def equates(name: str) -> bool:
    return name != "assert" and bool(re.fullmatch(r"|(strict)?equal(s|to)?|eq", word(name)))


def strength(name: str, expected: str, *, negated: bool) -> int:
    """`expected` is the source of the value that the matcher is given, if it is given one."""
    plain = word(name)
    if re.match(r"expect\.any(thing)?\(", expected):
        return VAGUE
    if expected == "0" and re.search("len|size|times|count", plain):
        return EXACT
    if re.fullmatch(VAGUE_WORDS, plain):
        return EXACT if negated else VAGUE
    if re.search(PARTIAL_WORDS, plain):
        return PARTIAL
    if re.fullmatch(THROWING, plain):
        return EXACT if expected and not negated else PARTIAL
    return VAGUE if negated else EXACT
