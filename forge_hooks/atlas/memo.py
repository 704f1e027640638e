"""Remembered look-ups that may lead back to themselves, as circular imports do."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")

UNFINISHED: list[Any] = []


class Memo:
    """A look-up that meets itself finds nothing there, so cycles end.

    The others on that cycle then lack what it goes on to find, so they are forgotten once it has
    found something. Otherwise an answer would depend on which question came first.
    """

    def __init__(self) -> None:
        self.answers: dict[object, list[Any]] = {}
        self.met_again: set[object] = set()
        self._provisional: list[object] = []

    def settle(self, key: object) -> None:
        """A look-up has ended while some cycle was open."""
        self.met_again.discard(key)
        if self.met_again:
            self._provisional.append(key)
            return
        if self.answers[key]:
            for other in self._provisional:
                del self.answers[other]
        self._provisional.clear()


def remembered(look_up: Callable[..., list[T]]) -> Callable[..., list[T]]:
    """For a function whose first argument is a `Memo`."""

    def cached(memo: Memo, *args: object) -> list[T]:
        key = (look_up, args)
        known = memo.answers.get(key)
        if known is None:
            memo.answers[key] = UNFINISHED
            known = memo.answers[key] = look_up(memo, *args)
            if memo.met_again:
                memo.settle(key)
        elif known is UNFINISHED:
            memo.met_again.add(key)
            return []
        return known

    return cached
