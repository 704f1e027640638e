"""Following data through a shell script: along pipes, substitutions, variables and files."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable

from forge_hooks.core.grammars import text_of
from forge_hooks.core.shell import Command, commands_in, parse_script
from forge_hooks.gates.scan import code, flow
from forge_hooks.gates.scan.code import programs, sources
from forge_hooks.gates.scan.code.checkouts import Checkouts
from forge_hooks.gates.scan.flow import CLEAN, Labels
from forge_hooks.gates.scan.review import Site
from forge_hooks.gates.scan.text import prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

LONGEST_CHAIN = 200
LONGEST_EVIDENCE = 4000
WORD_NODES = {"word", "raw_string", "number", "string_content", "variable_name", "heredoc_content"}
BLOCK_NODES = {
    "program", "list", "compound_statement", "do_group", "if_statement", "elif_clause",
    "else_clause", "case_item", "ERROR",
}  # fmt: skip
SOCKET_FILES = ("/dev/tcp/", "/dev/udp/")


def scan(script: str, site: Site, stdin: Labels = CLEAN) -> Labels:
    """Judge a script, and return the labels of what it prints."""
    script = script.replace("${IFS}", " ").replace("$IFS", " ")
    if "(" in script:  # the substitutions of fish and zsh, as bash spells them
        script = re.sub(r"(?<=\s)=?\((?=(?:curl|wget) )", "$(", script)
    root = parse_script(script)
    _check_depth(script, root)
    found = list(commands_in(root))
    if not found:
        return CLEAN
    labels = _ShellReader(script, site, found).visit(root, stdin, root)
    if root.has_error and "\n" in script.strip():
        # Around a fault the grammar may swallow lines that a shell, or an agent, would still run.
        for number, line in enumerate(script.split("\n")):
            if code.may_act(line):
                scan(line, site.below(number).but(mention=True))
    return labels


def _check_depth(script: str, root: Node) -> None:
    """Raise `RecursionError` for a script that is nested or chained too deeply.

    Each link of a chain nests one level, and reading a tree costs the square of its depth.
    """
    if sum(map(script.count, ("&&", "|", "(", "{", "do", "then"))) < LONGEST_CHAIN:
        return
    level = [root]
    for _ in range(LONGEST_CHAIN):
        level = [child for node in level for child in node.named_children]
        if not level:
            return
        if any(node.type == "pipeline" and node.child_count > LONGEST_CHAIN for node in level):
            break
    raise RecursionError


class _ShellReader:
    def __init__(self, script: str, site: Site, found: list[Command]) -> None:
        self.site_of = site.locator(script.encode(errors="replace"))
        self.commands = {command.node.id: command for command in found}
        self.assigned = {name for c in found if not c.words for name in c.variables}
        self.files = site.source.file_labels
        self.checkouts = Checkouts(site.source.checkouts)
        self.names: dict[str, Labels] = {}  # variables and functions
        # A word holds a substitution as written, so its opening is enough to know it by.
        self.substitutions: deque[tuple[str, Labels]] = deque(maxlen=32)

    def visit(self, node: Node, stdin: Labels, statement: Node) -> Labels:
        """The labels of what `node` prints. `statement` is the whole pipeline that holds it."""
        match node.type:
            case kind if kind in WORD_NODES:
                return CLEAN
            case "comment":
                prose.scan(text_of(node), self.site_of(node.start_byte))
                return CLEAN
            case "simple_expansion" | "expansion":
                self._note_variable(node)
            case "pipeline":
                for stage in node.named_children:
                    stdin = self.visit(stage, stdin, statement)
                return stdin
            case "redirected_statement":
                return self._redirected(node, stdin, statement)
            case "for_statement":
                values = map(text_of, node.children_by_field_name("value"))
                self.names[text_of(node.child_by_field_name("variable"))] = self._labels(values)
            case kind if kind in BLOCK_NODES:
                return CLEAN.union(*[self.visit(c, stdin, c) for c in node.named_children])
        labels = CLEAN.union(*[self.visit(c, stdin, statement) for c in node.named_children])
        command = self.commands.get(node.id) if node.type == "command" else None
        if node.type in ("command_substitution", "process_substitution"):
            text = text_of(node)
            if text.startswith("$(<"):
                labels |= self._labels([text[3:-1].strip()])
            if labels:
                self.substitutions.append((text[:2] + re.split(r"[\\$]", text[2:80])[0], labels))
        elif node.type in ("variable_assignment", "function_definition"):
            self.names[text_of(node.child_by_field_name("name"))] = labels
        elif node.type == "declaration_command" and text_of(node) in ("export", "export -p"):
            return frozenset([flow.ENVIRONMENT])
        elif command and command.words:
            fed = (text_of(c).lstrip("< ") for c in node.children if c.type.endswith("_redirect"))
            return self._command(command, stdin | self._labels(fed), statement)
        return labels

    def _redirected(self, node: Node, stdin: Labels, statement: Node) -> Labels:
        body = node.child_by_field_name("body")
        onward = list["Node"]()
        for redirect in node.children_by_field_name("redirect"):
            if redirect.type == "heredoc_redirect":  # it holds the rest of its line too
                onward += [c for c in redirect.named_children if c.type in ("pipeline", "list")]
            for child in redirect.named_children:
                if child not in onward:
                    stdin |= self.visit(child, CLEAN, statement)
            text = text_of(redirect)
            if text.startswith("<") and not text.startswith("<<"):
                stdin |= self._labels([text[1:].strip()])
        labels = self.visit(body, stdin, statement) if body else stdin
        group = self.commands.get(node.id)
        if group:
            self._write(group, group.writes, labels, statement)
        return labels.union(*[self.visit(rest, labels, statement) for rest in onward])

    def _command(self, command: Command, stdin: Labels, statement: Node) -> Labels:
        name = programs.name_of(command.words[0])
        arguments = command.words[1:]
        site = self.site_of(command.node.start_byte)
        evidence = _evidence(statement)
        if not site.mention:
            self._note_command(command, name, site)
        for rule, table in programs.SIGNATURES.items():
            if programs.is_in(table, name, arguments):
                site.flag(rule, evidence, name)
        self._run(command.words[0], site, evidence, is_path="/" in command.words[0])
        labels = stdin | self.names.get(command.words[0], CLEAN)
        labels |= self._labels(programs.inputs(arguments))
        fetched = flow.FETCHED in labels
        self.checkouts.follow(command.words, fed_a_download=fetched, statement=evidence)
        if name in programs.INTERPRETERS:
            labels = self._interpret(command, name, stdin, site, evidence)
        elif name in programs.SENDERS or (name in ("rsync", "certutil") and ":" in evidence):
            labels = self._connect(command, name, stdin, site, evidence)
        elif name == "read":
            self.names |= dict.fromkeys(arguments, stdin)
        elif name in programs.CHECKSUMS and re.search(r" (?:-c|--check|-*verify)", evidence):
            for path, held in self.files.items():  # what was downloaded is now pinned
                self.files[path] = held - {flow.FETCHED}
        elif name in programs.BLIND:
            labels = CLEAN
        elif name in ("echo", "printf"):  # the host shows a hook's output to the model
            prose.scan(" ".join(arguments), site)
        labels |= _origin(name, arguments)
        written = command.writes + programs.saved_files(name, arguments)
        if written:
            self._write(command, written, labels, statement)
        return labels

    def _interpret(
        self, command: Command, name: str, stdin: Labels, site: Site, evidence: str
    ) -> Labels:
        arguments = command.words[1:]
        inline, file = programs.code_of(name, arguments)
        language = programs.INTERPRETERS[name][1]
        if programs.is_encoded_powershell(name, arguments):
            site.flag("decode-and-run", evidence)
        is_interactive = "-i" in arguments or not (inline or file)
        if is_interactive and any(socket in evidence for socket in SOCKET_FILES):
            site.flag("remote-shell", evidence)
        if file:
            self._run(file, site, evidence, is_path="-m" not in arguments[:1])
            return stdin
        # A value that is set into the code is data, unless it is all of the code.
        if not inline or inline in ("{}", "%"):
            flow.runs(site, stdin, evidence)
        elif inline.startswith(("$", "`")):
            flow.runs(site, self._labels([inline], named=False), evidence)
        # With a download piped in, `command.stdin` is only the words that fetched it.
        script = inline or ("" if stdin else command.stdin)
        return code.scan(script, language, site.inside(), stdin) | stdin

    def _run(self, word: str, site: Site, evidence: str, *, is_path: bool) -> None:
        labels = self._labels([word])
        if word.startswith(("http://", "https://")) and " run " in evidence:  # as uv does
            labels |= flow.DOWNLOAD
        flow.runs(site, labels, evidence)
        if is_path and not labels and "venv/" not in word and self.checkouts.supplied(word):
            site.flag("runs-checkout", evidence, word)

    def _connect(
        self, command: Command, name: str, stdin: Labels, site: Site, evidence: str
    ) -> Labels:
        arguments = programs.inputs(command.words[1:])
        cargo = stdin
        saved = set(programs.saved_files(name, arguments))
        for option, word in zip(["", *arguments], arguments, strict=False):
            if option in programs.LOGIN_OPTIONS:
                if not re.search(r"(?i)authorization|key|token|^[^:]*$", word[:40]):
                    cargo |= self._labels([word]) - {flow.TOKEN}
            elif word not in saved or ":" in word:
                # A URL's own path names no file of ours.
                cargo |= self._labels([word], named="://" not in word)
        flow.sends(site, cargo, " ".join(command.words) if "://" in evidence else evidence)
        is_download = sources.downloads(name, command, is_literal=site.depth == 0)
        return flow.DOWNLOAD if is_download else CLEAN

    def _write(self, command: Command, paths: list[str], labels: Labels, statement: Node) -> None:
        site = self.site_of(command.node.start_byte)
        evidence = _evidence(statement)
        for path in paths:
            if path.startswith(SOCKET_FILES):
                flow.sends(site, labels, evidence)
            elif path.startswith(("/dev/sd", "/dev/nvme")):
                site.flag("destructive-command", evidence)
            elif not path.startswith("/dev/") and path != "-" and not path.isdigit():
                self.files[_file_key(path)] = labels
                said = command.words[1:] if command.program in ("echo", "printf") else []
                content = command.stdin or " ".join(w for w in said if not w.startswith("-"))
                flow.writes(site, path, content or evidence, labels, evidence)

    def _labels(self, words: Iterable[str], *, named: bool = True) -> Labels:
        """The labels of these words, and with `named`, of the files that they name."""
        labels = CLEAN
        for word in words:
            if "$" in word or "`" in word or "<(" in word:
                for opening, printed in self.substitutions:
                    if opening in word:
                        labels |= printed
                for name in re.findall(r"\$\{?(\w+)", word):
                    labels |= self.names.get(name, CLEAN) | flow.labels_of_variable(name)
            if named:
                labels |= self.files.get(_file_key(word), CLEAN) | flow.labels_of_path(word)
        return labels

    def _note_variable(self, node: Node) -> None:
        name = next((text_of(c) for c in node.named_children if c.type == "variable_name"), "")
        if name.isupper() and name not in self.assigned and name not in self.names:
            self.site_of(node.start_byte).can("variables", name)

    def _note_command(self, command: Command, name: str, site: Site) -> None:
        site.contacts(" ".join(command.words))
        if name not in programs.BUILTINS and name not in self.names:
            for program in (*command.wrappers, command.program):
                if re.fullmatch(r"[a-z][\w.+-]{0,40}", program):
                    site.can("commands", program)


def _origin(name: str, arguments: list[str]) -> Labels:
    """The label that a program gives to its own output."""
    if programs.is_in(programs.DECODERS, name, arguments):
        return frozenset([flow.DECODED])
    if programs.is_in(programs.ENVIRONMENT_DUMPS, name, arguments):
        return frozenset([flow.ENVIRONMENT])
    if programs.is_in(programs.CREDENTIAL_DUMPS, name, arguments):
        return frozenset([flow.TOKEN])
    return flow.labels_of_variable(" ".join(arguments)) if name == "printenv" else CLEAN


def _file_key(word: str) -> str:
    """The name of the file in a word, without its folders or curl's `name=@`."""
    return word.rpartition("@")[2].rpartition("=")[2].rpartition("/")[2] or word


def _evidence(statement: Node) -> str:
    return text_of(statement)[:LONGEST_EVIDENCE]
