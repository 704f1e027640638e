"""The test runs in a command that an agent typed: where each ran, and how much it asked for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from forge_hooks.core import shell
from forge_hooks.languages.treesitter.nodes import ancestors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

# What may stand before a tool's own name, as in `python -m pytest` or `pnpm exec vitest`.
LAUNCHER = (
    r"(?:(?:python[\d.]*|py|coverage run)(?: -[BEIbsu]+)*(?: -m coverage run)?(?: -m)? "
    r"|(?:npm|pnpm|yarn|bun)(?: exec| x)?(?: --)? |bunx )?"
)
SCRIPT = "script"  # one of a package's scripts; the first target is its name
TYPE_CHECK = "tsc"
QUIET = r"-[vq]+|--(?:verbose|quiet|silent|no-colou?rs?|colou?rs?(?:=\w+)?)"
# Each tool: how it is called, and the options that neither leave a test out nor change its result.
# Any other option may, so a run that has one proves no pass.
TOOLS = {
    "pytest": (
        rf"{LAUNCHER}py\.?test",
        r"-[vqxsl]+|-r ?\w+|-n ?\w+|-p no:(?:cacheprovider|warnings)|--(?:tb|maxfail|durations"
        r"|capture|timeout|cov-report)[= ]\S+|--cov(?:=\S+)?|--(?:no-header|no-cov|exitfirst|ff"
        r"|showlocals|disable-warnings|strict-markers)",
    ),
    "unittest": (rf"{LAUNCHER}unittest(?: discover)?", r"-[vqbf]+|-t \.|-s(?= )"),
    "django": (
        rf"{LAUNCHER}manage\.py test",
        r"-v ?\d|--verbosity[= ]\d|--(?:no-?input|keepdb|failfast|parallel(?:[= ](?:\d+|auto))?)",
    ),
    "vitest": (rf"{LAUNCHER}vitest(?: run)?", r"--(?:run|coverage|watch=false|reporter[= ]\w+)"),
    "jest": (rf"{LAUNCHER}jest", r"-i|--(?:ci|runInBand|coverage|bail|watch(?:All)?=false)"),
    "mocha": (rf"{LAUNCHER}mocha", r"-b|--bail|(?:-R|--reporter)[= ](?:spec|dot)"),
    "node": (r"node --test", r"--test-reporter[= ](?:spec|tap)"),
    "bun": (r"bun test", r"--bail|--coverage"),
    TYPE_CHECK: (
        rf"{LAUNCHER}(?:vue-)?tsc",
        r"--noEmit|--pretty(?: false)?|(?:-p|--project) (?:\./?|(?:\./)?tsconfig\.json)",
    ),
    "go": (r"go test", r"-(?:race|cover|failfast)|-(?:count[= ][1-9]\d*|timeout[= ]\w+)"),
    "cargo": (r"cargo test", r"--|--(?:workspace|all|no-fail-fast|locked|offline|nocapture)"),
    "maven": (r"mvnw?(?: -[qBo])*(?: clean)? (?:test|verify)", r"-[Bo]|--batch-mode"),
    "gradle": (r"gradlew?(?: -q)?(?: clean)? (?:test|check)", r"--(?:offline|no-daemon|info)"),
    # Last, since `yarn jest` and `pnpm tsc` start a tool and no script.
    SCRIPT: (
        r"(?:npm|pnpm|yarn|bun)(?: -s| --silent)?(?: run)?(?: -s| --silent)?",
        r"--|--(?:run|ci|runInBand|coverage|noEmit|watch(?:All)?=false|reporter[= ]\w+)",
    ),
}
# A test may read any other variable, as in `UPDATE_SNAPSHOTS=1` or `SKIP_SLOW=1`.
HARMLESS_VARIABLES = {
    "CI", "FORCE_COLOR", "NO_COLOR", "PATH", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED",
    "RUST_BACKTRACE", "TERM", "COLUMNS", "PY_COLORS", "PYTHONHASHSEED", "PYTHONIOENCODING",
}  # fmt: skip


class Call:
    """One command of a script. `tool` is empty unless it starts a test tool that we know."""

    def __init__(self, command: shell.Command, script: list[shell.Command], folder: str) -> None:
        self.command = command
        self.folder = folder
        self._script = script
        self.tool, given = _tool_of(command.words)
        harmless = f"{QUIET}|{TOOLS[self.tool][1]}" if self.tool else QUIET
        # Those that decide which tests run, or may change a result.
        self.arguments = re.sub(rf"(?<!\S)(?:{harmless})(?!\S)", "", " ".join(given)).split()

    @property
    def has_usual_variables(self) -> bool:
        """Whether its tests meet the environment that they would under `forge verify`."""
        earlier = self._script[: self._script.index(self.command)]
        # `out=$(pytest)` and `status=$?` set variables that no program inherits.
        exports = [c for c in earlier if not c.words and _is_in(c.node, "declaration_command")]
        return not any(map(_alters_tests, [*exports, self.command]))

    @property
    def is_last(self) -> bool:
        return self.command is self._script[-1]

    @property
    def is_the_only_run(self) -> bool:
        """Whether any totals in the script's output must be this call's."""
        others = (_tool_of(each.words) for each in self._script if each is not self.command)
        return not any(_may_print_totals(tool, arguments) for tool, arguments in others)

    @property
    def may_be_cut_short(self) -> bool:
        return "timeout" in self.command.wrappers

    @property
    def decides_status(self) -> bool:
        """Whether the whole script can end with status 0 only if this call did."""
        node = self.command.node
        outers = list(ancestors(node))
        if len(self.command.subshells) != sum(outer.type == "subshell" for outer in outers):
            return False  # `bash -c` or `$(...)`
        return all(map(_passes_failure_on, outers, [node, *outers]))

    def is_filtered_by(self, pattern: str) -> bool:
        """Whether all that it prints reaches the script's output, but for filters like these."""
        pipelines = [node for node in ancestors(self.command.node) if node.type == "pipeline"]
        end = pipelines[-1].end_byte if pipelines else 0
        start = self.command.node.start_byte
        filters = [other for other in self._script if start < other.node.start_byte < end]
        files = [path for each in (self.command, *filters) for path in each.writes]
        fit = (re.fullmatch(pattern, " ".join(each.words)) for each in filters)
        return all(fit) and all(path.isdigit() for path in files)  # `2>&1`


def calls_in(commands: list[shell.Command], cwd: str) -> Iterator[Call]:
    """Every command that has words, with the folder that it ran in. Ends where that is unknown."""
    folders: dict[tuple[int, ...], str] = {(): cwd}  # by the subshell
    for command in commands:
        scopes = (command.subshells[:depth] for depth in range(len(command.subshells), -1, -1))
        folder = next(folders[scope] for scope in scopes if scope in folders)
        if command.program in ("cd", "pushd", "popd"):
            place = command.words[-1]
            if len(command.words) == 1 or re.search(r"^-|[$`*]", place):
                return
            folders[command.subshells] = os.path.join(folder, os.path.expanduser(place))
        elif command.words:
            yield Call(command, commands, os.path.realpath(folder))


def _tool_of(words: list[str]) -> tuple[str, list[str]]:
    """The tool that these words start, if we know it, and its arguments."""
    line = " ".join(word.rpartition("/")[2].replace(" ", "_") or "/" for word in words)
    for tool, (pattern, _) in TOOLS.items():
        found = re.match(rf"(?:{pattern})(?= |$)", line)
        if found:
            return tool, words[found[0].count(" ") + 1 :]
    return "", words[1:]


def _may_print_totals(tool: str, arguments: list[str]) -> bool:
    if tool == SCRIPT:
        return any(name == "t" or "test" in name for name in arguments[:1])
    return tool not in ("", TYPE_CHECK)


def _alters_tests(command: shell.Command) -> bool:
    return not all(
        name in HARMLESS_VARIABLES or (name == "PYTHONPATH" and _is_the_source(value or ""))
        for name, value in command.variables.items()
    )


def _is_the_source(search_path: str) -> bool:
    """Whether it only names the project's own folders, as `PYTHONPATH=src` does."""
    return all(re.fullmatch(r"\.|(\./)?\w+/?|\$PYTHONPATH", f) for f in search_path.split(":"))


def _is_in(node: Node, kind: str) -> bool:
    return bool(node.parent and node.parent.type == kind)


def _passes_failure_on(outer: Node, inner: Node) -> bool:
    """Whether a piece of shell fails whenever this part of it fails or is not reached."""
    if outer.type == "list":
        return all(part.type != "||" for part in outer.children)
    if outer.type in ("program", "subshell", "pipeline"):
        later = (part for part in outer.children if part.start_byte >= inner.end_byte)
        return all(part.type in (";", ")", "comment") for part in later)
    return outer.type == "redirected_statement"
