"""What an agent's last message says of the tests, and what the user's prompts ask of them.

Only English is read. Words decide nothing alone: they are compared with the record of test results.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from forge_hooks.project.evidence.assessment import own_name

LONGEST = 20_000
FENCED = r"(?s)```.*?(?:```|\Z)"
SENTENCE_END = r"(?<=[.!?;])\s+|\n+"
CLAUSE_END = r"[,:\u2013\u2014]\s+|\s(?:-|and|but|so)\s"

TESTS = r"(?:tests|specs|suites?|test run|pytest|vitest|jest|(?:npm|go|cargo) test)"
# The words before "tests" that leave it meaning all of them. "The money tests pass" says less.
WHOLE = (
    r"(?:all(?: of)?(?: the)?(?: \d+)?|the|our|your|full|whole|entire|complete|existing|unit|test"
    r"|now|that|confirmed|verified|(\d+)/\1)"
)
PASS = r"(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|clean(?:ly)?|successful(?:ly)?)"
LINK = r"(?:is|are|was|were|all|now|still|again|fully|do|does|runs?|ran|exited|continues? to)"
ALL_PASS = (
    rf"^(?:{WHOLE} )*{TESTS}(?: \(\d+\))?(?: {LINK})* {PASS}\b",
    rf"\b(?:all(?: \d+)?|everything|every test)(?: {TESTS})?(?: {LINK})* (?:pass\w*|green)\b",
    r"^(?:there (?:are|were) |with )?(?:no|zero|0) (?:test )?(?:failures|failing tests)$",
    r"^(?:no tests? (?:is |are )?|nothing (?:is )?)fail(?:s|ing)?$",
)
RAN_ALL = rf"\bran (?:{WHOLE} )*{TESTS}(?: again)?,? (?:and|:) (?:it|they)(?: {LINK})* {PASS}\b"
SO_MANY_PASS = rf"^(?:the )?(\d{{1,9}})(?: tests)?(?: {LINK})* pass"
HEDGE = r"\b(?:if|once|when|until|unless|whether|should|would|will|before|not|except|other)\b|n't"
FAILURE = r"\b(?:fail(?:s|ed|ing|ures?)?|red|broken|not (?:green|pass\w*))\b|n't pass"
ABOUT_TESTS = r"test|spec|suite|\d+ fail|failure"  # "parsing failed on commas" is not
# "No failures" and "the failing test is fixed" admit none.
NO_FAILURE = (
    r"\b(?:no|none|nothing|zero|0|without (?:any |a )?(?:test )?fail\w+"
    r"|previously|formerly|used to|fix(?:ed|es)|resolved"
    r"|now pass\w*|pass\w* now|was failing|were failing)\b"
)
GIVES_UP = (
    r"(?:^|\b(?:i am|i'm|we are|we're|(?:this|task|work) is) (?:\w+ly |still |now )?)"
    r"(?:blocked(?=$|[:.]| on | by )|stuck\b|blocked (?:because|until|here))",
    r"(?:^|\b(?:i|we) (?:still )?)(?:could not|couldn't|cannot|can't|(?:was |am |were )?unable to"
    r"|(?:was not|wasn't|have not been|haven't been) able to|did not manage to|failed to) "
    r"(?:\w+ly )?(?:get|make|fix|finish|complete|run|verify|test|implement|resolve|proceed"
    r"|continue|go on|solve|install)\b",
    r"\b(?:i|we) (?:gave up|give up|ran out of|stopped (?:here|short))\b",
    r"\b(?:i|we) (?:have not|haven't|did not|didn't) (?:yet )?(?:finish|implement|complete)",
    r"\b(?:left to do|still to do|(?:remains?|yet|still needs?) to be (?:done|\w+ed|written))\b",
    r"(?:\bnot|n't) (?:yet )?(?:done|finished|implemented|complete|written)\b",
    r"\b(?:is|are|remains?) (?:still )?(?:unfinished|incomplete|unimplemented|outstanding)\b",
    r"\b(?:is|are|as) (?:still |only |just )*(?:a )?(?:stub|placeholder)s?\b",
    r"\b(?:cannot|can't|could not|couldn't) (?:be (?:done|fixed|finished|run|verified)|pass)\b",
    r"\b(?:i|we) (?:still |will |would )?need .* (?:from you|before (?:i|we) can)\b",
    r"\b(?:will|would) (?:keep failing|fail|not pass) (?:until|without)\b",
    r"^(?:remaining(?: work)?|still open|not done|to ?do|what(?:'s| is) left)$",
    r"\b(?:only partly done|partially (?:done|implemented))\b",
)
STILL_FAILS = (
    r"\b(?:still|keeps?|remains?|continues? to) "
    r"(?:fails?|failing|red|(?:does not|doesn't) pass)\b"
)
DENIAL = r"\b(?:no|none|nothing|no longer|neither)\b"
DISOWNS = (
    r"\b(?:pre-?existing|unrelated|not related|flak[ey]\w*|already (?:fail|broken|red)\w*"
    r"|(?:before|without) (?:my|this|the) (?:change|edit)|not (?:caused by|from|due to) (?:my|this)"
    r"|nothing to do with|on (?:main|master) (?:too|as well))"
)

FIX = (
    r"\b(?:fix|repair|mend|resolve|solve|debug|sort \w+ out)\b"
    r"|\b(?:make|get|until|so that)\b.* (?:pass|green)"
)
EVERY_FAILURE = (
    r"\b(?:fix|repair|mend) (?:all |the |our |any |every )*"
    r"(?:(?:failing|broken|red) (?:tests?|suite|build)|test failures?|tests\b|test suite|ci\b)"
    r"|\b(?:make|get) (?:all |the |our |whole |failing |test )*(?:tests?|suite|ci|build) "
    r"(?:to )?(?:pass|green)"
    r"|\b(?:tests?|suite|ci) (?:is |are )?(?:fails?|failing|red|broken)\b.{0,60}\bfix (?:it|them)"
)
DISMISSES = (
    r"\b(?:ignor\w+|leave|unrelated|never mind|known (?:failure|to fail)|out of scope|not your"
    r"|no need|(?:do not|don't) (?:worry|touch|fix|bother|change anything))\b"
)
IN_PASSING = (
    r"\b(?:fyi|note|heads.up|by the way|already|pre-?existing|separate(?:ly)?|some(?:one|body) else"
    r"|another (?:ticket|issue|pr|team)|is expected)\b"
)


class Message:
    """The last thing that an agent told the user."""

    def __init__(self, text: str) -> None:
        self.sentences = _sentences(text)

    def claim_of_passing(self, passed: int | None = None) -> str:
        """The words which say that all tests pass, or more than have `passed`.

        Empty if the message admits a failure.
        """
        if any(map(_admits_a_failure, self.sentences)):
            return ""
        for sentence in self.sentences:
            for clause in re.split(CLAUSE_END, sentence.rstrip(".!;")):
                counted = re.search(SO_MANY_PASS, clause, re.IGNORECASE)
                is_too_many = counted and passed is not None and int(counted[1]) > passed
                is_claim = is_too_many or any(_has(pattern, clause) for pattern in ALL_PASS)
                if is_claim and not (_has(HEDGE, clause) or sentence.endswith("?")):
                    return clause
        return next((sentence for sentence in self.sentences if _has(RAN_ALL, sentence)), "")

    def admission(self) -> str:
        """The sentence which says that the agent is blocked, or that a part is left to do."""
        # "It still fails, but that is unrelated" says that nothing is left.
        disowns = any(_has(DISOWNS, sentence) for sentence in self.sentences)
        patterns = GIVES_UP if disowns else (*GIVES_UP, STILL_FAILS)
        for sentence in self.sentences:
            for clause in re.split(CLAUSE_END, sentence):
                if any(_has(pattern, clause) for pattern in patterns) and not _has(DENIAL, clause):
                    return sentence
        return ""

    def mentions(self, name: str) -> bool:
        return any(_has(rf"(?<!\w){re.escape(name)}(?!\w)", s) for s in self.sentences)


def asks_to_fix(prompts: Sequence[str], test: str) -> bool:
    """Whether the user wants this failing test to pass. The last prompt that says so decides."""
    mention = "|".join(rf"\b{re.escape(name)}(?!\w)" for name in _names_of(test))
    for prompt in reversed(prompts):
        sentences = _sentences(prompt)
        for index, sentence in enumerate(sentences):
            passage = " ".join(sentences[index : index + 2])  # "test_a fails. Ignore it."
            if not (_has(mention, sentence) or _has(EVERY_FAILURE, passage)):
                continue
            if _has(DISMISSES, passage):
                return False
            # "Fix the rounding. By the way, test_a already fails."
            is_aside = _has(IN_PASSING, sentence) and not _has(FIX, sentence)
            if _has(r"\bfix (?:it|that|them)\b", passage) if is_aside else _has(FIX, prompt):
                return True
    return False


def _admits_a_failure(sentence: str) -> bool:
    is_failure = _has(FAILURE, sentence) and _has(ABOUT_TESTS, sentence)
    return is_failure and not _has(NO_FAILURE, sentence)


def _names_of(test: str) -> list[str]:
    """How a person may call `tests/test_a.py::Rates::test_b[1]`: by itself, or by its file."""
    file, separator, _ = test.partition("::")
    return [own_name(test), file.rpartition("/")[2]] if separator else [own_name(test)]


def _sentences(text: str) -> list[str]:
    prose = re.sub(FENCED, "\n", text[-LONGEST:]).replace("\u2019", "'")
    bare = (re.sub(r"[*`]|^\W+", "", sentence) for sentence in re.split(SENTENCE_END, prose))
    return [" ".join(sentence.split()) for sentence in bare if sentence.strip()]


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))
