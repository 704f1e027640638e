"""What a name says of the value that it is given: `DB_PASSWORD` much, `cache_key` nothing."""

from __future__ import annotations

import re
from functools import lru_cache

# A plain KEY may only be an identifier.
PASSWORD = "password"
SECRET = "secret"
KEY = "key"


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "pwd")
PASSWORD_WORDS = _words("pass pw dbpass requirepass storepass keypass masterauth")
SECRET_ENDINGS = ("secret", "token", "credential", "credentials")
SECRET_WORDS = _words("auth authorization bearer creds secrets passwords pat psk pepper")
# These make a key a secret one.
SECRET_KEYS = _words("""
    access account admin aes api apim app application auth cipher client consumer crypt crypto
    decrypt decryption deploy dev developer enc encrypt encryption fernet functions hmac ingest
    integration jwt licence license live mac master merchant priv private prod rest role routing
    sas sdk secret security server service session shared sign signing subscription webhook write
""")
# Anywhere in a name, these say that the value is public, derived or made up.
HARMLESS = _words("""
    anon bad checksum digest dummy encrypted etag example expected fake fingerprint hash hashed
    idempotency invalid mock pub public publishable sample sealed thumbprint wrong
""")
# Before "token", these make it a cursor or a handle.
HANDLES = _words("""
    action cancel cancellation change continuation csrf cursor grant last lock marker next page
    pagination paging previous request resume sync task version xsrf
""")
# Before "key", these make it an entry in a table, or the public half of a pair.
ENTRIES = HANDLES | _words("""
    apt asset block bucket cache column composite config content data dedup dedupe doc
    document entity event field file foreign gpg group host icon id image index item layout lookup
    map media message meta model node object partition pgp primary query range record ref resource
    row search shard site sort start state table tag translation trie type unique verify websocket
""")
# After the telling word, these name something about the secret, and not the secret.
ABOUT_IT = _words("""
    address alg algorithm alias alphabet arn char characters chars charset class code codes count
    endpoint env error expiry field file filename format guid header help hint icon id identifier
    ids index issuer kid label len length list location map md message method mode msg name names
    nonce oid pair param path pattern policy prefix prompt provider re ref regex request salt
    scheme scope selector serial set sid signature size state suffix tag template text time title
    type uid uri url user username uuid var version
""")


@lru_cache(maxsize=4096)
def kind_of_value(name: bytes) -> str | None:
    """PASSWORD, SECRET or KEY, by the last word of the name that tells."""
    words = [w.lower() for w in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name.decode())]
    if not HARMLESS.isdisjoint(words):
        return None
    while words:
        word = words.pop()
        before = words[-1] if words else ""
        if word in ABOUT_IT and (before, word) != ("pass", "code"):
            return None
        if word.endswith(PASSWORD_ENDINGS) or word in PASSWORD_WORDS:
            return PASSWORD
        if word.endswith(("key", "keys")):
            return _kind_of_key(word.rpartition("key")[0] or before)
        if word.endswith(SECRET_ENDINGS) or word in SECRET_WORDS:
            is_handle = word.endswith("token") and (word[:-5] or before) in HANDLES
            return None if is_handle else SECRET
    return None


def _kind_of_key(qualifier: str) -> str | None:
    if qualifier in SECRET_KEYS or qualifier.endswith(("api", "secret", "access")):
        return SECRET
    return KEY if qualifier and qualifier not in ENTRIES and qualifier not in HARMLESS else None
