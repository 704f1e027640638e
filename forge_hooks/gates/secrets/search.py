"""Where secrets are looked for: the lines that a change adds, its commits, and their messages."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from forge_hooks.core.change import RANGE, Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.secrets.added import is_suspect, texts_to_search
from forge_hooks.core.secrets.detect import find
from forge_hooks.core.snapshot import Commit, Snapshot
from forge_hooks.core.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from forge_hooks.gates.secrets.leak import Leak


def check(change: Change) -> Verdict:
    leaks = _in_change(change)
    if change.scope == RANGE and isinstance(change.after, Commit):
        from forge_hooks.core import history

        revisions = [change.after.rev]
        if isinstance(change.before, Commit):
            revisions.append(f"^{change.before.rev}")
        if history.count(change.repo, revisions) > 1:
            leaks = chain(leaks, _in_commits(change, revisions))
        leaks = chain(leaks, _in_messages(change, revisions))
    return _verdict(change, leaks)


def audit(change: Change, revisions: list[str], on_commit: Callable[[], None]) -> Verdict:
    """Every secret that these commits ever added. `change` supplies the settings."""
    in_files = _in_commits(change, revisions, on_commit)
    return _verdict(
        change, chain(in_files, _in_messages(change, revisions), _in_tags(change, revisions))
    )


def check_message(change: Change, draft: bytes) -> Verdict:
    """The secrets in a commit message that is being written. `change` supplies the settings."""
    if not any(find(draft)):
        return Verdict()
    from forge_hooks.core.commit_message import kept

    return _verdict(change, _in_message(change, kept(change.repo, draft), "commit", ""))


def _verdict(change: Change, leaks: Iterator[Leak]) -> Verdict:
    first = next(leaks, None)
    if first is None:
        return Verdict()
    from forge_hooks.gates.secrets.findings import verdict_on

    return verdict_on(change, chain([first], leaks))


def _in_commits(
    change: Change, revisions: list[str], on_commit: Callable[[], None] = lambda: None
) -> Iterator[Leak]:
    from forge_hooks.core import history

    for commit, step in history.changes(change.repo, revisions, is_suspect, on_commit):
        step.config = change.config
        yield from _in_change(step, commit)


def _in_messages(change: Change, revisions: list[str]) -> Iterator[Leak]:
    from forge_hooks.core import history

    for commit, text in history.messages(change.repo, revisions):
        yield from _in_message(change, text, "commit", commit)


def _in_tags(change: Change, revisions: list[str]) -> Iterator[Leak]:
    from forge_hooks.core import history

    for tag, text in history.tag_messages(change.repo, revisions):
        yield from _in_message(change, text, "tag", tag)


def _in_message(change: Change, text: bytes, owner: str, object_id: str) -> Iterator[Leak]:
    hits = list(find(text))
    if hits:
        from forge_hooks.gates.secrets.leak import Message, locate

        yield from locate(hits, text, 1, Message(Snapshot(change.repo), owner), object_id)


def _in_change(change: Change, commit: str = "") -> Iterator[Leak]:
    """The secrets on the added lines of every file, those in `paths.ignore` included."""
    return (leak for file in change.files for leak in _in_file(file, commit))


def _in_file(file: ChangedFile, commit: str) -> Iterator[Leak]:
    for first_line, text in texts_to_search(file):
        hits = find(text)
        first = next(hits, None)
        if first:
            from forge_hooks.gates.secrets.leak import locate

            leaks = locate(chain([first], hits), text, first_line, file, commit)
            yield from (leak for leak in leaks if file.adds(leak.line, leak.last_line))
