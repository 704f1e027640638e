"""Commands and their options, as data.

Hooks call us with no arguments, and then argparse is never loaded. Shell completion reads the same
declarations.
"""

from __future__ import annotations

from types import SimpleNamespace

from forge_hooks.core.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

Args = SimpleNamespace


class Option:
    """The arguments of argparse's `add_argument`. The long name comes first."""

    def __init__(self, *names: str, **traits: Any) -> None:
        self.names = names
        self.traits = traits
        self.dest = traits.get("dest", names[0].lstrip("-").replace("-", "_"))

    @property
    def required(self) -> bool:
        if self.names[0].startswith("-"):
            return "required" in self.traits
        return self.traits.get("nargs") not in ("?", "*")

    @property
    def default(self) -> object:
        return self.traits.get("default", [] if self.traits.get("nargs") == "*" else None)


def flag(name: str, help: str) -> Option:
    return Option(name, action="store_true", default=False, help=help)


def formats(*choices: str) -> Option:
    return Option("--format", choices=choices, default=choices[0], help=f"default: {choices[0]}")


CHANGE_OPTIONS = (
    Option("paths", nargs="*", metavar="PATH", help="judge these files or folders whole"),
    Option("--base", metavar="REF", help="judge what HEAD adds since it left REF"),
    flag("--worktree", "judge everything on disk that differs from HEAD, staged or not"),
    flag("--all-files", "judge every tracked file"),
    flag("--filtered", "under pre-commit: report on no changed file that it left out of the PATHs"),
    flag("--changes-only", "under pre-commit: judge what is uncommitted, never whole files"),
)


def names_a_change(args: Args) -> bool:
    return bool(args.base is not None or args.worktree or args.all_files)


class Subcommand:
    """`run` returns the exit status. Every command has `args.json`, and `args.format` to match."""

    def __init__(self, run: Callable[[Args], int], *options: Option, help: str = "") -> None:
        self.run = run
        self.help = help
        self.options = (*options, flag("--json", "print JSON"))

    def parse(self, prog: str, summary: str, argv: list[str]) -> tuple[Subcommand, Args]:
        if argv or any(option.required for option in self.options):
            values = self._with_argparse(prog, self.help or summary, argv)
        else:
            values = {option.dest: option.default for option in self.options}
        values["format"] = "json" if values["json"] else values.get("format", "text")
        values["json"] = values["format"] == "json"
        return self, Args(**values)

    def _with_argparse(self, prog: str, summary: str, argv: list[str]) -> dict[str, Any]:
        import argparse

        class Parser(argparse.ArgumentParser):
            def error(self, message: str) -> NoReturn:
                raise BadInput(f"{message}; see `{prog} --help`")

        def formatter(prog: str) -> argparse.HelpFormatter:  # a fixed width spares an import
            return argparse.HelpFormatter(prog, width=100)

        parser = Parser(prog, description=summary, allow_abbrev=False, formatter_class=formatter)
        for option in self.options:
            parser.add_argument(*option.names, **option.traits)
        # The mixed form lets options stand between positionals, but loses the meaning of `--`.
        return vars((parser.parse_args if "--" in argv else parser.parse_intermixed_args)(argv))


class Group:
    """A command with subcommands. `default` runs when none is named."""

    def __init__(self, commands: dict[str, Subcommand], default: str | None = None) -> None:
        self.commands = commands
        self.default = default

    def parse(self, prog: str, summary: str, argv: list[str]) -> tuple[Subcommand, Args]:
        name, *rest = argv or [""]
        if name in self.commands:
            return self.commands[name].parse(f"{prog} {name}", summary, rest)
        if name in ("-h", "--help") or not (name or self.default):
            rows = [f"  {key:12} {command.help}" for key, command in self.commands.items()]
            print("\n".join([f"usage: {prog} COMMAND ...", "", summary, "", *rows]))
            raise SystemExit(0 if name else 2)
        if self.default and (not name or name.startswith("-")):
            return self.commands[self.default].parse(f"{prog} {self.default}", summary, argv)
        from forge_hooks.core.text import did_you_mean

        hint = did_you_mean(name, self.commands) or f"; use {', '.join(self.commands)}"
        raise BadInput(f"`{prog}` has no command {name!r}{hint}")


def print_json(document: object) -> None:
    import json

    print(json.dumps(document, indent=2))
