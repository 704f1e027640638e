"""What an agent wrote in the commits of its session, as HEAD's reflog tells it.

A commit that it made is its own. One that it only replayed (by rebase, cherry-pick or am) is its
author's, except for the files that the agent changed on the way, as when it resolved a conflict.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from forge_hooks.core.git import Repository, names
from forge_hooks.core.session import RESOLVED_ON, Session

# A replay changes a commit's id, and keeps its author's time and its subject.
IDENTITY = "%at %s"
MADE = "made"
REPLAYED = "replayed"
RESOLVED = "resolved"
CONFLICT_MARKER = b"<" * 7 + b" "


class Move:
    """One entry of HEAD's reflog."""

    def __init__(self, row: str) -> None:
        self.commit, message, self.identity = row.split("\n", 2)
        self.kind = _kind_of(message)


class NewCommit:
    def __init__(self, entry: bytes) -> None:
        ids, self.author, self.identity, *paths = names(entry)
        self.id, *self.parents = ids.split()
        self.time = int(self.identity.split()[0])
        # A merge lists the files that differ from all of its parents.
        self.paths = [path.removeprefix("\n") for path in paths if path]


class OwnCommits:
    def __init__(self) -> None:
        # Each path, with the parent of the first commit in which the agent changed it.
        self.origins: dict[str, str] = {}
        # Commits whose version of these paths is not the agent's work either.
        self.sources: list[tuple[str, list[str]]] = []

    def add(self, commit: NewCommit, paths: list[str]) -> None:
        """Call this for the newest commit first."""
        self.origins |= dict.fromkeys(paths, f"{commit.id}^")
        self.sources += [(parent, paths) for parent in commit.parents[1:]]


def reflog(repo: Repository) -> list[Move]:
    """HEAD's moves, newest first."""
    layout = f"--format=%H%n%gs%n{IDENTITY}"
    rows = names(repo.git("log", "-g", "-z", "--no-show-signature", layout, "HEAD", "--"))
    return [Move(row) for row in rows]


def find(
    repo: Repository, session: Session, moves: Sequence[Move], tips: Sequence[str], since: float
) -> OwnCommits:
    """The agent's part of what HEAD has beyond `tips`, given the session's `moves`.

    The first of `tips` is where HEAD was when the session began.
    """
    made = {move.identity for move in moves if move.kind == MADE}
    email = repo.setting("user.email")
    commits = _new_commits(repo, tips)
    replays = Replays(repo, session, moves)
    own = OwnCommits()
    changed_in_replay: set[str] = set()
    for commit in commits:
        in_another_worktree = commit.author == email and commit.time > since
        if commit.identity in made or in_another_worktree:
            own.add(commit, commit.paths)
        elif commit.identity in replays.identities:
            paths = replays.changed_by_hand(commit)
            own.add(commit, paths)
            changed_in_replay.update(paths)
    # The rest of such a file came from the replayed commits, or from those squashed into them.
    for commit in commits:
        paths = [path for path in commit.paths if path in changed_in_replay]
        if paths and commit.identity not in made:
            own.sources += [(original, paths) for original in replays.originals(commit)]
    if changed_in_replay:
        own.sources += [(start, sorted(changed_in_replay)) for start in tips[:1]]
    return own


class Replays:
    """The commits that a session replayed, and the originals that they were made from."""

    def __init__(self, repo: Repository, session: Session, moves: Sequence[Move]) -> None:
        self.repo = repo
        self.session = session
        self.identities = {move.identity for move in moves if move.kind in (REPLAYED, RESOLVED)}
        self.resolved = {move.identity for move in moves if move.kind == RESOLVED}
        self._originals = self._find_originals({move.commit for move in moves if move.kind})

    def originals(self, commit: NewCommit) -> list[str]:
        return self._originals.get(commit.identity, [])

    def changed_by_hand(self, commit: NewCommit) -> list[str]:
        """The files in which this replay does not do what its original did."""
        originals = self.originals(commit)
        if originals:
            return [
                path
                for path in commit.paths
                if self._edit(commit.id, path) not in (self._edit(each, path) for each in originals)
            ]
        # A mailed patch has no original, and the reflog does not say whether `git am` stopped.
        after_a_stop = any(self.session.has(RESOLVED_ON + parent) for parent in commit.parents)
        if after_a_stop or commit.identity in self.resolved:
            return commit.paths
        return [path for path in commit.paths if self._adds_marker(commit.id, path)]

    def _adds_marker(self, commit: str, path: str) -> bool:
        added, _ = self._edit(commit, path)
        return any(line.startswith(CONFLICT_MARKER) for line in added)

    def _edit(self, commit: str, path: str) -> tuple[Counter[bytes], Counter[bytes]]:
        """The lines that the commit adds to the file, and those that it removes."""
        before = Counter((self.repo.read(f"{commit}^:{path}") or b"").splitlines())
        after = Counter((self.repo.read(f"{commit}:{path}") or b"").splitlines())
        return after - before, before - after

    def _find_originals(self, written_here: set[str]) -> dict[str, list[str]]:
        if not self.identities:
            return {}
        earliest = min(int(identity.split()[0]) for identity in self.identities)
        log = self.repo.git(
            "log", "-z", "--no-show-signature", f"--format=%H {IDENTITY}", f"--max-age={earliest}",
            "--ignore-missing", "--all", "--reflog", "FETCH_HEAD", "--",
        )  # fmt: skip
        found: dict[str, list[str]] = {}
        for row in names(log):
            commit, _, identity = row.partition(" ")
            if identity in self.identities and commit not in written_here:
                found.setdefault(identity, []).append(commit)
        return found


def _kind_of(message: str) -> str | None:
    """How a move wrote its commit. None for one that only went to it, such as a checkout."""
    # Such as "commit (amend): subject", "pull --rebase (pick): subject" or "am: subject".
    action, _, detail = message.partition(": ")
    if action.endswith(("(continue)", "(cherry-pick)")):
        return RESOLVED
    if action.startswith(("commit", "revert")):
        return MADE
    steps = ("(pick)", "(edit)", "(reword)", "(fixup)", "(squash)")
    is_replay = action.endswith(steps) or action in ("am", "cherry-pick", "rebase")
    return REPLAYED if is_replay and not detail.startswith(("fast-forward", "checkout ")) else None


def _new_commits(repo: Repository, tips: Sequence[str]) -> list[NewCommit]:
    """Those of HEAD that none of `tips` has, newest first."""
    feed = "\n".join(["HEAD", *(f"^{tip}" for tip in tips)]).encode()
    log = repo.git(
        "log", "--ignore-missing", "--stdin", "--topo-order", "--no-show-signature", "--root",
        "--no-renames", "--no-relative", "-c", "--name-only", "-z",
        f"--format=%x01%H %P%x00%ae%x00{IDENTITY}", feed=feed,
    )  # fmt: skip
    return [NewCommit(entry) for entry in log.split(b"\1")[1:]]
