"""The goal loop's rules: when the goal is met, when to plan a repair, and where the walls are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from forge_hooks.core import trust
from forge_hooks.core.errors import BadInput
from forge_hooks.core.verdict import FAIL, INCOMPLETE, PASS
from forge_hooks.tasks import backlog, checks
from forge_hooks.tasks.drive import GOAL, end_any
from forge_hooks.tasks.goal import spend
from forge_hooks.tasks.goal.contract import (
    EXTERNAL,
    FAILING,
    PASSING,
    WAITING,
    Contract,
    GoalProgress,
)
from forge_hooks.tasks.messages import Stopped, command
from forge_hooks.tasks.steps import CONTRACT
from forge_hooks.tasks.store import markdown, plan
from forge_hooks.tasks.store.task import DROPPED, FAILED, PLAN, Task, stamped

WALLS = (
    "cap-exhausted",
    "no-progress",
    "tension",
    "stalled-waiting",
    "blocked-health",
    "budget-exhausted",
    "unverifiable-uat",
    "fork",
    "safety",
)
# The walls that only a person can clear, each with the options that `--resolve` then needs.
FOR_A_PERSON = {
    "cap-exhausted": ("--cap", "N"),
    "budget-exhausted": ("--budget", "TOKENS"),
    "safety": (),
}


def set_goal(contract: Contract, members: Sequence[str], limits: Mapping[str, int]) -> None:
    board = contract.board
    if board.folder.has(CONTRACT):
        fix = f"resume it with {command('loop')}, or give it up with {command('loop', '--abandon')}"
        raise Stopped("goal-set", "a goal is set already", fix)
    if not contract.checks:
        raise BadInput("a goal needs a --check: a command that succeeds once the goal is met")
    contract.fields.update(limits)
    spend.restart(contract)
    with board.editing() as edit:
        contract.save(edit, joining=[board.find(name).slug for name in members])
    board.log.add("goal", f"The goal is in {board.folder.shown(CONTRACT)}.")


def amend(contract: Contract, limits: Mapping[str, int], reason: str) -> None:
    """Save new limits, and clear the wall if a reason is given. The counters stay."""
    if limits or (reason and contract.wall.startswith("safety")):
        trust.require_person("change a goal's limits or clear its safety wall")
    contract.fields.update(limits)
    ruling = f"resolved {contract.wall}: {reason}" if reason and contract.wall else ""
    if ruling:
        contract.fields["wall"] = "none"
        spend.restart(contract)
    with contract.board.editing() as edit:
        contract.save(edit, ruling=ruling)


def abandon(contract: Contract) -> None:
    board = contract.board
    with board.editing() as edit:
        edit.move(CONTRACT, f"{DROPPED}/{stamped('goal', board.folder.names(DROPPED))}.md")
    end_any(board)
    board.log.add("abandoned", "The goal is given up; its tasks stay where they are.")


def require_no_wall(contract: Contract) -> None:
    if contract.wall:
        name = markdown.first_word(contract.wall)
        options = FOR_A_PERSON.get(name)
        resolve = command("loop", "--resolve", "HOW", *options or ())
        fix = f"once that is settled, {'run' if options is None else 'a person runs'} {resolve}"
        raise Stopped(name, f"halted at {contract.wall}", fix)


def save_wall(contract: Contract, wall: str) -> None:
    contract.fields["wall"] = wall
    _save(contract)


def admit(contract: Contract, task: Task | None) -> None:
    """Raise `Stopped` at a wall, at a task that is not the goal's, or when the budget is spent."""
    require_no_wall(contract)
    if task and task.slug not in contract.members:
        fix = f"finish or drop it, then run {command('loop')}"
        raise Stopped("slot-taken", f"the slot holds {task.slug}, which is not the goal's", fix)
    if markdown.first_word(contract["budget-tokens"]) in ("", "none"):
        return
    spent = spend.update(contract)
    budget = markdown.count(contract["budget-tokens"])
    _save(contract)
    if spent is None or not budget:
        raise _wall("blocked-health", "the token budget cannot be measured")
    if spent >= budget:
        raise _wall("budget-exhausted", f"{spent:,} of {budget:,} tokens")


def is_met(contract: Contract, *, lenient: bool) -> bool:
    """Run the checks, and return whether the goal is met.

    If some fail and no planned work is left, plan repairs or stop at a wall. `lenient` skips the
    walls for repeated failure.
    """
    board = contract.board
    if not contract.checks:
        raise _wall("unverifiable-uat", "the goal has no checks")
    left = [task for task in board.in_progress() + board.backlog() if task.slug in contract.members]
    regressed = _run_checks(contract, counted=not left)
    states = {name: progress.state for name, progress in contract.progress.items()}
    if set(states.values()) == {PASSING}:
        return _finish(contract, left)
    if regressed and not lenient and sum(p.regressed for p in contract.progress.values()) >= 2:
        raise _wall("tension", ", ".join(n for n, p in contract.progress.items() if p.regressed))
    if left:
        return False
    failing = [name for name in states if states[name] == FAILING]
    open_checks = failing or [name for name in states if states[name] == WAITING]
    stuck = [name for name in open_checks if contract.progress[name].times >= 2]
    if stuck and not lenient:
        raise _wall("no-progress" if failing else "stalled-waiting", ", ".join(stuck))
    if not failing:
        message = f"waiting for {', '.join(open_checks)}"
        fix = f"run {command('loop')} later"
        raise Stopped(WAITING, message, fix, INCOMPLETE)
    for name in states.keys() - failing:  # the wait for an external check has not begun
        contract.progress[name].times = 0
    _plan_repairs(contract, failing)
    return False


def repair(contract: Contract, task: Task, *, lenient: bool) -> Task:
    """Spend a round on running a failed task again. Two equal failures in a row are a wall."""
    last_two = [note for note in task.history if note.startswith(f"{FAILED}:")][-2:]
    if not lenient and len(last_two) == 2 and len(set(last_two)) == 1:
        raise _wall("no-progress", task.slug)
    _next_round(contract)
    with contract.board.editing() as edit:
        edit.write(task.file(PLAN), markdown.with_marker(task.plan.text, "repaired-by", GOAL))
        contract.save(edit)
    message = f"Round {contract.round} of {contract.cap}: {task.slug} is run again."
    contract.board.log.add("repairing", message)
    return task.reload()


def _run_checks(contract: Contract, *, counted: bool) -> bool:
    """Run every check and save its progress. Returns whether a repair has broken one.

    `counted` says that no planned work is left, so an unchanged result counts as no progress.
    """
    regressed = False
    unjudged = []
    for name, check in contract.checks.items():
        result = checks.run(contract.board, check)
        was = contract.progress[name]
        message = f"{name} {result.status}: {result.evidence}"
        contract.board.log.add("check", message, quote=result.ending)
        if result.status not in (PASS, FAIL):
            is_prose = result.status == checks.UNREADABLE
            unjudged.append(_wall("unverifiable-uat" if is_prose else "blocked-health", name))
            continue
        unmet = WAITING if EXTERNAL in check else FAILING
        state = PASSING if result.status == PASS else unmet
        now = GoalProgress(state, 0, was.regressed, result.evidence, was.tried)
        if (now.state, now.evidence) == (was.state, was.evidence):
            now.times = was.times
        if counted:
            now.times += 1
        if (was.state, now.state) == (PASSING, FAILING) and contract.round > 0:
            now.regressed += 1
            regressed = True
        contract.progress[name] = now
    _save(contract)
    if unjudged:
        raise unjudged[0]
    return regressed


def _finish(contract: Contract, left: list[Task]) -> bool:
    """Drop the repair tasks that are no longer needed. Returns whether no other task is left."""
    board = contract.board
    needless = [t for t in left if t.place and t.plan.markers.get("generated-by") == GOAL]
    for task in needless:
        backlog.drop(board, task, "every check passes without it")
    if len(needless) < len(left):
        return False
    with board.editing() as edit:
        edit.write(CONTRACT, None)
    board.log.add("goal-met", f"Every check passes: {contract.goal}")
    return True


def _plan_repairs(contract: Contract, failing: list[str]) -> None:
    board = contract.board
    slugs = []
    _next_round(contract)
    numbering = backlog.Numbering(board)
    with board.editing() as edit:
        for name in failing:
            text = _repair_plan(contract, name)
            slugs.append(backlog.queue(board, edit, numbering, text).slug)
            contract.progress[name].tried.append(slugs[-1])
        contract.save(edit, joining=slugs)
    message = f"Round {contract.round} of {contract.cap}: planned {', '.join(slugs)}."
    board.log.add("replanned", message, slugs=slugs)


def _repair_plan(contract: Contract, name: str) -> str:
    work = f"Find and mend the cause of: {contract.progress[name].evidence}"
    scope = [f"it stays within: {line}" for line in contract.scope]
    text = plan.compose(f"Make {name} pass", contract.goal, scope, [contract.checks[name]], [work])
    text = markdown.with_marker(text, "generated-by", GOAL)
    return markdown.with_marker(text, "eval", f"none — the goal's {name} guards it")


def _next_round(contract: Contract) -> None:
    if contract.round >= contract.cap:
        raise _wall("cap-exhausted", f"{contract.round} of {contract.cap} rounds")
    contract.fields["replan-round"] = contract.round + 1


def _save(contract: Contract) -> None:
    with contract.board.editing() as edit:
        contract.save(edit)


def _wall(name: str, cause: str) -> Stopped:
    return Stopped(name, f"{name} ({cause})")
