"""The gate's view: what a change brings to a target, against the version before it."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.documents import Malformed, OverLimit
from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.snapshot import SYMLINK, Snapshot
from forge_hooks.core.text import decode
from forge_hooks.core.verdict import WARNING, Finding, Verdict
from forge_hooks.gates.scan import code, files, targets_of
from forge_hooks.gates.scan.folder import check_count
from forge_hooks.gates.scan.review import CAPABILITIES, Review
from forge_hooks.gates.scan.rules import LOW

MOST_NAMED = 8


def judge(change: Change, targets: dict[str, list[str]]) -> Verdict:
    """The verdict on the changed paths, which are listed under the name of their target."""
    verdict = Verdict()
    for name, paths in targets.items():
        check_count(name, len(paths))
        changed = [change.by_path[path] for path in paths]
        after = Review()
        for file in changed:
            try:
                _scan(after, file)
            except (Malformed, Incomplete) as error:
                verdict.incomplete.append(f"scan: {error}")
        if after.findings or any(after.capabilities.values()):
            before = _earlier(change.before, _already_loaded(change, changed))
            verdict.findings += _brought(before, after)
            verdict.findings += _gains(change, name, before, after)
    return verdict


def _scan(review: Review, file: ChangedFile) -> None:
    if file.is_regular:
        content = _start_of(file.chunks())
        try:
            files.scan(review, file.path, content)
        except (OverLimit, Incomplete):
            if not code.language_of(file.path, decode(content[:100])):
                raise
            files.flag_unread(review, file.path, content, "too deeply nested")
    elif file.mode == SYMLINK:
        link = decode(_start_of(file.chunks()))
        target = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), link))
        if target.partition("/")[0] in ("", ".."):
            files.flag_file(review, file.path, "outside-link", link)


def _already_loaded(change: Change, changed: list[ChangedFile]) -> dict[str, str]:
    """The old path of each file, unless it moved in from where no agent read it."""
    moved = [file.old_path for file in changed if file.old_path != file.path]
    known = targets_of(moved, lambda path: change.before.read(path) is not None).values()
    loaded = {path for paths in known for path in paths}
    return {f.path: f.old_path for f in changed if f.old_path == f.path or f.old_path in loaded}


def _earlier(snapshot: Snapshot, old_paths: dict[str, str]) -> Review:
    """The review of the files as they were, under their new paths."""
    review = Review()
    for path, old_path in old_paths.items():
        chunks = snapshot.chunks(old_path)
        if chunks is not None:
            try:
                files.scan(review, path, _start_of(chunks))
            except (BadInput, Incomplete):
                continue  # a version that could not be read excuses nothing
    return review


def _brought(before: Review, after: Review) -> Iterator[Finding]:
    """The findings that the earlier version did not have, less the notes on quoted attacks."""
    known = Counter((finding.id, finding.source) for finding in before.findings)
    for finding in after.findings:
        key = (finding.id, finding.source)
        known[key] -= 1
        if known[key] < 0 and finding.risk != LOW:
            yield finding


def _gains(change: Change, name: str, before: Review, after: Review) -> list[Finding]:
    """A warning for each kind of capability that the update adds to the target."""
    if not any(_gained(before, after)):
        return []
    # The files that did not change may have had the capability all along.
    inside = (p for p in change.before.entries if name in (".", p) or p.startswith(f"{name}/"))
    old_paths = targets_of(inside, change.before.entries.__contains__).get(name, [])
    if not old_paths:
        return []
    review = Review()
    whole = _earlier(change.before, {path: path for path in old_paths})
    for kind, names in _gained(whole, after):
        more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        path = after.capabilities[kind][names[0]]
        shown = ", ".join(names[:MOST_NAMED])
        files.flag_file(review, path, "new-capability", f"{kind}: {shown}{more}")
    for finding in review.findings:
        finding.severity = WARNING  # not a fault, but the author should see it
    return review.findings


def _gained(before: Review, after: Review) -> Iterator[tuple[str, list[str]]]:
    for kind in CAPABILITIES:
        names = sorted(after.capabilities[kind].keys() - before.capabilities[kind].keys())
        if names:
            yield kind, names


def _start_of(chunks: Iterable[bytes]) -> bytes:
    """The content, cut short once it is past the size that is read."""
    content = b""
    for chunk in chunks:
        content = content + chunk
        if len(content) > files.LARGEST_FILE:
            break
    return content
