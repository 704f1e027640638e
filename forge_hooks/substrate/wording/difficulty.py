"""Signs in the wording that a task is mechanical, or that it needs design."""

from __future__ import annotations

from itertools import pairwise

from forge_hooks.core.english import INDEFINITE, words
from forge_hooks.substrate.wording.prompt import Clause, Prompt, is_code

MECHANICAL = "a mechanical edit"
SMALL = "a small change that is spelled out"
# Lengths of a prompt, in words.
LONG = 25
SHORT = 20
BRIEF = 13
MANY_PARTS = 4
MANY_ITEMS = 3
# The points that a sign scores.
STRONG = 2
WEAK = 1


class Sign:
    """A reason, and the phrases that show it. One that ends in `*` stands for any ending."""

    def __init__(self, reason: str, points: int, phrases: str) -> None:
        self.reason = reason
        self.points = points
        self.phrases = phrases


DESIGN = Sign(
    "it restructures or designs",
    STRONG,
    "rewrit*, re-writ*, redesign*, rework*, rearchitect*, re-architect*, architect*, overhaul*, "
    "restructur*, reorgani*, decoupl*, untangl*, migrat*, port, design, from scratch, unify*, "
    "consolidat*, modules, subsystem*, framework*, pluggable, engine, layer, abstraction*, "
    "state machine*, distributed, rip out, rethink*, reimplement*, break up, shims, backends",
)
ELUSIVE = Sign(
    "it involves concurrency, memory or an elusive fault",
    STRONG,
    "deadlock*, race, races, racy, thread*, concurren*, segfault*, segmentation, leak*, corrupt*, "
    "intermittent*, nondetermin*, non-determin*, under load, root cause*, backpressure, "
    "lock-free, async, asynchronous*, parallel*, atomic*, transaction*, profil*, quadratic*, "
    "memory*, unbounded, sporadic*, connection pool*",
)
COMPATIBLE = Sign(
    "it must keep what exists working",
    WEAK,
    "backward*, compatib*, breaking, not break*, don't break, deprecation*, public api*, "
    "keep all, keep the existing, still work*, existing users, existing callers, preserv*, "
    "identical*, unchanged, same behavio*, migration path, no regression*, opt-in, have to, "
    "has to, must",
)
WIDE = Sign(
    "it spans the code base",
    WEAK,
    "everywhere, throughout, across, entire*, whole, end to end, end-to-end, codebase*, every, "
    "system",
)
SECURITY = Sign(
    "it bears on security",
    WEAK,
    "vulnerab*, security, injection*, exploit*, sandbox*, cryptograph*, audit*",
)
HARD = (DESIGN, ELUSIVE, COMPATIBLE, WIDE, SECURITY)
# These are hard whatever else the task says.
ALWAYS_HARD = (
    "deadlock*, segfault*, segmentation, race condition*, rewrite the, redesign*, rearchitect*, "
    "from scratch"
)

RESHAPING_VERBS = words("replace merge split extract refactor build convert move")
MECHANICAL_VERBS = words(
    "rename bump reword translate sort format reformat pin export inline capitalise capitalize "
    "lowercase uppercase uncomment reorder alphabetize annotate"
)
MECHANICAL_NOUNS = words(
    "typo unused dead lint linter ruff eslint prettier black isort flake8 whitespace indentation "
    "copyright license gitignore hint hints annotation annotations alias spelling f-strings "
    "gofmt goimports rustfmt clippy clang-format stray commented-out comma semicolon"
)
VALUE_VERBS = words("change set increase decrease lower raise reduce update replace swap switch")
VALUE_NOUNS = words(
    "default constant message text version limit timeout label name list url table template log"
)
SMALL_WORDS = words(
    "tiny small trivial simple little one-line one-liner oneliner quick just shortcut"
)
ARROWS = (" -> ", " => ", "→")
FAULT_WORDS = words(
    "bug breaks broken crash crashes fails failing wrong hangs incorrectly loses drops why slow "
    "test tests"
)


def hard_signs(prompt: Prompt) -> dict[str, int]:
    """Each reason to think the task hard, with its points."""
    signs = _foreign_signs(prompt) if prompt.foreign else _english_signs(prompt)
    size = _size(prompt)
    if size >= LONG or (size >= SHORT and STRONG in signs.values()):
        signs["it is long"] = WEAK
    if len(prompt.clauses) + prompt.words.count("and") // 2 >= MANY_PARTS and size >= SHORT:
        signs["it has many parts"] = WEAK
    if _lists_requirements(prompt) and size > BRIEF:
        signs["it lists its requirements"] = WEAK
    if _first_verb(prompt) in RESHAPING_VERBS and size >= SHORT:
        signs["it reshapes what exists"] = WEAK
    return signs


def easy_sign(prompt: Prompt) -> str | None:
    """`MECHANICAL` or `SMALL` if the wording shows the task to be easy. Otherwise None."""
    if prompt.foreign:
        from forge_hooks.substrate.wording import foreign

        is_new = prompt.foreign.stems(foreign.CREATING)
        return MECHANICAL if prompt.foreign.stems(foreign.MECHANICAL) and not is_new else None
    said = set(prompt.words)
    verb = _first_verb(prompt)
    if verb in MECHANICAL_VERBS or said & MECHANICAL_NOUNS:
        return MECHANICAL
    if said & FAULT_WORDS:
        return None
    if _is_substitution(prompt, verb):
        return MECHANICAL
    if said & SMALL_WORDS and _size(prompt) <= LONG:
        return SMALL
    has_literal = any(token[0] == '"' or token[0].isdigit() for token in prompt.tokens)
    has_value = has_literal or bool(said & VALUE_NOUNS)
    if verb in VALUE_VERBS and "to" in said and has_value and _size(prompt) <= SHORT:
        return MECHANICAL
    is_protocol = any(token.strip("`").startswith("__") for token in prompt.tokens)
    if is_protocol and _size(prompt) <= BRIEF:  # such a method says by its name what it is for
        return SMALL
    is_one_more = not said.isdisjoint(("too", "also"))
    is_plain = has_value or is_one_more or verb in ("remove", "delete", "drop")
    return SMALL if is_plain and _is_one_step(prompt) else None


def _is_substitution(prompt: Prompt, verb: str) -> bool:
    """As in `old -> new`, `s/old/new/` and "replace old with new", with little else said."""
    if _size(prompt) > BRIEF:
        return False
    is_drawn = prompt.prose.startswith("s/") or any(arrow in prompt.prose for arrow in ARROWS)
    is_vague = not INDEFINITE.isdisjoint(prompt.words)  # "... with a parser" is yet to be written
    return is_drawn or (verb in ("replace", "swap") and not is_vague)


def _lists_requirements(prompt: Prompt) -> bool:
    """As in "add tracing: a, b and c", where each item is a thing to build and not a step."""
    for number, (clause, following) in enumerate(pairwise(prompt.clauses), 1):
        if clause.orders_work and (clause.end == ":" or following.words[0] == "with"):
            items = prompt.clauses[number:]
            return len(items) + items[-1].words.count("and") >= MANY_ITEMS
    return False


def _is_one_step(prompt: Prompt) -> bool:
    """Whether it is one short sentence with no relative clause, and no report of a fault."""
    is_report = "when" in prompt.words and is_code(prompt.tokens[0])
    if is_report and "should" not in prompt.words:
        return False
    ends = [clause.end for clause in prompt.clauses[:-1]]
    is_brief = len(ends) < 2 and "." not in ends and _size(prompt) <= BRIEF
    return is_brief and not {"that", "which"} & {*prompt.words}


def _first_verb(prompt: Prompt) -> str:
    return next((clause.verb for clause in prompt.clauses if clause.orders_work), "")


def _english_signs(prompt: Prompt) -> dict[str, int]:
    """The signs with their points. Two phrases of a sign add a point, and so does `ALWAYS_HARD`."""
    text = f" {' '.join(prompt.words)} "
    signs = {}
    for sign in HARD:
        found = _count(sign.phrases, text)
        if found:
            signs[sign.reason] = sign.points + 1 if found > 1 else sign.points
    if any(map(_keeps_something_working, prompt.clauses)):
        signs.setdefault(COMPATIBLE.reason, COMPATIBLE.points)
    if _count(ALWAYS_HARD, text):
        signs[next(iter(signs))] += 1
    return signs


def _keeps_something_working(clause: Clause) -> bool:
    return "keep" in clause.words and clause.words[-1] in ("working", "running", "passing", "green")


def _count(phrases: str, text: str) -> int:
    needles = (p.removesuffix("*") if p.endswith("*") else f"{p} " for p in phrases.split(", "))
    return sum(f" {needle}" in text for needle in needles)


def _foreign_signs(prompt: Prompt) -> dict[str, int]:
    from forge_hooks.substrate.wording import foreign

    found = prompt.foreign.stems(foreign.FAR_REACHING) if prompt.foreign else []
    return {DESIGN.reason: 1 + len(found)} if found else {}


def _size(prompt: Prompt) -> int:
    names = len(prompt.tokens) - len(prompt.words)
    return names + (prompt.foreign.size if prompt.foreign else len(prompt.words))
