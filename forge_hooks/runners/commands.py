"""The test runs in a piece of shell, and whatever takes the place of their exit status."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from posixpath import basename

from forge_hooks.core import shell
from forge_hooks.languages.treesitter.nodes import ancestors, is_inside, line_of
from forge_hooks.runners import RUNNERS
from forge_hooks.runners.limits import FORCED, NARROWED, Limit, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

IDLE = ("echo", "printf", "true", ":", "exit")
CHECKERS = ("eslint", "tsc", "prettier", "ruff", "flake8", "mypy")
OPERATORS = ("&&", "||", ";", "|")
JOINING = ("list", "pipeline", "subshell", "compound_statement", "redirected_statement")
MOST_STEPS = 20  # after a run, in which to look for what hides its failure
INSTALLING = {"install", "add", "uninstall", "which", "show"}


def runs(script: str, *, stops_on_error: bool = False) -> Iterator[Run]:
    """`stops_on_error` says whether a failing command ends the script, as under `set -e`."""
    commands = _commands(script)
    for index, command in enumerate(commands):
        if command.program in IDLE:
            continue
        run = _run_of(command.words)
        if run is not None:
            yield run + _masking(command, commands[index + 1 : index + MOST_STEPS], stops_on_error)


def of_test_script(name: str, script: str, found: list[Run]) -> list[Run]:
    """The runs of a script whose job is to test. One that does nothing is as narrow as can be."""
    if found:
        return found
    if all(command.program in (*IDLE, *CHECKERS) for command in _commands(script)):
        return [[Limit(NARROWED, f"{name}: {' '.join(script.split()) or '(no command)'}")]]
    return [[]]  # one run, by a program that we do not know


def inlined(name: str, script_of: Callable[[str], tuple[list[str], str]]) -> str:
    """A script together with all that it needs. `script_of` gives the needs and text of each."""
    order = [name]
    for known in order:  # grows as it goes
        needs, _ = script_of(known)
        order += [other for other in dict.fromkeys(needs) if other not in order]
    return "\n".join(text for _, text in map(script_of, order))


def _run_of(words: list[str]) -> Run | None:
    """The limits of a command, or None if it runs no tests. Any word may start the program."""
    line = " ".join(basename(word).replace(" ", "_") or "/" for word in words)
    for program in (runner.suites.PROGRAM for runner in RUNNERS):
        found = re.search(rf"(?:^| )(?:{program.command})(?= |$)", line)
        # `pip install pytest` runs nothing, while `pytest -k install` does.
        if found and INSTALLING.isdisjoint(line[: found.start()].split()):
            words_used = line[: found.end()].count(" ") + 1
            return program.limits(words[words_used:])
    return None


def _commands(script: str) -> list[shell.Command]:
    return (
        [command for command in shell.commands(script) if command.words] if script.strip() else []
    )


def _masking(runner: shell.Command, later: list[shell.Command], stops_on_error: bool) -> Run:
    """The `|| true`, or the `; exit 0`, by which a failed run ends well."""
    mask = None
    for operator, sequel in islice(_sequels(runner.node), MOST_STEPS):
        steps = [command for command in later if is_inside(command.node, sequel)]
        if any(map(_fails, steps)):
            return []
        replaces_status = operator == "||" or (operator == ";" and not stops_on_error)
        if replaces_status and steps and all(step.program in IDLE for step in steps):
            mask = mask or f"{operator} {' '.join(steps[0].words)}"
    return [Limit(FORCED, mask)] if mask else []


def _sequels(command: Node) -> Iterator[tuple[str, Node]]:
    """Each operator that follows a command in its own statement, with what that leads to."""
    for node in chain([command], ancestors(command)):
        if node.type not in JOINING and node != command:
            return
        while (operator := node.next_sibling) and operator.type in OPERATORS:
            sequel = operator.next_sibling
            if not sequel:
                break
            if operator.type == ";" and line_of(sequel) > line_of(operator):
                break
            yield operator.type, (node := sequel)


def _fails(command: shell.Command) -> bool:
    return command.program in ("exit", "false") and command.words[1:] != ["0"]
