"""When the user sends a prompt: run the pre-action gate, and speak only if it found something."""

from __future__ import annotations

from forge_hooks.core import actor
from forge_hooks.core.session import BASELINE, LONGEST_PROMPT, Session
from forge_hooks.hosts.agent.conversation import SENT_BACK, Conversation
from forge_hooks.hosts.agent.event import Answer, Event
from forge_hooks.substrate.wording.intent import TASKS, VACUOUS, intent_of
from forge_hooks.substrate.wording.prompt import Prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

NOT_CHECKED = "forge: INCOMPLETE, prompts are not checked until the code graph is built"
BEGUN = "begun"  # a prompt has reached the agent, so "it" can refer to something
FROM_THE_HOST = "<task-notification>"  # how Claude Code begins the news of a background task
LONGEST_PLAIN_WORD = 12
NEEDED_SOON = ("report.substrate_advice", "substrate.concerns", "substrate.task")


def handle(event: Event) -> Answer | None:
    conversation = Conversation(event)
    conversation.home.forget(SENT_BACK)
    for session in conversation.sessions():
        session.end_pause()
    if not event.prompt.startswith(FROM_THE_HOST):
        conversation.home.note_prompt(_masked(event.prompt))
    if not event.root:
        return None
    session = conversation.enter(event.root, untouched=True)
    prompt = Prompt(event.prompt)
    intent = intent_of(prompt)
    answer = None
    if intent in TASKS:
        answer = _judge(session, prompt)
    elif intent == VACUOUS and not session.has(BEGUN):
        answer = _ask_what_is_meant(session, prompt)
    if answer and answer.block:
        session.begin_pause()
    else:
        session.first_time(BEGUN)
    return answer


def _masked(text: str) -> str:
    """The prompt without its secrets. Plain words, as in "yes, go on", need no search."""
    words = (word.strip(".,!?") for word in text.split())
    if all(word.isalpha() and len(word) <= LONGEST_PLAIN_WORD for word in words):
        return text
    from forge_hooks.core.secrets import mask

    return mask(text[: 2 * LONGEST_PROMPT])


def _judge(session: Session, prompt: Prompt) -> Answer | None:
    from forge_hooks.atlas import open_atlas, refresh_in_background
    from forge_hooks.core.git import Repository

    repo = Repository(session.root)
    if not session.has(BASELINE):  # the hooks were wired after the session began
        from forge_hooks.core.baseline import record_baseline

        record_baseline(repo, session)
    atlas = open_atlas(repo, build=False, preload=NEEDED_SOON)
    if not atlas:
        if not session.first_time("atlas-started"):
            return None
        refresh_in_background(repo)
        return Answer(tell_user=NOT_CHECKED) if actor.is_enforced() else None
    from forge_hooks.report import substrate_advice
    from forge_hooks.substrate.concerns import Concerns
    from forge_hooks.substrate.task import Assignment

    result = Concerns(Assignment(repo, prompt.text, atlas, hurry=True))
    if _may_block(session, prompt, reason := substrate_advice.block(result)):
        return Answer(block=reason or "")
    return _advise(session, substrate_advice.notes(result))


def _ask_what_is_meant(session: Session, prompt: Prompt) -> Answer | None:
    from forge_hooks.report.substrate_advice import refusal
    from forge_hooks.substrate.preflight import WHAT_TO_DO

    reason = refusal("This prompt names nothing to work on.", WHAT_TO_DO)
    if _may_block(session, prompt, reason):
        return Answer(block=reason)
    return _advise(session, [f"- The task names nothing to work on. Ask the user: {WHAT_TO_DO}"])


def _may_block(session: Session, prompt: Prompt, reason: str | None) -> bool:
    """A person always wins: the same prompt goes through when it is sent again."""
    return bool(reason) and actor.is_enforced() and session.first_time(_mark("held", prompt.text))


def _advise(session: Session, notes: Iterable[str]) -> Answer | None:
    """What fits and was not said before in this conversation."""
    from forge_hooks.report.substrate_advice import LIMIT, advice

    chosen: list[str] = []
    for note in notes:
        gist = " ".join(word for word in note.split() if not word[0].isdigit())  # counts creep
        if len(advice([*chosen, note])) <= LIMIT and session.first_time(_mark("said", gist)):
            chosen.append(note)
    return Answer(advice=advice(chosen)) if chosen else None


def _mark(kind: str, text: str) -> str:
    from binascii import crc32

    return f"{kind}-{crc32(ascii(text).encode()):08x}"
