"""What each secret means for the verdict: an error, a warning, or nothing because it is excused."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from forge_hooks.core import filters
from forge_hooks.core.change import RANGE, TREE, Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import DOCS, TEST, matches
from forge_hooks.core.secrets.hit import CERTAIN, POSSIBLE
from forge_hooks.core.secrets.values import is_generated
from forge_hooks.core.snapshot import Commit, WorkTree
from forge_hooks.core.text import searchable
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Severity, Verdict
from forge_hooks.gates.secrets.allowlist import Allowlists
from forge_hooks.gates.secrets.leak import Leak, Message
from forge_hooks.gates.secrets.public import is_public
from forge_hooks.project.files import kind_of

MOST_IN_A_FILE = 1000  # past this, more findings cost memory and tell nothing new
ALLOW_MARKS = (b"gitleaks:allow", b"betterleaks:allow", b"pragma: allowlist secret")
# Full of hashes beside package names such as `jsonwebtoken`. Provider tokens still count there.
LOCK_FILES = ("*.lock", "*-lock.json", "*-lock.yaml", "*.lockfile", "npm-shrinkwrap.json", "go.sum")
# A package manager's own code, which it tells projects to commit.
BUNDLES = (
    "**/.yarn/releases", "**/.yarn/plugins", "**/.yarn/sdks", ".pnp.cjs", "composer.phar",
)  # fmt: skip
SAMPLES = ("*fixtures*", "__mocks__", "*.snap", "testing", "examples*", "samples")
DOC_COMMENTS = (b"* ", b"/// ", b">>> ", b"... ")
EXAMPLE = rb"(?i)\b(?:examples?\b(?!\.\w)|e\.g\.|sample|for instance|looks? like|generate)"
IN_CODE_ELEMENT = rb"<(?:pre|code)\b(?:(?!</(?:pre|code)>)[\s\S])*+\Z"  # a page shows it
AWS_SECRET_KEY = rb"[A-Za-z0-9+/]{40,}"
FIX = "read it from the environment or a secret store; if it was ever shared, revoke it"
FIX_IN_HISTORY = "revoke it, and take it out of that commit: deleting it later leaves it in history"
FIX_IN_MESSAGE = "take it out of the message; if it was ever shared, revoke it"


def verdict_on(change: Change, leaks: Iterable[Leak]) -> Verdict:
    verdict = Verdict()
    per_file = Counter[str]()
    try:
        for leak in _unexcused(change, leaks):
            path = leak.file.path
            finding = _finding(change, leak) if per_file[path] < MOST_IN_A_FILE else None
            if finding is None:
                continue
            verdict.findings.append(finding)
            per_file[path] += 1
            if per_file[path] == MOST_IN_A_FILE:
                verdict.incomplete.append(f"secrets: stopped after {MOST_IN_A_FILE:,} in {path}")
    except Incomplete as error:  # what was found before git failed still stands
        verdict.incomplete.append(f"secrets: {error}")
    return verdict


def _unexcused(change: Change, leaks: Iterable[Leak]) -> Iterator[Leak]:
    """The leaks to report. One from the history is left out if it has been reported already."""
    allowlists = Allowlists(change)
    in_change = set[bytes]()
    in_history = set[tuple[str, bytes]]()
    for leak in leaks:
        if leak.hit.rule == "generic-api-key" and matches(leak.file.path, LOCK_FILES + BUNDLES):
            continue
        if _is_never_stored(leak):
            continue
        identity = leak.file.path, leak.value
        is_reported = leak.value in in_change and not isinstance(leak.file, Message)
        if leak.commit and (is_reported or identity in in_history):
            continue
        if change.scope == RANGE and not leak.commit:
            in_change.add(leak.value)
        if not allowlists.excuse(leak):
            if leak.commit:
                in_history.add(identity)
            yield leak


def _is_never_stored(leak: Leak) -> bool:
    """Whether the secret is only on disk, because a filter such as git-crypt keeps it from git."""
    stored = _filtered_text(leak.file)
    return stored is not None and leak.value.split()[0] not in stored


@remembered
def _filtered_text(file: ChangedFile) -> bytes | None:
    """The text that git would store for a file on disk that has a filter; else None."""
    repo = file.after.repo
    if not isinstance(file.after, WorkTree) or not filters.is_filtered(repo, file.path):
        return None
    return b"".join(searchable([filters.as_stored(repo, file.path)]))


def _finding(change: Change, leak: Leak) -> Finding | None:
    judgement = _judge(change, leak)
    if judgement is None:
        return None
    severity, remark = judgement
    if isinstance(leak.file, Message):
        owner = f"{leak.file.owner} {leak.commit[:10]}" if leak.commit else "this commit"
        message = f"{leak.hit.what} is in the message of {owner}{remark}"
        return Finding(
            "secrets", leak.hit.rule, severity, message,
            line=leak.line, source=leak.excerpt(), anchor=leak.digest, fix=FIX_IN_MESSAGE,
        )  # fmt: skip
    where = f"was added by commit {leak.commit[:10]}" if leak.commit else "is written here"
    return Finding(
        "secrets", leak.hit.rule, severity, f"{leak.hit.what} {where}{remark}",
        path=leak.file.path, line=leak.line, source=leak.excerpt(), anchor=leak.digest,
        fix=FIX_IN_HISTORY if leak.commit else FIX,
    )  # fmt: skip


def _judge(change: Change, leak: Leak) -> tuple[Severity, str] | None:
    """The severity, and what to add to the message; None for a secret that is not worth a word."""
    is_sample = kind_of(leak.file) == TEST or matches(leak.file.path, SAMPLES)
    mark = next((m.decode() for m in ALLOW_MARKS if m in leak.before + leak.after), None)
    if leak.hit.confidence == POSSIBLE:
        return None if is_sample or mark else (WARNING, "")
    if mark and (change.scope == RANGE or leak.commit):
        return (WARNING, f", and excused with `{mark}`") if change.strict else None
    if mark and (not change.by_agent or _was_marked(change, leak)):
        return None
    if leak.value in (leak.file.old_content or b""):
        return WARNING, ", as it was before the change"
    if is_public(leak):
        return WARNING, "; it looks like a client's key, which is public by design"
    if leak.hit.confidence < CERTAIN and (is_sample or _is_illustration(leak)):
        return WARNING, ", unless it is made up"
    if is_sample and _is_half_a_pair(leak):
        return WARNING, ", without the secret key that it needs"
    return ERROR, f"; `{mark}` counts only when a person adds it" if mark else ""


def _is_illustration(leak: Leak) -> bool:
    """Whether documentation shows this value, and it is short or is called an example."""
    is_displayed = re.search(IN_CODE_ELEMENT, leak.lead)
    if is_displayed or leak.in_docstring or leak.before.lstrip().startswith(DOC_COMMENTS):
        shortest = 32
    elif kind_of(leak.file) == DOCS:
        shortest = 16
    else:
        return False
    return len(leak.value) < shortest or bool(re.search(EXAMPLE, leak.lead[-400:]))


def _is_half_a_pair(leak: Leak) -> bool:
    """Whether it is the id of an AWS key, in a file with nothing that could be the key itself."""
    content = leak.file.content
    if leak.hit.rule != "aws-access-token" or content is None:
        return False
    return not any(map(is_generated, re.findall(AWS_SECRET_KEY, content)))


def _was_marked(change: Change, leak: Leak) -> bool:
    """Whether this very line, mark included, was committed before."""
    befores = [side.before for side in change.sides] or [change.before]
    if change.scope == TREE:
        befores = [Commit(change.repo, "HEAD")]
    line = leak.whole_line.strip()
    return any(line in (before.read(leak.file.old_path) or b"") for before in befores)
