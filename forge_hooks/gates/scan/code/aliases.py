"""Other names that a script gives to a call, so that `run = exec` hides nothing."""

from __future__ import annotations

import re

from forge_hooks.gates.scan.code.statements import MARK, STRING, Script

MODULES = ("requests", "httpx", "urllib", "os", "subprocess", "base64", "codecs", "pickle", "zlib")
NAME = r"(?<![\w.])\w+"
RENAMED = (
    r"(?:(?:const|let|var) )?(\w+) ?= ?(exec|eval|https?|axios|requests|os\.system|os\.environ)$"
)
SESSION = (
    r"(?:(\w+) ?= ?|with )(requests|httpx|axios)\.(?:session|\w*client|create)\b(?:.* as (\w+))?"
)
BY_STRING = (
    rf"(?:__import__|import_module|\brequire)\({STRING}\)|getattr\(([\w.]+), ?{STRING}\)"
    rf"|\b(window|global|globalthis)\[{STRING}\]"
)


class Aliases:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.names = dict[str, str]()

    def resolve(self, statement: str) -> str:
        """The lower-case statement with every call under its own name. Imports are learnt."""
        if MARK in statement:
            statement = re.sub(BY_STRING, self._named, statement)
        if statement.startswith(("import ", "from ")):
            self._learn_import(statement)
            return statement
        alias = re.match(SESSION if "(" in statement else RENAMED, statement)
        if alias:
            self.names[alias[1] or alias[3]] = alias[2]
        elif self.names:
            return re.sub(NAME, lambda word: self.names.get(word[0], word[0]), statement)
        return statement

    def _named(self, found: re.Match[str]) -> str:
        module = found[1]
        owner = found[2] or found[4]
        name = self.script.strings[int(module or found[3] or found[5])][1].removeprefix("node:")
        if not re.fullmatch(r"[\w.]{1,40}", name):
            return found[0]
        return name if module else f"{owner}.{name}"

    def _learn_import(self, statement: str) -> None:
        origin, _, imported = statement.removeprefix("from ").partition("import ")
        for item in imported.strip("() ").split(","):
            name, _, alias = item.strip().partition(" as ")
            full = f"{origin.strip()}.{name}".lstrip(".")
            if full.partition(".")[0] in MODULES and (alias or (origin and name != "path")):
                self.names[alias or name] = full
