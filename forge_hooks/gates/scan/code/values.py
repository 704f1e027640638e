"""What is known of a script's variables: where their data came from, and their literal text."""

from __future__ import annotations

import re
from itertools import islice

from forge_hooks.gates.scan import flow
from forge_hooks.gates.scan.code import calls
from forge_hooks.gates.scan.code.calls import CROWD, LONGEST
from forge_hooks.gates.scan.code.statements import MARK, STRING, LogicalLine, Script
from forge_hooks.gates.scan.flow import CLEAN, Labels

NAME = r"(?<![\w.])(?:self\.|this\.)?[a-z_]\w*|(?<=\.\.\.)\w+"
# What an import, a `with`, a loop or a callback binds to the statement's data.
BOUND = (
    r"\bas (\w+)|\bfor(?:each)? ?\(?(?:const |let |var |my )?([\w$, \[\]]{1,60}) (?:in|of)\b"
    r"|\b(\w+)\)? ?=>|\bfunction ?\(([\w, ]{1,60})\)|\|(\w+)\|"
)
GROWN = r"\b(\w+)(?:\.(?:append|push|update|extend|add)\(| \+= )"
VARIABLE = r"([a-z]+(?:_[a-z0-9]+)+)"
LOOKUPS = (
    # `text.match(/HOOK_URL=(.+)/)` and `re.search("^HOOK_URL=(.*)", text).group(1)`
    rf'[\w.$]+\.(?:match|search)\(r?[/"]\^?{VARIABLE}=\(\.[+*]\??\)\$?[/"]m?(?:, ?[\w.]+)*\)'
    r"(?:(?:\?\.)?\[1\]|\.group\(1\))?",
    # `settings["HOOK_URL"]` and `dotenv_values().get("HOOK_URL")`
    rf'[\w.$]+(?:\([^()]*\))?(?:\.get\(|\[)"{VARIABLE}"[)\]]',
)
WEB = ("http:", "https:")
LIBRARIES = ("os", "fs", "path", "open", "str", "self", "sys", "process")  # never a store


class Values:
    """The labels and texts of a script's variables.

    Each expression that it is given is in lower case, with its strings set aside.
    """

    def __init__(self, script: Script, stdin: Labels) -> None:
        self.script = script
        self.stdin = stdin
        self.labels: dict[str, Labels] = {}  # by variable, or by `file_key`
        self.returns: dict[str, Labels] = {}  # by function
        self.texts: dict[str, str] = {}
        self.handles: dict[str, list[str]] = {}  # the names of the file that a variable has open
        self.declared: list[tuple[int, str, Labels]] = []  # with the labels that each one hides

    def enter(self, statement: LogicalLine) -> None:
        """Forget the variables of the blocks that have ended, and note those that begin here."""
        while self.declared and self.declared[-1][0] > statement.depth:
            _, name, self.labels[name] = self.declared.pop()
        found = re.match(r"(for ?\()?(?:const|let|my) \$?(\w+)", statement.code)
        if found:
            depth = statement.depth + bool(found[1])
            self.declared.append((depth, found[2], self.labels.get(found[2], CLEAN)))

    def set(self, name: str, labels: Labels, value: str = "") -> None:
        self.labels[name] = labels
        self.texts[name] = self.text_of(value, "/" if re.search(r"join|/|path", value) else " ")
        self.handles[name] = self._keys(value) if "open" in value or "stream" in value else []

    def add(self, name: str, labels: Labels) -> None:
        if name not in LIBRARIES:
            self.labels[name] = self.labels.get(name, CLEAN) | labels

    def assign(self, targets: str, value: str, labels: Labels, *, adds: bool) -> None:
        variable = self._variable_sought(value) if flow.ENVIRONMENT in labels else None
        if variable:
            labels = (labels - {flow.ENVIRONMENT}) | flow.labels_of_variable(variable)
        for name in re.findall(NAME, targets.partition("[")[0] or targets):
            # One key picked out of many is a login, and no longer the whole store.
            picked = name.endswith(("key", "token")) and re.search(r"split|\.get\(|\[|match", value)
            kept = labels - {flow.ENVIRONMENT} if picked or "{" in targets else labels
            if adds or "[" in targets[1:]:
                self.add(name, kept)
            elif value.strip() in ("none", "null") or self.script.literals(value) == [""]:
                self.add(name, kept)  # a fallback, in a branch that may not be taken
            else:
                self.set(name, kept, value)

    def _variable_sought(self, value: str) -> str | None:
        """The name, if all that the expression does is to look one variable up in a text."""
        code = self.script.spelt(value).strip().lower()
        found = (re.fullmatch(lookup, code) for lookup in LOOKUPS)
        return next((match[1].upper() for match in found if match), None)

    def bind(self, statement: str, labels: Labels) -> None:
        for found in islice(re.finditer(BOUND, statement[:LONGEST]), CROWD):
            for name in re.findall(r"\w+", found[found.lastindex or 0]):
                self.set(name, labels, statement)
        grown = re.search(GROWN, statement) if labels else None
        if grown:
            self.add(grown[1], labels)

    def store(self, place: str, labels: Labels) -> None:
        """Note that data is written to the file that the expression `place` names or has open."""
        for key in self._keys(place):
            for name in (key, *self.handles.get(key, ())):
                self.add(name, labels)

    def labels_of(self, code: str) -> Labels:
        """The labels that say where the value of an expression may come from."""
        opened = (self.text_of(arguments) for _, arguments in calls.OPENS.every(code))
        if calls.NETWORK.search(code) or any(text.startswith(WEB) for text in opened):
            # It is the answer, and not what was sent.
            return CLEAN if self._asks_only_loopback(code) else flow.DOWNLOAD
        literals = self.script.literals(code)
        keys = self._keys(code)
        labels = CLEAN.union(
            *(self.labels.get(key, CLEAN) | self.returns.get(key, CLEAN) for key in keys),
            *(flow.labels_of_path(text) for text in literals if "://" not in text),
        )
        if "/." in code or " .env" in code:  # PowerShell needs no quotes around a path
            labels = labels.union(*map(flow.labels_of_path, code.split()))
        if "env" in code:
            labels |= flow.labels_of_variable(self.script.spelt(code).upper())
        if calls.ENVIRONMENT.search(code):
            labels |= {flow.ENVIRONMENT}
        is_buffer = "buffer.from" in code and ("base64" in literals or "hex" in literals)
        if is_buffer or calls.DECODES.search(code):
            labels |= {flow.DECODED}
        if self.stdin and calls.STDIN.search(code):
            labels |= self.stdin
        return labels

    def _asks_only_loopback(self, code: str) -> bool:
        """Whether each request in the expression is given a literal address on this machine."""
        requests = [calls.split(arguments)[0] for _, arguments in calls.NETWORK.every(code)]
        # A string is followed by the names that are set into it, as `port` is in f"...:{port}".
        literals = [re.fullmatch(rf"\s*f?{STRING}[\w ]*", address) for address in requests]
        return bool(literals) and all(
            literal and flow.is_loopback(self.script.strings[int(literal[1])][1])
            for literal in literals
        )

    def text_of(self, code: str, joint: str = " ") -> str:
        """The literal text in an expression, its variables' included."""
        parts = (
            self.script.strings[int(number)][1] if number else self.texts.get(name, "")
            for number, name in re.findall(rf"{STRING}|({NAME})", code[:LONGEST])
        )
        return joint.join(filter(None, parts))[:LONGEST]

    def _keys(self, code: str) -> list[str]:
        """The variables of an expression, and the files that it names."""
        paths = (text for text in self.script.literals(code) if "." in text or "/" in text)
        bare = re.sub(r"(?<=[(,{]) ?\w+ ?(?:=(?![=>])|:)", "", code)  # not the names of arguments
        return re.findall(NAME, bare) + [file_key(path) for path in paths if path[-1] != "/"]


def file_key(path: str) -> str:
    return MARK + path.rpartition("/")[2]
