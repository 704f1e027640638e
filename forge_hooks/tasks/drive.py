"""A drive: one session goes from task to task unattended, within limits of time and blocks."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from forge_hooks.core import state
from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.session import Session
from forge_hooks.tasks import DRIVE_MARKER
from forge_hooks.tasks.messages import Stopped, command
from forge_hooks.tasks.steps import CONTRACT
from forge_hooks.tasks.store import markdown, version
from forge_hooks.tasks.store.board import Board

# The two kinds of drive, spelled as in a retro's `auto-retro` marker.
ALL = "fg-next all"
GOAL = "fg-loop"
MOST_SECONDS = 1800
MOST_BLOCKS = 50  # how often the Stop hook may send the agent back to work
CLOCK_SKEW = 60  # seconds


class Drive:
    def __init__(self, board: Board, text: str) -> None:
        self.board = board
        self.text = text
        self.fields = markdown.fields(text)
        self.session = self.fields.get("session", "")
        self.commits = self.fields.get("commits") == "yes"

    @classmethod
    def read(cls, board: Board) -> Drive | None:
        """The current drive of any session. None if the marker file is absent or malformed."""
        drive = cls(board, board.top.read(os.path.basename(DRIVE_MARKER)))
        numbers = (drive.fields.get(key, "") for key in ("started", "blocked"))
        return drive if all(n.isascii() and n.isdecimal() for n in numbers) else None

    @classmethod
    def own(cls, board: Board) -> Drive | None:
        """The drive of this session on this branch, if there is one."""
        drive = cls.read(board)
        here = board.folder.path
        if drive and drive.session == board.session and drive.fields.get("tasks", here) == here:
            return drive
        return None

    @classmethod
    def enter(cls, board: Board) -> Drive:
        """Start a drive. One that this session has running keeps its clock and count."""
        from forge_hooks.tasks import commits

        drive = cls.own(board)
        if drive and not drive.limit_reached:
            return drive
        other = cls.read(board)
        if other and other.session not in ("", board.session) and not other.limit_reached:
            fix = f"wait for it, or end it with {command('halt')}"
            raise Stopped("drive-taken", "another session is driving these tasks", fix)
        drive = cls(board, "# DRIVE")
        drive.fields |= {"started": str(int(time.time())), "blocked": "0"}
        drive.fields |= {"session": board.session, "tasks": board.folder.path}
        drive.fields["commits"] = "yes" if commits.are_allowed(board) else "no"
        return drive.save()

    def save(self) -> Drive:
        text = version.stamped(markdown.with_fields(self.text, self.fields))
        state.write(self.board.root, DRIVE_MARKER, text.encode())
        return Drive(self.board, text)

    @property
    def lane(self) -> str:
        return GOAL if self.board.folder.has(CONTRACT) else ALL

    @property
    def resume(self) -> str:
        """The command that continues this drive."""
        return command("loop") if self.lane == GOAL else command("next", "--all")

    @property
    def limit_reached(self) -> str:
        """Which limit the drive has reached, as a phrase. Empty if none."""
        age = time.time() - markdown.count(self.fields["started"])
        # A start in the future would otherwise extend the drive.
        if not -CLOCK_SKEW <= age <= MOST_SECONDS:
            return f"its {MOST_SECONDS // 60} minutes are up"
        if markdown.count(self.fields["blocked"]) >= MOST_BLOCKS:
            return f"it was sent back to work {MOST_BLOCKS} times"
        return ""

    def end(self) -> None:
        end_any(self.board)

    @contextmanager
    def ending_on_failure(self) -> Iterator[None]:
        """End the drive on any exception, or the Stop hook would keep blocking the session."""
        try:
            yield
        except BaseException:
            self.end()
            raise


def end_any(board: Board) -> None:
    """End the current drive, whichever session started it."""
    with suppress(FileNotFoundError):
        os.remove(f"{board.root}/{DRIVE_MARKER}")


def at_stop(session: Session, *, blocked: bool) -> tuple[str, str]:
    """The message that sends a stopping agent back to work, and the message for the user.

    Both are empty if this session has no drive, or if its files cannot be read.
    """
    with suppress(BadInput, Incomplete, OSError):
        board = Board(session.root)
        board.session = session.name
        drive = Drive.own(board)
        if not drive:
            return "", ""
        ending = "the agent says that it is blocked" if blocked else drive.limit_reached
        if ending:
            drive.end()
            return "", f"forge: the drive has ended, since {ending}. {drive.resume} resumes it."
        drive.fields["blocked"] = str(markdown.count(drive.fields["blocked"]) + 1)
        drive.save()  # before the block, or a full disk would make it endless
        halt = command("halt", "--reason", "WHY")
        return (
            f"forge: a drive is on. Run {drive.resume} and do the step that it names. "
            f"If only the user can decide how to go on, run {halt} and ask them."
        ), ""
    return "", ""
