"""Which suite an agent's command ran, and which of its files."""

from __future__ import annotations

import os
from collections.abc import Iterator
from posixpath import dirname, join, normpath

from forge_hooks.core import shell
from forge_hooks.core.config import Config
from forge_hooks.core.documents import load_object
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import is_inside
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.project.evidence.expected import suites_of, test_files
from forge_hooks.runners.calls import SCRIPT, TYPE_CHECK, Call, calls_in
from forge_hooks.runners.layout import Suite

# Given a file or a folder, these run the tests in there.
TAKE_PATHS = ("pytest", "vitest", "jest", "mocha", "node", "bun", "go")


class SuiteCall:
    def __init__(
        self,
        suite: Suite,
        call: Call,
        tool: str,
        files: list[str] | None,
        *,
        is_shared: bool = False,
    ) -> None:
        self.suite = suite
        self.call = call
        self.tool = tool  # the one that printed the results, if we know it
        self.files = files  # those whose tests were all asked for; None for the whole suite
        self.is_shared = is_shared  # it ran other suites too, so a failure may be theirs


def suite_calls(snapshot: Snapshot, config: Config, calls: list[Call]) -> Iterator[SuiteCall]:
    """Each call that was made in a suite's folder, with the options that the suite has."""
    for suite in suites_of(snapshot, config):
        folder = os.path.normpath(snapshot.repo.path(suite.folder))
        for call in calls:
            found = call.folder == folder and _match(snapshot, config, suite, call)
            if found:
                yield found


def _match(snapshot: Snapshot, config: Config, suite: Suite, call: Call) -> SuiteCall | None:
    tool = call.tool
    arguments = call.arguments
    words = call.command.words
    own = _calls_of(suite.command or suite.target) if suite.command or _is_script(suite) else []
    if suite.command and len(own) == 1 and _is_same(own[0], call):
        return SuiteCall(suite, call, tool, None)
    if tool == SCRIPT:
        script = _script(snapshot, suite.folder, arguments[:1])
        if script and script == suite.target and not arguments[1:]:
            return SuiteCall(suite, call, tool, None)
        inner = _calls_of(script)
        if len(inner) != 1 or not inner[0].has_usual_variables:
            return None
        tool = inner[0].tool
        words = inner[0].command.words
        arguments = inner[0].arguments + arguments[1:]
    usual = _usual_arguments(snapshot, suite, tool, own, words)
    if usual is not None and tool == TYPE_CHECK and arguments in (["-b"], ["--build"]):
        is_built = _is_built(snapshot, suite)
        return SuiteCall(suite, call, tool, None, is_shared=True) if is_built else None
    if usual is None or any(word.startswith("-") for word in set(arguments) ^ set(usual)):
        return None
    if arguments == usual:
        return SuiteCall(suite, call, tool, None)
    if tool not in TAKE_PATHS or not arguments or (usual and tool != "go"):
        return SuiteCall(suite, call, tool, [])
    every = test_files(snapshot, config, suite, snapshot.entries)
    chosen = [path for path in every if any(_picks(suite, tool, a, path) for a in arguments)]
    return SuiteCall(suite, call, tool, chosen)


def _usual_arguments(
    snapshot: Snapshot, suite: Suite, tool: str, own: list[Call], words: list[str]
) -> list[str] | None:
    """What the tool must be given to run the whole suite. None if it does not run this suite."""
    if own:  # `eslint . && vitest run` has one test run
        runs = [each for each in own if each.tool and each.tool != TYPE_CHECK]
        is_plain = len(runs) == 1 and runs[0].tool == tool and runs[0].has_usual_variables
        return runs[0].arguments if is_plain else None
    runner = suite.runner.name
    if (tool, runner) == ("pytest", "unittest"):
        return []
    if tool != runner:
        return None
    if tool == "cargo" and {"--workspace", "--all"}.isdisjoint(words):
        is_workspace = b"[workspace" in (snapshot.read(join(suite.folder, "Cargo.toml")) or b"")
        return None if is_workspace else []
    if tool == TYPE_CHECK:
        has_vue = b'"vue-tsc"' in (snapshot.read(join(suite.folder, manifest.PACKAGE)) or b"")
        if has_vue and not any(word.endswith("vue-tsc") for word in words):
            return None  # plain `tsc` does not look into components
        return [] if suite.target == "tsconfig.json" else ["-p", suite.target]
    return {"go": ["./..."], "unittest": suite.target.split()}.get(tool, [])


def _is_built(snapshot: Snapshot, suite: Suite) -> bool:
    """Whether `tsc -b` in its folder checks it, like `tsconfig.app.json` in Vite's template."""
    path = join(suite.folder, "tsconfig.json")
    config = manifest.document(FileTree(snapshot.entries, snapshot.read), path) or {}
    referred = map(normpath, manifest.strings(config.get("references")))
    return suite.target.removeprefix("--build ") in ("tsconfig.json", *referred)


def _picks(suite: Suite, tool: str, argument: str, path: str) -> bool:
    place = normpath(join(suite.folder, argument.removesuffix("...")))
    place = "" if place == "." else place
    is_one_package = tool == "go" and not argument.endswith("...")
    return dirname(path) == place if is_one_package else is_inside(path, place)


def _is_script(suite: Suite) -> bool:
    return suite.runner.name == "node"


def _is_same(one: Call, other: Call) -> bool:
    """Whether the two start the same program in the same way."""
    if one.tool:
        return (one.tool, one.arguments) == (other.tool, other.arguments)
    return one.command.words == other.command.words


def _calls_of(script: str) -> list[Call]:
    return list(calls_in(list(shell.commands(script)), "/")) if script.strip() else []


def _script(snapshot: Snapshot, folder: str, name: list[str]) -> str:
    """The text of one of a package's scripts, or nothing."""
    path = join(folder, manifest.PACKAGE)
    try:
        scripts = manifest.table(load_object(snapshot.read(path), path), "scripts")
    except BadInput:
        return ""
    return str(scripts.get("test" if name == ["t"] else "".join(name), ""))
