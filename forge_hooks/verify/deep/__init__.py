"""`forge verify --deep`: would these tests notice if this change were wrong?"""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from forge_hooks.core.change import WORKTREE, Change
from forge_hooks.core.config import PATH
from forge_hooks.core.errors import BadInput, cause_of
from forge_hooks.core.text import did_you_mean
from forge_hooks.core.verdict import PASS, Verdict
from forge_hooks.gates import floor
from forge_hooks.project import evidence
from forge_hooks.verify.base import BaseRun
from forge_hooks.verify.deep.consensus import NOT_RUN, LensResult, consensus
from forge_hooks.verify.deep.lenses import (
    checkers,
    coverage,
    custom,
    gates,
    mutation,
    new_tests,
    old_tests,
    semgrep,
    stale_docs,
)
from forge_hooks.verify.deep.subject import LensInput
from forge_hooks.verify.provenance import drift
from forge_hooks.verify.workspace import Workspace

Lens = Callable[[LensInput], LensResult]

# These only read, so they have their say whatever the tests did.
STATIC: dict[str, Lens] = {
    **{gate: partial(gates.run, gate) for gate in gates.NAMES},
    "stale-docs": stale_docs.run,
    "semgrep": semgrep.run,
}
# These run the project's programs, each in a scratch copy and a thread of its own.
RUNNING: dict[str, Lens] = {
    "coverage": coverage.run,
    "mutation": mutation.run,
    "old-tests": old_tests.run,
    "new-tests": new_tests.run,
    "types": partial(checkers.run, "types"),
    "lint": partial(checkers.run, "lint"),
}
EARLY = ("types", "lint")  # they run no test, so they need not wait for the base run


def wired(change: Change) -> dict[str, Lens]:
    """The lenses that the `lenses` setting leaves on, and the user's own."""
    lenses = STATIC | RUNNING
    for name, choice in change.config["lenses"].items():
        mode = choice.strip().lower()
        if mode not in ("on", "off"):
            lenses[name] = partial(custom.run, name, choice)
        elif name not in lenses:
            hint = did_you_mean(name, lenses) or "; for one of your own, give its command"
            raise BadInput(f"{PATH}: there is no lens {name!r}{hint}")
        elif mode == "off":
            del lenses[name]
    return lenses


def examine(
    change: Change, space: Workspace, base_run: Future[BaseRun], lenses: dict[str, Lens]
) -> Verdict:
    subject = LensInput(change, space)
    code = evidence.covered(space.snapshot, change.config)
    opinions = _gather(subject, base_run, lenses)
    for opinion in opinions.values():
        floor.settle(change, opinion.verdict)
    base = base_run.result().verdict
    verdict = consensus(base, list(opinions.values()))
    passed = base.status == PASS
    if passed and change.scope == WORKTREE and drift(change.repo, change.config, code).edited:
        verdict.incomplete.append("the code changed while the lenses ran; run again")
    measured = {path for opinion in opinions.values() for path in opinion.measured}
    unexamined = {file.path for file in subject.code} - measured if passed else set()
    verdict.details |= {
        "waived": [waiver for opinion in opinions.values() for waiver in opinion.waived],
        "lenses": [opinion.row(name) for name, opinion in opinions.items()],
        "unexamined": sorted(unexamined),
    }
    return verdict


def _gather(
    subject: LensInput, base_run: Future[BaseRun], lenses: dict[str, Lens]
) -> dict[str, LensResult]:
    watch = subject.space.watch
    # A command of the user's own may have taken the name of one of ours.
    static = [name for name in lenses if lenses[name] is STATIC.get(name)]
    early = [name for name in EARLY if lenses.get(name) is RUNNING[name]]
    opinions = {name: LensResult("the tests did not pass", skipped=NOT_RUN) for name in lenses}
    with watch.workers(len(lenses) or 1) as pool:
        asked = {name: pool.submit(_ask, name, lenses[name], subject) for name in early}
        for name in static:
            opinions[name] = replace(_ask(name, lenses[name], subject), static=True)
        base = base_run.result()
        if base.verdict.status != PASS:
            watch.cancelled.set()
            return opinions
        subject.start_clock(base)
        rest = (name for name in lenses if name not in static + early)
        asked |= {name: pool.submit(_ask, name, lenses[name], subject) for name in rest}
        return opinions | {name: future.result() for name, future in asked.items()}


def _ask(name: str, lens: Lens, subject: LensInput) -> LensResult:
    """A fault in one lens spares the others."""
    began = time.monotonic()
    try:
        opinion = lens(subject)
    except BadInput:
        raise
    except Exception as error:
        cause = cause_of(error)
        opinion = LensResult(cause, Verdict(incomplete=[f"{name}: {cause}"]))
    opinion.seconds = time.monotonic() - began
    return opinion
