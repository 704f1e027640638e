"""Starting the project's own compiler, and reading each of its errors as a failed test."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from posixpath import join

from forge_hooks.core import state
from forge_hooks.core.paths import upward
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.runners.driver import Driver, Launch, Request
from forge_hooks.runners.node import pnp
from forge_hooks.runners.reports.model import FAILED, Case, Report, numbered

CACHE = "tsc"
ERROR = re.compile(r"(?:(.+?)\((\d{1,9}),\d+\): )?error (TS\d+): (.*)")
ABSENT_MODULE = r"TS2307: Cannot find module '([^'.][^']*)'"


class Compiler(Driver):
    is_compiled = True

    def launch(self, request: Request) -> Launch:
        target = request.suite.target
        program = _program(request)
        if target.startswith("--build "):
            launch = Launch([*program, *target.split(" ", 1)])
        else:
            launch = Launch([*program, "--noEmit", "-p", target], _without_output(request))
        launch.extra += ["--pretty", "false"]
        top = f"{request.space.root}/"  # some messages hold a full path, which differs in a copy
        launch.read = lambda log: read(line.replace(top, "") for line in log.lines())
        return launch

    def prepare(self, request: Request) -> None:
        state.prepare(request.space.root, f"{state.LOCAL}/{CACHE}/")

    def missing_dependency(self, text: str, request: Request) -> str:
        wanted = (manifest.split_package(name)[0] for name in re.findall(ABSENT_MODULE, text))
        folders = [request.space.path(above) for above in upward(request.suite.folder)]
        for name in wanted:
            is_there = any(os.path.exists(f"{folder}/node_modules/{name}") for folder in folders)
            if not is_there and name in _declared(request):
                return f"{name} is not installed in the project's environment"
        return ""


DRIVER = Compiler()


def read(lines: Iterable[str]) -> Report | None:
    """None when there is no error. A name holds no line number, so it outlives edits above it."""
    cases = []
    for found in filter(None, map(ERROR.match, lines)):
        path, line, code, text = found.groups()
        message = f"{code}: {text}"
        name = f"{path or 'tsconfig'} {message}"
        cases.append(Case(name, FAILED, message, found[0], path, int(line) if line else None))
    return Report(numbered(cases)) if cases else None


def _program(request: Request) -> list[str]:
    compiler = "vue-tsc" if "vue-tsc" in _declared(request) else "tsc"
    maps = (join(above, name) for above in upward(request.suite.folder) for name in pnp.MAPS)
    is_mapped = any(os.path.exists(request.space.path(path)) for path in maps)
    return ["yarn", compiler] if is_mapped else [compiler]


def _without_output(request: Request) -> list[str]:
    """The compiler's cache goes among ours, so that a second check is quick and git sees none."""
    name = join(request.suite.folder, request.suite.target).replace("/", "+")
    cache = state.local_path(request.space.root, f"{CACHE}/{name}.tsbuildinfo")
    return ["--emitDeclarationOnly", "false", "--incremental", "--tsBuildInfoFile", cache]


def _declared(request: Request) -> set[str]:
    snapshot = request.space.snapshot
    return manifest.declared(FileTree(snapshot.entries, snapshot.read), request.suite.folder)
