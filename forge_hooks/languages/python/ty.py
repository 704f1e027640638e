"""Running ty, the resolver, cut off from every setting but ours."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.invocation import EXE
from forge_hooks.core.paths import slashed
from forge_hooks.core.process import Child
from forge_hooks.languages.python.mirror import Scratch

# Versions of Python that the pinned ty knows.
OLDEST = (3, 7)
USUAL = (3, 14)
NEWEST = (3, 15)
# ty's names for the rules that concern us.
MODULE = "import-not-found"
IMPORTED = "missing-module-member"
ATTRIBUTE = "missing-attribute"
NAME = "unresolved-reference"
KEYWORD = "unknown-argument"
OVERLOAD = "no-matching-overload"
MISSING_ARGUMENT = "missing-argument"
SURPLUS_ARGUMENT = "too-many-positional-arguments"
DOUBLED_ARGUMENT = "parameter-already-assigned"
POSITIONAL_ONLY = "positional-only-parameter-as-kwarg"
NOT_CALLABLE = "not-callable"
NOT_AWAITABLE = "invalid-await"
SYNTAX = "invalid-syntax"
NAMES = (MODULE, IMPORTED, ATTRIBUTE, NAME)
ARGUMENTS = (
    KEYWORD, OVERLOAD, MISSING_ARGUMENT, SURPLUS_ARGUMENT, DOUBLED_ARGUMENT, POSITIONAL_ONLY,
)  # fmt: skip
# These concern us only when the value is a coroutine.
MISUSES = (
    "unused-coroutine", "not-subscriptable", "not-iterable", "invalid-context-manager",
    "redundant-condition", "invalid-explicit-return", "invalid-argument-type", "invalid-assignment",
)  # fmt: skip
TIMEOUT = 300
OPTIONS = (
    "--output-format=concise", "--color=never", "--no-progress", "--exit-zero",
    "--python-platform=all", "--no-respect-ignore-files", "--ignore=all",
    *(f"--error={rule}" for rule in (*NAMES, *ARGUMENTS, *MISUSES, NOT_CALLABLE, NOT_AWAITABLE)),
)  # fmt: skip


class Diagnostic:
    def __init__(self, path: str, line: int, column: int, rule: str, message: str) -> None:
        self.path = path
        self.line = line
        self.column = column
        self.rule = rule
        self.message = message
        self.quoted = message.split("`")[1::2]  # the names and types that the message cites

    @property
    def place(self) -> tuple[str, int, int]:
        return self.path, self.line, self.column

    @property
    def is_about_a_module(self) -> bool:
        """Whether it says that a module lacks a name, as opposed to a class or an object."""
        return self.message.startswith("Module ")


class Run:
    """ty at work on some files of `folder`. Imports are sought in `roots`, then `installed`."""

    def __init__(
        self,
        folder: str,
        paths: Sequence[str],
        version: tuple[int, int],
        roots: Iterable[str] = (),
        installed: Iterable[str] = (),
    ) -> None:
        program = _program()
        self._scratch = Scratch()
        python = "{}.{}".format(*min(max(version, OLDEST), NEWEST))
        # An environment of our own making: ty would fall back on the one that it is installed in,
        # and follow an editable install to the work tree.
        library = "Lib" if os.name == "nt" else f"lib/python{python}"
        self._scratch.write(f"{library}/site-packages/found.pth", os.fsencode("\n".join(installed)))
        search = ", ".join(_quoted(os.path.join(folder, root)) for root in roots or [""])
        settings = f"environment.root = [{search}]\nanalysis.respect-type-ignore-comments = false\n"
        config = self._scratch.write("ty.toml", settings.encode())
        listing = self._scratch.write("files", os.fsencode("\n".join(f"./{p}" for p in paths)))
        environment = (f"--python={self._scratch.path}", f"--python-version={python}")
        argv = [program, "check", *OPTIONS, f"--config-file={config}", *environment, f"@{listing}"]
        env = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA"), self._scratch.path)
        self._child = Child(argv, folder, env=env)

    def diagnostics(self) -> list[Diagnostic]:
        try:
            output = os.fsdecode(self._child.output(TIMEOUT))
        finally:
            self._scratch.remove()
        found = []
        for row in output.split("\n"):
            place, marked, rest = row.partition(": error[")
            rule, _, message = rest.partition("] ")
            if rule in ("io", "panic") or row.startswith(("error[", "fatal[")) or ": fatal[" in row:
                raise Incomplete(f"ty failed: {row}")
            if marked:
                path, line, column = place.rsplit(":", 2)
                path = slashed(path)
                found.append(Diagnostic(path, int(line), int(column), rule, message))
        return found

    def cancel(self) -> None:
        self._child.stop()
        self._scratch.remove()


def syntax_errors(text: str) -> list[Diagnostic]:
    """What the newest Python would refuse in this code."""
    scratch = Scratch()
    try:
        scratch.write("code.py", plain(text))
        return [d for d in Run(scratch.path, ["code.py"], NEWEST).diagnostics() if d.rule == SYNTAX]
    finally:
        scratch.remove()


def plain(text: str) -> bytes:
    """Code as ty must see it: in UTF-8, and without comments that would change what it reports."""
    for comment in ("# /// script", "ty: ignore", "ty:ignore"):
        text = text.replace(comment, comment[:-1] + "_")
    return text.encode(errors="replace")


def _program() -> str:
    """The ty that was installed with us. One on PATH could be any version, or the project's."""
    name = f"ty{EXE}"
    # Scripts lie beside the interpreter, except after `pip install --user`.
    libraries = (p for p in sys.path if p.endswith("-packages") and os.path.isdir(f"{p}/ty"))
    folders = [f"{library}/../../../bin" for library in libraries]
    folders += [os.path.dirname(sys.executable), f"{sys.prefix}/Scripts"]
    for folder in folders:
        path = os.path.normpath(f"{folder}/{name}")
        if os.path.isfile(path):
            return path
    raise Incomplete("ty is missing from this installation; install forge-hooks again")


def _quoted(path: str) -> str:
    """A TOML string. In a path ty expands variables, unless the sign is doubled."""
    return '"' + "".join(f"\\U{ord(c):08x}" for c in path.replace("$", "$$")) + '"'
