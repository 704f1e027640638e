"""`forge uicheck`: contrast, fingerprint, design and visual."""

from __future__ import annotations

import os

from forge_hooks.cli.gate import REPORT_FORMAT, judge_chosen
from forge_hooks.cli.options import (
    CHANGE_OPTIONS,
    Args,
    Group,
    Option,
    Subcommand,
    flag,
    names_a_change,
    print_json,
)
from forge_hooks.core.errors import BadInput
from forge_hooks.core.settings import TASTES
from forge_hooks.core.verdict import EXIT_STATUS, Verdict
from forge_hooks.report import emit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.gates.ui.colour import Colour
    from forge_hooks.gates.ui.workspace import UiProject


def contrast(args: Args) -> int:
    from forge_hooks.gates.ui.colour import WHITE
    from forge_hooks.report.contrast import ContrastResult

    text = _colour(args.foreground)
    background = _colour(args.background).over(WHITE)
    answer = ContrastResult(text, background, args.level, "large" if args.large else "normal")
    if args.json:
        print_json(answer.document())
    else:
        print(answer)
    return EXIT_STATUS[answer.status]


def _colour(given: str) -> Colour:
    from forge_hooks.gates.ui.values import colours

    # A shell takes an unquoted `#` for a comment, so bare digits are welcome.
    found = colours.parse(given) or colours.parse(f"#{given}")
    if found:
        return found
    raise BadInput(f"{given!r} is not a CSS colour; try '#1a2b3c', navy or 'rgb(0 0 0 / 60%)'")


def fingerprint(args: Args) -> int:
    from forge_hooks.gates.ui.fingerprint import REFERENCE, Fingerprint
    from forge_hooks.gates.ui.workspace import UiProject
    from forge_hooks.report.text import safe

    workspace = UiProject()
    found = Fingerprint.of(workspace.design(args.paths))
    if args.save:
        workspace.save_reference(found)
    if args.json:
        print_json(found.document())
        return 0
    print("\n".join(map(safe, found.listing())))
    if args.save:
        print(f"Saved as the project's reference. Commit {REFERENCE}.")
    return 0


def design(args: Args) -> int:
    from forge_hooks.gates.ui.workspace import UiProject

    if os.environ.get("PRE_COMMIT") or not args.paths or names_a_change(args):
        if args.taste:
            raise BadInput("--taste tries a direction on the files that you name; name some")
        return emit(judge_chosen(args, ["uicheck"]), args.format)
    from forge_hooks.gates.ui import rules
    from forge_hooks.gates.ui.rules.subject import Standard

    workspace = UiProject()
    standard = Standard.read(workspace.settings, args.taste)
    verdict = rules.review(workspace.design(args.paths), standard)
    return emit(_settled(workspace, verdict), args.format)


def visual(args: Args) -> int:
    from forge_hooks.core import config
    from forge_hooks.gates.ui import last_run, visual
    from forge_hooks.gates.ui.rules.subject import Standard
    from forge_hooks.gates.ui.workspace import UiProject
    from forge_hooks.report.text import safe

    workspace = UiProject()
    verdict, screenshots = visual.check(
        visual.PageAddress.of(args.target, workspace.root, remote=args.remote),
        Standard.read(workspace.settings, args.taste),
        program=config.Config.parse(workspace.settings(config.PATH))["browser"],
        dark=args.dark,
    )
    saved = [workspace.keep(name, image, args.out) for name, image in screenshots.items()]
    verdict.details["screenshots"] = saved
    if workspace.tree:
        last_run.save(workspace.root, verdict.findings)
    status = emit(_settled(workspace, verdict), args.format)
    if args.format == "text":
        print("\n".join(f"screenshot: {safe(path)}" for path in saved))
    return status


def _settled(workspace: UiProject, verdict: Verdict) -> Verdict:
    from forge_hooks.gates import floor

    return floor.settle(workspace.tree, verdict) if workspace.tree else verdict


TASTE = Option("--taste", choices=TASTES, help="judge by this direction, not the project's")
COMMAND = Group(
    {
        "contrast": Subcommand(
            contrast,
            Option("foreground", metavar="FG", help="the text's colour, in any CSS spelling"),
            Option("background", metavar="BG", help="if translucent, it is laid on white"),
            Option(
                "--level", type=str.upper, choices=("AA", "AAA"), default="AA", help="default: AA"
            ),
            flag("--large", "the text is at least 24px, or 18.66px and bold"),
            help="the WCAG ratio of two colours, and the nearest that passes",
        ),
        "fingerprint": Subcommand(
            fingerprint,
            Option("paths", nargs="*", metavar="PATH", help="default: the whole project"),
            flag("--save", "make it the project's reference"),
            help="a design's palette, spacing, type, radii and shadows",
        ),
        "design": Subcommand(
            design,
            *CHANGE_OPTIONS,
            TASTE,
            REPORT_FORMAT,
            help="judge files, or what the staged change adds",
        ),
        "visual": Subcommand(
            visual,
            Option("target", metavar="FILE|URL", help="a page, or a server on this machine"),
            flag("--remote", "let the browser reach other machines"),
            flag("--dark", "ask the page for its dark scheme"),
            Option("--out", metavar="FOLDER", help="for the screenshots; default: .forge/local/ui"),
            TASTE,
            REPORT_FORMAT,
            help="judge a page as Chromium renders it, at desktop and phone widths",
        ),
    }
)
