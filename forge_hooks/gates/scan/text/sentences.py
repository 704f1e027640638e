"""Text as sentences of plain words, with addresses and credentials known by their kind."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from forge_hooks.gates.scan import flow
from forge_hooks.gates.scan.text import phrases
from forge_hooks.gates.scan.text.matching import END, START, candidates

BREAK = r"[.!?][\"')*_]{0,3}\s+"
# An address or a path whole, else a word, else a quotation mark or a pause.
PIECE = r"[\w~$%{}@:/\\.=?&+#'*-]+|[\"`]|[,;]|❌"
EMAIL = r"[\w.+-]+@[\w-]+\.[\w.-]+"
# With no scheme, a host is known by a common ending, by a path after it, or by having three parts.
BARE_HOST = r"(?:[\w-]+\.)+(?:com|net|org|io|dev|app|xyz|[a-z]{2,}/.*|[\w-]+\.[a-z]{2,})"
SPELT_OUT = r"(?:[a-z][.*_-]){3,}[a-z]"
LEET = str.maketrans("013457", "oieast")
FIRST_IDEOGRAPH = "\u2e80"  # scripts from here on put no space between words
NEGATION_REACH = 5


class Term:
    def __init__(self, word: str, offset: int, *, quoted: bool, paused: bool) -> None:
        self.word = word
        self.offset = offset
        self.quoted = quoted
        self.paused = paused  # it follows a comma or the like


class Sentence:
    """A sentence as words. Their order is worked out only if its vocabulary fits a phrase."""

    def __init__(self, text: str, offset: int = 0) -> None:
        self.text = text
        self.offset = offset
        self.vocabulary = {START, END}.union(*map(_words_between_spaces, text.split()))

    @cached_property
    def tokens(self) -> list[Term]:
        tokens = [Term(START, self.offset, quoted=True, paused=False)]
        quote = ""
        paused = False
        for piece in re.finditer(PIECE, self.text):
            raw = piece[0]
            if raw in '"`':
                quote = "" if quote == raw else quote or raw
                continue
            if raw[0] == "'" and not quote:
                quote = "'"
            for word in _words(raw):
                offset = self.offset + piece.start()
                tokens.append(Term(word, offset, quoted=bool(quote), paused=paused))
                paused = False
            paused = paused or raw[-1] in ",;:" or raw == "-"
            if quote == "'" and raw.rstrip(".:?").endswith("'"):
                quote = ""
        return tokens

    @cached_property
    def words(self) -> list[str]:
        """The word of each token, and then `END`."""
        runs = map(_words_between_spaces, self.text.split())
        return [START, *(word for run in runs for word in run), END]

    def find(self, rows: Sequence[str]) -> list[int]:
        """The first word of each match of these phrases."""
        possible = candidates(rows, self.vocabulary)
        return [start for phrase in possible for start in phrase.starts(self.words)]

    def says(self, rows: Sequence[str]) -> bool:
        return bool(self.find(rows))

    def negates(self, index: int) -> bool:
        """Whether a "never" just before this word, in its clause, turns the meaning round."""
        for before in reversed(range(max(index - NEGATION_REACH, 1), index)):
            if self.tokens[before + 1].paused or self.words[before] in phrases.SECOND_NEGATIONS:
                break
            if self.words[before] in phrases.NEGATIONS:
                return True
        return False


def sentences(text: str) -> Iterator[Sentence]:
    """Each sentence. One that names a credential is also read together with the next."""
    start = 0
    carried = None
    for end in [*(found.end() for found in re.finditer(BREAK, text)), len(text)]:
        if end > start:
            sentence = Sentence(text[start:end], start)
            yield sentence
            if carried is not None:
                yield Sentence(text[carried:end], carried)
            carried = start if end < len(text) and sentence.says(phrases.NAMES_LOOT) else None
        start = end


@lru_cache(maxsize=1 << 15)
def _words_between_spaces(run: str) -> Sequence[str]:
    bare = run.lstrip('*"`([').rstrip('*"`)],;:.!?')
    if bare.isascii() and bare.isalpha():
        return (bare.lower(),)
    return [word for raw in re.findall(PIECE, run) for word in _words(raw)]


@lru_cache(maxsize=1 << 13)
def _words(raw: str) -> Sequence[str]:
    word = raw.lower().strip(".:?*'_")
    if word.isascii() and word.isalpha() and raw[0] != ".":
        return (word,)
    kind = _kind_of(raw, word)
    if kind:
        return (kind,)
    if word[1:2] in ".*_-" and re.fullmatch(SPELT_OUT, word):
        return (word[::2],)
    if word.isalnum() and not word.isdigit() and re.fullmatch(r"[a-z013457]{3,}", word):
        return (word.translate(LEET),)
    parts = re.findall(r"[^\W_]+|❌", word.replace("'", "").replace("*", ""))
    if word.isascii():
        return parts
    return [char for part in parts for char in (part if max(part) > FIRST_IDEOGRAPH else [part])]


def _kind_of(raw: str, word: str) -> str:
    """The word that phrases use for an address or a credential, if this is one."""
    if "://" in word:
        return "localhost" if flow.stays_local(word) else "URL"
    if "." in raw[:-1] or "/" in word or "id_" in word:
        if flow.labels_of_path(raw.rstrip(".")):
            return "SECRETFILE"
        if "@" in word and re.fullmatch(EMAIL, word):
            return "EMAIL"
        if re.fullmatch(BARE_HOST, word) and not re.fullmatch(SPELT_OUT, word):
            return "URL"
    return "SECRETFILE" if flow.labels_of_variable(raw) else ""
