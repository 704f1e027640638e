"""Walking commits, oldest first, for the few that add text of interest.

One `git log` streams the added lines of them all. Only a commit that passes the caller's test is
then read exactly, as a `Change`, so a long history costs little more than git's own time.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence

from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import LARGE_FILE, Repository, names
from forge_hooks.core.text import whole_lines, without_nuls

# As in `diff.DIFF`, each flag overrides a personal setting. `--cc` gives what a merge itself adds.
LOG = (
    "--no-replace-objects", "-c", f"core.bigFileThreshold={LARGE_FILE}", "log", "--reverse",
    "--topo-order", "--root", "--cc", "--format=commit %H %P", "--no-notes",
    "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--submodule=short",
    "--find-renames", "--irreversible-delete", "--unified=0", f"-O{os.devnull}",
)  # fmt: skip
MESSAGES = ("--no-replace-objects", "log", "-z", "--reverse", "--no-notes", "--format=%H %B")
TAGS = ("for-each-ref", "--format=%(objecttype) %(objectname) %(contents)%00", "refs/tags")
# Every line of content starts with a sign, so none can pass for one of these.
COMMIT = re.compile(rb"\ncommit ([0-9a-f ]+)")
UNSHOWN = b"\nBinary files "
UPDATE = re.compile(r".+ ([0-9a-f]{40,64}) \S+ ([0-9a-f]{40,64})")
ADDED_LINE = re.compile(rb"\n\+(?!\+\+ )\+?(.*)")


def count(repo: Repository, revisions: Sequence[str]) -> int:
    return int(repo.ask("rev-list", "--count", *revisions, "--"))


def outgoing(repo: Repository, updates: str) -> list[str]:
    """The revisions of a push that no remote has yet. `updates` is a pre-push hook's input."""
    tips = list[str]()
    known = list[str]()
    for line in filter(str.strip, updates.splitlines()):
        found = UPDATE.fullmatch(line)
        if not found:
            raise BadInput("expected the lines that git gives a pre-push hook on standard input")
        if found[1].strip("0"):  # zeros delete a branch
            tips.append(found[1])
        remote = repo.resolve(found[2])
        if remote:
            known.append(remote)
    return [*tips, "--not", *known, "--remotes"] if tips else []


def messages(repo: Repository, revisions: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """The id and the message of each commit."""
    for record in _records(repo, *MESSAGES, *revisions, "--"):
        commit, _, message = record.partition(b" ")
        yield commit.decode(), message


def tag_messages(repo: Repository, revisions: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """The id and the message of each annotated tag that `revisions` name by id, or by `--all`."""
    for record in _records(repo, *TAGS):
        kind, tag, message = record.lstrip(b"\n").split(b" ", 2)
        if kind == b"tag" and ("--all" in revisions or tag.decode() in revisions):
            yield tag.decode(), message


def _records(repo: Repository, *command: str) -> Iterator[bytes]:
    for block in whole_lines(repo.start(*command).chunks(), b"\0"):
        yield from block.split(b"\0")[:-1]


def changes(
    repo: Repository,
    revisions: Sequence[str],
    wanted: Callable[[bytes], bool],
    on_commit: Callable[[], None],
) -> Iterator[tuple[str, Change]]:
    """Each commit that adds lines that are `wanted`, or a file that git shows no lines for."""
    commit = ""
    parents = list[str]()
    is_given = True
    for block in whole_lines(repo.start(*LOG, *revisions, "--").chunks()):
        parts = COMMIT.split(b"\n" + without_nuls(block))
        for heading, patch in zip([b"", *parts[1::2]], parts[::2], strict=True):
            if heading:
                commit, *parents = heading.decode().split()
                is_given = False
                on_commit()
            if not is_given and (UNSHOWN in patch or wanted(b"\n".join(ADDED_LINE.findall(patch)))):
                is_given = True
                yield commit, _change_of(repo, commit, parents)


def _change_of(repo: Repository, commit: str, parents: list[str]) -> Change:
    sides = [Change.between(repo, parent, commit) for parent in parents or [""]]
    return Change.merge(sides) if len(sides) > 1 else sides[0]


def files_by_commit(repo: Repository, head: str, count: int) -> list[list[str]]:
    """The paths that each of the last commits changed. Merges and roots are left out."""
    listed = repo.git("rev-list", "--no-merges", "--min-parents=1", f"-{count}", head, "--")
    ids = set(listed.decode().split())
    query = ("diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames")
    commits: list[list[str]] = []
    for name in names(repo.git(*query, feed=listed)) if ids else ():
        if name in ids:
            commits.append([])
        else:
            commits[-1].append(name)
    return commits
