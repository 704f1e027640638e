"""Telling a generated value from words, identifiers and placeholders.

Entropy cannot: `DefaultTokenProvider` scores as high as a short key. What sets a key apart is that
its neighbouring characters seldom follow each other the way they do in a word.
"""

from __future__ import annotations

from functools import cache
from itertools import pairwise

from forge_hooks.core.secrets.hit import CAPITALS, DIGITS, LIKELY, LOWER_CASE, POSSIBLE

# Each letter, and those that commonly follow it in English and in identifiers.
FOLLOWERS = b"""
a:bcdfgiklmnprstuvwxy b:aceijlorsuy c:acehiklmorstuy d:adeilorstu e:abcdefgiklmnopqrstvwxy
f:aefilorstu g:aeghilnorsu h:aeiortu i:abcdefglmnoprstvxz j:e k:eils l:adefilopstuy
m:abdeimopstu n:acdefgiklnopstuv o:abcdfgiklmnoprstuvwx p:aeiloprstuy q:u r:acdefgiklmnoprstuvy
s:aceghiklmopstuy t:acdefhilmnoprstuwy u:abcefgilmnoprst v:aei w:aehinors x:acefipt y:enpst z:ei
"""
# About a quarter of the pairs in a random string are wordlike, and most of those in an identifier.
MOST_WORDLIKE = 0.6
SURELY_WORDLIKE = 0.72
MOST_COUNTING = 0.45
SAMPLE = 96  # more characters add time and no certainty
PLACEHOLDER_WORDS = (
    b"example", b"sample", b"placeholder", b"changeme", b"dummy", b"fake", b"mock", b"redacted",
    b"your", b"xxxx", b"****", b"...", b"abcdef", b"qwerty", b"asdf", b"deadbeef", b"foobar",
    b"secret", b"passw", b"p@ss", b"pa$$", b"s3cr3t", b"invalid", b"_test_", b"-test-",
)  # fmt: skip
HEX_DIGITS = DIGITS + b"abcdefABCDEF-"
LEET = bytes.maketrans(b"01345$@", b"oieassa")
BLANK_DIGITS = bytes.maketrans(DIGITS, b" " * 10)
NOT_DIGITS = bytes(range(256)).translate(None, DIGITS)
TEMPLATE_MARKS = (b"${", b"$(", b"{{", b"%(", b"#{", b"<%")


def is_generated(value: bytes, most: float = MOST_WORDLIKE) -> bool:
    """Whether a machine drew this at random."""
    return is_wordless(value, most) and not is_placeholder(value)


def is_wordless(value: bytes, most: float = MOST_WORDLIKE) -> bool:
    value = value[:SAMPLE]
    if not value.translate(None, HEX_DIGITS):
        return True
    # A number counts as one character, or it would outweigh the words of `Ed25519PublicKey`.
    return _share(b"0".join(value.translate(BLANK_DIGITS).split()), _wordlike_pairs()) <= most


def is_placeholder(value: bytes) -> bool:
    """Whether someone typed this to stand in for a value: it says so, repeats or counts up."""
    lower = value.lower()
    if any(map(lower.count, PLACEHOLDER_WORDS)) or b"123456" in value.translate(None, NOT_DIGITS):
        return True
    if lower.startswith((b"test", b"demo", b"pwd")):
        return True
    sample = lower[:SAMPLE]
    if len(set(sample)) < min(len(sample) // 2, 7) or sample.count(sample[-5:]) > 2:
        return True
    return _share(sample, _counting_pairs()) > MOST_COUNTING


def rate_password(value: bytes) -> int:
    """How sure we are that this is a real password; 0 for not at all."""
    if len(value) < 8 or not value.isascii() or is_template(value) or is_placeholder(value):
        return 0
    has_both_cases = value != value.lower() and value != value.upper()
    meets_usual_rules = has_both_cases and bool(value.translate(None, NOT_DIGITS))
    is_leet = len(value) < 16 and not is_wordless(value.translate(LEET), 0.85)  # `s3cur1ty`
    if is_wordless(value) and not is_leet and not value.isdigit():
        return LIKELY if meets_usual_rules or len(value) >= 12 else 0
    return POSSIBLE if meets_usual_rules else 0


def is_template(value: bytes) -> bool:
    """Whether this names a value that is kept elsewhere."""
    if value[:1] + value[-1:] in (b"<>", b"{}", b"[]", b"%%", b"@@", b"__", b"()"):
        return True
    if value.startswith(b"$") and (value[1:].isupper() or value[1:].islower()):
        return True
    return any(map(value.count, TEMPLATE_MARKS))


def _share(value: bytes, pairs: frozenset[tuple[int, int]]) -> float:
    return sum(map(pairs.__contains__, pairwise(value))) / (len(value) - 1 or 1)


@cache
def _wordlike_pairs() -> frozenset[tuple[int, int]]:
    lower = [(row[0], second) for row in FOLLOWERS.split() for second in row[2:]]
    shift = ord("a") - ord("A")
    upper = [pair for a, b in lower for pair in ((a - shift, b), (a - shift, b - shift))]
    joints = [pair for a in LOWER_CASE + CAPITALS for b in b"_-. " for pair in ((a, b), (b, a))]
    return frozenset(lower + upper + joints)


@cache
def _counting_pairs() -> frozenset[tuple[int, int]]:
    return frozenset((a, a + step) for a in DIGITS + LOWER_CASE for step in (0, 1))
