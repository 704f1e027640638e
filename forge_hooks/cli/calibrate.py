"""`forge calibrate`: what the gates and the tests catch on this repository, and at what cost."""

from __future__ import annotations

from forge_hooks.calibrate import figures
from forge_hooks.calibrate.session import Calibration, Options
from forge_hooks.cli.options import Args, Option, Subcommand, flag, print_json
from forge_hooks.core import state
from forge_hooks.core.errors import BadInput, cause_of
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.verdict import EXIT_STATUS
from forge_hooks.report import plain
from forge_hooks.report.pages import calibration
from forge_hooks.report.redact import redact
from forge_hooks.verify.process import interrupt_when_terminated


def run(args: Args) -> int:
    session = Calibration(_plan(args))
    repo = Repository.find()
    interrupt_when_terminated()
    session.run(repo)
    report = redact(figures.document(repo, session))
    hint = f"\n`{forge_command('report', '--calibration')}` makes a page of this."
    try:
        state.save_record(repo.root, figures.RECORD, figures.VERSION, report)
    except (OSError, BadInput) as error:  # minutes of work are still worth printing
        report["notes"].append(f"the result was not saved: {cause_of(error)}")
        hint = ""
    if args.json:
        print_json(report)
    else:
        print(plain.render(calibration.page(report)) + hint)
    return EXIT_STATUS[report["status"]]


def _plan(args: Args) -> Options:
    for option in ("commits", "faults", "time"):
        if getattr(args, option) < 0:
            raise BadInput(f"--{option} cannot be negative")
    if not (args.commits or args.faults):
        raise BadInput("with --commits 0 and --faults 0 there is nothing to measure")
    return Options(args.commits, args.faults, args.seed, args.time, not args.no_tests)


def _number(name: str, metavar: str, default: int, help: str) -> Option:
    return Option(name, type=int, metavar=metavar, default=default, help=f"{help} ({default})")


COMMAND = Subcommand(
    run,
    _number("--commits", "N", Options.commits, "how many of the last commits to replay"),
    _number("--faults", "N", Options.faults, "how many faults of each kind to plant"),
    _number("--seed", "N", Options.seed, "the same seed plants the same faults"),
    _number("--time", "SECONDS", Options.seconds, "stop after about this long; 0 is no limit"),
    flag("--no-tests", "measure the gates alone, and run none of the repository's code"),
)
