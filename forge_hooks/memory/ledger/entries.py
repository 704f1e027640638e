"""The ledger's files: one for each thing that was ever said about a claim.

A file is named by its claim and by the hash of its content, and is never changed or removed. Two
branches therefore add either different files or equal ones, and git has nothing to reconcile.
"""

from __future__ import annotations

import json
import os
from _blake2 import blake2s  # hashlib would load OpenSSL
from contextlib import suppress

from forge_hooks.core import state
from forge_hooks.core.documents import check_version, load_object
from forge_hooks.core.errors import BadInput, cause_of
from forge_hooks.memory.ledger import FOLDER, KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

VERSION = 1
ADDED, PASSED, RATIFIED, RETRACTED = EVENTS = "added", "passed", "ratified", "retracted"
MOST_TEXT = 500
MOST_PATHS = 200
MOST_BYTES = 1 << 17
FIELDS = {"kind": str, "text": str, "code": dict, "event": str, "when": int, "by": str}
OPTIONAL_FIELDS = {"evidence": dict, "unresolved": list, "reason": str}


class DamagedEntry(BadInput):
    """A ledger file that is invalid, and so ignored. A newer format raises plain `BadInput`."""


class Entry:
    """A claim, one event in its life, and a digest of each of its paths at that moment."""

    def __init__(self, facts: Mapping[str, Any]) -> None:
        self.facts = facts
        self.kind: str = facts["kind"]
        self.text: str = facts["text"]
        self.code: dict[str, str] = facts["code"]
        self.event: str = facts["event"]
        self.when: int = facts["when"]  # in milliseconds since 1970
        self.evidence: dict[str, Any] = facts.get("evidence", {})
        self.claim = _hash([self.kind, self.text, sorted(self.code)])
        self.name = f"{self.claim[:2]}/{self.claim}-{_hash(facts)}.json"


def write(root: str, facts: Mapping[str, object]) -> Entry:
    entry = Entry({"version": VERSION, **facts})
    content = json.dumps(entry.facts, indent=2, ensure_ascii=False) + "\n"
    encoded = content.encode(errors="backslashreplace")
    if len(encoded) > MOST_BYTES:
        raise BadInput(f"the claim would take more than {MOST_BYTES:,} bytes; name fewer paths")
    state.write(root, f"{FOLDER}/{entry.name}", encoded)
    return entry


def read(root: str, name: str) -> Entry:
    """The entry in a file. Anyone who can commit can write one, so every field is checked."""
    path = f"{FOLDER}/{name}"
    facts = _facts_in(root, path)
    check_version(facts.get("version", VERSION), VERSION, path)
    if not _is_well_formed(facts):
        raise DamagedEntry(f"{path} is not a ledger entry")
    entry = Entry(facts)
    if entry.name != name:
        raise DamagedEntry(
            f"{path} does not match its name, so it was changed after it was written"
        )
    return entry


def intact(root: str, names: list[str]) -> Iterator[Entry]:
    """The valid entries among these files. Raises `BadInput` for one in a newer format.

    A damaged file is skipped here, and `forge ledger verify` reports it.
    """
    for name in names:
        with suppress(DamagedEntry):
            yield read(root, name)


def shards(root: str) -> list[str]:
    """The ledger's folders. Each is named by the first two digits of its claims' ids."""
    return [name for name in _listing(root, "") if len(name) == 2]


def names(root: str, prefix: str = "") -> list[str]:
    """The files of the claims whose id begins with `prefix`."""
    folders = [prefix[:2]] if prefix else shards(root)
    return [
        f"{shard}/{name}"
        for shard in folders
        for name in _listing(root, shard)
        if name.startswith(prefix) and name.endswith(".json")
    ]


def claim_of(name: str) -> str:
    """The claim's id in a file name such as `ab/ab12...-9f3c....json`."""
    return name.partition("/")[2].partition("-")[0]


def _listing(root: str, folder: str) -> list[str]:
    try:
        return sorted(os.listdir(os.path.join(root, FOLDER, folder)))
    except (FileNotFoundError, NotADirectoryError):
        return []


def _facts_in(root: str, path: str) -> dict[str, Any]:
    full = os.path.join(root, path)
    if os.path.islink(full) or not os.path.isfile(full):
        raise DamagedEntry(f"{path} is not a regular file")
    if os.path.getsize(full) > MOST_BYTES:
        raise DamagedEntry(f"{path} is over the limit of {MOST_BYTES:,} bytes")
    try:
        return load_object(state.read(root, path), path)
    except (BadInput, OSError) as error:
        raise DamagedEntry(cause_of(error)) from None


def _is_well_formed(facts: Mapping[str, Any]) -> bool:
    return (
        all(isinstance(facts.get(key), kind) for key, kind in FIELDS.items())
        and all(isinstance(facts.get(key, kind()), kind) for key, kind in OPTIONAL_FIELDS.items())
        and facts["kind"] in KINDS
        and facts["event"] in EVENTS
        and 0 <= facts["when"] < 10**14
        and len(facts["text"]) <= MOST_TEXT
        and len(facts["code"]) <= MOST_PATHS
        and all(map(is_plain_path, facts["code"]))
    )


def is_plain_path(path: str) -> bool:
    """Whether it can only name something in the work tree."""
    return path.isprintable() and {"", ".", "..", ".git"}.isdisjoint(path.split("/"))


def _hash(value: object) -> str:
    """A digest of the value as sorted JSON, so a formatter or a CRLF checkout changes nothing."""
    return blake2s(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()
