"""Literals of no known format that are given to a telling name, in any language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from forge_hooks.core.secrets import names, values
from forge_hooks.core.secrets.encoded import decoded
from forge_hooks.core.secrets.hit import LIKELY, POSSIBLE, Hit

# Matched against lower-case text. A repeat that may fail is bounded, which keeps the search linear.
NAME_END = rb"(?:key|token|secret|pass|pw|auth|cred|bearer|pepper|psk|_pat\b)(?P<tail>[\w-]{0,30}+)"
NAME_END += rb"(?![\w./-])"
AFTER_THE_NAME = rb"""
    [\\"'`\]*]{0,4}+                                                  # the name's closing marks
    (?: \ {0,40}+
        (?: :\ ?[\w&'\[\]|.\ ]{3,24}?=                                # with a type
          | [:?]?=>? | :-? | <- | \|\|? | \?\? | >
          | [,(] (?=\s{0,60}+[bru]?\\?["'`]) )                        # as an argument
      | \)?\ or | \ string\ = | \ is | [\ \t] | (?=\r?\n\ *+value:)
    )
    \s{0,60}+
    (?: (?:\{[^{}]{0,200}?)? ["']?(?:value|default)["']?\ {0,9}+[:=]\ ?   # in a field of its own
      | [\w.:\[\]]{0,30}+\(\s{0,60}+ (?=[bru]?["'])                   # wrapped in a call
      | [>|]-?\s{1,60}+                                               # a YAML block
    )?
    (?: [bru@]? \\{0,3}+ (?P<quote>"{3}|'{3}|["'`]) )?
    (?: (?:bearer|basic|token)\  )?
    (?P<value> (?(quote) [^\s"'`\\]{8,2000}+ (?=\\|["'`](?!\w))
                       | [\w+/!@$%^*~][\w+/!@\#$%^*~.:?-]{7,}+ (?:={1,2}+(?!\w))? ) )
"""
# In a `.env` file a value needs no quotes, whatever signs it holds.
ENV_LINE = rb"""\n(?:export )?([A-Z][A-Z0-9_]{2,60}+)=([^\s"'`;]{8,200}+)(?=\r?\n|\Z)"""
NAME_START = rb"[\w-]{0,48}+(?:[. ][A-Za-z_-]{2,20}+)?"  # read backwards: `API key`, `db.password`
# Addresses, hashes, ciphertext, public keys, patterns, and what another detector judges.
NOT_SECRET_STARTS = (
    b"http:", b"https:", b"arn:", b"urn:", b"file:", b"data:", b"op:", b"vault:", b"./", b"../",
    b"~/", b"sha1", b"sha256", b"sha384", b"sha512", b"md5", b"pbkdf2", b"argon2", b"bcrypt",
    b"scrypt", b"$1$", b"$2", b"$5$", b"$6$", b"$y$", b"$apr1", b"$argon", b"$pbkdf", b"{ssha}",
    b"enc[", b"enc(", b"encrypted:", b"pk_", b"pk.", b"pk-", b"phc_", b"sb_publishable_", b"^",
    b"[a-z", b"[0-9", b"(?", b"ls0tls1", b"eyj", b"miib", b"mfkw", b"ssh-", b"age1",
    # The ciphertext of OpenSSL, AWS KMS, Spring, Jenkins and ejson.
    b"u2fsdgvk", b"aqicah", b"{cipher}", b"{aqaaab", b"ej[1:",
)  # fmt: skip
SEPARATORS = bytes.maketrans(b"_-./:,", b"      ")
Candidate = tuple[bytes, int, int, bool]  # a name, its value's span, and whether that is a literal
LONGEST = 2000
LONGEST_HEAD = 70
SHORTEST_SEALED = 360
SHORTEST = {names.PASSWORD: 8, names.SECRET: 16, names.KEY: 20}


def find(text: bytes) -> Iterator[Hit]:
    for name, start, end, quoted in chain(_env_lines(text), _assignments(text)):
        kind = names.kind_of_value(name)
        confidence = _rate(kind, text[start:end], quoted) if kind else 0
        if confidence:
            what = "a password" if kind == names.PASSWORD else "a key or token"
            yield Hit("generic-api-key", what, start, end, confidence)


def _env_lines(text: bytes) -> Iterator[Candidate]:
    for match in re.finditer(ENV_LINE, b"\n" + text):
        yield match[1], match.start(2) - 1, match.end(2) - 1, True


def _assignments(text: bytes) -> Iterator[Candidate]:
    lower = text.lower()
    if not re.search(NAME_END, lower):  # `auth/views.py` is not worth compiling the rest
        return
    search = re.compile(NAME_END + AFTER_THE_NAME, re.VERBOSE).search
    name_start = re.compile(NAME_START).match
    position = 0
    while match := search(lower, position):
        start, end = match.span("value")
        quoted = bool(match["quote"])
        position = start if quoted else end  # a string may hold a name: `key="TOKEN" value=...`
        is_called = not quoted and text[end : end + 1] in (b"(", b"[", b"{")
        if not (is_called or end - start > LONGEST or _is_plain_words(text[start:end])):
            telling = match.start()
            head = name_start(text[max(telling - LONGEST_HEAD, 0) : telling][::-1])
            assert head  # the pattern matches nothing, too
            yield text[telling - head.end() : match.end("tail")], start, end, quoted


def _is_plain_words(value: bytes) -> bool:
    """The quick way out for most code: `token = next_token`, `key: "user.name"`."""
    bare = value.translate(None, b"_.-")
    return bare.isalpha() and (value.islower() or value.isupper()) and bare != value


def _rate(kind: str, value: bytes, quoted: bool) -> int:
    if len(value) < SHORTEST[kind] or _encodes_no_secret(value):
        return 0
    if kind == names.PASSWORD:
        confidence = 0 if _is_something_else(value, quoted) else values.rate_password(value)
        return confidence if quoted or confidence == LIKELY else 0  # bare words are code
    body = max(value.split(b"_"), key=len)  # a vendor's prefix is words: `acme_live_...`
    if not values.is_wordless(body if len(body) >= SHORTEST[names.KEY] else value):
        return 0
    if not value.isascii() or _is_something_else(value, quoted) or values.is_placeholder(value):
        return 0
    if kind == names.KEY and len(value) == 36 and value.count(b"-") == 4:
        return POSSIBLE  # a UUID is more often an identifier
    _, colon, password = decoded(value).partition(b":")  # HTTP's basic authentication
    return values.rate_password(password) if colon else LIKELY


def _encodes_no_secret(value: bytes) -> bool:
    """Whether this is base64 for a placeholder, or the ciphertext of a SealedSecret."""
    # That starts with the length of its RSA block, 256 or 512, in two bytes.
    if len(value) > SHORTEST_SEALED and re.match(rb"A[Qg][A-D]", value):
        return True
    plain = decoded(value).strip()
    if not plain or b":" in plain:  # `user:password` is judged by its password
        return False
    is_words = re.fullmatch(rb"[a-z _-]+|[A-Z _-]+", plain) and not values.is_wordless(plain)
    return bool(is_words) or values.is_template(plain) or values.is_placeholder(plain)


def _is_made_of_parts(value: bytes) -> bool:
    """Whether it is short parts, like `x509_v3_ctx` or a date. A UUID's last part is too long."""
    parts = value.translate(SEPARATORS).split()
    return max(map(len, parts), default=0) < 12 and len(parts) != 1


def _is_scrambled(value: bytes) -> bool:
    """Whether it has mixed case and hardly any words, so that its separators are chance."""
    return value not in (value.lower(), value.upper()) and values.is_wordless(value, 0.45)


def _is_something_else(value: bytes, quoted: bool) -> bool:
    """Whether it is a reference, a path, a hash, a number, an address or a piece of code."""
    if value.lower().startswith(NOT_SECRET_STARTS) or values.is_template(value):
        return True
    if value.translate(None, b"_-.:").isdigit() or (value.startswith(b"0x") and len(value) < 66):
        return True
    if re.match(rb"[\w-]+:[x*!]:\d+:\d+:", value):  # a row of /etc/passwd: `nix:x:999:30000:`
        return True
    if _is_made_of_parts(value) and not _is_scrambled(value):
        return True
    if not quoted and value.isalnum() and any(map(value.count, (b"Key", b"Token", b"Auth"))):
        return True
    if not quoted and b"." in value and max(map(len, value.split(b"."))) < 16:
        return True
    return len(value.translate(None, b"()[]{}<>|;=")) < len(value.rstrip(b"=")) * 0.8
