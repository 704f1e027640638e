"""The `forge` command. Each subcommand is one module with a `COMMAND`, loaded only when called."""

from __future__ import annotations

import gc
import os
import sys
from importlib import import_module

from forge_hooks.cli.finder import OwnModules
from forge_hooks.core.errors import BadInput, cause_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from forge_hooks.cli.options import Group, Subcommand

COMMANDS = {
    "Gates": {
        "precommit": "the commit floor: every static gate, and test evidence",
        "symbols": "names, modules and packages that do not exist",
        "secrets": "credentials in what a change adds",
        "completion": "whether changed code has test evidence",
        "scan": "vet a skill, a plugin or an MCP config",
    },
    "Evidence": {
        "verify": "run the tests and record the result; --deep asks if they would notice a fault",
        "spec": "pin an OpenSpec contract and detect drift from it",
        "calibrate": "measure what the gates catch on this repository",
        "report": "one page about a change or a calibration",
    },
    "Wiring": {
        "init": "wire the gates into git and your agent",
        "harden": "keep secrets out: hooks, ignore rules and the agent's sandbox",
        "doctor": "prove each wire by firing it",
        "config": "show or change the settings",
        "waive": "excuse a finding",
        "handoff": "leave a note for the next session",
        "hook": "answer an agent's hook event, given on standard input",
        "mcp": "serve the checks over the Model Context Protocol",
        "completions": "print a shell completion script",
    },
    "Code graph": {
        "atlas": "build or query the code graph",
        "impact": "the files and tests that a symbol or file reaches",
        "predict": "the tests that the current change may break",
    },
    "Before an edit": {
        "substrate": "every pre-action stage, as one verdict",
        "preflight": "what a task names that does not exist",
        "route": "the cheapest model tier for a task",
        "reuse": "code that already does the job",
        "context": "the definitions, callers and tests that an edit needs",
        "scope": "independent clusters, and coupled files",
        "lean": "the change's footprint against its task",
        "anchor": "changed files that drift from the goal",
        "ledger": "lessons and facts, with their evidence",
    },
    "Tasks and UI": {
        "task": "plan, run, verify and seal tasks",
        "uicheck": "contrast, design and rendering checks",
        "taste": "pick a visual direction",
    },
}
SUMMARIES = {name: summary for group in COMMANDS.values() for name, summary in group.items()}


def load(name: str) -> Subcommand | Group:
    if name not in SUMMARIES:
        from forge_hooks.core.text import did_you_mean

        hint = did_you_mean(name, SUMMARIES) or "; see `forge --help`"
        raise BadInput(f"there is no command {name!r}{hint}")
    command: Subcommand | Group = import_module(f"{__name__}.{name}").COMMAND
    return command


def main(argv: list[str]) -> int:
    """Run one command and return its exit status. No traceback gets past this point."""
    name, *rest = argv or ["--help"]
    if name == "help" and rest:
        name, *rest = *rest, "--help"
    style = "json" if "--json" in rest else "text"
    try:
        if name in ("-h", "--help", "help", "--version"):
            print(_version() if name == "--version" else _overview())
            return 0
        command, args = load(name).parse(f"forge {name}", SUMMARIES[name], rest)
        style = args.format
        return command.run(args)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except Exception as error:
        return _fail(error, style, always_succeed=name == "hook")


def console() -> NoReturn:
    """The entry point of `forge` and `forge-hooks`."""
    # Syntax trees and graphs are many objects and little garbage, so the collector can wait.
    gc.set_threshold(1_000_000)
    sys.meta_path.insert(0, OwnModules())
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller, as in `forge precommit >&-`
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 - open until we exit
    for stream in (sys.stdout, sys.stderr):  # a file's name need not be valid in any encoding
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    status = 0
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = status or 141
    except OSError as error:  # as when the report goes to a full disk
        from contextlib import suppress

        with suppress(OSError):
            print(f"forge: INCOMPLETE: cannot print the report: {error.strerror}", file=sys.stderr)
        status = status or 3
    os._exit(status)  # tearing the interpreter down would add a tenth to a quick hook


def _fail(error: Exception, style: str, *, always_succeed: bool) -> int:
    from forge_hooks.core.verdict import Verdict
    from forge_hooks.report import FORMATS, emit
    from forge_hooks.report.text import safe

    if isinstance(error, BadInput) or always_succeed:  # to an agent's host, status 2 means "block"
        print(f"forge: {safe(cause_of(error))}", file=sys.stderr)
        return 0 if always_succeed else 2
    # A verdict has no form in `report --format html` or `impact --format mermaid`.
    return emit(Verdict(incomplete=[cause_of(error)]), style if style in FORMATS else "text")


def _version() -> str:
    from forge_hooks import __version__

    return f"forge-hooks {__version__}"


def _overview() -> str:
    lines = ["usage: forge COMMAND [--help] [--json] ...", "", "Gates for code that agents write."]
    for title, group in COMMANDS.items():
        lines += ["", f"{title}:", *(f"  {name:12} {summary}" for name, summary in group.items())]
    return "\n".join(lines)
