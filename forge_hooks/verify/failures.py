"""Failed tests as findings, and as the few lines of output that a reader needs."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import join

from forge_hooks.core.secrets import mask
from forge_hooks.core.text import clip, plural
from forge_hooks.core.verdict import ERROR, Finding
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import FAILED, Case, Outcome

MOST_FINDINGS = 20
TRACES_SHOWN = 3
LINES_SHOWN = 40


def findings(suite: Suite, outcome: Outcome) -> Iterator[Finding]:
    cases = outcome.cases(FAILED)
    if not cases:
        yield Finding("verify", "suite-failed", ERROR, mask(outcome.account))
    for case in cases[:MOST_FINDINGS]:
        name = mask(case.name)
        what = f"{name} failed" if case.loaded else f"{name} could not be loaded"
        path = case.path and join(suite.folder, case.path)
        message = what + gist(case)
        yield Finding(
            "verify", "test-failed", ERROR, message, path=path, line=case.line, symbol=name
        )
    more = len(cases[MOST_FINDINGS:])
    if more:
        message = f"`{outcome.command}`: {plural(more, 'more test')} failed; --json names them"
        yield Finding("verify", "suite-failed", ERROR, message)


def gist(case: Case) -> str:
    """The first line of why a test failed, to end a message with."""
    line = mask(case.message[:10_000]).strip().partition("\n")[0]
    return f": {clip(line, 200)}" if line else ""


def excerpt(outcome: Outcome) -> str:
    """The first few failures in the runner's words, or else the end of its output."""
    cases = outcome.cases(FAILED)[:TRACES_SHOWN]
    traces = [f"--- {mask(case.name)}\n{_ending(case.trace)}" for case in cases]
    return "\n".join(traces) or _ending(outcome.output)


def _ending(text: str) -> str:
    """Masked before it is cut, since half a secret is no longer recognised."""
    lines = mask(text[-100_000:]).strip("\n").splitlines()[-LINES_SHOWN:]
    return "\n".join(clip(line, 300) for line in lines)
