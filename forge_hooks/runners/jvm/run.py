"""Maven and Gradle, which leave a JUnit report for each test class in their build folders."""

from __future__ import annotations

import glob
import os
import re
import shutil
import time
from collections.abc import Callable

from forge_hooks.core import state
from forge_hooks.core.paths import slashed
from forge_hooks.core.text import decode
from forge_hooks.runners.driver import Driver, Output, Request
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports import junit
from forge_hooks.runners.reports.model import Case, Report

# The outermost class, its file and the line.
FRAME = r"(?m)^[ \t]+at (?:\S+/)?([\w.]+)(?:\$[\w$]*)?\.[\w$<> ]+\((\w+\.\w+):(\d{1,9})\)"
# Dozens of these stand around the one or two frames that are the project's own.
FRAMEWORK_FRAME = (
    r"(?m)^[ \t]+at (\S+/)?(javax?|jdk|(com\.)?sun|junit|worker"
    r"|org\.(junit|opentest4j|testng|gradle|apache\.maven\.surefire))\..*\n?"
)


class JvmDriver(Driver):
    is_compiled = True
    unreachable = (
        r"Could not (resolve (dependencies|all)|transfer artifact)",
        r"could not be resolved",
        r"Cannot find a Java installation|No matching toolchains found",
        r"JAVA_HOME .{0,80}not",
    )

    def has_another_fault(self, suite: Suite, output: str) -> bool:
        """Maven skips the modules after one that fails, and either may fail to compile one."""
        return bool(re.search(r"\.{3} *SKIPPED|Compilation (?:failed|failure)", output))


def wrapper(folder: str, script: str, settings: str, home: str) -> str | None:
    """The project's wrapper script, if the version that it wants is already on this machine."""
    if not shutil.which(os.path.join(folder, script)):
        return None
    properties = decode(state.read(folder, f"{settings}-wrapper.properties") or b"")
    wanted = re.search(r"(?m)^distributionUrl.*/(.+?)(-bin|-all)?\.zip", properties)
    if not wanted:
        return None
    release, flavour = wanted.groups(default="")  # newer Maven wrappers store it without `-bin`
    store = os.path.expanduser(f"{home}/wrapper/dists")
    is_here = any(os.path.isdir(f"{store}/{name}") for name in (release + flavour, release))
    return f"./{script}" if is_here else None


def reader(request: Request, place: str) -> Callable[[Output], Report]:
    """Reads the reports that are written from now on, and not those of an earlier run."""
    began = time.time()

    def read(_: Output) -> Report:
        paths = glob.glob(f"{glob.escape(request.folder)}/**/{place}/TEST-*.xml", recursive=True)
        fresh = (junit.read(path) for path in sorted(paths) if os.path.getmtime(path) >= began)
        report = Report([case for part in fresh if part for case in part.cases])
        for case in report.cases:
            if case.trace:
                case.trace = re.sub(FRAMEWORK_FRAME, "", case.trace)
                _locate(case, request)
        return report

    return read


def _locate(case: Case, request: Request) -> None:
    """Give a failure the file and the line at which its own test class was running."""
    for owner, file, line in re.findall(FRAME, case.trace):
        if case.name.startswith((f"{owner}.", f"{owner}$")):
            *package, _ = owner.split(".")
            ending = "/".join(["", *package, file])
            paths = [path for path in request.space.snapshot.entries if path.endswith(ending)]
            if len(paths) == 1:  # two modules may have a class of the same name
                case.path = slashed(os.path.relpath(paths[0], request.suite.folder or "."))
                case.line = int(line)
            return
