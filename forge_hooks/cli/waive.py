"""`forge waive`: a person excuses a finding until its content changes."""

from __future__ import annotations

import os
from collections.abc import Iterator

from forge_hooks.cli.options import Args, Option, Subcommand, flag, print_json
from forge_hooks.cli.secrets import audit, judge_message
from forge_hooks.core import state, trust, waivers
from forge_hooks.core.baseline import recent_changes
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.git import Repository
from forge_hooks.core.secrets import holds_secret, mask_known
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import NOTE, Finding, Verdict
from forge_hooks.gates import floor
from forge_hooks.gates.ui import last_run
from forge_hooks.project import evidence
from forge_hooks.report.redact import redact
from forge_hooks.report.terminal import table


def run(args: Args) -> int:
    repo = Repository.find()
    known = waivers.parse(state.read(repo.root, waivers.PATH))
    ids = [key.lower() for key in args.ids]
    if args.list:
        return _show(known, args)
    trust.require_person("waive a finding")
    if bool(ids) == args.all:
        raise BadInput("name a finding's id, or take a baseline with --all")
    if args.remove:
        unknown = [key for key in ids if key not in known]
        if unknown:
            raise BadInput(f"there is no waiver {unknown[0]}; --list shows them")
        waivers.update(repo.root, {}, ids or known)
        return _report("removed", ids or list(known), args)
    if not (args.reason or "").strip():
        raise BadInput("say why with --reason TEXT")
    if holds_secret(args.reason):
        raise BadInput("the reason holds what looks like a secret; nothing was written")
    # Only a test run can make a lens's finding again, so those are taken from its record.
    known |= {k: e for record in evidence.records(repo.root) for k, e in record.findings.items()}
    entries = {key: known[key] for key in ids if key in known}
    found = _baseline(repo, args) if args.all else _find(repo, set(ids) - set(known), args)
    entries |= {finding.id: waivers.entry_for(finding) for finding in found}
    if entries:
        reason = mask_known(args.reason)
        waivers.update(repo.root, {k: e | {"reason": reason} for k, e in entries.items()})
    return _report("waived", list(entries), args)


def _baseline(repo: Repository, args: Args) -> list[Finding]:
    verdict = _history(repo) if args.history else floor.judge(Change.tree(repo))
    if verdict.incomplete:
        raise Incomplete(verdict.incomplete[0])
    return [finding for finding in verdict.findings if finding.severity != NOTE]


def _find(repo: Repository, wanted: set[str], args: Args) -> list[Finding]:
    """Look wherever the id may have been reported, the cheapest place first."""
    found = [finding for finding in last_run.findings(repo.root) if finding.id in wanted]
    wanted -= {finding.id for finding in found}
    places = _verdicts(repo, args)
    while wanted and (verdict := next(places, None)):
        found += [finding for finding in verdict.findings if finding.id in wanted]
        wanted -= {finding.id for finding in found}
    if wanted:
        hint = "add --base REF or --history if that is how it was found"
        raise BadInput(f"no finding has the id {min(wanted)}; {hint}")
    return found


def _verdicts(repo: Repository, args: Args) -> Iterator[Verdict]:
    if args.history:
        yield _history(repo)
    for name in ("COMMIT_EDITMSG", "MERGE_MSG"):  # where git leaves a message that was refused
        draft = os.path.join(repo.git_dir, name)
        if os.path.isfile(draft):
            yield judge_message(Change.tree(repo, []), draft)
    yield from (floor.judge(change, floor.GATES) for change in _changes(repo, args.base))


def _history(repo: Repository) -> Verdict:
    return audit(Change.tree(repo, []), ["--all"])


def _changes(repo: Repository, base: str | None) -> Iterator[Change]:
    if base:
        yield Change.range(repo, base)
    yield Change.staged(repo)
    yield Change.worktree(repo)
    yield from recent_changes(repo)
    for change in (Change.staged(repo), *recent_changes(repo)):
        change.by_agent = True  # an agent owes evidence for its tests too
        yield change
    yield Change.tree(repo)


def _report(verb: str, ids: list[str], args: Args) -> int:
    if args.json:
        print_json({verb: ids, "path": waivers.PATH})
    elif ids:
        print(f"{verb} {plural(len(ids), 'finding')}; stage it with `git add {state.FOLDER}`")
    else:
        print("nothing to waive")
    return 0


def _show(known: waivers.Waivers, args: Args) -> int:
    if args.json:
        print_json({"waivers": redact(known)})
    else:
        fields = ("rule", "path", "reason")
        rows = [(key, *(redact(w.get(f) or "-") for f in fields)) for key, w in known.items()]
        print(table(("id", *fields), rows) if rows else "no waivers")
    return 0


COMMAND = Subcommand(
    run,
    Option("ids", nargs="*", metavar="ID", help="as shown beside the finding"),
    Option("--reason", metavar="TEXT", help="why the finding is wrong or accepted"),
    flag("--all", "take a baseline: waive every finding in the tracked files"),
    Option("--base", metavar="REF", help="look for the id in this range too"),
    flag("--history", "look among the secrets of every commit"),
    flag("--remove", "withdraw these waivers"),
    flag("--list", "show the waivers"),
)
