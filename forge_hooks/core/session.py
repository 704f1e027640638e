"""What we remember of one agent conversation, in `.forge/local/sessions/`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress

from forge_hooks.core import state
from forge_hooks.core.paths import upward

FOLDER = "sessions"
BASELINE = "baseline.json"
ACTIVITY = "activity"  # the files that the agent has edited, each ended by a NUL
CLAIMED = "claimed"  # likewise, its changes when it last stopped, however it made them
WAITING = "waiting"  # there while the agent waits for a prompt, and as old as that wait
PAUSES = "pauses"  # the start and the end of each earlier wait, a line each
VISITS = "visits"  # pairs of a subagent and another work tree that it used, each ended by a NUL
SETTLED = "settled"  # there from a stop that went through until the agent next works here
PROMPTS = "prompts"  # what the user asked, each ended by a NUL
RESOLVED_ON = "resolved-on-"  # and a commit: the agent finished a stopped `git am` on top of it
LONGEST_PROMPT = 20_000
KEPT_SECONDS = 30 * 24 * 3600
KEPT_BYTES = 20_000_000  # of all sessions' baselines
FOLDER_BYTES = 20_000  # what the rest of a session takes on disk, roughly
# A subagent of Codex has a thread of its own, but its hook events name the session.
NAME_VARIABLES = (
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT_SESSION_ID",
    "OPENCODE_SESSION_ID",
)


class Session:
    def __init__(self, root: str, name: str) -> None:
        self.root = root
        self.name = file_name(name) or "unnamed"

    @classmethod
    def current(cls, root: str) -> Session | None:
        """The conversation that is running this command, where its host says so."""
        name = next(filter(None, map(os.environ.get, NAME_VARIABLES)), None)
        if name:
            return cls(root, name)
        if not (os.environ.get("GEMINI_CLI") or os.environ.get("COPILOT_AGENT")):
            return None
        # Gemini and VS Code name none, but their hook has noted this very command a moment ago.
        active = (session for session in cls.all_in(root) if session.has(ACTIVITY))
        return max(active, key=lambda each: os.path.getmtime(each._path(ACTIVITY)), default=None)

    @classmethod
    def all_in(cls, root: str) -> list[Session]:
        """The latest first."""
        folder = state.local_path(root, FOLDER)
        entries = os.scandir(folder) if os.path.isdir(folder) else ()
        found = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
        return [cls(root, entry.name) for entry in sorted(found, key=os.path.getmtime)[::-1]]

    def file(self, name: str) -> str:
        """A name under `local/`, for the functions of `state`."""
        return f"{FOLDER}/{self.name}/{name}"

    def first_time(self, mark: str) -> bool:
        """True once for each mark, even between two hooks that run at the same moment."""
        path = f"{state.LOCAL}/{self.file(mark)}"
        try:
            with open(state.prepare_file(self.root, path), "x"):
                return True
        except OSError:  # where nothing can be written, every time is the first
            return not os.path.isfile(os.path.join(self.root, path))

    def can_remember(self) -> bool:
        """Whether a mark can be written here."""
        self.first_time("writable")
        return self.has("writable") and os.access(self._path(""), os.W_OK)

    def has(self, name: str) -> bool:
        return os.path.exists(self._path(name))

    def forget(self, mark: str) -> None:
        with suppress(OSError):
            os.remove(self._path(mark))

    def note_activity(self, edited: Iterable[str] = ()) -> None:
        """Record the files of an edit. With none, a shell command ran and may have written any."""
        with suppress(OSError), open(self._path(ACTIVITY), "ab") as log:
            log.write(_listing(edited) or b"\0")
        self.forget(WAITING)
        self.forget(SETTLED)

    def note_visit(self, subagent: str, root: str) -> None:
        """Record another work tree of this conversation. The main agent's name is empty."""
        with open(state.prepare_file(self.root, f"{state.LOCAL}/{self.file(VISITS)}"), "ab") as log:
            log.write(_listing([subagent, root]))

    def visits(self) -> list[tuple[str, str]]:
        """Each subagent and work tree that `note_visit` has recorded."""
        fields = os.fsdecode(state.read_local(self.root, self.file(VISITS)) or b"").split("\0")
        return list(zip(fields[::2], fields[1::2], strict=False))

    def note_prompt(self, text: str) -> None:
        """Record what the user asked. The caller has masked its secrets."""
        entry = text[:LONGEST_PROMPT].replace("\0", " ").encode(errors="replace") + b"\0"
        with suppress(OSError):
            path = state.prepare_file(self.root, f"{state.LOCAL}/{self.file(PROMPTS)}")
            with open(path, "ab") as log:
                log.write(entry)

    def prompts(self) -> list[str]:
        """What the user has asked in this conversation, oldest first."""
        log = state.read_local(self.root, self.file(PROMPTS)) or b""
        return log.decode(errors="replace").split("\0")[:-1]

    def inherit(self, parent: Session) -> None:
        """Take over what is known of the conversation that this one was forked from."""
        import shutil

        for name in (BASELINE, ACTIVITY, CLAIMED, WAITING, PAUSES, VISITS, SETTLED, PROMPTS):
            if parent.has(name):
                target = state.prepare_file(self.root, f"{state.LOCAL}/{self.file(name)}")
                shutil.copy2(parent._path(name), target)
        if os.path.isdir(parent._path("dirt")):  # the copies of a session that 0.1.0 began
            shutil.copytree(parent._path("dirt"), self._path("dirt"), dirs_exist_ok=True)
        self.end_pause()

    def last_worked(self) -> float | None:
        """The time of the agent's last tool or stop."""
        logs = [self._path(name) for name in (ACTIVITY, CLAIMED) if self.has(name)]
        return max(map(os.path.getmtime, logs), default=None)

    def began(self) -> int:
        """The time of the session's start in nanoseconds, or 0 if that is not on record."""
        return os.stat(self._path(BASELINE)).st_mtime_ns if self.has(BASELINE) else 0

    def turn_began(self) -> float | None:
        """The time of the last prompt, or else of the session's start."""
        pauses = self._pauses()
        if pauses:
            return pauses[-1].stop / 1e9
        return os.path.getmtime(self._path(BASELINE)) if self.has(BASELINE) else None

    def claim(self, paths: Iterable[str]) -> None:
        """These stay the agent's, even when a person goes on to edit them."""
        with suppress(OSError), open(self._path(CLAIMED), "wb") as file:
            file.write(_listing(paths))

    def begin_pause(self) -> None:
        """The agent is at rest, so until the next prompt what is written is a person's."""
        with suppress(OSError), open(self._path(WAITING), "w"):
            os.utime(self._path(WAITING))

    def end_pause(self) -> None:
        # Both times are the file system's, whose clock lags ours and is the one that dates edits.
        with suppress(OSError):
            waiting = self._path(WAITING)
            began = os.stat(waiting).st_mtime_ns
            os.utime(waiting)
            with open(self._path(PAUSES), "a") as log:
                log.write(f"{began} {os.stat(waiting).st_mtime_ns}\n")
        self.forget(WAITING)

    def own_among(self, paths: Iterable[str], since: float) -> list[str]:
        """Leave out what a person wrote in a pause, or another conversation since that time."""
        mine = self._listed(ACTIVITY)
        claimed = self._listed(CLAIMED)
        pauses = self._pauses()
        theirs = {path for other in self._others() for path in other._listed(ACTIVITY, since)}
        if theirs and not mine:
            return []

        def is_a_persons(path: str) -> bool:
            written = last_written(self.root, path)
            return path not in claimed and any(written in pause for pause in pauses)

        return [p for p in paths if p in mine or not (p in theirs or is_a_persons(p))]

    def forget_old_ones(self) -> None:
        """Remove the sessions that are too old, and the oldest of those over the limit."""
        import shutil
        import time

        room = KEPT_BYTES
        for other in self._others():
            folder = other._path("")
            with suppress(FileNotFoundError):  # another session's start may have removed it
                room -= FOLDER_BYTES
                room -= os.path.getsize(other._path(BASELINE)) if other.has(BASELINE) else 0
                if room < 0 or os.path.getmtime(folder) < time.time() - KEPT_SECONDS:
                    shutil.rmtree(folder, ignore_errors=True)

    def _listed(self, name: str, since: float = 0) -> set[str]:
        path = self._path(name)
        if not os.path.isfile(path) or os.path.getmtime(path) < since:
            return set()
        with open(path, "rb") as log:
            return set(os.fsdecode(log.read()).split("\0")[:-1])

    def _pauses(self) -> list[range]:
        lines = (state.read_local(self.root, self.file(PAUSES)) or b"").splitlines()
        times = (line.partition(b" ")[::2] for line in lines)
        return [range(int(a) + 1, int(b)) for a, b in times if a.isdigit() and b.isdigit()]

    def _path(self, name: str) -> str:
        return state.local_path(self.root, self.file(name))

    def _others(self) -> list[Session]:
        return [other for other in self.all_in(self.root) if other.name != self.name]


def file_name(name: str) -> str:
    """A name that comes from the host, made unable to lead out of a folder."""
    return "".join(c if c.isascii() and (c.isalnum() or c == "-") else "_" for c in name[:100])


def _listing(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def last_written(root: str, path: str) -> int:
    """The time of the last change, which `touch` cannot set. A deletion shows in its folder's."""
    places = (os.path.join(root, place) for place in upward(path))
    facts = os.lstat(next(filter(os.path.lexists, places)))
    return facts.st_mtime_ns if os.name == "nt" else facts.st_ctime_ns  # there, ctime is the birth
