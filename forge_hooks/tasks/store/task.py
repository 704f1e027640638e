"""One task: where its files are, and so which stage it is at."""

from __future__ import annotations

import time
from collections.abc import Mapping
from functools import cached_property

from forge_hooks.core.errors import BadInput
from forge_hooks.tasks.store import markdown
from forge_hooks.tasks.store.files import Folder, Transaction
from forge_hooks.tasks.store.plan import Plan, is_slug

# The places: the folder that holds a task's files.
BACKLOG = "backlog"
SLOT = ""
PARKED = "executed"
DONE = "done"
DROPPED = "dropped"

PLAN = "plan.md"
RUN = "run.md"
STATUS = "STATUS.md"
RUNNING = "running.md"
REVIEW = "review.md"
HISTORY = "history.md"
SLOT_FILES = (STATUS, PLAN, RUN, RUNNING, REVIEW, HISTORY)

# The outcomes: the first word of the `verified` field.
YES = "yes"
SKIPPED = "skipped"
NOT_APPLICABLE = "n/a"
FAILED = "failed"
PENDING = "pending"
SEALABLE = (YES, SKIPPED, NOT_APPLICABLE)
OUTCOMES = (*SEALABLE, FAILED, PENDING)

# The stages. FAILED, PENDING and DROPPED are stages too.
QUEUED = "queued"
IN_FLIGHT = "running"
VERIFIED = "verified"
SEALED = "sealed"


class Task:
    """A cached view of a task's files. `name` is its entry in the folder of its `place`."""

    def __init__(self, folder: Folder, place: str, name: str = "") -> None:
        self.folder = folder
        self.place = place
        self.name = name
        self.path = f"{place}/{name}".strip("/")

    def file(self, name: str) -> str:
        """The path of one of its files. In the backlog a task is a single file, its plan."""
        if self.place == BACKLOG and name == PLAN:
            return self.path
        return f"{self.path}/{name}".lstrip("/")

    def read(self, name: str) -> str:
        return self.folder.read(self.file(name))

    def has(self, name: str) -> bool:
        return self.folder.has(self.file(name))

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.read(PLAN))

    @cached_property
    def status(self) -> dict[str, str]:
        return markdown.fields(self.read(STATUS))

    @cached_property
    def slug(self) -> str:
        unmarked = slug_in(self.name) if self.place == DONE else self.name.removesuffix(".md")
        return self.plan.slug or self.status.get("slug") or unmarked or "unnamed"

    @property
    def safe_slug(self) -> str:
        """The slug, checked to be safe as a file name."""
        if not is_slug(self.slug):
            raise BadInput(f"{self.folder.shown(self.file(PLAN))}: {self.slug!r} cannot be a slug")
        return self.slug

    @property
    def title(self) -> str:
        return self.plan.title or self.slug

    @property
    def outcome(self) -> str:
        word = markdown.first_word(self.status.get("verified", ""))
        return word if word in OUTCOMES else PENDING

    @cached_property
    def launch(self) -> dict[str, str]:
        """Who started the work that is in flight, and when."""
        return markdown.fields(self.read(RUNNING))

    @property
    def base(self) -> str:
        """The commit that the work began on, where that was noted."""
        return self.status.get("base") or self.launch.get("base", "")

    @property
    def fix_rounds(self) -> int:
        return markdown.count(self.status.get("fix-rounds", ""))

    @cached_property
    def stage(self) -> str:
        if self.place == DROPPED:
            return DROPPED
        if self.place == DONE and markdown.first_word(self.status.get("status", DONE)) == DONE:
            return SEALED
        if self.place != BACKLOG and self.has(RUNNING):
            return IN_FLIGHT
        if self.place == BACKLOG or not (self.status or self.has(RUN)):
            return QUEUED
        return VERIFIED if self.outcome in SEALABLE else self.outcome

    @property
    def history(self) -> list[str]:
        """What each `note` said, oldest first, without its date and time."""
        notes = (line[2:] for line in self.read(HISTORY).split("\n") if line.startswith("- "))
        return [note.split(" ", 2)[-1] for note in notes]

    def is_called(self, name: str) -> bool:
        """Whether `name` is its slug, its number or the name of its folder."""
        if self.plan.number and name.removeprefix("#") == str(self.plan.number):
            return True
        return bool(name) and name in (self.slug, self.name)

    def as_json(self) -> dict[str, object]:
        return {
            "slug": self.slug,
            "task": self.plan.number or None,
            "title": self.title,
            "stage": self.stage,
            "verified": self.status.get("verified"),
            "retro": self.status.get("retro"),
            "path": self.folder.shown(self.path),
        }

    def reload(self) -> Task:
        """A fresh view of the same task, for use after an edit."""
        return Task(self.folder, self.place, self.name)

    @property
    def fits_slot(self) -> bool:
        """Whether it has only `SLOT_FILES`. Any other file would be left behind by a move."""
        return self.place == BACKLOG or set(self.folder.names(self.path)) <= set(SLOT_FILES)

    def move(self, edit: Transaction, place: str, name: str = "") -> Task:
        """Returns the task as it will be once the edit is committed."""
        moved = Task(self.folder, place, name)
        if self.place == BACKLOG:
            edit.move(self.path, moved.file(PLAN))
        elif SLOT in (self.place, place):
            for file in filter(self.has, SLOT_FILES):
                edit.move(self.file(file), moved.file(file))
        elif moved.path != self.path:
            edit.move(self.path, moved.path)
        return moved

    def set_status(self, edit: Transaction, values: Mapping[str, object]) -> None:
        edit.write(self.file(STATUS), markdown.with_fields(edit.read(self.file(STATUS)), values))

    def note(self, edit: Transaction, what: str, text: str = "") -> None:
        """Add to the history, with any earlier text that is about to be replaced."""
        quoted = "".join(f"\n  > {line}".rstrip() for line in text.strip().splitlines())
        entry = f"- {time.strftime('%Y-%m-%d %H:%M')} {what}{quoted}"
        edit.append(self.file(HISTORY), entry, "# History")


def slug_in(name: str) -> str:
    """The slug in a name such as `YYMMDD-HHMMSS-slug`, or the older `YYYY-MM-DD-slug`."""
    if not name[:4].isdecimal():
        return name
    is_older = name[4:5] == "-"
    return name.split("-", 3 if is_older else 2)[-1]


def stamped(slug: str, taken: list[str]) -> str:
    """`YYMMDD-HHMMSS-slug` for the local time. A letter follows the time if that is taken."""
    now = time.strftime("%y%m%d-%H%M%S")
    used = [name for name in taken if name.startswith(now)]
    for letter in ("", *"abcdefghijklmnopqrstuvwxyz"):
        stamp = f"{now}{letter}-"
        if not any(name.startswith(stamp) for name in used):
            break
    return stamp + slug


def today() -> str:
    return time.strftime("%Y-%m-%d")
