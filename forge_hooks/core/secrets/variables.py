"""Which environment variables hold a secret."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from forge_hooks.core.secrets import names, values
from forge_hooks.core.text import decode

SHORTEST = 6  # hiding `true` or `1` would garble a report and protect nothing
# As in `postgres://app:PASSWORD@db`, `Server=db;Password=PASSWORD` and `?api_key=KEY`.
IN_URL = rb"://[^\s:/@]*:([^\s/]+)@"
IN_FIELD = rb"(?:^|[;?&\s])([\w-]{1,40})=([^;&\s]+)"
ENV_FILES = (".env", ".env.local", ".env.test", ".env.test.local")
ENV_LINE = r"""(?m)^[ \t]*(?:export )?(\w+) *= *(?:(["'])(.*?)\2|(\S+))"""
# Switches, and the passwords that every manual gives a throwaway database.
STOCK_VALUES = (
    b"always", b"default", b"disabled", b"enabled", b"optional", b"required", b"changeme",
    b"example", b"mariadb", b"password", b"postgres", b"secret", b"testing",
)  # fmt: skip


def secret_values(environment: Mapping[str, str]) -> Iterator[bytes]:
    """The values of secret-named variables, and the passwords inside any other."""
    for name, text in environment.items():
        value = os.fsencode(text).strip()
        if _is_secret(os.fsencode(name), value):
            yield value
        if b"@" in value:
            yield from (p for p in re.findall(IN_URL, value) if _is_secret(b"password", p))
        if b"=" in value:
            yield from (v for field, v in re.findall(IN_FIELD, value) if _is_secret(field, v))


def in_env_files(root: str) -> Iterator[bytes]:
    """The secret values in the files from which a project's tests load variables."""
    for name in ENV_FILES:
        path = os.path.join(root, name)
        # A secret store may serve it as a pipe, and an agent's sandbox may forbid it.
        if os.path.isfile(path):
            with suppress(OSError), open(path, "rb") as file:
                lines = re.findall(ENV_LINE, decode(file.read()))
                yield from secret_values({key: quoted or bare for key, _, quoted, bare in lines})


def _is_secret(name: bytes, value: bytes) -> bool:
    if len(value) < SHORTEST or value.lower() in STOCK_VALUES or _is_path(value):
        return False
    kind = names.kind_of_value(name) if name.isascii() else None
    if kind is None:
        return False
    last_word = re.findall(rb"[A-Za-z]+", name)[-1].lower()
    if kind != names.KEY and (last_word == b"key" or names.kind_of_value(last_word)):
        return True
    # The name leaves doubt, as `AUTH_BACKEND=keycloak` and `TOKEN_TTL=604800` do.
    return bool(values.rate_password(value))


def _is_path(value: bytes) -> bool:
    """Whether the value is a path, as in `PWD`. A key in base64 may start with a slash too."""
    if not (os.path.isabs(value) or value.startswith((b"~/", b"./"))):
        return False
    top_folder = b"/".join(value.split(b"/")[:2])
    is_on_disk = os.path.lexists(value) or (len(top_folder) > 2 and os.path.isdir(top_folder))
    return is_on_disk or not values.is_wordless(value)
