"""Finding names in a long text of words, each with a space on both sides."""

from __future__ import annotations

from forge_hooks.core.text import nearest

FINALISTS = 40


def containing(piece: str, words: str) -> set[str]:
    """The words that hold a lower-case `piece`, in any letter case."""
    return _containing(piece, words, _folded(words)) if piece.strip() else set()


def similar(name: str, words: str, count: int) -> list[str]:
    """The words most like `name`. Comparing with each would take a second on a large project.

    Two slips leave one third of a name as it was, so only words that hold a third are compared.
    """
    lower = name.lower()
    folded = _folded(words)
    size = max(len(name) // 3, 2)
    pieces = {f" {lower[:size]}", lower[size : 2 * size + 1], f"{lower[-size:]} "}
    pieces |= {part for part in lower.split("_") if len(part) > 3}
    found = set().union(*(_containing(p, words, folded) for p in pieces if len(p.strip()) > 1))
    pairs = [lower[index : index + 2] for index in range(len(lower) - 1)]

    def distance(word: str) -> tuple[float, str]:
        return -sum(map(word.lower().__contains__, pairs)) / (len(word) + len(name)), word

    plausible = (word for word in found if len(name) <= 2 * len(word) <= 4 * len(name))
    return nearest(name, sorted(plausible, key=distance)[:FINALISTS], count)


def _folded(words: str) -> str:
    return words.replace("İ", "I").lower()  # the one letter that grows when it is lowered


def _containing(piece: str, words: str, folded: str) -> set[str]:
    found = set()
    at = folded.find(piece)
    while at >= 0:
        inside = at + (piece[0] == " ")
        end = words.find(" ", inside)
        found.add(words[words.rfind(" ", 0, inside) + 1 : end])
        at = folded.find(piece, end)
    return found
