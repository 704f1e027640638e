"""Words and identifiers cut down so that `parseDates` and "parsing a date" compare equal."""

from __future__ import annotations

import re

from forge_hooks.core import english

SHORTEST = 3  # letters
ENDINGS = ("ization", "izing", "ize", "ifie", "ify", "ation", "ing", "ion", "ie", "er", "ed")
SYNONYMS = {
    "app": "application",
    "arg": "argument",
    "build": "create",
    "config": "configuration",
    "delete": "remove",
    "dir": "directory",
    "drop": "remove",
    "env": "environment",
    "err": "error",
    "ext": "extension",
    "fetch": "get",
    "folder": "directory",
    "len": "length",
    "make": "create",
    "msg": "message",
    "num": "number",
    "param": "parameter",
    "retrieve": "get",
    "str": "string",
    "strip": "remove",
    "text": "string",
    "verify": "validate",
}


def parts(text: str) -> list[str]:
    """The lower-case words in prose, identifiers and paths."""
    return [part.lower() for part in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*", text)]


def stems(text: str) -> set[str]:
    return {stem(part) for part in parts(text) if part not in english.FUNCTION_WORDS}


def spellings(wanted: set[str]) -> set[str]:
    """These stems, and the other words that mean them."""
    return wanted | {word for word in SYNONYMS if stem(word) in wanted}


def stem(word: str) -> str:
    """Short words are left whole, so that they stay apart."""
    if len(word) > SHORTEST and not word.endswith("ss"):
        word = word.removesuffix("s")
    word = SYNONYMS.get(word, word)
    for ending in ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= SHORTEST:
            word = word.removesuffix(ending)
            break
    if len(word) - len("ate") > SHORTEST:
        word = word.removesuffix("ate")
    if len(word) > SHORTEST:
        word = word.rstrip("ey")
    is_doubled = len(word) > SHORTEST and word[-1] == word[-2]  # as "stopping" leaves it
    return word[:-1] if is_doubled else word
