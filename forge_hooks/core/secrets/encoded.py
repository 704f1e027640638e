"""Secrets in the base64 values of YAML and JSON, as Kubernetes Secrets and Docker configs hold."""

from __future__ import annotations

import re
from binascii import a2b_base64
from collections.abc import Iterator

from forge_hooks.core.secrets import detect
from forge_hooks.core.secrets.hit import Hit

ON_THE_LINE = rb""" *+(?:!!binary )?\\?["']?([A-Za-z0-9+/]{11,}+=*+)"""
IN_A_BLOCK = rb" [|>]-?((?:\r?\n +[A-Za-z0-9+/]++=*+(?=\r?$))++)"
VALUE = rb"(?m):(?:%b|%b)" % (ON_THE_LINE, IN_A_BLOCK)
KEY = rb"""["'\\]*+([\w.-]*)"""  # read backwards from the colon
LONGEST_KEY = 80


def find(text: bytes) -> Iterator[Hit]:
    """The base64 values that would be secrets if they were written out under the same key."""
    for key, plain, start, end in _fields(text):
        written = _written_out(key, plain.strip())
        inner = list(detect.find(written))
        if inner:
            surest = max(inner, key=lambda hit: hit.confidence)
            hit = Hit(surest.rule, f"{surest.what} in base64", start, end, surest.confidence)
            for found in inner:
                hit.decoded += [written[found.start : found.end], *found.decoded]
            yield hit


def _fields(text: bytes) -> Iterator[tuple[bytes, bytes, int, int]]:
    """The key, the decoded text and the span of each value that is base64 for text."""
    for match in re.finditer(VALUE, text):
        value = match[1] or match[2].lstrip()
        plain = decoded(value)
        if plain:
            lead = text[max(match.start() - LONGEST_KEY, 0) : match.start()]
            key = re.findall(KEY, lead[::-1])[0][::-1]
            yield key, plain, match.end() - len(value), match.end()


def decoded(value: bytes) -> bytes:
    """The text that this is base64 for; nothing if it is not base64, or is for ciphertext."""
    try:
        content = a2b_base64(b"".join(value.split()), strict_mode=True)
        return content if "".join(content.decode().split()).isprintable() else b""
    except ValueError:
        return b""


def _written_out(key: bytes, plain: bytes) -> bytes:
    if key == b"auth" and b":" in plain:  # Docker's `user:password`
        return b'password="%b"' % plain.partition(b":")[2]
    if re.search(rb'[\s"]', plain):  # a whole file, such as `.dockerconfigjson`
        return plain
    return b'%b="%b"' % (key, plain)
