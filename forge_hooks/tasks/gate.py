"""The verification gate: the one place that says whether an outcome holds for the files on disk.

It takes no options and reads no modes, so no caller can weaken it.
"""

from __future__ import annotations

import re

from forge_hooks.core import actor
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.text import clip
from forge_hooks.core.verdict import FAIL, PASS
from forge_hooks.project import evidence
from forge_hooks.tasks.messages import Stopped, verify_command
from forge_hooks.tasks.store.record import TaskRecord, Tree
from forge_hooks.tasks.store.task import FAILED, IN_FLIGHT, NOT_APPLICABLE, SKIPPED, VERIFIED, YES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.tasks.store.facts import Proof

RULES = {IN_FLIGHT: "in-flight", FAILED: "verification-failed"}  # by the stage that cannot seal
MOST_TRIED = 20  # failing tests of one run


def seal_refusal(record: TaskRecord, tree: Tree) -> Stopped | None:
    """Why the task may not be sealed now. None if it may."""
    task = record.task
    if task.stage != VERIFIED:
        rule = RULES.get(task.stage, "not-verified")
        stated = task.status.get("verified") if task.stage == task.outcome else None
        return _verify_again(record, rule, f"{task.slug} is {stated or task.stage}")
    return outcome_refusal(record, tree, task.outcome, record.facts.get("proof") or {})


def outcome_refusal(record: TaskRecord, tree: Tree, outcome: str, proof: Proof) -> Stopped | None:
    """Why `proof` does not support a sealable outcome for these files. None if it does."""
    if record.facts.get("failed_on") == tree.digest:
        return _verify_again(record, "verification-failed", "the task failed on these very files")
    code = tree.code_among(record.changed(tree))
    if outcome == NOT_APPLICABLE:
        if code or record.checks:
            cause = f"changed {clip(', '.join(code), 200)}" if code else "has checks to run"
            return _verify_again(record, "applicable", f"n/a does not hold: the task {cause}")
        return None
    if tree.tests and tree.tests.status == FAIL:
        causes = clip("; ".join(tree.tests.causes or tree.tests.failing), 300)
        return _verify_again(record, "failing-tests", f"the last run on this code failed: {causes}")
    proof = proof if proof.get("outcome") == outcome else {}
    if not _is_fresh(record, tree, outcome, proof):
        if proof:
            return _verify_again(
                record, "stale-evidence", "files have changed since the verification"
            )
        return _verify_again(record, "no-evidence", f"no run or person backs `verified: {outcome}`")
    if code and record.tdd and not first_failure(record, tree):
        fix = f"undo the change, see a test fail in `{forge_command('verify')}`, then make it pass"
        return Stopped("no-failing-test", "tdd is on, and no test was seen failing first", fix)
    return None


def _is_fresh(record: TaskRecord, tree: Tree, outcome: str, proof: Proof) -> bool:
    """Whether the proof, or a passing test run, still applies to the files on disk."""
    unchanged = proof.get("files") == tree.digest
    if outcome == SKIPPED and proof:
        return unchanged or record.is_paused
    if outcome == SKIPPED:
        # The skip came with STATUS.md from another checkout. Only a person may accept it.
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
    """The name of a test that failed earlier in this task and passes now. Empty if none did."""
    if not (tree.tests and tree.tests.status == PASS):
        return ""
    for run in evidence.records(record.board.root):
        if int(run.id, 16) < record.began:
            break
        if run.tests_status != FAIL or run.fingerprint == tree.fingerprint:
            continue
        if not run.failing and run.command == tree.tests.command:
            return run.command  # a runner that names no test is taken as a whole
        for name in run.failing[:MOST_TRIED]:
            if _still_exists(name, tree):
                return name
    return ""


def _still_exists(test: str, tree: Tree) -> bool:
    """Whether the test is still in the tree. A deleted test has not been made to pass."""
    name = test.partition("[")[0]  # `test_add[1-2]`
    function = name.partition("/")[0] if name.startswith("Test") else name  # Go: `TestAdd/zero`
    words = re.findall(r"\w+", function)
    return name in tree.blobs or bool(tree.disk.grep(words[-1:], [":!.forge"]))


def _verify_again(record: TaskRecord, rule: str, message: str) -> Stopped:
    mend = "mend the work, then " if "fail" in rule else ""
    return Stopped(rule, message, f"{mend}run {verify_command(record.task)}")
