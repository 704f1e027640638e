"""`forge completions`: a script for a shell, which then asks us what may come next.

So the script never goes stale, and the answers come from each command's own declarations.
"""

from __future__ import annotations

import sys

from forge_hooks import cli
from forge_hooks.cli.options import Args, Group, Option, Subcommand, flag, print_json
from forge_hooks.core.errors import BadInput
from forge_hooks.core.invocation import forge_command

# Each sends the words up to the cursor, one a line. With no answer, it offers files.
SCRIPTS = {
    "bash": r"""_forge_hooks() {
    local word
    COMPREPLY=()
    while IFS=$'\t' read -r word _; do
        COMPREPLY+=("$word")
    done < <(printf '%s\n' "${COMP_WORDS[@]:1:COMP_CWORD}" | @ASK@ 2> /dev/null)
}
complete -o default -F _forge_hooks @NAMES@""",
    "zsh": r"""#compdef @NAMES@
_forge_hooks() {
    local -a found
    found=(${(f)"$(print -rl -- "${(@)words[2,CURRENT]}" | @ASK@ 2> /dev/null)"})
    found=(${found/$'\t'/:})
    if (( $#found )); then _describe forge found; else _files; fi
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _forge_hooks
else
    compdef _forge_hooks @NAMES@
fi""",
    "fish": r"""function __forge_hooks
    set -l current (commandline -ct)
    printf '%s\n' (commandline -opc)[2..] "$current" | @ASK@ 2> /dev/null | string match -r '.+'
    or __fish_complete_path "$current"
end
for name in @NAMES@
    complete -c $name -f -a '(__forge_hooks)'
end""",
}
HELP = Option("--help", action="help", help="show the options")


def run(args: Args) -> int:
    if args.next:
        words = sys.stdin.read().splitlines() or [""]
        sys.stdout.writelines(f"{word}\t{about}\n" for word, about in candidates(words).items())
        return 0
    # Other tools own a `forge` too, and have their own completion for it.
    names = "forge forge-hooks" if forge_command() == "forge" else "forge-hooks"
    ask = forge_command("completions", args.shell, "--next")
    script = SCRIPTS[args.shell].replace("@NAMES@", names).replace("@ASK@", ask)
    if args.json:
        print_json({"shell": args.shell, "script": script})
    else:
        print(script)
    return 0


def candidates(words: list[str]) -> dict[str, str]:
    """What the last word may become, each with a description."""
    *before, current = words
    before = [word for word in before if word != "="]  # bash splits `--format=json` in three
    option, equals, start = current.rpartition("=")
    if option:
        before.append(option)
    prefix = option + equals if option else ""
    offered = _after(before, start)
    return {prefix + word: about for word, about in offered.items() if word.startswith(start)}


def _after(before: list[str], start: str) -> dict[str, str]:
    if not before:
        return (
            {"--help": "list the commands", "--version": ""} if start[:1] == "-" else cli.SUMMARIES
        )
    try:
        command = cli.load(before[0])
        rest = before[1:]
    except BadInput:
        return {}
    while isinstance(command, Group):
        if not rest and start[:1] != "-":
            return {name: getattr(each, "help", "") for name, each in command.commands.items()}
        name = rest.pop(0) if rest and rest[0] in command.commands else command.default
        if name is None:
            return {}
        command = command.commands[name]
    return _arguments(command, rest, start)


def _arguments(command: Subcommand, before: list[str], start: str) -> dict[str, str]:
    options = {name: option for option in (*command.options, HELP) for name in option.names}
    last = options.get(before[-1]) if before and before[-1].startswith("-") else None
    if last and last.traits.get("action") in (None, "append"):  # it waits for its value
        return dict.fromkeys(last.traits.get("choices", ()), "")
    if start.startswith("-"):
        return {name: o.traits.get("help", "") for name, o in options.items() if name[0] == "-"}
    positional = (o.traits.get("choices", ()) for name, o in options.items() if name[0] != "-")
    unfilled = (choices for choices in positional if set(choices).isdisjoint(before))
    return dict.fromkeys(next(unfilled, ()), "")


COMMAND = Subcommand(
    run,
    Option("shell", choices=tuple(SCRIPTS), help="the shell to print a script for"),
    flag("--next", "for the script: list what may follow the words on standard input"),
)
