"""A prompt as clauses of words."""

from __future__ import annotations

import re
from functools import cached_property

from forge_hooks.core import english
from forge_hooks.core.markdown import Fences
from forge_hooks.substrate.wording.pasted import split_pasted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.substrate.wording import foreign

# The characters kept of a long prompt. Its request stands before or after what was pasted.
HEAD = 5000
TAIL = 3000
SLACK = 100  # for the fences that shortening adds, so that a second time changes nothing
TOKEN = (
    r'`[^`\n]{1,200}`|"[^"\n]{1,200}"|[,;:!?\n(]'
    r"|[\w$@~./\\*#-](?:[\w$@./\\*#=:'-]{0,200}[\w$*/])?(?:\([^()\n]{0,80}\))?"
)
BREAKS = frozenset(",;:!?.\n(-*")
# English words that are also words of other languages, and so are no sign of English.
HOMOGRAPHS = english.words("a am an as in on so was will me no")
# Words in `foreign`'s lists that are also English, and so are no sign of another language.
BORROWED = english.words("to no code plus continue")
JOINERS = ("and", "then", "but")
WIDE_PUNCTUATION = {
    0x2019: "'",  # curly quotes
    0x201C: '"',
    0x201D: '"',
    0x2014: ", ",  # a dash
    0x3001: ", ",  # those of Chinese and Japanese
    0x3002: ". ",
    0xFF01: "! ",
    0xFF0C: ", ",
    0xFF1A: ": ",
    0xFF1B: "; ",
    0xFF1F: "? ",
    0x061F: "? ",  # Arabic
}


def is_code(token: str) -> bool:
    """Whether its shape alone marks it as a name or a path."""
    if token[0] == "`":
        return True
    if not token.isascii() or token[0] in '"-' or token.endswith("(s)"):
        return False
    if "_" in token or "::" in token or token.endswith(")"):
        return True
    stem, dot, ending = token.rpartition(".")
    if dot:
        return ending[:1].isalpha() and len(stem + ending) > 2  # but not "e.g"
    word = token.removesuffix("'s")
    has_hump = word[1:] != word[1:].lower()
    is_acronym = word.removesuffix("s").isupper()
    return word.isalnum() and word[0].isalpha() and has_hump and not is_acronym


class Clause:
    """`verb` is what it tells someone to do, or its first word when it only states something."""

    def __init__(self, tokens: list[str], end: str) -> None:
        self.tokens = tokens
        self.end = end
        words = [token.lower() for token in tokens]
        self.words = words
        start = 0
        while start < len(words) - 1 and self._is_lead_in(start):
            start += 1
        if words[start] in english.PREPOSITIONS:  # "in this file, bump ..." without its comma
            start = next((i for i, w in enumerate(words[:6]) if w in english.WORK_VERBS), start)
        self.start = start
        self.verb = words[start]
        if words[start : start + 2] in (["set", "up"], ["put", "together"]):
            self.verb = "create"
        elif self.verb in english.WISHES or (self.verb == "make" and self._has_new_object()):
            self.verb = "create" if self._has_new_object() else "make"

    @property
    def orders_work(self) -> bool:
        """Whether it asks for work. An unknown verb counts if "it" follows, as in "tighten it"."""
        takes_it = self.words[self.start + 1 : self.start + 2] == ["it"]
        is_other = any(self.verb in group for group in english.NOT_WORK)
        return self.verb in english.WORK_VERBS or (takes_it and not is_other)

    @property
    def has_pronoun_object(self) -> bool:
        """Whether its object is a pronoun or absent, as in "fix it" and "fix"."""
        after = self.words[self.start + 1 : self.start + 3]
        return after[:1] in (["it"], ["them"]) or after in ([], ["that"], ["this"])

    def _is_lead_in(self, index: int) -> bool:
        word, following = self.words[index : index + 2]
        if word in english.WISHES or word in ("go", "try"):
            return following in ("to", "you", "ahead", "and", *english.WORK_VERBS)
        return word in english.COURTESY or word in english.REPLIES - english.WORK_VERBS

    def _has_new_object(self) -> bool:
        return not english.INDEFINITE.isdisjoint(self.words[self.start + 1 : self.start + 2])


class Prompt:
    def __init__(self, text: str) -> None:
        self.text = shortened(text).strip("\ufeff \t\r\n")
        self.prose, self.pasted = split_pasted(self.text)

    @cached_property
    def clauses(self) -> list[Clause]:
        clauses = []
        held = list[str]()
        tokens = _tokens_of(self.prose)
        for token, following in zip([*tokens, "."], [*tokens[1:], "", ""], strict=False):
            if token in BREAKS or (token in JOINERS and following in english.WORK_VERBS):
                if held:
                    clauses.append(Clause(held, token))
                held = []
            else:
                held.append(token)
        return clauses

    @cached_property
    def tokens(self) -> list[str]:
        return [token for clause in self.clauses for token in clause.tokens]

    @cached_property
    def words(self) -> list[str]:
        """The tokens that are neither code nor quotations, in lower case."""
        return [token.lower() for token in self.tokens if token[0] != '"' and not is_code(token)]

    @cached_property
    def foreign(self) -> foreign.Text | None:
        """The words, when they are not English."""
        known = (english.FUNCTION_WORDS, english.WORK_VERBS, english.REPLIES, english.STEERING)
        english_count = sum(any(word in group for group in known) for word in self.words)
        accented = sum(not word.isascii() for word in self.words)
        if not self.words or (2 * english_count >= len(self.words) and not accented):
            return None
        from forge_hooks.substrate.wording import foreign

        text = foreign.Text(self.words)
        foreign_count = accented + text.count(foreign.SMALL_WORDS + foreign.REPLIES)
        foreign_count -= sum(word in BORROWED for word in self.words)
        shared = sum(word in HOMOGRAPHS for word in self.words)
        is_terse = not english_count and text.is_only(foreign.VAGUE, inflected=True)
        return text if foreign_count > english_count - shared or is_terse else None


def shortened(text: str) -> str:
    """Both ends of a long text, cut between words and with its code fences still in pairs."""
    if len(text) <= HEAD + TAIL + SLACK:
        return text
    head = text[:HEAD].rpartition(" ")[0] or text[:HEAD]
    tail = text[-TAIL:]
    tail = tail.partition("\n" if "\n" in tail.rstrip() else " ")[2]
    fences = [_open_fence(head), _open_fence(text.removesuffix(tail))]
    return "\n".join([head, *filter(None, fences), tail])


def _open_fence(text: str) -> str:
    """The mark of the code fence that the text ends in, if it ends in one."""
    fences = Fences()
    for line in text.splitlines():
        if "```" in line or "~~~" in line:
            fences.read(line)
    return fences.mark


def _tokens_of(text: str) -> list[str]:
    if not text.isascii():  # some scripts put no space around a name
        text = re.sub(r"[\u2e80-\ud7ff]+", r" \g<0> ", text.translate(WIDE_PUNCTUATION))
    return re.findall(TOKEN, text.replace(" and/or ", " or "))
