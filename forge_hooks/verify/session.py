"""One `forge verify`: the static gates beside the tests, the lenses after them, then the record."""

from __future__ import annotations

import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import replace
from functools import partial

from forge_hooks import atlas
from forge_hooks.core import actor, baseline, waivers
from forge_hooks.core.change import Change
from forge_hooks.core.config import Config
from forge_hooks.core.errors import BadInput, Incomplete, cause_of
from forge_hooks.core.git import Repository
from forge_hooks.core.progress import Progress
from forge_hooks.core.secrets import mask
from forge_hooks.core.secrets.added import learn_for_tests
from forge_hooks.core.snapshot import Commit
from forge_hooks.core.verdict import PASS, Verdict
from forge_hooks.gates import floor
from forge_hooks.languages import JAVASCRIPT, PYTHON
from forge_hooks.project import evidence
from forge_hooks.project.evidence.assessment import take_in_own_runs
from forge_hooks.project.suites import may_have_type_checks
from forge_hooks.runners.layout import Suite
from forge_hooks.verify import ignored, provenance, scratch
from forge_hooks.verify.base import BaseRun, run_base
from forge_hooks.verify.selection import Selection, Share, select
from forge_hooks.verify.workspace import Workspace, forget_bytecode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.verify.shards import Shard

GATES = ("symbols", "weakening")
MOST_CAUSES = 20
# Turns the base run, which is still going on, into the verdict of the whole command.
Judge = Callable[[Change, Workspace, Future[BaseRun]], Verdict]


def run(
    repo: Repository,
    change: Change | None = None,
    *,
    deep: bool = False,
    predicted: bool = False,
    force: bool = False,
    shard: Shard | None = None,
) -> Verdict:
    """Test what `change` leads to, by default the work tree, and record the result."""
    change = change or own_change(repo)
    learn_for_tests(change)
    take_in_own_runs(change)
    space = Workspace.of(
        scratch.reopened(change.after), with_trusted_confinement(repo, change.config)
    )
    change.after.entries = space.snapshot.entries  # the gates need not list the disk again
    selection = _predicted(change, space.suites) if predicted else dict.fromkeys(space.suites, ())
    if space.suites and not selection:
        return Verdict(not_configured="no test is predicted for this change; run them all")
    elsewhere: Share = {}
    if shard:
        elsewhere = shard.share_of(space)
        selection = dict.fromkeys(elsewhere, ())
    judge = _deep_judge(change) if deep else _judge
    for file in change.select(*PYTHON.suffixes):
        forget_bytecode(repo.path(file.path))
    reuse = not (force or predicted)
    with Progress("verifying") as progress:
        if sys.stderr.isatty():
            space.watch.show = lambda line: progress.advance(0, mask(line))
        with space.watch.workers(3) as pool:
            base_run = pool.submit(
                run_base, space, change.scope, selection, reuse=reuse, elsewhere=elsewhere
            )
            is_typed = not predicted and (not shard or shard.number == 1)
            judge_types = _start_type_checks(pool, change, space, reuse) if is_typed else Verdict
            pool.submit(_refresh_atlas, repo.root)
            verdict = judge(change, space, base_run)
            base = base_run.result()
        if base.verdict.status != PASS:
            from forge_hooks.verify import before

            before.compare(change, Workspace.of(space.snapshot, space.config), base, deep=deep)
        _add(verdict, judge_types())
    _add(verdict, Verdict(ignored.findings(change)))
    _add(verdict, _uncollected(change, space))
    if shard and space.suites and not selection:  # there are more shards than test files
        verdict.not_configured = ""
    verdict.details["tests"] = base.tests
    try:
        record = _record(change, base, verdict, deep=deep, is_partial=predicted or bool(shard))
    except OSError as error:  # a full disk must not hide what the tests found
        verdict.incomplete.append(f"the result could not be recorded: {cause_of(error)}")
        return verdict
    keys = ("fingerprint", "when", "commit", "by", "deep", "partial")
    verdict.details["evidence"] = {"id": record.id} | {key: record.facts[key] for key in keys}
    return verdict


def own_change(repo: Repository) -> Change:
    """An agent answers for its whole session, commits included; a person for the work tree."""
    return (baseline.session_change(repo) if actor.is_agent() else None) or Change.worktree(repo)


def with_trusted_confinement(repo: Repository, config: Config) -> Config:
    """An agent's own edit never lifts it, not even in a range, where other settings apply."""
    if config["confine"] or not actor.is_agent():
        return config
    return Config(config.values | {"confine": own_change(repo).config["confine"]})


def _judge(change: Change, _: Workspace, base_run: Future[BaseRun]) -> Verdict:
    static = floor.judge(change, GATES)
    tests = base_run.result().verdict
    verdict = Verdict.merge([tests, static])
    verdict.not_configured = tests.not_configured
    return verdict


def _start_type_checks(
    pool: Executor, change: Change, space: Workspace, reuse: bool
) -> Callable[[], Verdict]:
    """Returns what gives their verdict. They run beside the tests."""
    if not may_have_type_checks(change.after, space.config):
        return Verdict
    from forge_hooks.verify import type_check

    own = replace(space, snapshot=scratch.reopened(change.after))
    checks = pool.submit(type_check.compile_all, own, change.scope, reuse=reuse)
    return lambda: type_check.judge(change, own, checks.result())


def _uncollected(change: Change, space: Workspace) -> Verdict:
    suites = [suite for suite in space.suites if suite.runner.language is JAVASCRIPT]
    files = [f for f in change.select(*JAVASCRIPT.suffixes) if space.files.is_collected(f.path)]
    if not (suites and files):
        return Verdict()
    from forge_hooks.verify import uncollected

    return uncollected.check(change, files, suites)


def _add(verdict: Verdict, more: Verdict) -> None:
    verdict.findings += more.findings
    verdict.incomplete += more.incomplete
    verdict.details |= more.details


def _deep_judge(change: Change) -> Judge:
    from forge_hooks.verify import deep

    return partial(deep.examine, lenses=deep.wired(change))


def _predicted(change: Change, suites: list[Suite]) -> Selection:
    from forge_hooks.atlas.predict import predicted_tests

    return select(predicted_tests(change, build=True) or (), suites)


def _refresh_atlas(root: str) -> None:
    """A graph that someone has built is kept fresh. A first build may cost more than the tests."""
    if not atlas.has_store(root):
        return
    from forge_hooks.atlas import export

    with suppress(BadInput, Incomplete, OSError):  # a stale graph says nothing about the tests
        export.refresh(Repository(root))


def _record(
    change: Change, base: BaseRun, verdict: Verdict, *, deep: bool, is_partial: bool
) -> evidence.Record:
    if base.reused and not deep and base.reused.status == verdict.status:
        return base.reused
    causes = [": ".join(filter(None, (f.path, f.message))) for f in verdict.errors[:MOST_CAUSES]]
    tip = change.after.rev if isinstance(change.after, Commit) else "HEAD"
    facts = provenance.signature(change.repo, tip) | {
        "fingerprint": base.fingerprint,
        "status": verdict.status,
        "tests_status": base.verdict.status,
        **{key: base.tests[key] for key in ("command", "counts", "failing")},
        "deep": deep,
        "partial": is_partial,
        "causes": list(map(mask, causes + verdict.incomplete)),
        "findings": {f.id: waivers.entry_for(f) for f in verdict.findings if f.gate != "verify"},
        "leftovers": base.drift.leftovers,
        "details": verdict.details,
    }
    return evidence.save(change.repo.root, facts, base.drift.same_code)
