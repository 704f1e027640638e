"""Signed JSON Web Tokens."""

from __future__ import annotations

import re
import time
from binascii import a2b_base64
from collections.abc import Iterator

from forge_hooks.core.secrets import values
from forge_hooks.core.secrets.hit import CERTAIN, LIKELY, POSSIBLE, Hit

# The first branch matches a near miss too, so that the search never goes back over it.
TOKEN = rb"eyJ[\w-]{10,}+(?:\.(ey[\w-]{10,}+)\.([\w-]{40,}+))?"
# Claims of the tokens that manuals show, and of those that are made to be public.
SHOWN_CLAIMS = rb'(?i)"1234567890"|john doe|example|"anon"|-demo"|"foo"'
SHORTEST_CLAIMS = 24  # less cannot say who may do what


def find(text: bytes) -> Iterator[Hit]:
    for match in re.finditer(TOKEN, text):
        if not match[2] or not values.is_generated(match[2]):
            continue
        payload = match[1].translate(bytes.maketrans(b"-_", b"+/"))
        claims = a2b_base64(payload[: len(payload) - (len(payload) % 4 == 1)] + b"==")
        expiry = re.search(rb'"exp": ?(\d{1,12})', claims)
        if expiry and int(expiry[1]) < time.time():
            yield Hit("jwt", "an expired JSON Web Token", *match.span(), POSSIBLE)
        elif re.search(SHOWN_CLAIMS, claims) or len(claims) < SHORTEST_CLAIMS:
            yield Hit("jwt", "a sample or public JSON Web Token", *match.span(), POSSIBLE)
        else:
            confidence = CERTAIN if expiry else LIKELY
            yield Hit("jwt", "a signed JSON Web Token", *match.span(), confidence)
