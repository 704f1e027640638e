"""The test targets of a Makefile or a justfile."""

from __future__ import annotations

import re

from forge_hooks.core.text import decode
from forge_hooks.runners import commands
from forge_hooks.runners.limits import FORCED, Entries, Limit, Run, placed

TEST_TARGETS = ("test", "tests", "check")
RULE = r"(?m)^([\w.-]++)[^:=\n]*+:(?!=)([^\n;]*);?(.*(?:\n(?:[ \t].*|#.*|(?=\n)))*)"
RECIPE_LINE = r"(?m)^[ \t]*([-@+]*)(.*)"  # a `-` before a command forgives its failure
UNKNOWN_RULE: tuple[list[str], str] = ([], "unknown")  # it may well run tests


def read(path: str, content: bytes) -> Entries:
    text = decode(content).replace("\r\n", "\n").replace("\\\n", " ")
    variables = dict(re.findall(r"(?m)^(\w++)[ \t]*[:?]*=[ \t]*(.*)", text))
    text = re.sub(r"\$[({](\w+)[)}]", lambda use: variables.get(use[1], use[0]), text)
    rules = {
        name: (needs.partition("#")[0].split(), body)
        for name, needs, body in re.findall(RULE, text)
    }
    return {
        name: [placed(run, path) for run in _runs(name, rules)]
        for name in TEST_TARGETS
        if name in rules
    }


def _runs(name: str, rules: dict[str, tuple[list[str], str]]) -> list[Run]:
    recipe = commands.inlined(name, lambda target: rules.get(target, UNKNOWN_RULE))
    runs = []
    for prefix, line in re.findall(RECIPE_LINE, recipe):
        forgiven = [Limit(FORCED, f"-{line.strip()}")] if "-" in prefix else []
        if ".IGNORE" in rules:
            forgiven.append(Limit(FORCED, ".IGNORE"))
        runs += [run + forgiven for run in commands.runs(line)]
    return commands.of_test_script(name, re.sub(RECIPE_LINE, r"\2", recipe), runs)
