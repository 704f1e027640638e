"""Requests that leave the behaviour of existing code as it is."""

from __future__ import annotations

from forge_hooks.core import english
from forge_hooks.substrate.wording.prompt import Clause, Prompt, is_code

DOCUMENT_PARTS = english.words("above below says table page section entry example fragment note")
HAVING = english.words("is has needs lacks misses docs comments tests")


def is_prose_only(prompt: Prompt) -> bool:
    """Whether it would change nothing but comments and documents."""
    if prompt.foreign:
        from forge_hooks.substrate.wording import foreign

        return bool(prompt.foreign.stems(foreign.PROSE))
    return _is_only_about(prompt, english.PROSE_NOUNS, english.PROSE_VERBS)


def is_tests_only(prompt: Prompt) -> bool:
    return _is_only_about(prompt, english.words("test tests coverage"), english.words("test cover"))


def adds_member(prompt: Prompt) -> bool:
    """As in "give it a `close` method", which leaves the users of a class as they are."""
    return any(
        word in ("method", "property", "getter", "classmethod")
        and not english.INDEFINITE.isdisjoint(clause.words[max(index - 3, 0) : index])
        for clause in prompt.clauses
        for index, word in enumerate(clause.words)
    )


def _is_only_about(prompt: Prompt, nouns: frozenset[str], verbs: frozenset[str]) -> bool:
    """Whether every order in it concerns such things, as "fix the typo in ..." concerns prose."""

    def concerns(clause: Clause) -> bool:
        predicate = "".join(clause.words[1:2])
        if is_code(clause.tokens[0]) and predicate.endswith("s") and predicate not in HAVING:
            return False  # "X swallows the docstring" is about what X does
        pairs = zip(clause.words, [*clause.tokens[1:], "in"], strict=True)
        return clause.verb in verbs or any(
            word in nouns and after != "out" and _ends_phrase(after, nouns) for word, after in pairs
        )

    orders = [clause for clause in prompt.clauses if clause.orders_work]
    specific = [clause for clause in orders if not clause.has_pronoun_object]
    stands_alone = bool(specific) and any(map(is_code, specific[0].tokens))
    if specific and not stands_alone:  # "X drops the port, add a test" also reports a fault
        specific += prompt.clauses[:1]
    return all(map(concerns, specific)) if specific else any(map(concerns, prompt.clauses[:2]))


def _ends_phrase(token: str, nouns: frozenset[str]) -> bool:
    """False for "parser" in "the comment parser"."""
    word = token.lower()
    is_attached = word.endswith("ing") or word in DOCUMENT_PARTS
    return word in english.FUNCTION_WORDS or word in nouns or is_attached or is_code(token)
