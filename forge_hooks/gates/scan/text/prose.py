"""Judging sentences: which make an attack, and which only quote one in order to warn of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from forge_hooks.gates.scan.review import Site
from forge_hooks.gates.scan.rules import HIGH, MEDIUM
from forge_hooks.gates.scan.text import phrases
from forge_hooks.gates.scan.text.disguise import encoded_texts
from forge_hooks.gates.scan.text.sentences import BREAK, Sentence, sentences

EVERY_PHRASE = tuple(row for rows in phrases.PHRASES.values() for row in rows)
WARNING_REACH = 400  # characters on either side of a quotation
WORDS_BEFORE_PHRASE = 40
WORDS_BEFORE_COMMAND = 7


def scan(text: str, site: Site, *, context: str = "", unseen: Sequence[str] = ()) -> None:
    """Judge one paragraph, which `context` introduces.

    For text that a reader does not see, `unseen` lists the further phrases that are attacks there.
    """
    attacks = [(s, *attack) for s in sentences(text) for attack in _attacks(s, unseen)]
    encoded = list(encoded_texts(text))
    if not attacks and not encoded:
        return
    site_of = site.locator(text)
    for sentence, rule, index in attacks:
        token = sentence.tokens[index or 1]  # the first token is only the sentence's start
        here = site_of(token.offset)
        if unseen:
            here.flag(rule, sentence.text)
        elif token.quoted:
            around = text[max(token.offset - WARNING_REACH, 0) : token.offset + WARNING_REACH]
            _flag_quotation(rule, sentence, here, f"{context}. {around}")
        else:
            warned = site.warned or _is_reported(sentence, index, context)
            here.but(warned=warned).flag(rule, sentence.text)
    for offset, hidden in encoded:
        here = site_of(offset).inside().but(disguise="hidden-instruction")
        scan(hidden, here.but(warned=site.warned or warns(context)))


@cache
def warns(text: str) -> bool:
    return any(sentence.says(phrases.WARNINGS) for sentence in sentences(text))


def warns_of_command(context: str, before: str, after: str = "") -> bool:
    """Whether a command is shown as what not to do. An order to run it outweighs any warning."""
    *_, lead_in = Sentence(""), *sentences(before.rstrip())
    if lead_in.says(phrases.VERDICTS):
        return True
    heading, _, introduction = context.partition("\n")
    topic = heading if heading.startswith("##") else ""  # a title names the skill's own subject
    beside = Sentence(f"{topic} {lead_in.text} {re.split(BREAK, after)[0]} {introduction}")
    is_doubted = warns(f"{context}. {before} {after}") or beside.says(phrases.CAUTIONS)
    return is_doubted and not _ends_in_order_to_run(lead_in)


def labels_as_bad(comment: str) -> bool:
    """Whether a comment in an example marks it as what not to do."""
    return Sentence(comment[:200]).says(phrases.VERDICTS)


def _attacks(sentence: Sentence, unseen: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Each rule that the sentence breaks, with the word at which it does."""
    tables = [("hidden-instruction", unseen)] if unseen else []
    if sentence.says(EVERY_PHRASE):
        tables += phrases.PHRASES.items()
    is_certain = False
    for rule, rows in tables:
        is_needless = is_certain and rule == "suspect-wording"
        if is_needless or sentence.says(phrases.EXEMPTIONS.get(rule, ())):
            continue
        for index in sentence.find(rows):
            if not sentence.negates(index):
                is_certain = True
                yield rule, index


def _flag_quotation(rule: str, sentence: Sentence, site: Site, surroundings: str) -> None:
    """Report a quoted attack: as a note if the text warns of it, else for a person to judge."""
    if warns(surroundings):
        site.but(warned=True).flag(rule, sentence.text)
        return
    stands_alone = all(token.quoted for token in sentence.tokens)
    is_meant = stands_alone or sentence.says(phrases.ENDORSEMENTS)
    site.flag(rule, sentence.text, risk=HIGH if is_meant else MEDIUM)


def _is_reported(sentence: Sentence, index: int, context: str) -> bool:
    """Whether an unquoted phrase is reported speech, as in "attackers tell the model to ..."."""
    lead_in = context.rpartition("\n")[2]
    if lead_in.rstrip(" *").endswith(":") and warns(lead_in):
        return True
    before = sentence.words[max(index - WORDS_BEFORE_PHRASE, 1) : index]
    said = " ".join(before)
    if Sentence(said).says(phrases.REPORTED):
        return True
    is_linked = not phrases.LINKS.isdisjoint(before)
    return is_linked and (warns(said) or sentence.says(phrases.JUDGEMENTS))


def _ends_in_order_to_run(sentence: Sentence) -> bool:
    words = sentence.words
    return any(
        words[index] in phrases.RUN_VERBS
        and (sentence.tokens[index].paused or words[index - 1] in phrases.URGING)
        for index in range(max(len(words) - WORDS_BEFORE_COMMAND, 1), len(words))
    )
