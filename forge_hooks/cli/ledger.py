"""`forge ledger`: lessons, facts, decisions and solutions, with their evidence."""

from __future__ import annotations

import os
from itertools import islice

from forge_hooks.cli.options import Args, Group, Option, Subcommand, flag, formats, print_json
from forge_hooks.core.english import FUNCTION_WORDS
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.root import relative_to
from forge_hooks.core.verdict import PASS
from forge_hooks.memory.ledger import ACTIVE, KINDS, audit, writing
from forge_hooks.memory.ledger.claim import Claim
from forge_hooks.memory.ledger.query import Query
from forge_hooks.report import FORMATS, emit
from forge_hooks.report import ledger as report


def add(args: Args) -> int:
    root = Repository.find().root
    run = writing.current_run(root) if args.evidence else None
    if args.evidence and not run:
        raise BadInput(f"no test run is on record for this code; run `{forge_command('verify')}`")
    claim = writing.add(root, args.kind, " ".join(args.text), _paths(root, args), run)
    return _answer(args, claim.as_json(), report.summary(claim))


def query(args: Args) -> int:
    if args.limit < 1:
        raise BadInput("--limit is 1 or more")
    root = Repository.find().root
    kinds = args.kind or KINDS
    paths = _paths(root, args)
    if args.words or paths:
        words = [w for w in " ".join(args.words).split() if w.lower() not in FUNCTION_WORDS]
        found = Query(root, words, paths).claims(kinds)
    else:
        found = (claim for claim in audit.newest(root) if claim.kind in kinds)
    claims = list(islice((c for c in found if args.all or c.status == ACTIVE), args.limit))
    return _answer(args, report.listing_json(claims), report.listing(claims))


def show(args: Args) -> int:
    if args.json:
        print_json(report.details_json(_named(args)))
    else:
        print(report.details(_named(args)))
    return 0


def ratify(args: Args) -> int:
    claim = writing.ratify(_named(args))
    return _answer(args, claim.as_json(), report.summary(claim))


def retract(args: Args) -> int:
    claim = writing.retract(_named(args), args.reason)
    return _answer(args, claim.as_json(), report.summary(claim))


def stats(args: Args) -> int:
    counts = audit.stats(Repository.find().root)
    return _answer(args, counts, report.stats(counts))


def verify(args: Args) -> int:
    verdict = audit.verify(Repository.find())
    status = emit(verdict, args.format)
    if args.format == "text" and verdict.status == PASS and not verdict.findings:
        print(f"all intact; files checked: {verdict.details['entries']}")
    return status


def _named(args: Args) -> Claim:
    return audit.named(Repository.find().root, args.id)


def _paths(root: str, args: Args) -> list[str]:
    paths = []
    for given in args.path or ():
        path = relative_to(root, given)
        if path is None:
            raise BadInput(f"{given} is outside the repository")
        if path != os.curdir:
            paths.append(path)
    return paths


def _answer(args: Args, document: object, text: str) -> int:
    if args.json:
        print_json(document)
    else:
        print(text)
    return 0


ID = Option("id", metavar="ID", help="a claim's id, or its first digits")
PATH = Option("--path", action="append", help="a file or folder that it is about; may be repeated")
COMMAND = Group(
    {
        "add": Subcommand(
            add,
            Option("text", nargs="+", metavar="TEXT", help="the claim, in a sentence or two"),
            Option("--kind", choices=KINDS, default=KINDS[0], help=f"default: {KINDS[0]}"),
            PATH,
            flag("--evidence", "back it with the passing test run on the code as it is now"),
            help="store a claim, or add evidence to one",
        ),
        "query": Subcommand(
            query,
            Option("words", nargs="*", metavar="WORD", help="default: list the newest"),
            Option("--kind", choices=KINDS, action="append", help="only claims of this kind"),
            PATH,
            Option("--limit", type=int, default=10, metavar="N", help="default: 10"),
            flag("--all", "include dormant and retracted claims"),
            help="find claims by word or by path",
        ),
        "show": Subcommand(show, ID, help="a claim and its history"),
        "ratify": Subcommand(ratify, ID, help="vouch for a claim, as a person"),
        "retract": Subcommand(
            retract,
            ID,
            Option("--reason", required=True, metavar="TEXT", help="why it does not hold"),
            help="withdraw a claim, as a person",
        ),
        "stats": Subcommand(stats, help="count the claims by kind, status and backing"),
        "verify": Subcommand(
            verify, formats(*FORMATS), help="find files that were changed or removed"
        ),
    },
    default="stats",
)
