"""The shape of a task's stored record. Only type checkers load this file."""

from __future__ import annotations

from typing import TypedDict


class Proof(TypedDict, total=False):
    """What backs the `verified` field of STATUS.md."""

    outcome: str
    files: str  # `Tree.digest` at the verification
    person: str | None  # who stated the outcome, if it was not measured
    checks: list[str]  # the plan's checks that passed
    tests: bool  # whether a test suite ran


class TaskFacts(TypedDict, total=False):
    began: int  # in nanoseconds since 1970
    checks: list[str]  # the plan's checks at the start
    tdd: bool
    lane: str | None
    files: dict[str, str] | None  # each path's blob id when tracking started; None while paused
    changed: list[str]  # the paths that the task changed before the last pause
    proof: Proof | None
    failed_on: str | None  # `Tree.digest` at the last failure
    seen_failing: str | None  # the same, if the failure was stated and not measured
