"""Following data through Python, JavaScript, PowerShell and their kin, statement by statement."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from forge_hooks.gates.scan import code, flow
from forge_hooks.gates.scan.code import calls
from forge_hooks.gates.scan.code.aliases import Aliases
from forge_hooks.gates.scan.code.calls import LONGEST
from forge_hooks.gates.scan.code.statements import MARK, STRING, LogicalLine, Script
from forge_hooks.gates.scan.code.values import Values, file_key
from forge_hooks.gates.scan.flow import CLEAN, Labels
from forge_hooks.gates.scan.review import Site
from forge_hooks.gates.scan.text import phrases, prose

ASSIGNMENT = (
    r"(?:(?:const|let|var|my|local|export|final) )*([\w$@.,\[\]{} \0]{1,120}?) ?"
    r"(?::[^=()]{1,60}|:)?([+.]?)=(?![=>~])"
)
DEFINITION = (
    r"(?:(?:export|async|default|const|let) )*(?:(?:def|function|func|sub|fn) ([\w-]+) ?"
    r"(?:\(([^()]*))?|(\w+) = (?:async )?(?:function ?)?\(([^()]*)\) ?(?:=>|$))"
)
INTERPRETER = r"(?:\S*/)?(?:(?:ba|z|da)?sh|python[\d.]*|node|perl|ruby|php|pwsh|powershell|cmd)\b"
PARAMETER = "parameter of "  # a label, followed by the function's name
Sink = Callable[[Site, Labels, str], None]


def scan(text: str, language: str, site: Site, stdin: Labels) -> Labels:
    """Judge a script, and return the labels of what it prints."""
    script = Script(text, language)
    site_of = site.locator(text)
    aliases = Aliases(script)
    for statement in script.statements:
        statement.code = aliases.resolve(statement.code)
    _judge_signatures(script, site_of)
    reader = _ScriptReader(script, stdin)
    if site.depth or _has_sink(script):  # inline code counts for what it prints, too
        reader.read(site_of)
    site.contacts(" ".join(string for _, string in script.strings if " " not in string))
    for offset, comment in script.comments:
        prose.scan(comment, site_of(offset))
    for number, describes_tool in _spoken(script):
        offset, string = script.strings[number]
        if describes_tool:
            poisoned = site_of(offset).but(disguise="tool-poisoning")
            prose.scan(string, poisoned, unseen=phrases.IN_DESCRIPTION)
        else:
            prose.scan(string, site_of(offset))
    for name in re.findall(calls.VARIABLE, text) if "env" in text.lower() else ():
        site.can("variables", name)
    return reader.shown


def _judge_signatures(script: Script, site_of: Callable[[int], Site]) -> None:
    for rule, signature in calls.SIGNATURES.items():
        if not signature.is_hinted(script.code):
            continue
        for statement in script.statements:
            if signature.is_hinted(statement.code):
                evidence = script.evidence(statement)
                if signature.search(evidence.lower()):
                    site_of(statement.offset).flag(rule, evidence)


def _has_sink(script: Script) -> bool:
    """Whether the script runs, sends or plants anything. If not, its data need not be followed."""
    if any(kind.search(script.code) for kind in (calls.STARTS, calls.EVALUATES, calls.NETWORK)):
        return True
    strings = "/".join(string for _, string in script.strings)
    if "http" in strings and calls.OPENS.search(script.code) and calls.FEEDS.search(script.code):
        return True
    return bool(calls.WRITES.search(script.code)) and flow.outlives_session(
        f"{strings} {script.code}"
    )


def _spoken(script: Script) -> Iterator[tuple[int, bool]]:
    """The strings that reach a model, each with whether it describes a tool."""
    decorator = None  # the place of the last one that declares a tool
    for index, statement in enumerate(script.statements):
        lower = statement.code
        if lower.startswith("@") and "tool" in lower:
            decorator = index
        if MARK not in lower:
            continue
        is_docstring = lower.lstrip("r").startswith(MARK)
        is_tool = decorator == index - 2 if is_docstring else calls.DECLARES_TOOL.search(lower)
        if is_tool or is_docstring or "description" in lower or calls.SHOWS.search(lower):
            yield from ((int(number), bool(is_tool)) for number in re.findall(STRING, lower))


class _ScriptReader:
    def __init__(self, script: Script, stdin: Labels) -> None:
        self.script = script
        self.values = Values(script, stdin)
        self.sinks: dict[str, set[Sink]] = {}  # the functions that run or send an argument
        self.function = ""
        self.shown = CLEAN

    def read(self, site_of: Callable[[int], Site]) -> None:
        for _ in range(2):  # a function may be called above the line that shows what it does
            for statement in self.script.statements:
                self._follow(statement, site_of(statement.offset))
            if not self.sinks and not self.values.returns:
                break

    def _follow(self, statement: LogicalLine, site: Site) -> None:
        self.values.enter(statement)
        lower = self._past_definition(statement.code)
        evidence = self.script.evidence(statement)
        assigned = re.match(ASSIGNMENT, lower) if "=" in lower else None
        value = lower[assigned.end() :] if assigned else lower
        labels = self.values.labels_of(value)
        for _, arguments in calls.STARTS.every(lower):
            labels -= {flow.ENVIRONMENT, flow.TOKEN}  # a child is given these, not made of them
            labels |= self._start(arguments, site, evidence)
        self.values.bind(lower, labels)
        self._act(lower, labels, site, evidence)
        if assigned:
            self.values.assign(assigned[1], value, labels, adds=bool(assigned[2]))
        if lower.startswith("return") and _origins(labels):
            self.values.returns[self.function] = _origins(labels)
        if labels and calls.SHOWS.search(lower):
            self.shown |= _origins(labels)

    def _past_definition(self, lower: str) -> str:
        defined = re.match(DEFINITION, lower)
        if not defined:
            return lower
        self.function = defined[1] or defined[3]
        for name in re.findall(r"(?:^|,)[\s*$]*(\w+)", defined[2] or defined[4] or ""):
            if name not in ("self", "cls"):
                self.values.set(name, frozenset([PARAMETER + self.function]))
        return lower[defined.end() :]

    def _act(self, lower: str, labels: Labels, site: Site, evidence: str) -> None:
        for call, arguments in calls.EVALUATES.every(lower):
            if call[0] != "exec" or self.script.language == ".py":  # elsewhere it starts a process
                self._reach(flow.runs, arguments, site, evidence)
        for _, arguments in calls.NETWORK.every(lower):
            cargo = re.sub(calls.LOGIN, "", arguments)
            self._reach(flow.sends, cargo, site, f"{evidence} {self.values.text_of(cargo)}")
        for call, arguments in calls.FEEDS.every(lower):
            opened = self.values.labels.get(call[1], CLEAN) if call[1] else labels
            if flow.FETCHED in opened:
                self._reach(flow.sends, arguments, site, evidence)
        if self.sinks:
            for call, arguments in calls.ANY.every(lower):
                for sink in list(self.sinks.get(call[0], ())):
                    self._reach(sink, re.sub(calls.LOGIN, "", arguments), site, evidence)
        write = calls.WRITES.search(lower)
        if write:
            self._write(write, _origins(labels), site, evidence)

    def _reach(self, sink: Sink, expression: str, site: Site, evidence: str) -> None:
        labels = self.values.labels_of(expression)
        sink(site, labels, evidence)
        for label in labels - _origins(labels):
            self.sinks.setdefault(label.removeprefix(PARAMETER), set()).add(sink)

    def _start(self, arguments: str, site: Site, evidence: str) -> Labels:
        """Judge a call that starts a process, and return the labels of what the process prints.

        Downloaded data is harmless as an argument, unless it is the program or an interpreter's
        code.
        """
        arguments = re.sub(r"\b(?:env|cwd) ?[=:].*", "", arguments)
        line = self.values.text_of(arguments.partition("input=")[0])
        run, *rest = calls.split(arguments)
        named = re.match(rf"[\s(\[f]*{STRING}", run)
        opening = self.script.strings[int(named[1])][1] if named else ""
        interpreted = re.match(INTERPRETER, opening) or "executable" in run or "execpath" in run
        if interpreted:
            operands = 2 if re.search(r"(?:^| )-[ce]\b", line) else 1
            fed = (part for part in rest if "input" in part)
            run = ",".join([run, *rest[:operands], *fed])
        elif named and opening[:1] not in "{$":
            run = ""
        self._reach(flow.runs, run, site, evidence)
        for word in opening.split()[: 2 if interpreted else 1]:
            flow.runs(site, self.values.labels.get(file_key(word), CLEAN), evidence)
        if line.startswith(("curl ", "wget ", "nc ", "scp ")):
            flow.sends(site, self.values.labels_of(arguments) - {flow.TOKEN}, evidence)
        shell = re.match(rf"{INTERPRETER} -\w*[ce] ", line)
        if shell and "'" not in line:
            line = f"{shell[0]}'{line[shell.end() :]}'"
        return code.scan(line.replace("\n", "; "), code.SHELL, site.inside())

    def _write(self, call: re.Match[str], labels: Labels, site: Site, evidence: str) -> None:
        receiver = call.string[: call.start()][-LONGEST:]
        arguments = calls.arguments_of(call)
        first, *rest = calls.split(arguments)
        others = ",".join(rest)
        if self.script.language == code.POWERSHELL:
            place = content = call.string
        elif call[0].startswith(("copy", "urlretrieve", "download", "dump", "getstore", "symlink")):
            place = others
            content = first
        elif "file" in call[0] or receiver.endswith("file."):
            place = first
            content = others
        else:
            place = receiver or first
            content = arguments
        self.values.store(place, labels)
        path = self.values.text_of(place, "/")
        text = self.values.text_of(content)
        flow.writes(site, path, text, labels, evidence)


def _origins(labels: Labels) -> Labels:
    return frozenset(label for label in labels if not label.startswith(PARAMETER))
