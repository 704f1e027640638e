"""Just enough of selectors to tell what a rule is about, and which elements it reaches."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from forge_hooks.gates.ui.model import Element
from forge_hooks.gates.ui.values import tokens

STATES = r":(?:hover|active|visited|focus(?:-visible|-within)?)\b(?!-)"
PSEUDO_ELEMENTS = r"::|:(?:before|after)\b"
ROOTS = (":root", "html", "body", ":host", "html body", ":root body")


@dataclass
class Compound:
    """What a selector asks of one element."""

    names: set[str] = field(default_factory=set)  # `a`, `.button`, `#top`
    combinator: str = ""  # `>`, `+` or `~` before it; empty for a descendant
    is_exact: bool = True  # false when it also asks for something that we do not follow


@cache
def compounds(selector: str) -> list[Compound]:
    found = [Compound()]
    prefix = ""
    after_gap = True
    for node in tokens.spaced(selector.replace(":root", "html")):
        last = found[-1]
        is_gap = node.type == "whitespace" or node in (">", "+", "~")
        if is_gap:
            if not after_gap:
                found.append(Compound())
            found[-1].combinator += node.value.strip()
        elif node.type == "hash":
            last.names.add(f"#{node.value}")
        elif node.type == "ident" and prefix != ":":
            last.names.add(f".{node.value}" if prefix else node.lower_value)
        elif node not in ("*", ".", ":"):
            last.is_exact = False
        prefix = node.value if node in (".", ":") else ""
        after_gap = is_gap
    return found


def names(selector: str) -> set[str]:
    """The tags, classes and ids of the element that is styled."""
    return compounds(selector)[-1].names


def all_names(selector: str) -> set[str]:
    """The tags, classes and ids in the whole selector."""
    return {name for part in compounds(selector) for name in part.names}


def without_negations(selector: str) -> str:
    return re.sub(r":not\((?:[^()]|\([^()]*+\))*+\)", "", selector)


def surroundings(selector: str) -> Iterator[str]:
    """The selectors of what lies behind an element: `.card a:hover` gives `.card a`, `.card`."""
    at_rest = re.sub(STATES, "", without_negations(selector)).partition("::")[0]
    yield at_rest
    for gap in reversed(list(re.finditer(r"[\s>+~]+", at_rest))):
        if gap[0].strip(" >") or not gap.start():  # a sibling does not lie behind it
            return
        yield at_rest[: gap.start()]


def is_in_state(selector: str) -> bool:
    return bool(re.search(STATES, without_negations(selector)))


def is_pseudo_element(selector: str) -> bool:
    return bool(re.search(PSEUDO_ELEMENTS, selector))


def is_root(selector: str) -> bool:
    return selector in ROOTS


def specificity(selector: str) -> tuple[int, ...]:
    kinds = [name[0] for part in compounds(selector) for name in part.names]
    return kinds.count("#"), kinds.count("."), sum(map(str.isalpha, kinds))


def reaches(selector: str, element: Element) -> bool | None:
    """Whether it matches the element. None if that depends on a position, sibling or attribute."""
    parts = compounds(selector)
    is_exact = all(part.is_exact for part in parts)
    candidates = [element]
    for part in reversed(parts):
        hits = [found for found in candidates if part.names <= found.names]
        if not hits:
            return False
        if part.combinator in ("+", "~"):
            return None
        if part.combinator == ">":
            candidates = [hit.parent for hit in hits if hit.parent]
        else:
            candidates = list(hits[0].lineage())[1:]
    return is_exact or None
