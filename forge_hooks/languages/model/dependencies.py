"""A dependency that a change declares, and that nothing yet shows to be real."""

from __future__ import annotations

import re
from collections.abc import Collection

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.text import decode
from forge_hooks.languages.model.candidates import UNKNOWN_DEPENDENCY, Candidate

SHORTEST_TYPO = 5  # among shorter words, nearly every real one is an edit away from another


def unconfirmed(
    file: ChangedFile, name: str, *, missing_from: list[str], real: Collection[str]
) -> Candidate:
    """It is certain only when it is one typo away from one of the `real` packages."""
    message = f"the new dependency {name} is not {' or '.join(missing_from)}"
    fix = "check that this is the real package you mean, then install it"
    meant = None if name in real else next((r for r in sorted(real) if _is_typo(name, r)), None)
    if meant:
        message += f", and is one typo away from {meant}"
        fix = f"did you mean {meant}? If not, {fix}"
    line = _line_of(file, name)
    candidate = Candidate(UNKNOWN_DEPENDENCY, line, name, message, certain=bool(meant), fix=fix)
    candidate.path = file.path
    return candidate


def _is_typo(name: str, real: str) -> bool:
    """Whether one letter is added, dropped, changed, or swapped with the next."""
    # Only the words that differ count: `client-sns` is a sibling of `client-sqs`.
    differing = set(re.split(r"\W", name)) ^ set(re.split(r"\W", real))
    if max(map(len, differing), default=0) < SHORTEST_TYPO:
        return False
    if re.sub(r"\d", "", name) == re.sub(r"\d", "", real):  # `psycopg` and `psycopg2`
        return False
    pairs = enumerate(zip(name, real, strict=False))
    start = next((index for index, (a, b) in pairs if a != b), min(len(name), len(real)))
    ours = name[start:]
    theirs = real[start:]
    is_swap = ours[:2] == theirs[:2][::-1] and ours[2:] == theirs[2:]
    return is_swap or ours[1:] in (theirs, theirs[1:]) or ours == theirs[1:]


def _line_of(file: ChangedFile, name: str) -> int:
    spelling = "[-_.]+".join(map(re.escape, re.split(r"[-_.]+", name)))
    pattern = re.compile(rf"(?i)(?<![\w./-]){spelling}(?![\w/-])")
    lines = enumerate(decode(file.content or b"").split("\n"), 1)
    found = [number for number, line in lines if pattern.search(line)]
    return next(filter(file.adds, found), found[0] if found else 1)
