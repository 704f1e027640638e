"""Code that still builds, and does something else."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.calibrate.faults.model import Form, HostFile, Site
from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.edits import Edit
from forge_hooks.languages.model.statements import exchanging
from forge_hooks.verify.source import mutants
from forge_hooks.verify.source.faults import BLUNT

# With these the types still fit, so the code still builds.
TYPED_SWAPS = {"&&": "||", "-": "+"} | exchanging(("==", "!="), ("<", ">="), (">", "<="))


def _mutated(target: HostFile) -> Iterator[Site]:
    for edit in _mutants(target) if target.language.statements else _swapped_operators(target):
        before, after = edit.shown(target.content, 50)
        yield f"`{before}` became `{after}`", [edit]


def _mutants(target: HostFile) -> list[Edit]:
    """Those of `forge verify --deep`, but for the blunt ones, which mostly crash."""
    found = mutants(target.path, target.content)
    return target.shuffled(mutant.edit for mutant in found if mutant.kind != BLUNT)


def _swapped_operators(target: HostFile) -> Iterator[Edit]:
    pattern = target.language.inline_tests
    first_test = re.search(pattern, target.content) if pattern else None  # tests follow the code
    end = first_test.start() if first_test else len(target.content)
    for node in target.find("(binary_expression operator: _ @it)"):
        swap = TYPED_SWAPS.get(text_of(node))
        if swap and node.start_byte < end:
            yield Edit.replacing(node, swap)


FORMS: dict[str, Form] = {"mutant": _mutated}
