"""`forge scan`: vet skills, plugins, MCP configs and instruction files."""

from __future__ import annotations

import os

from forge_hooks.cli.options import (
    CHANGE_OPTIONS,
    Args,
    Option,
    Subcommand,
    flag,
    formats,
    names_a_change,
)
from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.root import find_root
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import Verdict
from forge_hooks.gates.scan.folder import ScanTarget, discover
from forge_hooks.gates.scan.review import BLOCKED, Review
from forge_hooks.report import FORMATS, emit

MOST_LISTED = 20


def run(args: Args) -> int:
    second_opinion = args.semgrep or args.external is not None
    if names_a_change(args) or (_is_hook() and not second_opinion):
        if second_opinion:
            raise BadInput(
                "--semgrep and --external read folders, so they take paths and no change"
            )
        from forge_hooks.cli.gate import judge_chosen

        return emit(judge_chosen(args, ["scan"]), args.format)
    reviews = [(target, target.review()) for target in _targets(args)]
    incomplete = _ask_others(args, reviews) if second_opinion else []
    verdict = Verdict((f for _, review in reviews for f in review.findings), incomplete=incomplete)
    summaries = [Summary(target, review, bool(incomplete)) for target, review in reviews]
    verdict.details["targets"] = [vars(summary) for summary in summaries]
    status = emit(verdict, args.format)
    if args.format == "text" and not _is_hook():
        print("\n".join(map(_describe, summaries)) or "no skill, plugin or agent file was found")
    return status


def _is_hook() -> bool:
    return bool(os.environ.get("PRE_COMMIT")) and find_root() is not None


def _targets(args: Args) -> list[ScanTarget]:
    if args.paths and not _is_hook():
        return list({target.name: target for target in map(ScanTarget.named, args.paths)}.values())
    found = discover(find_root() or os.getcwd())
    if not args.paths:
        return list(found)
    from forge_hooks.cli.gate import place_names
    from forge_hooks.core.git import Repository

    paths, unplaced = place_names(Repository.find(), args.paths)
    if unplaced:
        raise Incomplete(unplaced[0])
    return [target for target in found if not set(paths).isdisjoint(target.paths)]


def _ask_others(args: Args, reviews: list[tuple[ScanTarget, Review]]) -> list[str]:
    """Run the scanners that were asked for, and return why any could not finish."""
    from functools import partial

    from forge_hooks.gates.scan import scanners

    jobs = [partial(scanners.add_semgrep, reviews)] if args.semgrep else []
    if args.external is not None:
        jobs += [partial(scanners.add_external, args.external, *pair) for pair in reviews]
    causes = []
    for job in jobs:
        try:
            job()
        except Incomplete as error:
            causes.append(str(error))
    return list(dict.fromkeys(causes))


class Summary:
    """What is said of one target. Its attributes are the keys of `--json`."""

    def __init__(self, target: ScanTarget, review: Review, incomplete: bool) -> None:
        self.path = target.name
        self.result = "incomplete" if incomplete and review.result != BLOCKED else review.result
        self.files = review.files
        self.capabilities = {kind: sorted(names) for kind, names in review.capabilities.items()}


def _describe(summary: Summary) -> str:
    from forge_hooks.report.text import safe

    lines = [f"{summary.path}: {summary.result} ({plural(summary.files, 'file')} read)"]
    for kind, names in summary.capabilities.items():
        more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
        lines.append(f"  {kind + ':':10} {', '.join(names[:MOST_LISTED]) or 'none'}{more}")
    return "\n".join(map(safe, lines))


COMMAND = Subcommand(
    run,
    *CHANGE_OPTIONS,
    flag("--semgrep", "also run semgrep, with the bundled rules, over the scripts"),
    Option("--external", metavar="CMD", help="also run `CMD PATH`; its status 1 is a finding"),
    formats(*FORMATS),
)
