"""Credentials that travel with an address: in a URL, or given to `curl -u`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.secrets import values
from forge_hooks.core.secrets.hit import CERTAIN, LIKELY, POSSIBLE, Hit

IN_URL = rb"""://[^\s:/"'<>]{0,100}+:([^\s/"'<>\\`\[\]]{8,200})@([\w.${\[-]{1,200}+)"""
# A token in place of the name. Before a bare number it is a Sentry DSN, which is public.
AS_USER = rb"://([\w-]{20,200}+)(?::(?:x-oauth-basic)?)?@([\w.-]{1,200}+)(?!:?\d*/\d+\b)"
SIGNED_LINK = rb"sig=(?<=[?&;]sig=)([A-Za-z0-9%]{43,80}+)(?<=%3[dD])()"  # Azure's shared access
FOR_CURL = (
    rb"""curl (?:(?!curl ).){0,200}?-u(?:ser)?[ =]["']?[\w.@-]{1,80}+:([^\s"'\\`]{8,200}+)()"""
)
RULES = (
    ("url-password", "a password in a URL", b"@", IN_URL),
    ("url-password", "a token in a URL", b"@", AS_USER),
    ("azure-sas-token", "a shared access signature", b"sig=", SIGNED_LINK),
    ("curl-auth-user", "a password for curl", b"curl ", FOR_CURL),
)
LOCAL_HOSTS = (b"localhost", b"127.0.0.1", b"0.0.0.0", b"host.docker.internal")


def find(text: bytes) -> Iterator[Hit]:
    for rule, what, literal, pattern in RULES:
        if literal not in text:
            continue
        for match in re.finditer(pattern, text):
            confidence = _confidence(*match.groups())
            if confidence:
                yield Hit(rule, what, *match.span(1), confidence)


def _confidence(password: bytes, host: bytes) -> int:
    if b"%" in password:
        password = re.sub(rb"%[0-9A-Fa-f]{2}", b"!", password)
    confidence = values.rate_password(password)
    if host in LOCAL_HOSTS:
        return confidence if confidence == LIKELY else 0
    if confidence == POSSIBLE and b"." in host and b"example" not in host:
        return LIKELY  # a person chose it, for a machine that others can reach
    return CERTAIN if confidence == LIKELY and len(password) >= 16 else confidence
