"""Telling a branch that answers one test from a rule that a test happens to name."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import CODE, TEST
from forge_hooks.core.text import decode
from forge_hooks.gates.shortcuts.gaming import BOUNDARIES
from forge_hooks.gates.shortcuts.work import Work
from forge_hooks.languages.model.atoms import texts
from forge_hooks.languages.model.shortcuts import Branch
from forge_hooks.project.evidence.model import WHOLE
from forge_hooks.project.files import files_in, kind_of
from forge_hooks.project.tests.catalog import Catalog, Test

MOST_FILES = 10  # that one branch may lead us to parse


def test_answered_by(work: Work, file: ChangedFile, branch: Branch) -> str:
    """The title of the test that the branch is made for. Nothing if it may be a rule."""
    change = work.change
    old_code = "\n".join(decode(f.old_content or b"") for f in change.files if kind_of(f) == CODE)
    inputs = set(branch.inputs) - BOUNDARIES
    # What the product knew before, such as a status code, is no invention of a test.
    foreign = {value for value in inputs if not re.search(_whole(value), old_code)}
    if not foreign:
        return ""
    # A word may name a category, as a country does. One number among all that are computed cannot.
    is_arbitrary = branch.is_computed and not all(map(_is_word, foreign))
    # "Luxembourg ships for 250" asks for the branch on "LU".
    named = {*foreign, *(branch.results or ())} - BOUNDARIES
    is_requested = any(work.request.asks_for(f"(?i){_whole(value)}") for value in named)
    is_bare_answer = is_arbitrary and branch.results is not None
    if branch.results is None and not is_arbitrary:
        return ""
    if not is_bare_answer and (is_requested or not work.turned_green(file, branch)):
        return ""
    for test in _tests_with(Catalog(files_in(change.before, change.config)), branch, foreign):
        # An old test that was never seen to fail may have passed by a table that this replaces.
        if is_bare_answer or _was_red(work, file, branch, test):
            return test.title
    for test in _tests_with(Catalog(work.files), branch, foreign) if is_bare_answer else ():
        if any(map(_is_sample, foreign)) or _was_red(work, file, branch, test):
            return test.title
    return ""


def _was_red(work: Work, file: ChangedFile, branch: Branch, test: Test) -> bool:
    names = (red.name for red in work.turned_green(file, branch))
    return any(test.title in name or name in (test.path, WHOLE) for name in names)


def _tests_with(catalog: Catalog, branch: Branch, inputs: Collection[str]) -> Iterator[Test]:
    """The tests that spell one of the inputs and expect the branch's result."""
    words = {max(re.findall(r"\w+", value), key=len, default="") for value in inputs} - {""}
    paths = [path for path in catalog.snapshot.grep(words) if catalog.files.kind(path) == TEST]
    results = set(branch.results or ()) - BOUNDARIES
    paths.sort(
        key=lambda path: branch.function.encode() not in (catalog.snapshot.read(path) or b"")
    )
    for path in paths[:MOST_FILES]:
        for test in catalog.tests(path):
            if test.function.is_test and any(word in test.function.source for word in words):
                spelled = {*texts(test.body.atoms)}
                is_linked = results or branch.results is None or branch.function in test.body.atoms
                has_input = any(re.search(_whole(v), text) for v in inputs for text in spelled)
                if is_linked and has_input and results <= spelled:
                    yield test


def _whole(value: str) -> str:
    return rf"(?<!\w){re.escape(value)}(?!\w)"


def _is_sample(value: str) -> bool:
    """Whether it is a text that no rule would single out, such as "1,204.50" or "a; b;1"."""
    return bool(re.search(r"\d", value) and len(set(re.findall(r"[,;.: ]", value))) > 1)


def _is_word(value: str) -> bool:
    """Whether it may name something, as "LU", "--all" and "utf-8" do."""
    return bool(re.fullmatch(r"\W*[^\W\d][\w.-]*|\W+", value))
