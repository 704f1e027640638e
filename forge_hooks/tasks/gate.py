"""The verification gate: the one place that says whether an outcome holds for the files on disk.

It takes no option and reads no mode, so that nothing can ask it for less.
"""

from __future__ import annotations

import re

from forge_hooks.core import actor
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.text import clip
from forge_hooks.core.verdict import FAIL, PASS
from forge_hooks.project import evidence
from forge_hooks.tasks.account import Stopped, verify_command
from forge_hooks.tasks.store.record import TaskRecord, Tree
from forge_hooks.tasks.store.task import FAILED, IN_FLIGHT, NOT_APPLICABLE, SKIPPED, VERIFIED, YES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RULES = {IN_FLIGHT: "in-flight", FAILED: "verification-failed"}  # by the stage that cannot seal
MOST_TRIED = 20  # failing tests of one run


def objection(record: TaskRecord, tree: Tree) -> Stopped | None:
    """Why the task may not be sealed now."""
    task = record.task
    if task.stage != VERIFIED:
        rule = RULES.get(task.stage, "not-verified")
        said = task.status.get("verified") if task.stage == task.outcome else None
        return _again(record, rule, f"{task.slug} is {said or task.stage}")
    return doubt(record, tree, task.outcome, record.facts.get("proof") or {})


def doubt(record: TaskRecord, tree: Tree, outcome: str, proof: dict[str, Any]) -> Stopped | None:
    """Why a sealable outcome does not hold, given what `verify` saw."""
    if record.facts.get("failed_on") == tree.whole:
        return _again(record, "verification-failed", "the task failed on these very files")
    code = tree.code_among(record.changed(tree))
    if outcome == NOT_APPLICABLE:
        if code or record.checks:
            cause = f"changed {clip(', '.join(code), 200)}" if code else "has checks to run"
            return _again(record, "applicable", f"n/a does not hold: the task {cause}")
        return None
    if tree.tests and tree.tests.status == FAIL:
        causes = clip("; ".join(tree.tests.causes or tree.tests.failing), 300)
        return _again(record, "failing-tests", f"the last run on this code failed: {causes}")
    proof = proof if proof.get("outcome") == outcome else {}
    if not _is_fresh(record, tree, outcome, proof):
        if proof:
            return _again(record, "stale-evidence", "files have changed since the verification")
        return _again(record, "no-evidence", f"no run or person backs `verified: {outcome}`")
    if code and record.tdd and not first_failure(record, tree):
        fix = f"undo the change, see a test fail in `{forge_command('verify')}`, then make it pass"
        return Stopped("no-failing-test", "tdd is on, and no test was seen failing first", fix)
    return None


def _is_fresh(record: TaskRecord, tree: Tree, outcome: str, proof: dict[str, Any]) -> bool:
    unchanged = proof.get("files") == tree.whole
    if outcome == SKIPPED and proof:
        return unchanged or record.is_resting
    if outcome == SKIPPED:  # a person who seals a skip from another checkout makes it their own
        return not (record.facts or actor.is_agent())
    assert outcome == YES
    if proof.get("person"):
        return unchanged
    tests_pass = bool(tree.tests and tree.tests.status == PASS)
    if not record.checks:
        return tests_pass
    checked = unchanged and set(record.checks) <= set(proof["checks"])
    return checked and (tests_pass or not proof["tests"])


def first_failure(record: TaskRecord, tree: Tree) -> str:
    """A test that failed on other code during this task, and that is still there and passes."""
    if not (tree.tests and tree.tests.status == PASS):
        return ""
    for run in evidence.records(record.board.root):
        if int(run.id, 16) < record.began:
            break
        if run.tests_status != FAIL or run.fingerprint == tree.code:
            continue
        if not run.failing and run.command == tree.tests.command:
            return run.command  # a runner that names no test is taken as a whole
        for name in run.failing[:MOST_TRIED]:
            if _is_kept(name, tree):
                return name
    return ""


def _is_kept(test: str, tree: Tree) -> bool:
    """Deleting a failing test is not making it pass."""
    name = test.partition("[")[0]
    words = re.findall(r"\w+", name.partition("/")[0] if name.startswith("Test") else name)
    return name in tree.blobs or bool(tree.disk.grep(words[-1:], [":!.forge"]))


def _again(record: TaskRecord, rule: str, message: str) -> Stopped:
    mend = "mend the work, then " if "fail" in rule else ""
    return Stopped(rule, message, f"{mend}run {verify_command(record.task)}")
