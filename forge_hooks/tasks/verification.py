"""Recording a verification, which is measured by tests and checks, or stated by a person."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from forge_hooks import verify
from forge_hooks.core import actor
from forge_hooks.core.errors import BadInput
from forge_hooks.core.secrets import mask
from forge_hooks.core.secrets.added import learn_for_tests
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import clip, plural, some
from forge_hooks.core.verdict import FAIL, INCOMPLETE, NOT_CONFIGURED, PASS, Status
from forge_hooks.project import evidence
from forge_hooks.project.evidence.assessment import own_name
from forge_hooks.project.suites import has_suite
from forge_hooks.tasks import checks, gate, slot
from forge_hooks.tasks.messages import Stopped, Unverified, command, verify_command
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.record import TaskRecord, Tree
from forge_hooks.tasks.store.task import (
    DROPPED,
    FAILED,
    PENDING,
    PLAN,
    QUEUED,
    SEALABLE,
    SEALED,
    SKIPPED,
    YES,
    Task,
)
from forge_hooks.verify import provenance
from forge_hooks.verify.session import own_change

if TYPE_CHECKING:
    from forge_hooks.tasks.store.facts import Proof


def record_outcome(
    board: Board, task: Task, outcome: str = YES, reason: str = "", notes: Sequence[str] = ()
) -> Task:
    """Return the task, now sealable, or record `failed` or `pending` and raise `Unverified`."""
    if task.stage in (QUEUED, SEALED, DROPPED):
        step = command("reopen" if task.stage == SEALED else "run", task.slug)
        raise Stopped("not-running", f"{task.slug} is {task.stage}", f"run {step} first")
    record = TaskRecord(board, task)
    if not actor.is_agent():
        record.adopt_plan()
        record.facts["seen_failing"] = None
    if outcome == YES and (actor.is_agent() or not reason):
        # First, so that a kill during the tests leaves a task that resumes at verification.
        record.task = slot.collect(board, task, notes)
        return _measure(record)
    proof = _stated_proof(record, outcome, reason)
    record.task = slot.collect(board, task, notes)
    if outcome == FAILED:
        record.facts["seen_failing"] = proof["files"]
    if outcome not in SEALABLE:
        raise _not_verified(record, outcome, reason or "not verified yet")
    by = {YES: "on the word of", SKIPPED: "by"}.get(outcome)
    if by:
        reason = f"{by} {proof['person']}, a person: {reason}"
    return _record_proof(record, proof, reason)


def _stated_proof(record: TaskRecord, outcome: str, reason: str) -> Proof:
    """The proof of an outcome that is stated, not measured. Raises `Stopped` if it is refused."""
    task = record.task
    tree = Tree(record.board)
    variable = actor.agent_variable()
    if outcome == SKIPPED and variable:
        fix = f"run {command('verify')}, or ask the user to skip it in their own terminal"
        raise Stopped("agent-skip", f"an agent cannot skip a verification ({variable} is set)", fix)
    if not reason and outcome != PENDING:
        raise BadInput(f'{outcome} needs a reason: --reason "WHY"')
    if task.stage == FAILED and outcome != FAILED:
        fix = f"mend the work, then run {command('verify')}; {command('run')} starts it over"
        raise Stopped("verification-failed", f"{task.slug} failed, and that is never waived", fix)
    person = None if actor.is_agent() else record.board.repo.setting("user.name") or "the user"
    proof: Proof = {"outcome": outcome, "files": tree.digest, "person": person}
    if outcome in SEALABLE:
        refusal = gate.outcome_refusal(record, tree, outcome, proof)
        if refusal:
            raise refusal
    return proof


def _measure(record: TaskRecord) -> Task:
    """Run the plan's checks and the tests, and record the outcome."""
    board = record.board
    before = Tree(record.board)
    code = evidence.covered(before.disk, board.trusted_config)
    learn_for_tests(own_change(board.repo))
    results = [checks.run(board, check) for check in record.checks]
    if record.checks != record.task.plan.checks:
        message = (
            "a check that the plan began with still applies, until a person runs the verification"
        )
        board.log.add("warning", message)
    edited = provenance.drift(board.repo, board.trusted_config, code).edited
    if edited:
        results.append(checks.Result(INCOMPLETE, f"{edited[0]} changed while the checks ran"))
    tested = _run_tests(board, record.task)
    if tested:
        results.append(tested)
    for result in results:
        board.log.add("check", f"{result.status}: {result.evidence}", quote=result.ending)
    if not results:
        raise _not_verified(record, PENDING, "no test suite and no check to run", NOT_CONFIGURED)
    failures = [result.evidence for result in results if result.status == FAIL]
    if failures:
        raise _not_verified(record, FAILED, "; ".join(failures))
    unfinished = [result.evidence for result in results if result.status != PASS]
    if unfinished:
        raise _not_verified(record, PENDING, "; ".join(unfinished))
    return _passed(record, tested.evidence if tested else "")


def _run_tests(board: Board, task: Task) -> checks.Result | None:
    """The result of `forge verify`. None if the project has no tests."""
    if not has_suite(WorkTree(board.repo), board.trusted_config):
        return None
    verdict = verify.run(board.repo)
    if verdict.status == NOT_CONFIGURED:
        return None
    details: dict[str, Any] = verdict.details
    output = "\n".join(suite["output"] for suite in details["tests"]["suites"])
    if verdict.status != PASS:
        errors = [": ".join(filter(None, (f.path, f.message))) for f in verdict.errors]
        causes = "; ".join(errors or verdict.incomplete)
        return checks.Result(verdict.status, clip(mask(causes), 400), output)
    old = details["tests"].get("failed_before", [])
    plan = task.read(PLAN)
    owed = [name for name in old if re.search(rf"\b{re.escape(own_name(name))}(?!\w)", plan)]
    if owed:
        return checks.Result(FAIL, f"the plan names tests that still fail: {some(owed)}", output)
    counts = details["tests"]["counts"]
    tests = plural(counts["passed"], "test") if counts else "the tests"
    others = f", {len(old)} failed as before" if old else ""
    return checks.Result(PASS, f"{tests} passed{others}, evidence {details['evidence']['id']}")


def _passed(record: TaskRecord, tests: str) -> Task:
    """Record a passing run, unless the gate refuses it. `tests` describes the tests' result."""
    tree = Tree(record.board)
    proof: Proof = {
        "outcome": YES,
        "files": tree.digest,
        "checks": record.checks,
        "tests": bool(tests),
    }
    # A pass clears a measured failure on the same files, as with a flaky test. It does not clear
    # one that was stated with `verify failed`, since the tests may not show that fault.
    if record.facts.get("seen_failing") != tree.digest:
        record.facts["failed_on"] = None
    refusal = gate.outcome_refusal(record, tree, YES, proof)
    if refusal:
        outcome = PENDING if refusal.rule == "no-failing-test" else FAILED
        _not_verified(record, outcome, refusal.message)
        raise Unverified(refusal.rule, refusal.message, refusal.fix)
    grounds = [tests] if tests else []
    if record.checks:
        grounds.append(f"{plural(len(record.checks), 'plan check')} passed")
    first = gate.first_failure(record, tree) if record.tdd else ""
    if first:
        grounds.append(f"{first} was seen failing first")
    return _record_proof(record, proof, "; ".join(grounds))


def _not_verified(
    record: TaskRecord, outcome: str, why: str, status: Status = INCOMPLETE
) -> Unverified:
    """Record `failed` or `pending`, and return the exception for the caller to raise."""
    if outcome == FAILED:
        record.facts["failed_on"] = Tree(record.board).digest
    task = _record_proof(record, {"outcome": outcome}, why)
    again = verify_command(task)
    if outcome == FAILED:
        fix = f"mend the work and run {again}, or plan it anew after {command('drop', task.slug)}"
        return Unverified("verification-failed", f"{task.slug} failed; nothing was sealed", fix)
    fix = f"resume with {again}; the work need not be done again"
    if status == NOT_CONFIGURED:
        word = command("verify", "yes", "--reason", "WHAT I SAW")
        fix = f"add a test or a check and run {again}; or a person runs {word}"
    return Unverified("not-verified", f"{task.slug} is pending; nothing was sealed", fix, status)


def _record_proof(record: TaskRecord, proof: Proof, why: str) -> Task:
    """Store the proof, set `verified` in STATUS.md, and return the updated task."""
    task = record.task
    why = " ".join(why.split())
    verified = f"{proof['outcome']} ({why})"
    record.save(proof=proof)
    with record.board.editing() as edit:
        task.set_status(edit, {"verified": verified})
        if proof["outcome"] == FAILED:
            task.note(edit, f"{FAILED}: {why}")
    task = task.reload()
    record.board.log.add("verified", f"{task.slug}: verified: {verified}", **task.as_json())
    return task
