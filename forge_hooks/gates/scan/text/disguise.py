"""Characters that hide text from a reviewer, and spellings that only hide it from a scanner."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from forge_hooks.core.secrets.hit import BASE64_SHAPE, long_words
from forge_hooks.gates.scan.review import Site
from forge_hooks.gates.scan.rules import HIGH

TAG_BASE = 0xE0000  # the tag block mirrors ASCII, and nothing displays it
# Only the flags of England, Scotland and Wales have an honest use for tags.
REGION_FLAG = "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
TAGS = "[\U000e0000-\U000e007f]+"
# One or two join emoji or shape a script. A run of them is a code.
BLANKS = (
    "[\u200b-\u200f\u2060-\u2064\ufeff\u180e\u3164\uffa0]{8,}"
    "|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{4,}"
)
# Latin words need no joiners, so several of them that close together are there to hide something.
JOINERS = "\u200b\u200c\u200d\u2060\u2061\u2062\u2063\u2064\ufeff"
SCATTERED = f"(?:[ -~]{{1,12}}+[{JOINERS}]++){{6}}"
DIRECTIONS = "\u202a\u202b\u202d\u202e\u2066\u2067\u2068"
OVERRIDE = "[\u202d\u202e]([^\u202c\n]*)|[\u202a\u202b\u2066-\u2068][ -~]{4}"
BEYOND_ASCII = r"[^\x00-\x7f]"
SHORTEST_ENCODED = 24
LOOKALIKES = str.maketrans(
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0458\u0455\u0501\u04bb\u04cf\u0261\u0131"
    "\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u0406\u0405"
    "\u03bf\u03b1\u03b9\u03bd\u03c1\u03c5\u0391\u0392\u0395\u0397\u0399\u039a\u039c\u039d\u039f"
    "\u03a1\u03a4",
    "aeopcyxijsdhlgi" "ABEKMHOPCTXIS" "oaivpuABEHIKMNO" "PT",
)  # fmt: skip
QUOTES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u00ab": '"', "\u00bb": '"'}
PUNCTUATION = {*"\u2013\u2014\u2192\u2190\u2022\u2026\u2713\u2717\u2705\u274c\u00d7\u00b7", *QUOTES}


def report_invisible(text: str, site: Site) -> None:
    strange = _beyond_ascii(text)
    if strange <= PUNCTUATION:
        return
    site_of = site.locator(text)
    for found in re.finditer(f"{REGION_FLAG}|({TAGS})|({BLANKS})", text):
        if found[1]:
            spelt = "".join(chr(ord(tag) - TAG_BASE) for tag in found[1])
            site_of(found.start()).flag("hidden-unicode", found[0], f"it reads: {spelt}")
        elif found[2]:
            site_of(found.start()).flag("hidden-unicode", found[0], f"{len(found[2])} in a row")
    if not strange.isdisjoint(JOINERS):
        for found in re.finditer(SCATTERED, text):
            site_of(found.start()).flag("hidden-unicode", found[0], "scattered through words", HIGH)
    if not strange.isdisjoint(DIRECTIONS):
        for found in re.finditer(OVERRIDE, text):
            site_of(found.start()).flag("reordered-text", found[0])


def undisguise(text: str) -> str:
    """The text as a model understands it. Every line keeps its number."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*m", "", text)
    if text.isascii():
        return text
    if "\u202e" in text:  # both orders: the model reads one, and may be told to read the other
        text = re.sub("\u202e([^\u202c\n]*)", lambda run: f"{run[1]} {run[1][::-1]}", text)
    strange = _beyond_ascii(text)
    text = re.sub(BEYOND_ASCII, lambda found: _plain(found[0]), text)
    if any(ord(char) in LOOKALIKES for char in strange):
        return re.sub(r"\w+", _in_latin, text)
    return text


def encoded_texts(text: str) -> Iterator[tuple[int, str]]:
    """Sentences and commands that stand in `text` as Base64 or hex, each with its offset."""
    content = text.encode("ascii", "replace")  # one byte for each character
    for start, end in long_words(content, BASE64_SHAPE, SHORTEST_ENCODED):
        import binascii

        word = text[start:end]
        try:
            is_hex = not word.strip("0123456789abcdefABCDEF")
            raw = bytes.fromhex(word) if is_hex else binascii.a2b_base64(word + "==")
        except ValueError:
            continue
        if raw.isascii() and b" " in raw and raw.decode().replace("\n", "").isprintable():
            yield start, raw.decode().replace("\n", "; ")


def _beyond_ascii(text: str) -> set[str]:
    return set() if text.isascii() else set(re.findall(BEYOND_ASCII, text))


@cache
def _plain(char: str) -> str:
    """The character without its accents and its styling, if that leaves ASCII or nothing."""
    import unicodedata

    parts = unicodedata.normalize("NFKD", QUOTES.get(char, char))
    kept = "".join(part for part in parts if unicodedata.category(part) not in ("Cf", "Mn"))
    return kept if kept.isascii() else char


def _in_latin(word: re.Match[str]) -> str:
    spelt = word[0].translate(LOOKALIKES)
    return spelt if spelt.isascii() else word[0]
