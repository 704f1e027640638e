"""What the task commands share: the board and its lock, the report, and the kinds of option."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext

from forge_hooks.cli.options import Args, Option, Subcommand, print_json
from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.verdict import EXIT_STATUS
from forge_hooks.report import tasks as report
from forge_hooks.tasks import steps
from forge_hooks.tasks.messages import Stopped, one_line, storable
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.plan import as_check

Action = Callable[[Board, Args], None]


def task_command(
    help: str, *options: Option, writes: bool = True
) -> Callable[[Action], Subcommand]:
    def decorate(action: Action) -> Subcommand:
        return Subcommand(lambda args: _run(action, args, writes=writes), *options, help=help)

    return decorate


def _run(action: Action, args: Args, *, writes: bool) -> int:
    board = Board()
    ending: steps.Step | Stopped
    try:
        with board.locked() if writes else nullcontext():
            action(board, args)
        ending = steps.next_step(board)
    except Stopped as stopped:
        ending = stopped
    except (BadInput, Incomplete, OSError):
        if board.log.events and not args.json:  # the steps before the fault did happen
            print("\n".join(report.events(board.log)))
        raise
    if args.json:
        print_json(report.document(board.log, ending))
    else:
        print(report.render(board.log, ending))
    return EXIT_STATUS[ending.status] if isinstance(ending, Stopped) else 0


def line(name: str, help: str, metavar: str = "TEXT") -> Option:
    """Text that is stored, so it arrives as one line that holds no secret. The default is none."""
    return Option(name, type=one_line, default="", metavar=metavar, help=help)


def lines(name: str, help: str, metavar: str = "TEXT") -> Option:
    return _repeated(name, help, metavar, one_line)


def checks(name: str, help: str) -> Option:
    """Each command arrives in backticks, as a plan holds it."""
    return _repeated(name, help, "COMMAND", lambda command: as_check(storable(command)))


def subject(name: str, help: str) -> Option:
    """As `line`, without a flag before it."""
    return Option(name, nargs="?", type=one_line, default="", metavar=name.upper(), help=help)


def filled(texts: list[str]) -> list[str]:
    return [text for text in texts if text]


def _repeated(name: str, help: str, metavar: str, read: Callable[[str], str]) -> Option:
    help = f"{help}; may be repeated"
    return Option(name, action="append", type=read, default=[], metavar=metavar, help=help)


TASK = Option("task", nargs="?", metavar="TASK", help="a slug or a number")
REASON = line("--reason", "why")
NO_REASON = "no reason given"
CHECK = checks("--check", "a command that must succeed")
