"""The `test` script of a `package.json`, and plain calls of Jest, Vitest, Mocha and Bun."""

from __future__ import annotations

import json
import os
import re
import shlex
from glob import glob
from posixpath import join

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import is_inside, upward
from forge_hooks.core.root import main_checkout
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.javascript.manifest import LOCK_FILES
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.runners.driver import Driver, Launch, Output, Request, through_shell
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.node import pnp, recording, report
from forge_hooks.runners.node.scripts import NODE_TEST, recorded_tool
from forge_hooks.runners.node.settings import tool_of
from forge_hooks.runners.reports import junit
from forge_hooks.runners.reports.model import Report

# pnpm must not fetch another version of itself, nor install packages before it runs a script.
# npm warns of the first variable, so it does not get these.
INSTALLED_PNPM = {
    "npm_config_manage_package_manager_versions": "false",
    "pnpm_config_pm_on_fail": "ignore",  # the same, from pnpm 11 on
    "pnpm_config_verify_deps_before_run": "warn",
}
OTHER_CHECKS = r"\b(\w*lint|standard|xo|prettier|biome|tsd|typecheck|noEmit)\b"
BUILDS = r"\b(build|tsc|compile)"
COVERAGE_MEASURES = ("lines", "functions", "branches", "statements")
UNOWNED_ERROR = r"Unhandled (?:Errors?|Rejection)|(?m:^ +Errors +\d)"
LOST_WORKER = r"Worker exited unexpectedly|ERR_WORKER_OUT_OF_MEMORY"
NODE_PACKAGE = (
    r"(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) "
    r"""['"]?((?:@[\w.-]+/)?\w[\w.-]*)"""
)
NODE_PEER = r"Cannot find package '([^']+)' imported from .*/node_modules/"  # an installed one's


class Node(Driver):
    unreachable = (
        r"Network access disabled",
        r"find the node_modules state file",
        r"canceled due to missing packages",
        r"Required package missing from disk",
        r"doesn't seem to (have been installed|be present in your lockfile)",
    )

    def launch(self, request: Request) -> Launch:
        launch = _plain_call(request) if request.suite.command else _package_script(request)
        _record(launch, request)
        return launch

    def prepare(self, request: Request) -> None:
        _check_packages(request.space.origin)

    def has_another_fault(self, suite: Suite, output: str) -> bool:
        """A script stops at its first step that fails, and Vitest reports some errors apart."""
        script = suite.command or suite.target
        has_later_steps = "&&" in script and not (tool_of(script) or recorded_tool(script))
        return has_later_steps or bool(re.search(UNOWNED_ERROR, output))

    def can_select(self, suite: Suite) -> bool:
        return tool_of(suite.command or suite.target) in ("jest", "vitest", "bun")

    def missing_dependency(self, text: str, request: Request) -> str:
        wanted = re.findall(NODE_PACKAGE, text)
        declared = manifest.declared(_tree(request), request.suite.folder) if wanted else set()
        for name in [*filter(declared.__contains__, wanted), *re.findall(NODE_PEER, text)]:
            return f"{name} is not installed in the project's environment"
        return ""


DRIVER = Node()


def _package_script(request: Request) -> Launch:
    manager = _package_manager(request)
    launch = Launch([manager, "run", request.suite.script], env=_unattended())
    if manager != "npm":
        launch.env |= INSTALLED_PNPM
    tool = tool_of(request.suite.target)
    if tool:
        TOOLS[tool](launch, request)
    if request.trial:
        launch.command = _bare_script(request, manager)
    elif launch.extra and manager == "npm":
        launch.extra.insert(0, "--")
    return launch


def _plain_call(request: Request) -> Launch:
    launch = Launch(request.words, env=_unattended())
    tool = tool_of(request.suite.command)
    if tool:
        TOOLS[tool](launch, request)
    return launch


def _record(launch: Launch, request: Request) -> None:
    """Have the report say what each file depended on. For `node --test` the logs are the report."""
    script = request.suite.command or request.suite.target
    is_node = bool(re.search(NODE_TEST, script)) and not tool_of(script)
    is_evidence = bool(recorded_tool(script)) and not request.trial
    if request.report == os.devnull or not (is_node or is_evidence):
        return
    logs = os.path.dirname(request.report)
    launch.env |= recording.variables(request.space.root, logs, request.variables)
    if is_node and request.only:
        launch.env["FORGE_NODE_ONLY"] = os.path.join(logs, "only.json")
        with open(launch.env["FORGE_NODE_ONLY"], "w") as file:
            json.dump([os.path.join(request.folder, path) for path in request.only], file)
    read_own = launch.read

    def read(log: Output) -> Report | None:
        runs = recording.runs_in(logs)
        segments = [segment for run in runs for segment in recording.segments_in(run)]
        found = recording.node_test_report(segments, request.folder) if is_node else None
        found = found or read_own(log)
        if found and is_evidence and len(runs) == 1 and not found.unnamed:
            found.recording = recording.recording_of(segments)
        return found

    launch.read = read


def _check_packages(root: str) -> None:
    """Refuse a worktree in which Node would load the main checkout's workspace packages."""
    folders = (f"{folder}/node_modules" for folder in upward(root))
    main = main_checkout(root)
    if not main or not (found := next(filter(os.path.isdir, folders), "")):
        return
    for name in glob("*", root_dir=found) + glob("@*/*", root_dir=found):
        real = os.path.realpath(f"{found}/{name}")
        if is_workspace_package(real, main) and not is_inside(real, root):
            raise Incomplete(
                f"{name} would come from {main}; install dependencies in this worktree"
            )


def is_workspace_package(real: str, root: str) -> bool:
    """Whether a link in `node_modules` leads to the checkout's own code, and not to a download."""
    return is_inside(real, root) and "/node_modules/" not in real[len(root) :]


def _unattended() -> dict[str, str]:
    """So that no tool waits for files to change."""
    return {"CI": os.environ.get("CI", "1")}


def _ask_jest(launch: Launch, request: Request) -> None:
    files = map(re.escape, request.only)  # Jest takes patterns, and a route is named `[id]`
    # Options first: a script's last one may take a list, as `--testPathIgnorePatterns=e2e` does.
    launch.extra = ["--json", f"--outputFile={request.report}", "--watchAll=false", *files]
    if request.trial or request.only:  # a part of the suite would miss a threshold
        launch.extra.append("--coverage=false")
    if request.only:
        launch.extra.append("--passWithNoTests")
    launch.read = lambda _: report.read(request.report, request.folder)


def _ask_vitest(launch: Launch, request: Request) -> None:
    reporters = ["--reporter=default", "--reporter=json", f"--outputFile.json={request.report}"]
    launch.extra = [*reporters, *request.only]
    if request.only:
        launch.extra += _without_thresholds(request.suite)
    if request.first_failure:
        launch.extra.append("--bail=1")

    def read(log: Output) -> Report | None:
        is_lost = any(re.search(LOST_WORKER, line) for line in log.lines())
        return report.read(request.report, request.folder, has_lost_a_worker=is_lost)

    launch.read = read


def _without_thresholds(suite: Suite) -> list[str]:
    """A part of the suite would miss them. Vitest refuses an option that is given twice."""
    script = suite.command or suite.target
    if "--coverage" not in script:
        return ["--coverage.enabled=false"]
    names = (f"--coverage.thresholds.{measure}" for measure in COVERAGE_MEASURES)
    return [f"{name}=0" for name in names if name not in script]


def _ask_mocha(launch: Launch, request: Request) -> None:
    launch.extra = ["--reporter", "xunit", "--reporter-options", f"output={request.report}"]
    if request.first_failure:
        launch.extra.append("--bail")
    launch.read = lambda _: junit.read(request.report, junit.mocha_naming)


def _ask_bun(launch: Launch, request: Request) -> None:
    files = [f"./{path}" for path in request.only]  # a bare name would be a pattern
    launch.extra = [*files, "--reporter=junit", f"--reporter-outfile={request.report}"]
    if request.first_failure:
        launch.extra.append("--bail")
    launch.read = lambda _: junit.read(request.report, junit.bun_naming)


TOOLS = {"jest": _ask_jest, "vitest": _ask_vitest, "mocha": _ask_mocha, "bun": _ask_bun}


def _bare_script(request: Request, manager: str) -> list[str]:
    """Without `pretest`, `posttest`, and the checks that stand around the tool."""
    steps = request.suite.target.split("&&")
    kept = [step for step in steps if tool_of(step) or not re.search(OTHER_CHECKS, step)]
    script = "&&".join(kept or steps)
    scripts = manifest.table(_package(request, request.suite.folder), "scripts")
    before = f"pre{request.suite.script}"
    if re.search(BUILDS, str(scripts.get(before))):
        script = f"{manager} run {shlex.quote(before)} && {script}"
    command = [*through_shell(f'{script} "$@"'), "sh"]
    maps = (f"{folder}/{name}" for folder in _folders(request) for name in pnp.MAPS)
    return ["yarn", "exec", *command] if any(map(os.path.exists, maps)) else command


def _package_manager(request: Request) -> str:
    """The one that the nearest `packageManager` field names, or the nearest lock file shows."""
    for folder in upward(request.suite.folder):
        named = str(_package(request, folder).get("packageManager")).partition("@")[0]
        if named in LOCK_FILES.values():
            return named
        for lock, manager in LOCK_FILES.items():
            if os.path.exists(request.space.path(join(folder, lock))):
                return manager
    return "npm"


def _folders(request: Request) -> list[str]:
    """The package's folder and those above it, where its workspace may be."""
    return [request.space.path(folder) for folder in upward(request.suite.folder)]


def _tree(request: Request) -> FileTree:
    return FileTree(request.space.snapshot.entries, request.space.snapshot.read)


def _package(request: Request, folder: str) -> dict[str, object]:
    return manifest.document(_tree(request), join(folder, manifest.PACKAGE)) or {}
