"""The programs that run tests, and the options by which each leaves some out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.languages import Language
from forge_hooks.runners.limits import FORCED, NARROWED, Limit, Run, excluding, including

IGNORING = ("--ignore", "--ignore-glob", "--exclude")
FORGIVING = (
    "-Dmaven.test.failure.ignore",
    "-DtestFailureIgnore",
    "--suppress-tests-failed-exit-code",
)
TAKING_PATHS = ("--cov", "-c", "-r", "-p", "--config", "--require", "--import", "--rootdir")
COMPUTED = r"\$|\{\w*(:|\})"  # by the shell, or by tox


class Program:
    """`command` is a pattern. Without a `language` it hands on to some other program."""

    def __init__(
        self,
        command: str,
        language: Language | None = None,
        *,
        picking: str = "",
        dropping: str = "",
        plain_call: str = "",
    ) -> None:
        self.command = command
        self.language = language
        self.picking = picking.split()  # the options that pick tests by a value
        self.dropping = dropping.split()  # the switches that drop some
        self.plain_call = plain_call  # a pattern for a `test` setting that can take our options

    def limits(self, arguments: list[str]) -> Run:
        run = list(self._limits(arguments)) if self.language else []
        for limit in run:
            limit.language = self.language
        return run

    def _limits(self, arguments: list[str]) -> Iterator[Limit]:
        targets = []
        previous = ""
        rest = iter(arguments)
        for word in rest:
            option, value = self._split(word)
            if option in (*self.picking, *IGNORING):
                yield from _selection(option, next(rest, "") if value is None else value)
            elif option in (*self.dropping, *FORGIVING) and value != "false":
                yield Limit(FORCED if option in FORGIVING else NARROWED, option)
            elif not word.startswith("-") and "::" in word:
                yield Limit(NARROWED, word)
            elif not word.startswith("-") and previous not in TAKING_PATHS:
                targets.append(word)
            previous = word
        if targets and not re.search(COMPUTED, "".join(targets)):
            limit = including(" ".join(targets), targets)
            limit.may_be_other_words = True
            yield limit

    def _split(self, word: str) -> tuple[str, str | None]:
        """An option, and the value that is joined to it as in `--grep=a` or `-ka`."""
        option, equals, value = word.partition("=")
        if len(option) > 2 and option[:2] in ("-k", "-m") and option[:2] in self.picking:
            return word[:2], word[2:]
        return option, value if equals else None


def _selection(option: str, value: str) -> Iterator[Limit]:
    if value in ("", ".", ".*") or value.startswith("$"):
        return
    text = f"{option} {value}"
    limit = excluding(text, value) if option in IGNORING else Limit(NARROWED, text)
    if option == "-m" and re.fullmatch(r"not \w+( and not \w+)*", value):
        limit.marks = re.findall(r"not (\w+)", value)
    yield limit
