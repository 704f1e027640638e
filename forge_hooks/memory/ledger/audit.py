"""Questions about the whole ledger, answered from its files and never from the index."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from forge_hooks.core import porcelain
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.secrets import holds_secret
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Verdict
from forge_hooks.memory.ledger import FOLDER, entries
from forge_hooks.memory.ledger.claim import Claim

SHORTEST_ID = 4
MOST_NAMED = 10


def claims(root: str) -> Iterator[Claim]:
    found = entries.intact(root, entries.names(root))
    return (Claim(root, history) for _, history in groupby(found, lambda entry: entry.claim))


def newest(root: str) -> list[Claim]:
    return sorted(claims(root), key=lambda claim: -claim.history[-1].when)


def named(root: str, start: str) -> Claim:
    """The claim whose id begins with `start`. Raises `BadInput` unless there is just one."""
    start = start.strip().lower()
    if len(start) < SHORTEST_ID or start.strip("0123456789abcdef"):
        raise BadInput(f"{start!r} is not a claim's id; give {SHORTEST_ID} or more of its digits")
    ids = sorted({entries.claim_of(name) for name in entries.names(root, start)})
    if len(ids) > 1:
        raise BadInput(f"{plural(len(ids), 'claim')} have an id that begins with {start}")
    if not ids:
        raise BadInput(f"no claim has the id {start}")
    claim = Claim.load(root, start)
    if not claim:
        raise BadInput(f"the files of {start} are damaged")
    return claim


def stats(root: str) -> dict[str, dict[str, int]]:
    every = list(claims(root))
    return {
        "totals": {"claims": len(every), "entries": sum(len(claim.history) for claim in every)},
        "kinds": Counter(claim.kind for claim in every),
        "statuses": Counter(claim.status for claim in every),
        "backing": Counter(claim.backing.event for claim in every),
    }


def verify(repo: Repository) -> Verdict:
    """A finding for each file that is damaged, holds a secret, or was removed."""
    files = entries.names(repo.root)
    findings = list(_removed(repo))
    unread = list[str]()
    for name in files:
        try:
            findings += _faults(repo.root, name)
        except BadInput as error:  # in a newer format, so it cannot be judged
            unread.append(str(error))
    return Verdict(findings, incomplete=unread[:MOST_NAMED], details={"entries": len(files)})


def _faults(root: str, name: str) -> Iterator[Finding]:
    path = f"{FOLDER}/{name}"
    try:
        entry = entries.read(root, name)
    except entries.DamagedEntry as error:
        message = str(error).removeprefix(path).lstrip(": ")
        fix = "restore it with git, or delete it; until then it counts for nothing"
        yield Finding("ledger", "damaged-entry", ERROR, message, path=path, fix=fix)
        return
    if holds_secret(f"{entry.text}\n{entry.facts.get('reason', '')}"):
        message = "holds what looks like a secret"
        fix = "revoke the secret, and delete the file"
        yield Finding("ledger", "secret", ERROR, message, path=path, fix=fix)


def _removed(repo: Repository) -> Iterator[Finding]:
    """A warning for each committed entry that is gone while its claim remains.

    It may have been the claim's retraction. Deleting a whole claim is allowed.
    """
    if not repo.resolve("HEAD"):
        return
    committed = {path.removeprefix(f"{FOLDER}/") for path in porcelain.ever_added(repo, FOLDER)}
    present = set(entries.names(repo.root))
    ids = set(map(entries.claim_of, present))
    for name in sorted(committed - present):
        if entries.claim_of(name) in ids:
            message = "was committed and is gone, so its claim's history is incomplete"
            path = f"{FOLDER}/{name}"
            fix = "restore it with git"
            yield Finding("ledger", "removed-entry", WARNING, message, path=path, fix=fix)
