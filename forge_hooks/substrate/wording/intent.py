"""What kind of thing a prompt is. Only the last three kinds lead to an edit."""

from __future__ import annotations

from forge_hooks.core import english
from forge_hooks.substrate.wording.prompt import Clause, Prompt

NOTIFICATION = "notification"
FOLLOW_UP = "follow-up"
QUESTION = "question"
VACUOUS = "vacuous"
PASTED = "pasted-output"
CREATE = "create"
EDIT = "edit"
TASKS = (PASTED, CREATE, EDIT)
FULL_TOPIC = 8  # words
REQUIRING = english.words("must need needs should")
NEEDS_A_PLACE = english.words("test tests handling logging validation")


def intent_of(prompt: Prompt) -> str:
    if _is_from_host(prompt.text):
        return NOTIFICATION
    spoken = _foreign_intent(prompt) if prompt.foreign else _english_intent(prompt)
    if prompt.pasted and spoken != QUESTION:
        is_request = spoken in TASKS and any(clause.orders_work for clause in prompt.clauses)
        return spoken if is_request else PASTED
    return spoken


def topic_words(prompt: Prompt) -> list[str]:
    """The words that say what it is about."""
    empty = (english.FUNCTION_WORDS, english.FILLER, english.VAGUE_WORDS)
    return [word for word in prompt.words if not any(word in group for group in empty)]


def _is_from_host(text: str) -> bool:
    """A tagged message such as `<task-notification>`, a slash command or a shell escape."""
    first = text[:80].partition(" ")[0].partition("\n")[0]
    tag = first[1:].partition(">")[0]
    is_tagged = first[:1] == "<" and ("-" in tag or "_" in tag) and text.endswith(">")
    is_command = first[:1] == "/" and first[1:].replace("-", "").replace(":", "").isalnum()
    return is_tagged or is_command or text[:1] == "!" or text.startswith("[Request interrupted")


def _english_intent(prompt: Prompt) -> str:
    if not prompt.clauses:
        return FOLLOW_UP
    orders = [clause for clause in prompt.clauses if clause.orders_work]
    if not orders and _is_question(prompt):
        return QUESTION
    if len(prompt.words) == len(prompt.tokens):  # it names and quotes nothing
        if _follows_up(prompt, orders):
            return FOLLOW_UP
        if _has_no_topic(prompt):
            return FOLLOW_UP if english.VAGUE_WORDS.isdisjoint(prompt.words) else VACUOUS
    elif not orders and _is_chore(prompt.clauses[0]):
        return FOLLOW_UP
    return CREATE if orders and orders[0].verb in english.CREATE_VERBS else EDIT


def _has_no_topic(prompt: Prompt) -> bool:
    """True for "add tests", which does not say for what. False for "fix the tests"."""
    if "fix" in prompt.words and prompt.words[-1] in ("build", "test", "tests"):
        return False
    return set(topic_words(prompt)) <= NEEDS_A_PLACE


def _is_question(prompt: Prompt) -> bool:
    first = prompt.clauses[0]
    last = prompt.clauses[-1]
    if any(clause.verb in english.QUESTION_WORDS for clause in (first, last) if clause.start < 2):
        return True
    reads = not english.READING_VERBS.isdisjoint(first.words[first.start : first.start + 2])
    if reads and first.verb in english.READING_VERBS | english.PRONOUNS:
        return bool(topic_words(prompt)) or english.VAGUE_WORDS.isdisjoint(prompt.words)
    return "?" in (first.end, last.end) and not _is_polite_order(last)


def _is_polite_order(clause: Clause) -> bool:
    return "you" in clause.words[: clause.start] and clause.verb not in english.READING_VERBS


def _follows_up(prompt: Prompt, orders: list[Clause]) -> bool:
    """Whether it only refers to what was said before, as "yes, do that" does."""
    steering = (english.REPLIES, english.STEERING, english.BACK_REFERENCES, english.WORK_VERBS)
    topic = [word for word in topic_words(prompt) if not any(word in s for s in steering)]
    if len(topic) >= 2 and any(not clause.has_pronoun_object for clause in orders):
        return False
    if len(topic) >= FULL_TOPIC and not REQUIRING.isdisjoint(prompt.words):
        return False  # it sets out requirements, whatever word it opens with
    first = prompt.clauses[0]
    is_reply = first.words[0] in english.REPLIES and first.words[1:2] != ["like"]
    if is_reply and first.words[0] not in english.WORK_VERBS:
        return bool(orders) or len(topic) < 5 or any(map(_is_chore, prompt.clauses))
    if _is_chore(first) or (first.verb in english.STEERING and len(topic) < 2):
        return not orders or first.verb != "go" or first.words[0] in english.REPLIES
    if first.verb == "do" and first.words[first.start + 1 :][:1] in (["it"], ["that"], ["so"]):
        return True
    refers_back = not english.BACK_REFERENCES.isdisjoint(prompt.words)
    return len(topic) < 2 and refers_back and not any(map(_has_named_object, orders))


def _has_named_object(clause: Clause) -> bool:
    """As in "refactor Option to...", but not "implement Option 2" or "implement Option B"."""
    name, following, *_ = *clause.tokens[clause.start + 1 :], "", ""
    return name.istitle() and len(following) > 1 and following.isalpha()


def _is_chore(clause: Clause) -> bool:
    return clause.verb in english.CHORES or clause.verb.isdigit()


def _foreign_intent(prompt: Prompt) -> str:
    from forge_hooks.substrate.wording import foreign

    text = prompt.foreign
    assert text
    if len(prompt.words) == len(prompt.tokens):
        if text.is_only(foreign.REPLIES, inflected=False):
            return FOLLOW_UP
        if text.is_only(foreign.VAGUE, inflected=True):
            return VACUOUS
    if prompt.clauses[-1].end == "?" or text.opens_with(foreign.QUESTIONS):
        return QUESTION
    return CREATE if text.stems(foreign.CREATING) else EDIT
