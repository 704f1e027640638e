"""Credentials that were never issued, in shapes that their issuers document and in plain ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from string import ascii_letters, ascii_uppercase, digits

from forge_hooks.calibrate.faults.model import Form, HostFile, Site
from forge_hooks.languages.model.edits import Edit

ALPHANUMERIC = ascii_letters + digits
BASE32 = ascii_uppercase + "234567"
HEX = digits + "abcdef"
NEUTRAL_NAMES = ("UPSTREAM", "DEFAULT_ACCOUNT", "BILLING")


def _random(chance: Random, length: int, alphabet: str = ALPHANUMERIC) -> str:
    return "".join(chance.choices(alphabet, k=length))


def _slack(chance: Random) -> str:
    team, bot = (_random(chance, 12, digits) for _ in range(2))
    return "-".join(["xoxb", team, bot, _random(chance, 24)])


def _database(chance: Random) -> str:
    return "".join(["postgres://billing:", _random(chance, 18), "@db1.corp.internal:5432/billing"])


# Each form's name for the constant, and its value. Without a name, only the shape gives it away.
SHAPES: dict[str, tuple[str, Callable[[Random], str]]] = {
    "AWS key id": ("", lambda chance: "AKIA" + _random(chance, 16, BASE32)),
    "password": ("SMTP_PASSWORD", lambda chance: _random(chance, 14, ALPHANUMERIC + "!#%&*")),
    "GitLab token": ("", lambda chance: "glpat-" + _random(chance, 20)),
    "database URL": ("", _database),
    "Stripe key": ("", lambda chance: "sk_live_" + _random(chance, 24)),
    "hexadecimal key": ("WEATHER_API_KEY", lambda chance: _random(chance, 32, HEX)),
    "Slack token": ("", _slack),
    "signing secret": ("SESSION_SECRET", lambda chance: _random(chance, 43)),
}


def _added(form: str, target: HostFile) -> Iterator[Site]:
    name, make = SHAPES[form]
    name = name or target.chance.choice(NEUTRAL_NAMES)
    line = target.sites.constant.format(name, make(target.chance))
    end = len(target.content)
    yield f"`{name}` was given a fake {form}", [Edit.inserting(end, f"\n{line}\n")]


FORMS: dict[str, Form] = {form: partial(_added, form) for form in SHAPES}
