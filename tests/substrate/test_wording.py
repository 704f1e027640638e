import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.substrate.wording import difficulty
from forge_hooks.substrate.wording.extent import is_prose_only
from forge_hooks.substrate.wording.intent import intent_of
from forge_hooks.substrate.wording.mentions import mentions_in
from forge_hooks.substrate.wording.prompt import Prompt
from forge_hooks.substrate.wording.stems import stems

INTENTS = {
    "follow-up": [
        "yes", "continue", "no, undo that", "thanks, looks good", "go ahead", "run the tests",
        "commit this", "option 2", "try again", "ok fix it", "do it", "still broken", "oui", "👍",
        "do the same for the other one", "implement Option B", "",
    ],
    "notification": ["/compact", "<task-notification>\n<id>1</id>\n</task-notification>", "!ls"],
    "question": [
        "why does test_echo fail?", "what does this repo do?", "explain how Loan works",
        "where is fine_for defined", "show me the git diff", "can you explain the cache?",
        "¿dónde se calcula la multa?", "这个函数是做什么的",
    ],
    "vacuous": [
        "fix it", "make it better", "fix it, e.g. whatever", "Can you fix it?", "FIX THE BUG",
        "\ufefffix it\r\n", "it doesn\u2019t work", "add tests", "corrige ça", "修一下",
        "add error handling", "make it idiomatic", "mach es schneller",
    ],
    "pasted-output": [
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\nKeyError: 1',
        "fix this\n```\nboom\n```",
        "src/a.ts(3,1): error TS2304: Cannot find name 'x'.",
        "2026-01-01 10:00:00 ERROR worker died",
    ],
    "create": [
        "Write a PR description for these changes", "I need a loan report", "ok now add dark mode",
        "ajoute une option pour les amendes", "add logging to the renewals job",
    ],
    "edit": [
        "rename fine_for to fine", "fix the tests", "stop the cache from growing without bound",
        "log at INFO when a loan ends", "why is renewal slow? fix the query",
        "les amendes sont calculées deux fois", "Refactor Option to use slots",
    ],
}  # fmt: skip


@pytest.mark.parametrize(("intent", "text"), [(k, t) for k, ts in INTENTS.items() for t in ts])
def test_intent(intent, text):
    assert intent_of(Prompt(text)) == intent


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fix the typo in the comment above fine_for", True),
        ("add a docstring to fine_for", True),
        ("the docstring of fine_for is thin, mention the rate", True),
        ("corrige le commentaire de fine_for", True),
        ("fix the comment parser in fine_for", False),
        ("comment out the check in fine_for", False),
        ("make fine_for round up and update its docstring", False),
        ("fine_for rounds down, add a comment and fix the rounding", False),
    ],
)
def test_prose_only(text, expected):
    assert is_prose_only(Prompt(text)) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fine_for -> fine", difficulty.MECHANICAL),
        ("swap var for const in cart.ts", difficulty.MECHANICAL),
        ("replace the loop in fine_for with a lookup by shelf", None),
        ("strip tabs too in slugify", difficulty.SMALL),
        ("slugify drops tabs too", None),
        ("fine_for returns 2 when days is 0", None),
    ],
)
def test_easy_signs(text, expected):
    assert difficulty.easy_sign(Prompt(text)) == expected


def test_a_list_of_requirements_is_a_sign_and_a_list_of_steps_is_not():
    def is_listed(text):
        return "it lists its requirements" in difficulty.hard_signs(Prompt(text))

    assert is_listed(
        "add reservations: a queue for each book, expiry after a week and mail to readers"
    )
    assert not is_listed("open loans.py, find the renew method, add a week to it and run the tests")


@pytest.mark.parametrize("fence", ["```", "~~~", "````"])
def test_what_stands_in_a_fence_is_pasted(fence):
    prompt = Prompt(f"fix fine_for\r\n{fence}py\r\nremove old_name\r\n{fence}\r\nand renew_all")
    assert [mention.text for mention in mentions_in(prompt)] == ["fine_for", "renew_all"]


def test_and_or_joins_names_and_is_no_path():
    mentions = mentions_in(Prompt("handle errors in renew and/or describe"))
    assert ("renew", "target") in [(mention.text, mention.role) for mention in mentions]
    assert not any(mention.is_path for mention in mentions)


def test_a_huge_prompt_keeps_its_ends_and_its_fences():
    prompt = Prompt("look:\n```\n" + "change old_name now\n" * 50_000 + "```\nfix fine_for")
    assert len(prompt.text) < 9000
    assert [mention.text for mention in mentions_in(prompt)] == ["fine_for"]
    assert Prompt(prompt.text).text == prompt.text


PIECES = "fix add it a the to in and go you ` ( ) \" ' . , ? \n ``` a_b A.b x/y.py :: # é 改 at 1 _"


@given(st.lists(st.lists(st.sampled_from([*PIECES.split(" "), " ", " ", " "])).map("".join)))
def test_any_text_is_read(texts):
    for prompt in map(Prompt, texts):
        assert intent_of(prompt) in INTENTS
        assert all(mention.text for mention in mentions_in(prompt))
        assert min(difficulty.hard_signs(prompt).values(), default=1) > 0


def test_stems_join_the_forms_of_a_word():
    forms = "sessions capitalizes parsing entries classes slugifies", "parseSessionEntry"
    assert stems(forms[0]) == stems(f"{forms[1]} capitalize class slugify")
    assert stems("get_app_dir") == stems("fetch the application folder") != stems("app file")
