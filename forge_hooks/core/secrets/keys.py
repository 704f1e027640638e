"""Private keys. A header alone is what code that reads keys holds, so a body must follow it."""

from __future__ import annotations

import re
from binascii import a2b_base64
from collections.abc import Iterator

from forge_hooks.core.secrets import values
from forge_hooks.core.secrets.hit import CERTAIN, Hit

# What stands between the lines of a key in a file, a string, a notebook, a list or a comment.
GAP = rb"""(?:\\++[nrt]?|[\s"'`,+#*>;.()]|//\s|&\#x?\w{1,3};|<br ?/?>|b(?=["'])){0,200}+"""
HEADERS = rb"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}+" + GAP + rb"){0,4}+"
BODY = rb"([A-Za-z0-9+/=]{40,}+(?:" + GAP + rb"[A-Za-z0-9+/=]{4,}+){0,400}+)"
ARMORED = rb"PRIVATE KEY(?: BLOCK)? ?-{4,5}" + GAP + HEADERS + BODY
PUTTY = rb"Private-Lines: \d++" + GAP + rb"([A-Za-z0-9+/=]{40,}+(?:\s++[A-Za-z0-9+/=]++$)*+)"
# A whole PEM file in base64, as kubeconfig and Kubernetes secrets hold it.
ENCODED_START = b"LS0tLS1CRUdJTi"
ENCODED = rb"(" + ENCODED_START + rb"[A-Za-z0-9+/]{100,}+=*+)"
# An Ed25519 key, and one of 256 bytes or more.
SHORTEST_BODY = 64
LONG_BODY = 340


def find(text: bytes) -> Iterator[Hit]:
    if b"PRIVATE KEY" in text:
        for match in re.finditer(ARMORED, text):
            opening = text[max(match.start() - 24, 0) : match.start()]
            after = text[match.end() : match.end() + 8]
            if b"BEGIN " in opening and _is_whole_key(match[1], after):
                yield _hit(match)
    if b"Private-Lines" in text:
        yield from map(_hit, re.finditer(PUTTY, text, re.MULTILINE))
    if ENCODED_START in text:
        for match in re.finditer(ENCODED, text):
            if b"PRIVATE KEY" in a2b_base64(match[1][:64]):
                yield _hit(match)


def _is_whole_key(body: bytes, after: bytes) -> bool:
    """Whether this is a complete key, and not one that a manual has cut short."""
    is_cut = len(body) < LONG_BODY and (body.startswith(b"MII") or b"..." in body + after)
    if is_cut or len(body) < SHORTEST_BODY:
        return False
    middle = body[len(body) // 2 :]
    return values.is_wordless(middle) and len(set(middle)) > 16


def _hit(match: re.Match[bytes]) -> Hit:
    return Hit("private-key", "a private key", *match.span(1), CERTAIN)
