"""Git command lines that skip the hooks, read the way git reads them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

HOOKS_PATH = "core.hookspath"
MOVES_HOOKS = "core.hooksPath would point git away from the hooks"
SKIPS_HOOKS = "--no-verify (-n) skips the hooks"

GLOBAL_WITH_VALUE = ("-c", "-C", "--git-dir", "--work-tree", "--namespace", "--config-env")
# For each command that runs hooks: its short options that take a value.
SHORT_WITH_VALUE = {
    "commit": "mFCct", "merge": "mFsX", "pull": "sX", "push": "o", "am": "", "rebase": "xsX",
}  # fmt: skip
LONG_WITH_VALUE = (
    "--message", "--file", "--author", "--date", "--template", "--reuse-message", "--fixup",
    "--reedit-message", "--squash", "--trailer", "--cleanup", "--push-option", "--exec",
)  # fmt: skip
CONFIG_READS = {"--get", "--get-all", "--get-regexp", "get", "list", "-l", "--list"}


def objection(arguments: list[str], judge_script: Callable[[str], str | None]) -> str | None:
    """`judge_script` looks into the command line that an alias stands for."""
    options, command, rest = split(arguments)
    given = (value for option, value in options if option in ("-c", "--config-env"))
    settings = [value.partition("=")[::2] for value in given if command]
    if command == "config":
        settings += _written_settings(rest)
    for key, value in settings:
        if key.lower() == HOOKS_PATH:
            return MOVES_HOOKS
        if key.lower().startswith("alias."):
            script = value[1:] if value.startswith("!") else f"git {value}"
            reason = judge_script(script)
            if reason:
                return reason
    if command in ("commit-tree", "fast-import"):
        return f"git {command} makes commits without running the hooks"
    if command == "update-index" and {"--assume-unchanged", "--skip-worktree"} & set(rest):
        return "it hides a file's changes from git, and so from the gates"
    if command in SHORT_WITH_VALUE:
        for option in _options(rest, SHORT_WITH_VALUE[command]):
            abbreviated = len(option) > len("--no-") and "--no-verify".startswith(option)
            if abbreviated or (option == "-n" and command in ("commit", "am")):
                return SKIPS_HOOKS
    return None


def split(arguments: list[str]) -> tuple[list[tuple[str, str]], str, list[str]]:
    """Git's own options, each with its value; the command; and the command's arguments."""
    words = iter(arguments)
    options = list[tuple[str, str]]()
    for word in words:
        if not word.startswith("-"):
            return options, word, list(words)
        option, _, value = word.partition("=")
        options.append((option, next(words, "") if word in GLOBAL_WITH_VALUE else value))
    return options, "", []


def _written_settings(arguments: list[str]) -> Iterator[tuple[str, str]]:
    if CONFIG_READS.isdisjoint(arguments):
        unsets = any(word.lstrip("-").startswith("unset") for word in arguments)
        yield from zip(arguments, arguments[1:] + [""] * unsets, strict=False)


def _options(arguments: list[str], short_with_value: str) -> Iterator[str]:
    """Each option by itself, without the values, so that a message may mention any flag."""
    words = iter(arguments)
    for word in words:
        if word == "--":
            return
        if word.startswith("--"):
            yield word
            if len(word) > 3 and any(name.startswith(word) for name in LONG_WITH_VALUE):
                next(words, None)
        elif word.startswith("-"):
            for position, letter in enumerate(word[1:], 2):
                yield f"-{letter}"
                if letter in short_with_value and position == len(word):
                    next(words, None)
                if letter in short_with_value or letter in "Su":  # these two may have one attached
                    break
