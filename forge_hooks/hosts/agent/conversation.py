"""One conversation across work trees. Each has a session, and the project's lists the others."""

from __future__ import annotations

import os

from forge_hooks.core import state
from forge_hooks.core.root import find_root, main_checkout
from forge_hooks.core.session import ACTIVITY, BASELINE, Session
from forge_hooks.hosts.agent.event import BEFORE_TOOL, Event

SENT_BACK = "sent-back"  # our blocks of a stop in this turn, a line each
WORD = r"""(?:"[^"\0]*"|'[^'\0]*'|[^\s;&|()<>="'\0])+"""
MOST_WORDS = 100  # a here-document can hold any number of paths


class Conversation:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.home = Session(_home_of(event), event.session)

    def sessions(self) -> list[Session]:
        """One for each work tree that the agent has been in and that is still there."""
        was_home = self.home.has(BASELINE) or self.home.has(ACTIVITY)
        roots = [self.event.root, self.home.root if was_home else None]
        roots += [root for _, root in self.home.visits()]
        return [
            Session(root, self.event.session)
            for root in dict.fromkeys(roots)
            if root and os.path.exists(os.path.join(root, ".git"))
        ]

    def enter(self, root: str, *, untouched: bool) -> Session:
        """The session of this work tree, which a stop will judge from now on.

        Unless it is `untouched`, the agent may have written there since the last prompt.
        """
        session = Session(root, self.event.session)
        visit = (self.event.subagent, root)
        if root == self.home.root or visit in self.home.visits():
            return session
        self.home.note_visit(*visit)
        self.home.forget_old_ones()
        if not session.has(BASELINE):
            from forge_hooks.core.baseline import record_baseline
            from forge_hooks.core.git import Repository

            record_baseline(Repository(root), session, None if untouched else self._turn_began())
        return session

    def _turn_began(self) -> float | None:
        """With no prompt on record, the dirt that a tool finds is older, and any other is not."""
        unknown = None if self.event.kind == BEFORE_TOOL else 0
        return self.home.turn_began() or unknown

    def is_subagents_own(self, root: str) -> bool:
        """Whether nobody but this event's subagent has worked in the work tree."""
        visitors = {agent for agent, visited in self.home.visits() if visited == root}
        return root != self.home.root and visitors <= {self.event.subagent}

    def root_of(self, path: str) -> str | None:
        """The work tree that holds an edited file."""
        root = find_root(os.path.dirname(path))
        # Hosts keep plans and notes in the home folder, which may be a repository of dotfiles.
        is_dotfiles = root != self.event.root and root == os.path.realpath(os.path.expanduser("~"))
        return None if is_dotfiles else root

    def roots_named(self, command: str) -> set[str]:
        """The project's other work trees that a command names, as in `make -C ../feature`."""
        import re

        folder = self.event.cwd
        previous = ""
        places = []
        for quoted in re.findall(WORD, command):
            word = quoted.replace('"', "").replace("'", "")
            if "/" in word or previous in ("cd", "pushd", "-C"):
                places.append(os.path.join(folder, os.path.expanduser(word)))
            if len(places) == MOST_WORDS:
                break
            if previous in ("cd", "pushd"):
                folder = places[-1]
            previous = word
        roots = {find_root(place) for place in places} - {self.event.root}
        return {root for root in roots if root and self._is_ours(root)}

    def _is_ours(self, root: str) -> bool:
        """A repository that the agent merely reads, or a scratch one, is left alone."""
        home = self.home.root
        project = os.path.realpath(self.event.project or home)
        return (
            root.startswith((project + os.sep, home + os.sep))
            or (main_checkout(root) or root) == (main_checkout(home) or home)
            or os.path.isfile(os.path.join(root, state.FOLDER, "config.json"))
        )


def _home_of(event: Event) -> str:
    """The folder that keeps the conversation's own state, wherever the agent's shell has gone."""
    root = find_root(event.project) if event.project else event.root
    if not root:  # as when the agent was started in a folder of several repositories
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        return os.path.realpath(os.path.join(cache, "forge-hooks"))
    if not event.project:  # the conversation may have begun in the checkout around this one
        for outer in (main_checkout(root), find_root(os.path.dirname(root))):
            if outer and Session(outer, event.session).has(BASELINE):
                return outer
    return root
