"""A PowerShell script respelled for sh, so that one set of rules serves both shells.

Only what the rules look at is kept: programs, their words, variables and redirections.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
      | (?P<end>&&|\|\||[;|\n{}()])
      | (?P<redirect>[\d*]?>>?(?:&\d)?)
      | (?P<word>@'.*?\n'@ | @".*?\n"@ | (?:'[^']*'|"(?:`.|[^"`])*"|`.|[^\s;|{}()>'"`&])+)""",
    re.VERBOSE | re.DOTALL,
)
QUOTED = re.compile(r"""'([^']*)'|"((?:`.|[^"`])*)"|`(.)""", re.DOTALL)
ASSIGNMENT = re.compile(r"\$env:(\w+) ?= ?(.*)", re.IGNORECASE | re.DOTALL)
# Each cmdlet and its aliases, under the program that does the same to a file.
PROGRAMS = {
    "rm": ("remove-item", "ri", "del", "erase", "rd", "rmdir"),
    "mv": ("move-item", "mi", "move", "rename-item", "rni", "ren"),
    "cp": ("copy-item", "cpi", "copy"),
    "tee": ("set-content", "add-content", "ac", "clear-content", "out-file", "new-item", "ni"),
    "cd": ("set-location", "sl", "chdir", "push-location"),
}  # fmt: skip


def as_sh(script: str) -> str:
    return "\n".join(map(_respelled, _statements(script.replace("`\n", " "))))


def _statements(script: str) -> Iterator[list[str]]:
    """The unquoted words of each statement. A redirection is the word ">"."""
    words: list[str] = []
    for token in TOKEN.finditer(script + "\n"):
        if token["end"] and words:
            yield words
            words = []
        elif token["redirect"] and "&" not in token["redirect"]:
            words.append(">")
        elif token["word"]:
            text = QUOTED.sub(lambda part: part[1] or part[2] or part[3] or "", token["word"])
            words.append(text.replace("\\", "/"))


def _respelled(words: list[str]) -> str:
    assigned = ASSIGNMENT.fullmatch(" ".join(words))
    if assigned:  # $env:HUSKY = 0
        value = "" if assigned[2].lower() == "$null" else assigned[2]
        return f"export {assigned[1].upper()}={shlex.quote(value)}"
    name = words[0].lower().removesuffix(".exe")
    program = next((same for same, names in PROGRAMS.items() if name in names), name)
    variables = [word[4:].lstrip("/") for word in words if word.lower().startswith("env:")]
    if program == "rm" and variables:  # Remove-Item Env:CLAUDECODE
        return shlex.join(["unset", *map(str.upper, variables)])
    return " ".join(word if word == ">" else shlex.quote(word) for word in (program, *words[1:]))
