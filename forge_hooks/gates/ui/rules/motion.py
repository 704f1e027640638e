"""Movement that a person who asks for less of it cannot turn off."""

from __future__ import annotations

import re

from forge_hooks.core.verdict import WARNING, Finding
from forge_hooks.gates.ui import selectors
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import Declaration, StyleRule

MOVING = r"\b(transform|translate|scale|rotate|top|left|right|bottom)\b(?!-)"
# Animations that show progress or stay in place, which need no guard.
STILL = r"^none$|spin|pulse|load|progress|fade|caret|\bforge-unknown"
QUERY = "prefers-reduced-motion"


def check(design: Design) -> list[Finding]:
    guarded = [
        selectors.names(selector)
        for rule in design.known_rules
        if rule.is_under(QUERY) and not rule.is_under("no-preference")
        for selector in rule.selectors
    ]
    if set() in guarded:  # a rule for every element
        return []
    names = set[str]().union(*guarded)
    still = _still_keyframes(design)
    findings = []
    for rule in (rule for source in design.sources for rule in source.rules):
        is_guarded = any(selectors.names(selector) & names for selector in rule.selectors)
        moving = None if is_guarded else _movement([rule], still)
        if moving:
            fix = f"turn it off under @media ({QUERY}: reduce)"
            findings.append(_finding(rule.selectors[0], moving, fix))
    for element in design.elements():
        has_own_rule = any(rule.is_under(QUERY) for rule in element.rules)
        is_guarded = has_own_rule or bool(element.names & names)
        moving = None if is_guarded else _movement(element.rules, still)
        if moving:
            fix = "apply it only with motion-safe:, or under that media query"
            findings.append(_finding(str(element), moving, fix))
    return findings


def _finding(subject: str, moving: Declaration, fix: str) -> Finding:
    message = f"{subject} moves, and has no reduced-motion rule"
    finding = moving.place.finding("unguarded-motion", WARNING, message, fix, subject)
    finding.symbol = QUERY
    return finding


def _movement(rules: list[StyleRule], still: set[str]) -> Declaration | None:
    unguarded = (rule for rule in rules if not rule.is_under(QUERY, "keyframes"))
    return next((d for rule in unguarded for d in rule.declarations if _moves(d, still)), None)


def _moves(declaration: Declaration, still: set[str]) -> bool:
    name = declaration.name
    value = declaration.value
    if name in ("animation", "animation-name"):
        return not re.search(STILL, value) and still.isdisjoint(value.split())
    if name in ("transition", "transition-property"):
        return bool(re.search(rf"(?<!-){MOVING}", value))
    return (name, value) == ("scroll-behavior", "smooth")


def _still_keyframes(design: Design) -> set[str]:
    """The animations that change only such things as colour and opacity."""
    defined = set()
    moving = set()
    for rule in design.known_rules:
        if rule.is_under("keyframes"):
            name = rule.conditions[-1].rpartition(" ")[2]
            defined.add(name)
            if any(re.match(MOVING, d.name) for d in rule.declarations):
                moving.add(name)
    return defined - moving
