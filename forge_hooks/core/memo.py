"""Working out each answer once. Unlike `functools.cache`, this holds nothing after a check ends."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Question = TypeVar("Question", bound=Callable[..., Any])


def remembered(question: Question) -> Question:
    """Keep a function's answers in its first argument, for as long as that object lives."""

    def ask(subject: object, *details: object) -> object:
        answers = vars(subject).setdefault("_answers", {})
        key = (question, *details)
        if key not in answers:
            answers[key] = question(subject, *details)
        return answers[key]

    return ask  # type: ignore[return-value]
