"""The `test` script of a `package.json`, and plain calls of Jest, Vitest, Mocha and Bun."""

from __future__ import annotations

import os
import re
from glob import glob

from forge_hooks.core import state
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import is_inside, upward
from forge_hooks.core.root import main_checkout
from forge_hooks.core.text import decode
from forge_hooks.runners.launch import Launch, Request, configured_command
from forge_hooks.runners.node import pnp, report
from forge_hooks.runners.reports import junit
from forge_hooks.verify.process import through_shell

LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
# pnpm must not fetch another version of itself. npm warns of this variable, so it does not get it.
INSTALLED_PNPM = {"npm_config_manage_package_manager_versions": "false"}
TOOL = r"(?:^|[\s/])_?(jest|vitest|mocha|bun(?= test\b))(?:\.m?js)?(?:\s|$)"
OTHER_CHECKS = r"\b(\w*lint|standard|xo|prettier|biome|tsd|typecheck|noEmit)\b"
PRETEST_BUILDS = r'"pretest"\s*:\s*"[^"]*\b(build|tsc|compile)'


def package_script(request: Request) -> Launch:
    manager = _package_manager(request)
    launch = Launch([manager, "run", "test"], env=_unattended())
    if manager != "npm":
        launch.env |= INSTALLED_PNPM
    if tool := tool_of(request.suite.target):
        TOOLS[tool](launch, request)
    if request.trial:
        launch.command = _bare_script(request, manager)
    elif launch.extra and manager == "npm":
        launch.extra.insert(0, "--")
    return launch


def plain_call(request: Request) -> Launch:
    launch = Launch(configured_command(request), env=_unattended())
    TOOLS[tool_of(request.suite.target)](launch, request)
    return launch


def tool_of(script: str) -> str:
    """The tool that would receive arguments added to the script, if it is one that we know."""
    last = re.split(r"&&|\|\||[;|]", script)[-1]
    if "react-scripts test" in last:
        return "jest"
    found = re.search(TOOL, last)
    return found[1] if found else ""


def check_packages(root: str) -> None:
    """Refuse a worktree in which Node would load the main checkout's workspace packages."""
    folders = (f"{folder}/node_modules" for folder in upward(root))
    if not (main := main_checkout(root)) or not (found := next(filter(os.path.isdir, folders), "")):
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
    if re.search(PRETEST_BUILDS, _manifest(request.folder)):
        script = f"{manager} run pretest && {script}"
    command = [*through_shell(f'{script} "$@"'), "sh"]
    maps = (f"{folder}/{name}" for folder in _folders(request) for name in pnp.MAPS)
    return ["yarn", "exec", *command] if any(map(os.path.exists, maps)) else command


def _package_manager(request: Request) -> str:
    for folder in _folders(request):
        if named := re.search(r'"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@', _manifest(folder)):
            return named[1]
        for lock, manager in LOCK_FILES.items():
            if os.path.exists(os.path.join(folder, lock)):
                return manager
    return "npm"


def _folders(request: Request) -> list[str]:
    """The package's folder and those above it, where its workspace may be."""
    return [request.space.path(folder) for folder in upward(request.suite.folder)]


def _manifest(folder: str) -> str:
    return decode(state.read(folder, "package.json") or b"")
