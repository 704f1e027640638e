"""Plant small faults in the changed lines, and see whether the tests that run them notice.

First each function is tried until one fault is caught, which settles the status. The time that is
left goes to its other faults, whose survivors are warnings.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from posixpath import join
from queue import SimpleQueue
from typing import TypeVar

from forge_hooks.core.errors import Incomplete, cause_of
from forge_hooks.core.secrets import mask
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Severity, Verdict
from forge_hooks.verify.deep.consensus import LensResult
from forge_hooks.verify.deep.plan import FunctionPlan, functions_to_try, in_turn
from forge_hooks.verify.deep.subject import LensInput
from forge_hooks.verify.deep.tracing import ANY_TEST
from forge_hooks.verify.deep.trials import MutantRunner, Soundness, Tests
from forge_hooks.verify.forks import Forks
from forge_hooks.verify.process import Deadline
from forge_hooks.verify.source.file import Mutant

MOST_BENCHES = 4
# Further faults are planted for this long, or for as long as the suite takes and half again.
LEAST_ALLOWANCE = 7.0
Job = TypeVar("Job")


def run(subject: LensInput) -> LensResult:
    trace = subject.trace()
    if trace.fault:
        raise Incomplete(trace.fault)
    functions = functions_to_try(trace)
    if not functions:
        return LensResult.not_applicable(
            "tests run no changed Python or JavaScript that takes a fault"
        )
    subject.require_isolation()
    with ExitStack() as stack:
        count = min(os.cpu_count() or 1, MOST_BENCHES, sum(len(f.mutants) for f in functions))
        timeout = 5 + 2 * subject.base_seconds
        whole = (suite for suite in subject.space.suites if suite not in trace.narrowed)
        sound: Soundness = {(suite, ()): suite not in trace.broken for suite in whole}
        benches = []
        for _ in range(count):
            copy = stack.enter_context(subject.copy(faulty=True))
            forks = stack.enter_context(closing(Forks(copy)))
            benches.append(MutantRunner(copy, forks.start, timeout, sound))
        if not _run_without_baseline(benches, functions):
            benches = [replace(bench, start=bench.copy.start) for bench in benches]
            _share(benches, functions, _settle)
        probed = [f for f in functions if not (f.unsettled or f.is_unchecked)]
        _share(benches, probed, partial(_find_vague_result, subject))
        _explore(subject, benches, functions)
    if any(function.is_unchecked or function.vague for function in functions):
        trace.require_sound()
    return _opinion(functions)


def _share(
    benches: list[MutantRunner], jobs: Sequence[Job], work: Callable[[MutantRunner, Job], None]
) -> None:
    """Do each job on whichever bench is free."""
    free = SimpleQueue[MutantRunner]()
    for bench in benches:
        free.put(bench)

    def run(job: Job) -> None:
        bench = free.get()
        try:
            work(bench, job)
        finally:
            free.put(bench)

    with benches[0].copy.watch.workers(len(benches)) as pool:
        list(pool.map(run, jobs))


def _run_without_baseline(benches: list[MutantRunner], functions: list[FunctionPlan]) -> bool:
    """Whether the tests that caught faults pass with no fault, in the same copy."""
    trusting = [replace(bench, trusted=[]) for bench in benches]
    _share(trusting, functions, _settle)
    if any(function.unsettled for function in functions):
        return True  # the lens is incomplete either way
    with benches[0].copy.watch.workers(len(benches)) as pool:
        return all(pool.map(MutantRunner.trusted_rightly, trusting))


def _settle(bench: MutantRunner, function: FunctionPlan) -> None:
    """Try the function's faults until one is caught."""
    function.caught.clear()
    try:
        for mutant, tests in function.mutants.items():
            function.caught[mutant] = bench.catches(mutant, tests)
            if function.caught[mutant]:
                break
        else:
            # A cache or a shared fixture runs code under one test, for another to check.
            mutant, tests = next(iter(function.mutants.items()))
            rest = {suite: [ANY_TEST] for suite, names in tests.items() if ANY_TEST not in names}
            function.caught[mutant] = bench.catches(mutant, rest)
        function.unsettled = ""
    except Incomplete as error:
        function.unsettled = cause_of(error)


def _find_vague_result(subject: LensInput, bench: MutantRunner, function: FunctionPlan) -> None:
    """Look for a result that tests ask for, and take at any value, as `is not None` does."""
    try:
        for dropped, tests in function.results.items():
            wrong = dropped.source.distortion(dropped)
            if not _is_called_by(subject, bench, dropped, tests) or bench.try_once(wrong, tests):
                continue
            if not bench.catches(dropped, tests):  # nothing looks at it: it works by its effects
                continue
            # An old result is this change's concern only if it hides a fault in a changed line.
            is_concerned = dropped in function.mutants or not all(
                bench.try_once(*each) for each in function.mutants.items()
            )
            if is_concerned and not bench.catches(wrong, dict.fromkeys(tests, (ANY_TEST,))):
                function.vague = dropped
                return
    except Incomplete as error:
        function.unsettled = cause_of(error)


def _is_called_by(subject: LensInput, bench: MutantRunner, mutant: Mutant, tests: Tests) -> bool:
    """Whether a test names the function. One that is only passed through need not be pinned."""
    paths = {file.path for file in subject.tests}
    for suite, names in tests.items():
        paths.update(join(suite.folder, name.partition("::")[0]) for name in names)
    call = rf"\b{re.escape(mutant.function.rpartition('.')[2])}\(".encode()
    places = (Path(bench.copy.path(path)) for path in paths)
    return any(re.search(call, place.read_bytes()) for place in places if os.path.isfile(place))


def _explore(
    subject: LensInput, benches: list[MutantRunner], functions: list[FunctionPlan]
) -> None:
    """Try the other faults once each, for as long as the allowance lasts."""
    allowance = max(LEAST_ALLOWANCE, 1.5 * subject.base_seconds)
    watch = subject.space.watch
    spare = Deadline(watch.show, min(watch.deadline, subject.began + allowance), watch.cancelled)

    def try_once(bench: MutantRunner, job: tuple[FunctionPlan, Mutant]) -> None:
        function, mutant = job
        if time.monotonic() < spare.deadline:
            with suppress(Incomplete):
                function.caught[mutant] = bench.try_once(mutant, function.mutants[mutant])

    settled = [function for function in functions if not function.unsettled]
    jobs = list(in_turn([(f, m) for m in f.mutants if m not in f.caught] for f in settled))
    hurried = [replace(bench, copy=replace(bench.copy, watch=spare)) for bench in benches]
    _share(hurried, jobs, try_once)


def _opinion(functions: list[FunctionPlan]) -> LensResult:
    settled = [function for function in functions if not function.unsettled]
    tried = {mutant: caught for f in settled for mutant, caught in f.caught.items()}
    planned = sum(len(function.mutants) for function in functions)
    verdict = Verdict(finding for function in settled for finding in _findings(function))
    causes = [function.unsettled for function in functions if function.unsettled]
    if causes:
        verdict.incomplete = [f"mutation: {plural(len(causes), 'function')} left: {causes[0]}"]
    survivors = [_described(mutant) for mutant, caught in tried.items() if not caught]
    verdict.details["mutants"] = {"planned": planned, "tried": len(tried), "survivors": survivors}
    evidence = f"tests caught {sum(tried.values())} of {plural(len(tried), 'fault')}"
    evidence += f" in {plural(len(settled), 'function')}"
    untried = planned - len(tried)
    if untried:
        evidence += f"; {untried} more not tried"
    return LensResult(evidence, verdict, {mutant.path for mutant in tried})


def _findings(function: FunctionPlan) -> Iterator[Finding]:
    if function.is_unchecked:
        first = function.survivors[0]
        count = plural(len(function.survivors), "fault")
        opening = f"the tests run {first.function} but caught none of {count}, as"
        yield _finding("unchecked-function", ERROR, opening, first)
    elif function.vague:
        dropped = function.vague
        yield Finding(
            "mutation",
            "unchecked-result",
            ERROR,
            f"the tests check that {dropped.function} gives a result, but pass when it is wrong",
            path=dropped.path,
            line=dropped.line,
            symbol=dropped.function,
            fix="assert on the value itself, not only that it is there or of the right type",
        )
    else:
        for mutant in function.survivors:
            yield _finding("surviving-fault", WARNING, "no test failed", mutant)


def _finding(rule: str, severity: Severity, opening: str, mutant: Mutant) -> Finding:
    shown = _described(mutant)
    line = mutant.source.content.split(b"\n")[mutant.line - 1].strip()
    return Finding(
        "mutation",
        rule,
        severity,
        f"{opening} when `{shown['before']}` became `{shown['after']}`",
        path=mutant.path,
        line=mutant.line,
        symbol=mutant.function,
        fix="assert on what this code does, so that a wrong result fails a test",
        anchor=ascii((line, shown["before"], shown["after"])),  # one line can take several faults
    )


def _described(mutant: Mutant) -> dict[str, object]:
    before, after = mutant.edit.shown(mutant.source.content, 80)
    place = {"path": mutant.path, "line": mutant.line, "function": mask(mutant.function)}
    return place | {"kind": mutant.kind, "before": before, "after": after}
