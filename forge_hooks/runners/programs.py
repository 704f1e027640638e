"""The programs that run tests, and the options by which each leaves some out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename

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
        self, command: str, language: str = "", *, picking: str = "", dropping: str = ""
    ) -> None:
        self.command, self.language = command, language
        self.picking = picking.split()  # the options that pick tests by a value
        self.dropping = dropping.split()  # the switches that drop some

    def limits(self, arguments: list[str]) -> Run:
        run = list(self._limits(arguments)) if self.language else []
        for limit in run:
            limit.language = self.language
        return run

    def _limits(self, arguments: list[str]) -> Iterator[Limit]:
        targets, previous, rest = [], "", iter(arguments)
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


PYTEST = Program(
    r"py\.?test",
    "python",
    picking="-k -m --deselect",
    dropping="--collect-only --co --collectonly --lf --last-failed --setup-only --setup-plan "
    "--fixtures --markers --version --help -h",
)
PROGRAMS = (
    PYTEST,
    Program(r"unittest|manage\.py test", "python", picking="-k --tag --exclude-tag"),
    Program(
        r"jest|vitest|mocha|_mocha|ava|tape?|jasmine|(?:node|tsx)(?: -\S+)* --test"
        r"|(?:bun|deno) test",
        "javascript",
        picking="-t --testNamePattern --testPathPattern --testPathPatterns -g --grep --fgrep "
        "--testPathIgnorePatterns --test-name-pattern --test-skip-pattern --match",
        dropping="--listTests --onlyChanged --changed --dry-run --test-only --version --help",
    ),
    Program(r"go test", "go", picking="-run -skip -list", dropping="-short -c"),
    Program(
        r"cargo(?: \+\S+)? (?:test|nextest run)",
        "rust",
        picking="--skip",
        dropping="--no-run --list --lib --doc",
    ),
    Program(
        r"mvnw?(?= .*\b(?:test|verify))",
        "java",
        picking="-Dtest -DexcludedGroups",
        dropping="-DskipTests -Dmaven.test.skip",
    ),
    Program(r"gradlew?(?= .*\b(?:test|check))", "java", picking="--tests", dropping="--dry-run"),
    Program(r"(?:npm|pnpm|yarn)(?: run)? test|make (?:test|check)|tox|nox"),
)


def run_of(words: list[str]) -> Run | None:
    """The limits of a command, or None if it runs no tests. Any word may start the program."""
    line = " ".join(basename(word).replace(" ", "_") or "/" for word in words)
    for program in PROGRAMS:
        if found := re.search(rf"(?:^| )(?:{program.command})(?= |$)", line):
            words_used = line[: found.end()].count(" ") + 1
            return program.limits(words[words_used:])
    return None
