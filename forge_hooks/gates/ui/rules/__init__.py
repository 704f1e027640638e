"""The design gate: every rule, on whole files or on what a change adds to them."""

from __future__ import annotations

from collections.abc import Iterable

from forge_hooks.core.verdict import WARNING, Finding, Verdict
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.fingerprint import Fingerprint
from forge_hooks.gates.ui.model import Place
from forge_hooks.gates.ui.rules import consistency, contrast, direction, focus, motion, names
from forge_hooks.gates.ui.rules.novelty import Earlier
from forge_hooks.gates.ui.rules.subject import RuleInput, Standard

MOST_REPEATS = 3


def review(design: Design, standard: Standard, earlier: Earlier | None = None) -> Verdict:
    """The verdict of every rule. With `earlier`, faults that it already had are left out."""
    local = _local_faults(design)
    if earlier:
        local = earlier.added(local, _local_faults, Place.of, lambda f: (f.rule, f.anchor))
    local += contrast.check(design, earlier)
    verdict = weigh(design, standard, earlier.design if earlier else None)
    verdict.findings += folded((f.symbol if f.severity == WARNING else None, f) for f in local)
    return verdict


def weigh(design: Design, standard: Standard, earlier: Design | None = None) -> Verdict:
    """The verdict of the rules that judge the design as a whole: consistency and direction."""
    subject = RuleInput(design, standard, Fingerprint.of(earlier) if earlier else None)
    findings = [*consistency.check(subject), *direction.check(subject)]
    return Verdict(findings, details={} if earlier else direction.measures(subject))


def folded(by_cause: Iterable[tuple[object, Finding]]) -> list[Finding]:
    """Many findings with one cause, such as a brand colour that is too light, become one."""
    groups: dict[object, list[Finding]] = {}
    for cause, finding in by_cause:
        groups.setdefault(cause or finding, []).append(finding)
    for group in groups.values():
        if len(group) > MOST_REPEATS:
            group[0].message += f" (and in {len(group) - 1} more places)"
            del group[1:]
    return [finding for group in groups.values() for finding in group]


def _local_faults(design: Design) -> list[Finding]:
    return [*focus.check(design), *names.check(design), *motion.check(design)]
