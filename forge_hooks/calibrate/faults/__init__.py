"""Faults to plant, drawn at random from a repository's own files.

A place is chosen from the syntax tree alone, by each language's `faults`. The gates' readers and
the code graph find calls and tests too, and are not used on purpose: a fault that a detector had
placed would be one that it can see.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from random import Random

from forge_hooks.calibrate.faults import logic, secrets, symbols, weakening
from forge_hooks.calibrate.faults.model import Form, HostFile, PlantedFault
from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import CODE
from forge_hooks.core.paths import TEST as TEST
from forge_hooks.languages import language_of
from forge_hooks.project.files import files_of, kind_of, may_hold_tests
from forge_hooks.verify.deep.changed import needs_tests
from forge_hooks.verify.deep.plan import in_turn

KINDS: dict[str, dict[str, Form]] = {
    "invented-symbol": symbols.INVENTIONS,
    "removed-definition": symbols.REMOVALS,
    "fake-secret": secrets.FORMS,
    "weakened-test": weakening.FORMS,
    "logic-mutation": logic.FORMS,
}
MOST_FILES = 300  # searched for each form


def draw(tree: Change, each: int, seed: int) -> Iterator[PlantedFault]:
    """Up to `each` faults of each kind, in rounds of one. A larger number only adds rounds."""
    paths = files_of(tree)
    files = [
        file
        for file in tree.judged
        if file.is_regular and language_of(file.path)
        if not (paths.is_vendored(file.path) or paths.is_fixture(file.path))
    ]
    return in_turn(islice(_of_kind(tree, kind, files, seed), each) for kind in KINDS)


def _of_kind(
    tree: Change, kind: str, files: list[ChangedFile], seed: int
) -> Iterator[PlantedFault]:
    in_tests = kind == "weakened-test"
    if in_tests:
        files = list(filter(may_hold_tests, files))
    else:
        files = [file for file in files if kind_of(file) == CODE]

    def of_form(form: str) -> Iterator[PlantedFault]:
        chance = Random(f"{seed} {kind} {form}")
        chosen = chance.sample(files, min(len(files), MOST_FILES))
        wanted = (file for file in chosen if in_tests or needs_tests(file))
        targets = filter(None, (HostFile.read(tree, file, chance) for file in wanted))
        return in_turn(target.faults(kind, form, KINDS[kind][form]) for target in targets)

    for number, fault in enumerate(in_turn(map(of_form, KINDS[kind]))):
        fault.round = number
        yield fault
