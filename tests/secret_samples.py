"""Credentials that were never issued, made when the tests run."""

import base64
import json
import random
import re
import string
import textwrap

from forge_hooks.core.secrets import providers

ALNUM = string.ascii_letters + string.digits


def chars(count, seed=0, alphabet=ALNUM):
    return "".join(random.Random(f"{count}/{seed}").choices(alphabet, k=count))


def token_of(shape, seed=0):
    def field(found):
        alphabet = re.findall(f"[{providers.ALPHABETS[found[1]]}]", string.printable)
        count = int(found[4] or found[2])
        return chars(count - 1, f"{seed}{found.start()}", alphabet) + "2"

    return re.sub(providers.FIELD, field, shape.template)


def key_lines(seed=0, size=600):
    return textwrap.wrap(base64.b64encode(random.Random(seed).randbytes(size)).decode(), 64)


def armor(lines, kind="RSA PRIVATE KEY", between="\n"):
    return between.join([f"-----BEGIN {kind}-----", *lines, f"-----END {kind}-----"])


def jwt(**claims):
    parts = (json.dumps(part).encode() for part in ({"alg": "HS256"}, claims))
    return ".".join([*(base64.urlsafe_b64encode(p).decode().rstrip("=") for p in parts), chars(43)])
