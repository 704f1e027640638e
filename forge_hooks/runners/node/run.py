"""The `test` script of a `package.json`, and plain calls of Jest, Vitest, Mocha and Bun."""

from __future__ import annotations

import os
import re
from glob import glob
from posixpath import join

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import is_inside, upward
from forge_hooks.core.root import main_checkout
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.javascript.manifest import LOCK_FILES
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.runners.driver import Driver, Launch, Request, through_shell
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.node import pnp, report
from forge_hooks.runners.node.settings import tool_of
from forge_hooks.runners.reports import junit

# pnpm must not fetch another version of itself. npm warns of this variable, so it does not get it.
INSTALLED_PNPM = {"npm_config_manage_package_manager_versions": "false"}
OTHER_CHECKS = r"\b(\w*lint|standard|xo|prettier|biome|tsd|typecheck|noEmit)\b"
BUILDS = r"\b(build|tsc|compile)"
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
        return _plain_call(request) if request.suite.command else _package_script(request)

    def prepare(self, request: Request) -> None:
        _check_packages(request.space.origin)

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
    launch = Launch([manager, "run", "test"], env=_unattended())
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
    TOOLS[tool_of(request.suite.command)](launch, request)
    return launch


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
    launch.extra = [*files, "--json", f"--outputFile={request.report}", "--watchAll=false"]
    if request.trial:
        launch.extra.append("--coverage=false")
    launch.read = lambda _: report.read(request.report, request.folder)


def _ask_vitest(launch: Launch, request: Request) -> None:
    reporters = ["--reporter=default", "--reporter=json", f"--outputFile.json={request.report}"]
    launch.extra = [*request.only, *reporters]
    if request.first_failure:
        launch.extra.append("--bail=1")
    launch.read = lambda _: report.read(request.report, request.folder)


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
    if re.search(BUILDS, str(scripts.get("pretest"))):
        script = f"{manager} run pretest && {script}"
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
