"""The type checkers and linters that we know: where each is configured, and what it says."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from forge_hooks.core import state
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import slashed, upward
from forge_hooks.core.text import decode
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.verify.process import Log, execute
from forge_hooks.verify.variables import variables_for
from forge_hooks.verify.workspace import Workspace

PYTHON = (".py", ".pyi")
ESLINT_FILES = (
    *(f"eslint.config.{ending}" for ending in ("js", "mjs", "cjs", "ts", "mts", "cts")),
    *(f".eslintrc{ending}" for ending in ("", ".js", ".cjs", ".json", ".yml", ".yaml")),
)
# As patterns.
ALWAYS = ""
NEVER = "(?!)"
# `a.py:3:1: text`, `a.py:3:1 - text` or `a.ts(3,1): text`
PLACE = re.compile(
    r"\s*(?:vet: )?(?P<path>[^\s:][^:]*?\.\w+)[:(](?P<line>\d{1,9})(?:[:,]\d+)?\)?:? "
    r"(?:- )?(?P<text>.+)"
)


class Complaint(NamedTuple):
    path: str
    line: int
    text: str


@dataclass(frozen=True)
class Tool:
    lens: str
    command: str
    suffixes: tuple[str, ...]
    settings: dict[str, str]  # each file that can configure it, with the text that it must hold
    # If its settings match this, it finds its own files. Otherwise it is given the changed ones.
    finds_files: str = NEVER

    @property
    def name(self) -> str:
        return self.command.split()[0]

    def settings_in(self, copy: Workspace, folder: str) -> str | None:
        """Read from the disk, where the change may have been undone."""
        for name, mark in self.settings.items():
            path = os.path.join(folder, name)
            if os.path.isfile(copy.path(path)):
                text = decode(state.read(copy.root, path) or b"")
                if mark in text:
                    return text
        return None

    def project_of(self, copy: Workspace, path: str) -> str | None:
        """The nearest folder above a file that configures this tool."""
        above = upward(os.path.dirname(path))
        return next((f for f in above if self.settings_in(copy, f) is not None), None)

    def is_installed(self, copy: Workspace, folder: str) -> bool:
        return bool(shutil.which(self.name, path=variables_for(copy, folder)["PATH"]))

    def run(self, copy: Workspace, folder: str, paths: list[str]) -> list[Complaint]:
        """Its errors, with paths from the top of the repository."""
        argv = [word.format(python=copy.python(folder)) for word in self.command.split()]
        if not re.search(self.finds_files, self.settings_in(copy, folder) or ""):
            if not paths:
                return []
            argv += [os.path.join(".", os.path.relpath(path, folder or ".")) for path in paths]
        # mypy's cache holds the code's constants, secret ones too, so it ends with the copy.
        env = variables_for(copy, folder) | {"MYPY_CACHE_DIR": copy.beside("mypy")}
        cwd = copy.path(folder)
        log = Log(copy.beside("log"))
        if not execute(argv, cwd, env, log, copy.config["testTimeout"], copy.watch, copy.start):
            return []
        found = list(_from_eslint(log) if self.name == "eslint" else errors(log.lines()))
        if not found:
            raise Incomplete(f"{self.name} failed: {_cause(log)}")
        return [
            Complaint(slashed(os.path.relpath(os.path.join(cwd, path), copy.root)), line, text)
            for path, line, text in found
        ]


# For each lens and language, the first that is configured and installed is used.
TOOLS = (
    Tool(
        lens="types",
        command="mypy --no-pretty --hide-error-context --python-executable {python}",
        suffixes=PYTHON,
        settings={
            "mypy.ini": "",
            ".mypy.ini": "",
            "pyproject.toml": "[tool.mypy",
            "setup.cfg": "[mypy]",
        },
        finds_files=r"(?im)^\[(tool\.)?mypy\].*\n(?:(?!\[).*\n)*?(files|modules|packages) *=",
    ),
    Tool(
        lens="types",
        command="pyright",
        suffixes=PYTHON,
        settings={"pyrightconfig.json": "", "pyproject.toml": "[tool.pyright"},
        finds_files=ALWAYS,
    ),
    Tool(
        lens="types",
        command="ty check --output-format concise",
        suffixes=PYTHON,
        settings={"ty.toml": "", "pyproject.toml": "[tool.ty."},
        finds_files=ALWAYS,
    ),
    Tool(
        lens="types",
        command="tsc --noEmit --pretty false",
        suffixes=JAVASCRIPT.suffixes,
        settings={"tsconfig.json": ""},
        finds_files=ALWAYS,
    ),
    Tool(
        lens="lint",
        command="ruff check --no-fix --no-cache --force-exclude --output-format concise",
        suffixes=PYTHON,
        settings={"ruff.toml": "", ".ruff.toml": "", "pyproject.toml": "[tool.ruff"},
    ),
    Tool(
        lens="lint",
        command="flake8",
        suffixes=(".py",),
        settings={".flake8": "", "setup.cfg": "[flake8]", "tox.ini": "[flake8]"},
    ),
    Tool(
        lens="lint",
        command="eslint --quiet --format json",
        suffixes=JAVASCRIPT.suffixes,
        settings=dict.fromkeys(ESLINT_FILES, "") | {"package.json": '"eslintConfig"'},
    ),
    Tool(
        lens="lint",
        command="go vet ./...",
        suffixes=(".go",),
        settings={"go.mod": ""},
        finds_files=ALWAYS,
    ),
)


def errors(lines: Iterable[str]) -> Iterator[Complaint]:
    """Those in a tool's plain output."""
    for found in filter(None, map(PLACE.match, lines)):
        if not found["text"].startswith(("note", "warning", "info")):
            text = re.sub("^error:? ", "", found["text"])
            yield Complaint(found["path"], int(found["line"]), text)


def _cause(log: Log) -> str:
    """Why a tool stopped. Node ends with a stack, so a line that names an error goes first."""
    named = re.search(r"(?m)^\w*Error\b.*", log.tail())
    return named[0] if named else log.last_line()


def _from_eslint(log: Log) -> Iterator[Complaint]:
    """Its report is one line of any length, which may follow Node's warnings."""
    with open(log.path, "rb") as output:
        report = next((line for line in output if line.startswith(b"[{")), b"[]")
    for file in json.loads(report):
        for said in file["messages"]:
            text = f"{said['message']} [{said['ruleId']}]"
            yield Complaint(file["filePath"], said.get("line", 1), text)
