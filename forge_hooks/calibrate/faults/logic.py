"""Code that still builds, and does something else."""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.calibrate.faults.languages import JAVASCRIPT, PYTHON
from forge_hooks.calibrate.faults.model import Form, Site, Target
from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.edits import Edit
from forge_hooks.verify.source import mutants, swaps
from forge_hooks.verify.source.faults import BLUNT


def _mutated(target: Target) -> Iterator[Site]:
    is_dynamic = target.language in (PYTHON, JAVASCRIPT)
    for edit in _mutants(target) if is_dynamic else _swapped_operators(target):
        before, after = edit.shown(target.content, 50)
        yield f"`{before}` became `{after}`", [edit]


def _mutants(target: Target) -> list[Edit]:
    """Those of `forge verify --deep`, but for the blunt ones, which mostly crash."""
    found = mutants(target.path, target.content)
    return target.shuffled(mutant.edit for mutant in found if mutant.kind != BLUNT)


def _swapped_operators(target: Target) -> Iterator[Edit]:
    code = target.content.partition(b"#[cfg(test)]")[0]  # Rust's tests follow its code
    for node in target.find("(binary_expression operator: _ @it)"):
        if (swap := swaps.COMPILED.get(text_of(node))) and node.start_byte < len(code):
            yield Edit.replacing(node, swap)


FORMS: dict[str, Form] = {"mutant": _mutated}
