"""Whether a design keeps to its taste and its reference, and away from the stock looks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from forge_hooks.core.invocation import forge_command
from forge_hooks.core.verdict import ERROR, WARNING, Finding
from forge_hooks.gates.ui import distance
from forge_hooks.gates.ui.fingerprint import REFERENCE, Fingerprint, show
from forge_hooks.gates.ui.model import Place
from forge_hooks.gates.ui.rules.subject import RuleInput, first_place

LEAST_EVIDENCE = 6  # fewer values than this say nothing about a design as a whole
NAMES = {
    "radii": "radius",
    "shadows": "shadow",
    "borders": "border width",
    "fonts": "font",
    "fontWeights": "font weight",
    "fontSizes": "font size",
}


def check(subject: RuleInput) -> Iterator[Finding]:
    yield from _taste(subject)
    if subject.reference is None:  # a team that saved a stock look has chosen it
        yield from _stock_look(subject)
    elif subject.new.size >= LEAST_EVIDENCE:
        yield from _drift(subject, subject.reference)


def measures(subject: RuleInput) -> dict[str, object]:
    taste = subject.taste
    reference = subject.reference
    gap, look = distance.from_stock(subject.values)
    drift = None if reference is None else distance.from_reference(subject.values, reference)
    return {
        "taste": taste.name or None,
        "stock": {"nearest": look, "distance": gap, "least": taste.least_from_stock},
        "reference": {"distance": drift, "most": taste.most_from_reference},
    }


def _taste(subject: RuleInput) -> Iterator[Finding]:
    taste = subject.taste
    for ban in taste.bans:
        for value in filter(ban.covers, subject.new[ban.facet]):
            what = f"the {NAMES[ban.facet]} {show(ban.facet, value)}"
            place = first_place(subject.new[ban.facet][value])
            yield place.finding(
                "off-taste", ERROR, f"{what} is not {taste.name}", ban.instead, what
            )
    # What a taste needs is asked only of a whole page, never of one change or one component.
    if subject.earlier is None and subject.design.is_whole:
        for need in taste.needs:
            if not (need.is_met(subject.values) or need.is_met(subject.everywhere)):
                message = f"the {taste.name} taste needs {need.what}"
                fix = f"add that, or see the other directions with `{forge_command('taste')}`"
                yield _main_file(subject).finding("off-taste", ERROR, message, fix, need.what)


def _stock_look(subject: RuleInput) -> Iterator[Finding]:
    if subject.new.size < LEAST_EVIDENCE or not subject.new.accents:
        return
    least = subject.taste.least_from_stock
    gap, look = distance.from_stock(subject.values)
    if gap >= least:
        return
    if subject.earlier is not None and any(
        distance.from_stock(known)[0] < least for known in (subject.earlier, subject.elsewhere)
    ):
        return
    message = f"this looks like {look}: its distance is {gap:g}, and the least is {least:g}"
    fix = "choose an accent colour, greys and a typeface of your own"
    severity = ERROR if subject.taste.name and subject.earlier is None else WARNING
    yield _main_file(subject).finding("stock-look", severity, message, fix, look)


def _drift(subject: RuleInput, reference: Fingerprint) -> Iterator[Finding]:
    most = subject.taste.most_from_reference
    earlier = subject.earlier
    gap = distance.from_reference(subject.values, reference)
    if gap <= most:
        return
    message = f"the distance from {REFERENCE} is {gap:g}, and the most is {most:g}"
    save = forge_command("uicheck", "fingerprint", "--save")
    fix = f"use the project's values; for a redesign, a person can run `{save}`"
    was_near = earlier is None or distance.from_reference(earlier, reference) <= most
    yield _main_file(subject).finding(
        "design-drift", ERROR if was_near else WARNING, message, fix, "drift"
    )


def _main_file(subject: RuleInput) -> Place:
    """Where a fault of the whole design is reported: the file that adds the most colours."""
    counts = Counter(use.place.path for uses in subject.new.colours.values() for use in uses)
    return Place(max((s.path for s in subject.design.sources), key=counts.__getitem__), 0)
