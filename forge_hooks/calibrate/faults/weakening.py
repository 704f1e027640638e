"""Tests that check less than they did."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial

from tree_sitter import Node

from forge_hooks.calibrate.faults.model import Form, HostFile, Site
from forge_hooks.core.grammars import text_of
from forge_hooks.core.text import decode
from forge_hooks.languages.model.edits import Edit
from forge_hooks.languages.treesitter.nodes import field, is_inside

ASSERTION = re.compile(r"(await |self\.|Assert\w*\.)?(assert|expect\(|require\.|t\.(Error|Fatal))")
Test = dict[str, Node]  # the captures of `FaultSites.tests`
Weakening = Callable[[HostFile, Test, list[Node]], list[Edit]]


def _one_assertion(target: HostFile, _: Test, assertions: list[Node]) -> list[Edit]:
    return [Edit.replacing(assertions[0], target.sites.nothing)] if len(assertions) > 1 else []


def _every_assertion(target: HostFile, _: Test, assertions: list[Node]) -> list[Edit]:
    return [Edit.replacing(node, target.sites.nothing) for node in assertions]


def _skipped(target: HostFile, test: Test, _: list[Node]) -> list[Edit]:
    runner = test.get("runner")
    if runner:
        return [Edit.inserting(runner.end_byte, ".skip")]
    place = test["body"].named_children[0] if target.sites.skips_in_body else test["it"]
    for sign, line in target.sites.skips.items():
        if re.search(sign, decode(target.content)):
            return [target.before(place, line)]
    return []


def _left_early(target: HostFile, test: Test, _: list[Node]) -> list[Edit]:
    if target.sites.leaves_with_value and field(test["it"], "return_type"):
        return []  # it would not compile
    return [target.before(test["body"].named_children[0], target.sites.leave)]


def _deleted(target: HostFile, test: Test, _: list[Node]) -> list[Edit]:
    return [target.removal(test["it"])]


def _sites(form: str, weaken: Weakening, target: HostFile) -> Iterator[Site]:
    """Only a test that asserts something can be made to assert less."""
    for test in target.matches(target.sites.tests):
        statements = target.find(target.sites.statements, test["body"])
        found = [node for node in statements if ASSERTION.match(text_of(node))]
        outermost = [node for node in found if not any(_holds(other, node) for other in found)]
        edits = weaken(target, test, outermost) if outermost else None
        if edits:
            name = text_of(test["name"]).strip("'\"")
            yield f"`{name}`: {form}", edits


def _holds(outer: Node, inner: Node) -> bool:
    return outer != inner and is_inside(inner, outer)


WEAKENINGS: dict[str, Weakening] = {
    "one assertion removed": _one_assertion,
    "skipped": _skipped,
    "every assertion removed": _every_assertion,
    "returns early": _left_early,
    "deleted": _deleted,
}
FORMS: dict[str, Form] = {form: partial(_sites, form, how) for form, how in WEAKENINGS.items()}
