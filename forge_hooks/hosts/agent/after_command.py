"""After a shell command: keep the results of any tests that it ran. The agent is told nothing."""

from __future__ import annotations

import os

from forge_hooks.core import state
from forge_hooks.core.session import Session
from forge_hooks.hosts.agent.conversation import Conversation
from forge_hooks.hosts.agent.event import Event

# Reading a command costs more than the whole hook, so one with none of these words is not read.
TEST_TOOLS = {
    "pytest", "py.test", "unittest", "vitest", "jest", "mocha", "tsc", "vue-tsc", "tox", "nox",
}  # fmt: skip
BUILD_TOOLS = {
    "npm", "pnpm", "yarn", "bun", "node", "go", "cargo", "make", "just", "mvn", "mvnw", "gradle",
    "gradlew", "manage.py",
}  # fmt: skip
TEST_TARGETS = ("test", "--test", "check", "verify", "type", "unit")  # how each name begins


def note_start(session: Session, event: Event) -> None:
    """Before a command that may run tests: keep its time and its folder, which `cd` may change."""
    if _may_run_tests(event.command) and not event.is_powershell and session.can_remember():
        state.write_local(session.root, session.file(_mark(event)), os.fsencode(event.cwd))


def handle(event: Event) -> None:
    conversation = Conversation(event)
    start = _take_start(conversation.home, event)
    roots = [each.root for each in conversation.sessions() if state.recordings(each.root)]
    if start or roots:
        from forge_hooks.hosts.agent import own_runs

        own_runs.keep(event, roots, start)


def _take_start(session: Session, event: Event) -> tuple[str, int] | None:
    """The folder and the time that `note_start` kept, which are then forgotten."""
    if not _may_run_tests(event.command):
        return None
    name = session.file(_mark(event))
    folder = state.read_local(session.root, name)
    if not folder:
        return None
    began = os.stat(state.local_path(session.root, name)).st_mtime_ns
    session.forget(_mark(event))
    return os.fsdecode(folder), began


def _may_run_tests(command: str) -> bool:
    spaced = command.translate(str.maketrans(";&|()'\"", "       "))
    names = {word.rpartition("/")[2] for word in spaced.split()}
    if TEST_TOOLS & names or any(name.endswith(".sh") and "test" in name for name in names):
        return True
    return bool(BUILD_TOOLS & names) and any(n == "t" or n.startswith(TEST_TARGETS) for n in names)


def _mark(event: Event) -> str:
    from binascii import crc32

    return f"started-{crc32(ascii((event.subagent, event.command)).encode()):08x}"
