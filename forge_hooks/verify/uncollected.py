"""Test files of the change that their runner passed over, so that a pass says nothing of them."""

from __future__ import annotations

import re
from posixpath import basename, dirname, join

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED, ChangedFile
from forge_hooks.core.paths import suffix
from forge_hooks.core.verdict import WARNING, Finding, Verdict
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.project.evidence.model import SKIPPED
from forge_hooks.project.evidence.standing import Standing, standing
from forge_hooks.project.files import files_in
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.node import inputs
from forge_hooks.verify.selection import owners

DECLARES_A_TEST = rb"(?m)^\s*(?:await )?(?:it|test)(?:\.\w+)*\("
OTHER_RUNNER = rb"""["'](?:@playwright/|cypress|@wdio/|bun:test)|\bcy\.\w+\("""


def check(change: Change, files: list[ChangedFile], suites: list[Suite]) -> Verdict:
    """A new file that nothing explains makes the run incomplete. Any other gets a warning."""
    verdict = Verdict()
    known = {suite: standing(change.after, change.config, suite) for suite in suites}
    for file in files:
        own = [known[suite] for suite in owners(file.path, suites)]
        is_left = own and all(each.fate(file.path) == SKIPPED for each in own)
        if files_in(change.after, change.config).is_aside(file.path):  # a fixture or an example
            continue
        if not (is_left and re.search(DECLARES_A_TEST, file.content or b"")):
            continue
        script = own[0].suite.command or own[0].suite.target
        cause = f"`{script}` does not collect it, so its tests did not run"
        if file.status == ADDED and not _is_meant(change, file, own[0]):
            verdict.incomplete.append(f"{file.path}: {cause}; rename it or move it")
        else:
            verdict.findings.append(Finding("verify", "not-run", WARNING, cause, path=file.path))
    return verdict


def _is_meant(change: Change, file: ChangedFile, known: Standing) -> bool:
    """Whether it is for another runner, joins others that are left out, or settings name it."""
    if re.search(OTHER_RUNNER, file.content or b""):
        return True
    tree = FileTree(change.after.entries, change.after.read)
    folder = dirname(file.path)
    changed = {each.path for each in change.files}
    alike = (p for p in tree.files_in(folder) if suffix(p) == suffix(file.path))
    if any(known.fate(path) == SKIPPED for path in alike if path not in changed):
        return True
    suite = known.suite
    settings = (join(suite.folder, "package.json"), *inputs.bundled_settings(tree, suite))
    name = basename(folder)
    is_special = name not in ("", "src", "lib", "test", "tests", "__tests__")
    return is_special and any(name.encode() in (tree.read(path) or b"") for path in settings)
