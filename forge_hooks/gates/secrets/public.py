"""Keys that are public by design: an app or a page hands them to everyone who uses it.

They look like any other key, so the place tells: the key's own name, and the fields beside it.
"""

from __future__ import annotations

import re

from forge_hooks.core.text import decode, words_in
from forge_hooks.gates.secrets.leak import Leak

GOOGLE = "gcp-api-key"
GENERIC = "generic-api-key"
REACH = 600  # bytes on either side in which the other fields of one config stand
FIELD = r"([A-Za-z][\w.-]*+)(?:[\\\"']*+ *+[:=]|</key>)"


class ClientConfig:
    """A key of this rule and name is public where each of `siblings` names a field near it."""

    def __init__(self, rule: str, name: str, *siblings: str) -> None:
        self.rule = rule
        self.name = name
        self.siblings = siblings


CLIENT_CONFIGS = (
    # Firebase, for the web, Flutter, Android and iOS.
    ClientConfig(GOOGLE, "apikey", "authdomain"),
    ClientConfig(GOOGLE, "apikey", "messagingsenderid"),
    ClientConfig(GOOGLE, "apikey", "projectid", "appid"),
    ClientConfig(GOOGLE, "currentkey", "apikey"),
    ClientConfig(GOOGLE, "apikey", "gcmsenderid"),
    # DocSearch.
    ClientConfig(GENERIC, "apikey", "appid", "indexname"),
    ClientConfig(GENERIC, "apikey", "algolia", "indexname"),
    # Datadog's monitoring of browsers.
    ClientConfig(GENERIC, "clienttoken", "applicationid"),
    # Unity writes this default into the settings of every new project.
    ClientConfig(GENERIC, "ps4passcode"),
)
# What a key's name may say besides. `GEMINI_API_KEY` beside a Firebase config is not part of it.
PRODUCT_WORDS = {
    "next", "nuxt", "expo", "public", "vite", "react", "vue", "app", "firebase", "docsearch",
    "search",
}  # fmt: skip
# What stands before a key that a page loads: `<script data-cf-beacon='{"token": "`.
IN_SCRIPT_TAG = r"<script\s[^<>]*\Z"
IN_MAPS_ADDRESS = r"(?:maps\.googleapis\.com/maps/api/js|google\.com/maps/embed/)[^\s\"']*\Z"
IN_ANDROID_MANIFEST = r"android\.geo\.API_KEY\"\s+android:value=\"\Z"
IN_BADGE_ADDRESS = r"https://[^\s\"'?]*(?:\.svg|/badge)\?[^\s\"']*\Z"
PUBLIC_PLACES = (IN_SCRIPT_TAG, IN_MAPS_ADDRESS, IN_ANDROID_MANIFEST, IN_BADGE_ADDRESS)
# A bundler writes a variable with such a name into the code that browsers get.
BUNDLED = r"(?:VITE|REACT_APP|VUE_APP|GATSBY|(?:[A-Z]+_)?PUBLIC)_\w+"
NEVER_PUBLIC = {"secret", "private", "password", "admin"}
PUBLIC_PREFIXES = (b"appl_", b"goog_", b"amzn_")  # RevenueCat's keys for apps


def is_public(leak: Leak) -> bool:
    """Whether the key is one that its provider means to be shipped to users."""
    if leak.hit.rule not in (GOOGLE, GENERIC):
        return False
    before = decode(leak.lead[-REACH:])
    if re.search("|".join(PUBLIC_PLACES), before):
        return True
    if leak.value.startswith(PUBLIC_PREFIXES):
        return True
    earlier = re.findall(FIELD, before)
    if not earlier:
        return False
    if _is_for_browsers(leak, earlier[-1]):
        return True
    later = re.findall(FIELD, decode(leak.trail[:REACH]))
    fields = [_plain(field) for field in earlier + later]
    name = "".join(word for word in words_in(earlier[-1]) if word not in PRODUCT_WORDS)
    return any(
        config.rule == leak.hit.rule and config.name == name and _has_all(fields, config.siblings)
        for config in CLIENT_CONFIGS
    )


def _is_for_browsers(leak: Leak, name: str) -> bool:
    """Of Google's keys only one for Maps is: `VITE_GEMINI_API_KEY` is shipped by mistake."""
    words = words_in(name)
    if not re.fullmatch(BUNDLED, name) or not NEVER_PUBLIC.isdisjoint(words):
        return False
    return leak.hit.rule == GENERIC or "maps" in words


def _has_all(fields: list[str], siblings: tuple[str, ...]) -> bool:
    return all(any(field.endswith(sibling) for field in fields) for sibling in siblings)


def _plain(name: str) -> str:
    """`authdomain` for each of `authDomain` and `AUTH_DOMAIN`."""
    return "".join(words_in(name))
