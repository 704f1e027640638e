"""The simple commands in a shell script, found through the bash grammar. Nothing is run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.grammars import parse, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "ash")
# Programs that run the rest of their line, each with its options that take a value.
WRAPPERS = {
    "builtin": "", "command": "", "doas": "-u", "env": "-u -C --unset --chdir", "exec": "-a",
    "nice": "-n", "nohup": "", "npx": "-p --package", "setsid": "", "stdbuf": "-i -o -e",
    "sudo": "-u -g -C -D", "time": "-f -o", "timeout": "-s -k", "uvx": "--from --with",
    "xargs": "-I -n -P -L -d -a -s", "busybox": "", "ionice": "-c -n",
}  # fmt: skip
RUNNERS = ("uv", "poetry", "pipenv", "pdm", "hatch", "pipx")  # `NAME run PROGRAM`
MAX_NESTING = 8
MAX_VALUE = 4096
MOST_PIPES = 4000
VARIABLE = r"(?<!\\)\$(?:(\w+)|\{(\w+)\})"
EVERY_VARIABLE = "*"  # the key of `Command.variables` that `env -i` sets


class Command:
    """One program with its words unquoted, seen through `env`, `sudo` and the like.

    A bare assignment, an `export` or an `unset` is a command with no words.
    """

    def __init__(self, node: Node, variables: dict[str, str | None]) -> None:
        self.node = node
        self.line = node.start_point[0] + 1
        self.variables = dict(variables)  # set for this command; None means removed
        self.words: list[str] = []
        self.wrappers: list[str] = []
        self.writes: list[str] = []  # the files that its output is redirected to
        self.subshells: tuple[int, ...] = ()  # one id for each that it is in, outermost first
        self.stdin = ""  # a here-document, a here-string, or the words piped into it

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2] if self.words else ""


def commands(script: str) -> Iterator[Command]:
    """Every command in order: in substitutions, functions and nested shells too."""
    return commands_in(parse_script(script))


def commands_in(root: Node) -> Iterator[Command]:
    return _CommandReader({}, {}, 0).read(root)


def parse_script(script: str) -> Node:
    source = script.encode(errors="replace")
    root = None if _has_endless_pipeline(source) else parse("bash", source)
    if not root or root.end_byte < len(source.rstrip()):
        raise Incomplete("a shell script is too tangled to parse")
    return root


def _has_endless_pipeline(source: bytes) -> bool:
    """The grammar closes a pipeline in one quadratic step, which no clock can interrupt."""
    if source.count(b"|") <= MOST_PIPES:
        return False
    lines = re.sub(rb"([|\\])\s+", rb"\1", source).split(b"\n")
    return any(line.count(b"|") > MOST_PIPES for line in lines)


class _CommandReader:
    def __init__(self, known: dict[str, str], inherited: dict[str, str | None], depth: int) -> None:
        self.known = known
        self.inherited = inherited
        self.depth = depth

    def read(self, root: Node) -> Iterator[Command]:
        pending = [(root, tuple[int, ...]())]
        while pending:
            node, subshells = pending.pop()
            if node.type in ("subshell", "command_substitution"):
                subshells = (*subshells[:MAX_NESTING], node.start_byte)
            pending += [(child, subshells) for child in reversed(node.named_children)]
            command = self._command(node)
            if command:
                command.subshells = subshells
                yield command
                if self.depth < MAX_NESTING and (inner := _inner_script(command)):
                    nested = _CommandReader(self.known, command.variables, self.depth + 1)
                    for found in nested.read(parse_script(inner)):
                        found.line = command.line
                        found.subshells = (*subshells, node.start_byte, *found.subshells)
                        yield found

    def _command(self, node: Node) -> Command | None:
        match node.type:
            case "command":
                return self._simple(node)
            case "variable_assignment" if node.parent and node.parent.type != "command":
                command = Command(node, {})
                name, _, value = self.word(node).partition("=")
                command.variables[name] = value
                self.known[name] = value[:MAX_VALUE]  # `a=$a$a` doubles on every line
                return command
            case "unset_command" | "declaration_command":
                words = [self.word(child) for child in node.named_children]
                removes = node.type == "unset_command" or "-n" in words or "+x" in words
                return Command(node, dict.fromkeys(words)) if removes else None
            case "redirected_statement" | "command_substitution":
                # The redirects of a group or of no command at all, as in `> file`.
                body = node.child_by_field_name("body")
                if body is None or body.type not in ("command", "pipeline", "list"):
                    command = Command(node, {})
                    self._redirect(command, node)
                    return command if command.writes else None
        return None

    def _simple(self, node: Node) -> Command:
        command = Command(node, self.inherited)
        for child in node.named_children:
            if child.type == "variable_assignment":
                name, _, value = self.word(child).partition("=")
                command.variables[name] = value
            elif not child.type.endswith("_redirect"):
                command.words += self._words(child)
        self._redirect(command, node)
        # The grammar hangs the last command's redirects on the whole pipeline or list.
        outer = node
        while outer.parent and outer.parent.type in ("pipeline", "list"):
            if outer.next_named_sibling:
                break
            outer = outer.parent
        if outer.parent and outer.parent.type == "redirected_statement":
            self._redirect(command, outer.parent)
        if node.parent and node.parent.type == "pipeline" and (feeder := node.prev_named_sibling):
            command.stdin += " ".join(map(self.word, feeder.children_by_field_name("argument")))
        _unwrap(command)
        return command

    def _redirect(self, command: Command, holder: Node) -> None:
        for child in holder.named_children:
            if child.type == "file_redirect":
                # Words after the file's name are arguments that the grammar took for more files.
                target, *rest = child.children_by_field_name("destination") or [child]
                command.words += map(self.word, rest)
                if any(">" in part.type for part in child.children):
                    command.writes.append(self.word(target))
            elif child.type == "heredoc_redirect":
                command.stdin += "".join(
                    text_of(part) for part in child.children if part.type == "heredoc_body"
                )
                command.words += map(self.word, child.children_by_field_name("argument"))
                self._redirect(command, child)
            elif child.type == "herestring_redirect":
                command.stdin += "".join(map(self.word, child.named_children))

    def _words(self, node: Node) -> list[str]:
        bare = node.named_children[0] if node.type == "command_name" else node
        splits = bare.type in ("simple_expansion", "expansion")
        return self.word(bare).split() if splits else [self.word(bare)]

    def word(self, node: Node) -> str:
        """What the shell would make of a word. What is only known at run time stays as written."""
        text = text_of(node)
        match node.type:
            case "raw_string":
                return text[1:-1]
            case "ansi_c_string":
                escaped = text[2:-1].encode("ascii", "backslashreplace")
                return escaped.decode("unicode_escape", "replace")
            case "word":
                return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text
            case "string":
                inner = text[1:-1]
                if "$" in inner:
                    inner = re.sub(VARIABLE, lambda m: self.known.get(m[1] or m[2], m[0]), inner)
                return re.sub(r'\\([\\"$`])|\\\n', r"\1", inner) if "\\" in inner else inner
            case "simple_expansion" | "expansion":
                return self.known.get(text.strip("${} "), text)
            case "concatenation" | "variable_assignment" | "command_name":
                return "".join(map(self.word, node.children))
        return text


def _unwrap(command: Command) -> None:
    while True:
        program = command.program
        words = command.words[1:]
        if program in RUNNERS and words[:1] == ["run"]:
            words = words[1:]
            valued = ["--with", "--python", "--spec", "--project"]
        elif program in WRAPPERS:
            valued = WRAPPERS[program].split()
        else:
            return
        while words and (words[0].startswith("-") or "=" in words[0] or words[0][:1].isdigit()):
            option = words.pop(0)
            value = words.pop(0) if option in valued and words else ""
            if program == "env":
                _set_variables(command, option, value)
        if not words or (program == "command" and command.words[1] in ("-v", "-V")):
            return
        command.wrappers.append(program)
        command.words = words


def _set_variables(command: Command, option: str, value: str) -> None:
    """Apply one argument of `env`."""
    if not option.startswith("-"):
        name, _, value = option.partition("=")
        command.variables[name] = value
    elif option in ("-", "-i", "--ignore-environment"):
        command.variables[EVERY_VARIABLE] = None
    elif option.startswith(("-u", "--unset")):
        command.variables[value or option.removeprefix("--unset=").removeprefix("-u")] = None


def _inner_script(command: Command) -> str:
    """The script that `bash -c`, `eval` or `... | sh` would run."""
    arguments = command.words[1:]
    if command.program == "eval":
        return " ".join(arguments)
    if command.program in (*SHELLS, "su", "script", "flock"):
        for index, word in enumerate(arguments):
            if word.startswith("-") and not word.startswith("--") and "c" in word:
                return next((w for w in arguments[index:] if not w.startswith("-")), "")
        return command.stdin
    return ""
