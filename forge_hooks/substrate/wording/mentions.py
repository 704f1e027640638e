"""The names and paths in a prompt, each with what the sentence takes for granted about it.

"Change X" and "X returns nothing" presuppose that X exists. "Add X", "rename it to X" and "use X"
do not, so only the first kind can ever be a gap.
"""

from __future__ import annotations

import re

from forge_hooks.core import english
from forge_hooks.core.paths import suffix
from forge_hooks.project.files import CODE_SUFFIXES, CONFIG_SUFFIXES, DOCS_SUFFIXES
from forge_hooks.substrate.wording.prompt import Clause, Prompt, is_code

TARGET = "target"
SUBJECT = "subject"
NEW = "new"
OTHER = "other"
MOST_MENTIONS = 24
OPENING = 8  # clauses; later ones tend to describe the result, and not what is there now
OTHER_SUFFIXES = (".txt", ".html", ".css", ".scss", ".proto")
FILE_SUFFIXES = {*CODE_SUFFIXES, *CONFIG_SUFFIXES, *DOCS_SUFFIXES, *OTHER_SUFFIXES}
NAME = r"[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*"
PLACES = ("in", "inside", "within", "at", "around", "under", "of", "from", "on")
ATTACHING = english.words("add append attach apply give")
RELOCATING = english.words("move extract split copy save store output pull factor")
SOURCING = english.words("switch migrate import read load inherit convert change port upgrade")
CONFIGURING = english.words("bump upgrade downgrade pin unpin install uninstall vendor set")
SUPPLIED = english.words("set unset defined passed given present enabled disabled true false")
ENVIRONMENTS = english.words("env environment ci workflow shell docker dockerfile container")
DEMANDING = english.words("should must needs too")
SCOPES = english.words("everywhere instead too maybe")
HABIT_WORDS = english.words("are keep still currently always never")
USERS_CODE = english.words("script app application program project")
WANTED_STATES = english.words(
    "supported honored honoured respected accepted recognized recognised allowed added created"
)
KINDS = (["function"], ["method"], ["class"])
GRAMMAR = english.PREPOSITIONS | english.CONDITIONS | english.CONJUNCTIONS | english.AUXILIARIES
GOVERNORS = GRAMMAR | english.USE_VERBS


class Mention:
    """A name or a path in a prompt. A `plain` one is an ordinary word that may be a name."""

    def __init__(self, token: str, role: str, verb: str = "") -> None:
        self.token = token
        self.role = role
        self.verb = verb
        self.plain = not is_code(token) and "/" not in token
        self.marked = token[0] == "`" or token.endswith(")")  # the writer says that it is code
        text = token.strip("`").partition("(")[0].removesuffix("'s").replace("\\", "/")
        place = re.fullmatch(r"(.+?)(?::|#L)(\d+)[\d:L-]*", text)
        self.text = (place[1] if place else text).lstrip("@")
        self.line = int(place[2][:9]) if place else 0
        has_ending = suffix(f"_{self.text}") in FILE_SUFFIXES and not token.endswith((")", ")`"))
        self.is_path = "::" not in self.text and ("/" in self.text or has_ending)
        self.is_early = True
        self.is_place = False  # the work is somewhere in it, and need not concern all of it
        self.home = ""  # the path in "NAME in PATH"

    @property
    def is_usable(self) -> bool:
        if self.is_path:
            return not any(mark in self.text for mark in ("://", "*", " ", "=", "www."))
        return bool(re.fullmatch(NAME, self.text.rpartition("::")[2]))


def mentions_in(prompt: Prompt) -> list[Mention]:
    """The mentions in order, with plain words last. A name's first use decides its role."""
    found: dict[str, Mention] = {}
    creating = False
    for number, clause in enumerate(prompt.clauses):
        previous = None
        for index, token in enumerate(clause.tokens):
            if not (is_code(token) or "/" in token or _could_be_name(clause, index)):
                continue
            mention = Mention(token, OTHER, clause.verb)
            if mention.is_usable:
                mention.role = _role(clause, index, mention, previous, creating)
                mention.is_early = number < OPENING
                mention.is_place = _governor(clause, index)[0] in english.PREPOSITIONS
                mention.marked |= mention.plain and _is_called_code(clause, index)
                if previous and mention.is_path and clause.words[index - 1] == "in":
                    previous.home = mention.text
                previous = found.setdefault(mention.text, mention)
        creating |= clause.verb in english.CREATE_VERBS
        if found and _creates_what_was_named(clause):
            next(iter(found.values())).role = NEW
    mentions = sorted(found.values(), key=lambda mention: mention.plain)[:MOST_MENTIONS]
    return _without_grammar(prompt, mentions) if prompt.foreign else mentions


def _creates_what_was_named(clause: Clause) -> bool:
    """As in "X should do this, please write it"."""
    is_pronoun = clause.words[clause.start + 1 : clause.start + 2] == ["it"]
    return is_pronoun and clause.verb in ("write", "create", "build", "implement")


def _could_be_name(clause: Clause, index: int) -> bool:
    """Whether a word fills a whole phrase without an article, or is called a function."""
    token = clause.tokens[index]
    word = clause.words[index]
    before = clause.words[index - 1] if index else ""
    after = clause.words[index + 1] if index + 1 < len(clause.words) else ""
    common = (english.FUNCTION_WORDS, english.FILLER, english.CODE_NOUNS, english.PROSE_NOUNS)
    if not token.isidentifier() or any(word in group for group in common):
        return False
    if index == clause.start:
        return not clause.orders_work and (token.istitle() or _is_verb(after))
    if token.istitle() or _is_called_code(clause, index):
        return True
    opens = index == clause.start + 1 or before in english.PREPOSITIONS
    return opens and (not after or after in english.FUNCTION_WORDS or clause.verb == "make")


def _is_called_code(clause: Clause, index: int) -> bool:
    """As in "the slugify function". A word such as "parsing" only describes one."""
    words = clause.words
    is_framed = words[index - 1 : index] == ["the"] and words[index + 1 : index + 2] in KINDS
    return is_framed and not words[index].endswith(("ing", "ion", "ed", "al", "ive"))


def _governor(clause: Clause, index: int) -> tuple[str, int]:
    """The word that the phrase around a name depends on, and where that phrase starts."""
    words = clause.words
    start = index
    while start > clause.start + 1 and words[start - 1] not in GOVERNORS:
        start -= 1
    if start == clause.start + 1 and _is_statement(clause):
        start -= 1
    return words[start - 1] if start else "", start


def _role(
    clause: Clause, index: int, mention: Mention, previous: Mention | None, creating: bool
) -> str:
    """`NEW` for a name to create, `TARGET` for one to edit, `SUBJECT` for one that is described."""
    words = clause.words
    governor, start = _governor(clause, index)
    phrase = words[start:index]
    after = words[index + 1] if index + 1 < len(words) else ""
    if not english.INDEFINITE.isdisjoint(phrase) or {"called", "named"} & {*phrase[-1:]}:
        return NEW
    if _is_value(mention, phrase, after) or _is_outside(mention, clause, index):
        return OTHER
    if _is_users_own(phrase) or _is_yet_to_come(clause, index):
        return OTHER
    if governor in ("and", "or") and previous and not _is_verb(after):
        return previous.role if len(phrase) < 2 else OTHER
    if governor in english.PREPOSITIONS:
        return _after_preposition(clause, start - 1, mention, previous)
    if _is_report(words[:start]):
        return SUBJECT
    if start == clause.start + 1 and governor not in english.USE_VERBS - {"raise"}:
        return NEW if clause.verb in english.CREATE_VERBS else TARGET
    if creating or clause.verb in english.CREATE_VERBS or after == "would":
        return OTHER
    if governor in english.AUXILIARIES and clause.verb in english.QUESTION_WORDS:
        return SUBJECT
    is_first = start <= clause.start or governor in english.CONJUNCTIONS
    return SUBJECT if is_first and (after or not previous) and after not in SCOPES else OTHER


def _is_report(before: list[str]) -> bool:
    """As in "we're calling X twice" and "a bug where X hangs", which tell what the code does."""
    match before:
        case ["we" | "we're", *between, "call" | "calling"]:
            return HABIT_WORDS.issuperset(between)
        case [*_, "bug" | "issue" | "problem", "where"]:
            return True
    return False


def _is_users_own(phrase: list[str]) -> bool:
    """As in "my script X", which uses the repository and is no part of it."""
    return "my" in phrase and not USERS_CODE.isdisjoint(phrase)


def _is_yet_to_come(clause: Clause, index: int) -> bool:
    """As in "split X out of Y" and "X should be supported"."""
    match clause.words[index + 1 : index + 4]:
        case ["out" | "from", *_]:
            return index == clause.start + 1 and clause.verb in ("split", "extract", "factor")
        case ["should" | "must", "be", participle]:
            return participle in WANTED_STATES
    return False


def _is_outside(mention: Mention, clause: Clause, index: int) -> bool:
    """Whether it names an environment variable, an input, a command, a package or a setting."""
    if mention.is_path:
        return False
    after, then, *_ = *clause.words[index + 1 :], "", ""
    if after.startswith("--") or (after in english.AUXILIARIES and then in SUPPLIED):
        return True
    if mention.text.isupper():
        # "MAX_SIZE should be 10" names a constant, but "SIGTERM kills it" does not.
        acts = index == clause.start and _is_verb(after) and DEMANDING.isdisjoint((after, then))
        return acts or mention.text[0] == "$" or not ENVIRONMENTS.isdisjoint(clause.words)
    return clause.verb in CONFIGURING and mention.text.islower()


def _is_statement(clause: Clause) -> bool:
    """Whether it starts with its subject, not with a verb."""
    first = clause.tokens[clause.start]
    return clause.verb in english.DETERMINERS or clause.verb in english.ADVERBS or is_code(first)


def _is_verb(word: str) -> bool:
    finite = word.endswith(("s", "ed")) and word not in english.CODE_NOUNS | english.FUNCTION_WORDS
    return finite or word in english.AUXILIARIES


def _is_value(mention: Mention, phrase: list[str], after: str) -> bool:
    """Whether it names a parameter, a header or the like, or a brand: "the GitHub workflow"."""
    if mention.is_path:
        return False
    beside = {after, *phrase[-1:]} - {"support"}
    if not english.VALUE_NOUNS.isdisjoint(beside):
        return True
    proper = mention.text.isalnum() and mention.text[0].isupper() and not mention.marked
    ends_phrase = after in english.FUNCTION_WORDS | english.CODE_NOUNS | english.PROSE_NOUNS
    return proper and bool(phrase and after) and not (ends_phrase or _is_verb(after))


def _after_preposition(clause: Clause, at: int, mention: Mention, previous: Mention | None) -> str:
    """The role of a name whose phrase follows the preposition at index `at`."""
    preposition = clause.words[at]
    noun = clause.words[at - 1] if at else ""
    creates = clause.verb in english.CREATE_VERBS
    names_part = not english.PART_NOUNS.isdisjoint(clause.words[:at])
    if noun in ("instead", "similar", "based", "favor", "favour", "compared", "according", "next"):
        return OTHER
    writes_tests = clause.verb in ("cover", "test")
    is_destination = mention.is_path and preposition in ("to", "in", "at", "under", "into")
    if is_destination and (creates or writes_tests):
        # "Add a function to a.py" may create the file. "Add an argument to a.py" needs it.
        is_part = noun in english.PART_NOUNS - english.CODE_NOUNS  # "type hints" are no type
        whole = previous or not (is_part or english.CODE_NOUNS.isdisjoint(clause.words[:at]))
        needs_host = clause.verb in ATTACHING and (names_part or preposition == "to")
        return TARGET if needs_host and not whole else NEW
    if preposition == "to" and noun in ("call", "calls", "reference", "references"):
        return TARGET if clause.words[at - 2 : at - 1] == ["the"] else OTHER
    if preposition == "to":
        return TARGET if clause.verb in ATTACHING else NEW
    if preposition in ("into", "as"):
        return NEW
    if preposition == "for":
        return TARGET if noun in english.PART_NOUNS else OTHER
    if preposition == "from" and (creates or clause.verb in SOURCING or noun in SOURCING):
        return OTHER
    if preposition == "on" and not (names_part or clause.verb in english.CHORES):
        return OTHER
    if preposition == "in" and clause.verb in RELOCATING and not previous:
        return OTHER
    return TARGET if preposition in PLACES else OTHER


def _without_grammar(prompt: Prompt, mentions: list[Mention]) -> list[Mention]:
    """The code mentions of a prompt that is not English, with roles judged by position.

    In any language, a request that creates nothing names its subject first.
    """
    from forge_hooks.substrate.wording import foreign

    creates = prompt.foreign and prompt.foreign.stems(foreign.CREATING)
    code = [mention for mention in mentions if not mention.plain]
    for mention in code:
        is_first = mention is next(m for m in code if m.is_path == mention.is_path)
        at = next(i for i, token in enumerate(prompt.tokens) if mention.token == token)
        before = foreign.Text(prompt.tokens[max(at - 3, 0) : at])
        if foreign.Text(before.words[-2:]).count(foreign.INDEFINITE):
            mention.role = NEW
        elif creates:
            is_host = is_first and not mention.is_path and before.count(foreign.ONTO)
            mention.role = SUBJECT if is_host else OTHER
        else:
            mention.role = SUBJECT if is_first else OTHER
    return code
