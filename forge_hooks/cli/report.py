"""`forge report`: one page about a change, or about the last calibration."""

from __future__ import annotations

import json
from typing import Any

from forge_hooks.cli.options import Args, Option, Subcommand, flag, formats
from forge_hooks.core import state
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput, cause_of
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.paths import suffix
from forge_hooks.core.text import printable
from forge_hooks.report import html, markdown
from forge_hooks.report.pages import calibration, change

RENDERERS = {"html": html.render, "markdown": markdown.render}
OTHER_FORMATS = {".md": "markdown", ".json": "json"}


def run(args: Args) -> int:
    if args.calibration + args.staged + (args.base is not None) > 1:
        raise BadInput("--calibration, --staged and --base each choose the subject; give one")
    if args.format == "html" and (other := OTHER_FORMATS.get(suffix(args.output or ""))):
        raise BadInput(f"{args.output} would hold HTML; add --format {other}")
    repo = Repository.find()
    report = _calibration(repo) if args.calibration else _change(repo, args)
    page = (calibration if args.calibration else change).page
    text = json.dumps(report, indent=2) if args.json else RENDERERS[args.format](page(report))
    if args.output is None and args.format == "html":
        name = "calibration.html" if args.calibration else "report.html"
        state.write_local(repo.root, name, text.encode())
        print(printable(state.local_path(repo.root, name)))
    elif args.output in (None, "-"):
        print(text)
    else:
        _write(args.output, text)
    return 0


def _calibration(repo: Repository) -> dict[str, Any]:
    from forge_hooks.calibrate.figures import RECORD, VERSION

    report = state.load_record(repo.root, RECORD, VERSION)
    if not report:
        raise BadInput(f"no calibration is saved; run `{forge_command('calibrate')}`")
    return report


def _change(repo: Repository, args: Args) -> dict[str, Any]:
    from forge_hooks.report.dossier import dossier
    from forge_hooks.verify.session import own_change

    if args.base is not None:
        return dossier(Change.range(repo, args.base), f"what HEAD adds since {args.base}")
    if args.staged:
        return dossier(Change.staged(repo), "what is staged")
    return dossier(own_change(repo), "the work tree")


def _write(path: str, text: str) -> None:
    try:
        with open(path, "w", encoding="utf-8") as file:
            print(text, file=file)
    except OSError as error:
        raise BadInput(f"cannot write the report: {cause_of(error)}") from None


COMMAND = Subcommand(
    run,
    flag("--calibration", "report on the last `forge calibrate`"),
    flag("--staged", "report on what is staged, and not on the work tree"),
    Option("--base", metavar="REF", help="report on what HEAD adds since it left REF"),
    Option(
        "--output", "-o", metavar="FILE", help="default: .forge/local/ for HTML, else - (print)"
    ),
    formats(*RENDERERS, "json"),
)
