"""Adding to the ledger: claims, the evidence for them, and a person's rulings."""

from __future__ import annotations

import time

from forge_hooks.core import actor, trust
from forge_hooks.core.config import Config
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.secrets import holds_secret, mask_known
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import did_you_mean
from forge_hooks.core.verdict import PASS
from forge_hooks.memory.ledger import KINDS, SOLUTION, code, entries
from forge_hooks.memory.ledger.claim import Claim
from forge_hooks.memory.ledger.entries import ADDED, PASSED, RATIFIED, RETRACTED
from forge_hooks.project import evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping


def add(
    root: str, kind: str, text: str, paths: Iterable[str] = (), run: evidence.Record | None = None
) -> Claim:
    """Store a claim about `paths`, which are relative to the root. Adding it again is harmless.

    `run` must be the latest one on the code as it is now, and a pass.
    """
    if kind not in KINDS:
        hint = did_you_mean(kind, KINDS) or f"; use {', '.join(KINDS)}"
        raise BadInput(f"there is no kind of claim named {kind!r}{hint}")
    claim = {"kind": kind, "text": _checked_text(text, "claim")}
    digests = _checked_code(root, sorted(set(paths)))
    if kind == SOLUTION and (not digests or code.A_FOLDER in digests.values()):
        raise BadInput("a solution must name the files that hold it")
    event: dict[str, object] = {"event": ADDED}
    if run:
        event = {"event": PASSED, "evidence": _checked_evidence(root, run)}
        if kind == SOLUTION:  # the tests passed in spite of these, so they will not count later
            event["unresolved"] = code.unresolved(root, digests)
    facts = {**claim, "code": digests, **event}
    known = Claim.load(root, entries.Entry(facts | {"when": 0}).claim)
    if known and (not run or any(e.evidence.get("id") == run.id for e in known.history)):
        return known
    return _append(root, facts, known)


def ratify(claim: Claim) -> Claim:
    trust.require_person("ratify a claim")
    return _append_ruling(claim, {"event": RATIFIED})


def retract(claim: Claim, reason: str) -> Claim:
    trust.require_person("retract a claim")
    return _append_ruling(claim, {"event": RETRACTED, "reason": _checked_text(reason, "reason")})


def current_run(root: str) -> evidence.Record | None:
    """The latest test run on the work tree as it is now."""
    fingerprint = evidence.fingerprint(WorkTree(Repository(root)), Config.load(root))
    return evidence.latest(root, fingerprint)


def _append_ruling(claim: Claim, event: Mapping[str, object]) -> Claim:
    text = claim.history[0].text
    if holds_secret(text):  # a ruling would store it a second time
        raise BadInput(f"the claim holds what looks like a secret; delete the files of {claim.id}")
    facts = {"kind": claim.kind, "text": text, "code": claim.code_now}
    return _append(claim.root, {**facts, **event}, claim)


def _append(root: str, facts: Mapping[str, object], known: Claim | None) -> Claim:
    history = known.history if known else []
    # After the newest, even if that was written by a clock that runs ahead.
    when = max(time.time_ns() // 10**6, history[-1].when + 1 if history else 0)
    by = "agent" if actor.is_agent() else "person"
    return Claim(root, [*history, entries.write(root, {**facts, "when": when, "by": by})])


def _checked_text(text: str, what: str) -> str:
    line = " ".join(text.split())
    if not line:
        raise BadInput(f"the {what} is empty")
    if len(line) > entries.MOST_TEXT:
        raise BadInput(f"the {what} is over the limit of {entries.MOST_TEXT} characters")
    if holds_secret(text) or holds_secret(line):
        raise BadInput(f"the {what} holds what looks like a secret; nothing was written")
    return mask_known(line)


def _checked_code(root: str, paths: list[str]) -> dict[str, str]:
    if len(paths) > entries.MOST_PATHS:
        raise BadInput(f"a claim can be about {entries.MOST_PATHS} paths at most")
    digests = code.digests(root, filter(entries.is_plain_path, paths))
    for path in paths:
        if digests.get(path, code.ABSENT) == code.ABSENT:
            raise BadInput(f"{path} is not a file or folder of this repository")
    # A teammate would not have it, and the digest of a file such as `.env` is not for sharing.
    ignored = Repository(root).ignored(paths)
    if ignored:
        raise BadInput(f"git ignores {ignored[0]}, so no claim can be about it")
    return digests


def _checked_evidence(root: str, run: evidence.Record) -> dict[str, object]:
    """What the ledger keeps of a passing run. The full record never leaves this machine."""
    latest = current_run(root)
    if not latest or latest.id != run.id:
        raise BadInput("the evidence is not the latest run on the code as it is now")
    if latest.status != PASS:
        raise BadInput(f"the last run on this code was {latest.status}; only a pass is evidence")
    facts = {key: latest.facts.get(key) for key in ("fingerprint", "counts", "commit")}
    return {"id": latest.id, **facts}
