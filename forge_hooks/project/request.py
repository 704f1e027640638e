"""What the user asked of the agent that made a change."""

from __future__ import annotations

import re
from functools import cached_property

from forge_hooks.core.change import Change
from forge_hooks.core.root import main_checkout
from forge_hooks.core.session import Session

CLAUSE_END = r"[;\n]|[.,:!?](?:\s|$)"
FORBIDDING = r"(?i)\b(not|never|no|without|avoid|remove|replace)\b|n\Wt\b"
PRESERVING = (
    r"(?i)\b(refactor|simplif|tidy|clean ?up|readab|easier to read|faster|speed|optimi[sz]"
    r"|(stay|remain|keep)s? (\w+ )?the same|(not|n\Wt|without|no) (\w+ )?chang)"
)


def keeps_behaviour(prompt: str) -> bool:
    """Whether it asks for work that leaves results as they are, as a refactoring does."""
    return bool(re.search(PRESERVING, prompt))


class Request:
    def __init__(self, change: Change) -> None:
        self.change = change

    @cached_property
    def session(self) -> Session | None:
        """A hook's environment may not name the conversation. Then it is the latest."""
        root = self.change.repo.root
        if not self.change.by_agent:
            return None
        return Session.current(root) or next(iter(Session.all_in(root)), None)

    @cached_property
    def prompts(self) -> list[str]:
        """Oldest first. None for a person, and where the host does not tell."""
        if self.session is None:
            return []
        # The conversation may have begun in the main checkout.
        home = main_checkout(self.session.root) or self.session.root
        return self.session.prompts() or Session(home, self.session.name).prompts()

    def asks_for(self, pattern: str) -> bool:
        """Whether a clause of a prompt holds the pattern, and does not forbid it."""
        for prompt in self.prompts:
            for clause in re.split(CLAUSE_END, prompt):
                found = re.search(pattern, clause)
                if found and not re.search(FORBIDDING, clause[: found.start()]):
                    return True
        return False
