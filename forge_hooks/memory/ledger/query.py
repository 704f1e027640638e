"""The claims that are relevant to some words and paths."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property
from itertools import islice

from forge_hooks.core.errors import BadInput
from forge_hooks.memory.ledger import ACTIVE, ADVICE, FOLDER, SOLUTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from forge_hooks.memory.ledger.claim import Claim
    from forge_hooks.memory.ledger.index import SearchHit

MOST_READ = 40
MOST_SERVED = 3
SHORT_QUERY = 8  # words


class Query:
    """`words` are a task's keywords, without stop words. Identifiers are split and stemmed."""

    def __init__(self, root: str, words: Iterable[str], paths: Iterable[str] = ()) -> None:
        self.root = root
        self.words = words
        self.paths = paths

    def claims(self, kinds: Collection[str]) -> Iterator[Claim]:
        """Those of any status that share a word or a path with the query, best first."""
        return self._load(match for match in self._matches if match.kind in kinds)

    def advice(self) -> list[Claim]:
        """The active lessons, facts and decisions that an agent should be given."""
        matches = (match for match in self._matches if match.kind in ADVICE and _is_relevant(match))
        claims = self._load(islice(matches, MOST_READ))
        return list(islice((claim for claim in claims if claim.status == ACTIVE), MOST_SERVED))

    def solutions(self) -> list[Claim]:
        """Earlier solutions of much the same task, if they can still be relied on."""
        matches = (
            match for match in self._matches if match.kind == SOLUTION and _is_same_task(match)
        )
        claims = self._load(islice(matches, MOST_READ))
        return list(islice((claim for claim in claims if not claim.why_withheld()), MOST_SERVED))

    @cached_property
    def _matches(self) -> list[SearchHit]:
        if not os.path.isdir(os.path.join(self.root, FOLDER)):
            return []
        from forge_hooks.memory.ledger.index import search

        return search(self.root, self.words, self.paths)

    def _load(self, matches: Iterable[SearchHit]) -> Iterator[Claim]:
        for match in matches:
            from forge_hooks.memory.ledger.claim import Claim

            with suppress(BadInput):  # an entry in a newer format may have retracted it
                claim = Claim.load(self.root, match.id)
                if claim:
                    yield claim


def _is_relevant(match: SearchHit) -> bool:
    return match.by_path or match.shared >= (2 if match.asked <= SHORT_QUERY else 3)


def _is_same_task(match: SearchHit) -> bool:
    return match.shared >= max(2, 0.6 * match.asked, 0.4 * match.size)
