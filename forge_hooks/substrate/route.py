"""The cheapest model tier that can do a task, from its wording and its blast radius."""

from __future__ import annotations

from forge_hooks.core.paths import CONFIG, DOCS
from forge_hooks.core.settings import TIERS
from forge_hooks.core.text import plural
from forge_hooks.substrate import journal
from forge_hooks.substrate.wording import difficulty
from forge_hooks.substrate.wording.intent import PASTED, QUESTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment

SIMPLE, STANDARD, COMPLEX = TIERS
BARE_FILES = frozenset({"Makefile", "Dockerfile", "Justfile", "LICENSE", "README", "CHANGELOG"})
COMPLEX_FROM = 3  # points


def run(task: Assignment) -> results.Route:
    tier, reasons = first_choice(task)
    failure = journal.failure_of(task.repo.root, task.prompt.text)
    start = tier
    if failure:
        tier = TIERS[min(TIERS.index(tier) + 1, len(TIERS) - 1)]
        reasons.append(f"`verify` failed on this task (record {failure.id})")
    if tier == COMPLEX and task.config["eco"]:
        tier = STANDARD
        reasons.append("the eco setting caps the tier")
    return {
        "tier": tier,
        "model": task.config["models"][tier],
        "reasons": reasons,
        "escalated": TIERS.index(tier) > TIERS.index(start),
    }


def first_choice(task: Assignment) -> tuple[str, list[str]]:
    """The tier and its reasons, before any failure or cap."""
    if not task.is_work:
        tier = STANDARD if task.intent == QUESTION else SIMPLE
        return tier, [f"no edit: {task.intent}"]
    if task.is_prose_only or _names_only_documents(task):
        return SIMPLE, ["it changes only comments, documents or settings"]
    hard = difficulty.hard_signs(task.prompt)
    easy = difficulty.easy_sign(task.prompt)
    # A rename stays mechanical however far it reaches, but a small change of behaviour does not.
    only_reaches_far = easy == difficulty.MECHANICAL and set(hard) <= {difficulty.WIDE.reason}
    if task.is_wide:
        hard[f"it reaches {plural(len(task.radius), 'file')}"] = difficulty.WEAK
    if sum(hard.values()) >= COMPLEX_FROM:
        return COMPLEX, list(hard)
    if task.intent == PASTED:
        return STANDARD, ["a failure to diagnose", *hard]
    if easy and (only_reaches_far or not hard):
        return SIMPLE, [easy]
    return STANDARD, ["a contained change of behaviour", *hard]


def _names_only_documents(task: Assignment) -> bool:
    """Whether all the files that it names are documents.

    Settings files count too in a brief request. A longer one may really change the build.
    """
    paths = [named.mention.text for named in task.named if named.mention.is_path]
    paths += BARE_FILES.intersection(task.prompt.tokens)
    kinds = (DOCS, CONFIG) if len(task.prompt.tokens) <= difficulty.BRIEF else (DOCS,)
    is_document = [task.atlas.kind_of(path) in kinds for path in paths]
    return bool(paths) and all(is_document) and not any(symbol.name for symbol in task.subjects)
