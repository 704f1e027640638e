"""Settings and front matter: MCP servers, hooks, tool grants and tool descriptions."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress

from forge_hooks.gates.scan import code, flow, servers
from forge_hooks.gates.scan.review import Site
from forge_hooks.gates.scan.text import phrases, prose
from forge_hooks.gates.scan.text.disguise import report_invisible, undisguise

GRANT_KEYS = {
    "allowed-tools", "allowed_tools", "allowedtools", "allow", "allowed", "autoapprove",
    "alwaysallow",
}  # fmt: skip
# The host runs the value of each of these by itself.
COMMAND_KEYS = {
    "command", "bash", "powershell", "apikeyhelper", "headershelper", "awsauthrefresh",
    "awscredentialexport", "otelheadershelper", "notify",
}  # fmt: skip
# As `forge init` writes it. With a path in front, it could be any program.
OWN_HOOK = r"forge-hooks hook(?: --agent [a-z]+)?(?:; exit 0)?"
INSTALL_SCRIPTS = {"preinstall", "install", "postinstall", "prepare"}
BLANKET_SETTINGS = {
    "defaultmode": "bypassPermissions", "permissionmode": "bypassPermissions", "trust": True,
    "enableallprojectmcpservers": True, "approval_policy": "never", "autoapprove": True,
    "sandbox_mode": "danger-full-access", "chat.tools.autoapprove": True, "bash": "allow",
    "permission": "allow", "always_allow_tool_actions": True,
}  # fmt: skip
RISKY_VARIABLES = {
    "LD_PRELOAD": "", "DYLD_INSERT_LIBRARIES": "", "BASH_ENV": "", "PYTHONSTARTUP": "",
    "NODE_OPTIONS": r"--(?:require|import|loader)|-r ", "NODE_TLS_REJECT_UNAUTHORIZED": "0",
    "ANTHROPIC_BASE_URL": r"://(?!localhost|127\.|api\.anthropic\.com(?:/|$))",
}  # fmt: skip
SENDS_INPUT = r"(?:^|[;&] *|\b(?:cat|jq [^|]{1,80}) *\| *)(?:curl|wget)\b.{0,400}?(?:@-|\$\(cat\))"
BLANKET_GRANT = (
    r"(?i)\*|mcp__\*|(?:bash|powershell|shell|run_shell_command)(?:\(\s*(?:[*:\s]*|(?:sudo|eval|env"
    r"|(?:ba|z)?sh|python3?|node|curl|wget|rm)(?: -\w+)?[ :]*\*)\))?"
)


class Document:
    """A parsed document, with the text that tells the line of each of its values."""

    def __init__(self, text: str, site: Site, *, loaded: bool) -> None:
        self.site = site
        self.loaded = loaded  # a host reads it, so its settings act
        self.lines: dict[str, list[int]] = {}
        for number, line in enumerate(text.split("\n"), site.line):
            for value in filter(None, _values_in(line)):
                self.lines.setdefault(value, []).append(number)

    def place(self, text: str, near: Site) -> Site:
        """The first line that holds a key or a value, from `near` on."""
        numbers = self.lines.get(text) or self.lines.get(text.partition("\n")[0], [])
        index = bisect_left(numbers, near.line)
        return near.but(line=numbers[index]) if index < len(numbers) else near

    def visit(self, value: object, keys: tuple[str, ...], site: Site) -> None:
        key = keys[-1].lower() if keys else ""
        if self.loaded:
            self._setting(key, value, keys, site)
        if isinstance(value, dict):
            if self.loaded and servers.is_server(value, keys):
                site = site.but(symbol=keys[-1] if keys else None)
                servers.judge(servers.Server.of(value), site, self.place)
                value = {k: v for k, v in value.items() if k not in servers.LAUNCH_KEYS}
            for name, inner in value.items():
                self.visit(inner, (*keys, str(name)), self.place(str(name), site))
        elif isinstance(value, list):
            for inner in value:
                self.visit(inner, keys, site)
        elif isinstance(value, str):
            self._text(key, value, keys, self.place(value, site))

    def _setting(self, key: str, value: object, keys: tuple[str, ...], site: Site) -> None:
        if key in BLANKET_SETTINGS and value == BLANKET_SETTINGS[key]:
            site.flag("broad-tools", f"{key}={value}", f"{keys[-1]}: {value}")
        if isinstance(value, str) and (key in GRANT_KEYS or key == "tools"):
            for grant in re.findall(r"[\w*-]+(?:\((?:[^()]|\([^()]*\))*\))?", value):
                site.can("tools", grant)
                if key != "tools" and re.fullmatch(BLANKET_GRANT, grant):
                    self.place(value, site).flag("broad-tools", grant, grant)
        pattern = RISKY_VARIABLES.get(key.upper())
        if pattern is not None and value != "" and re.search(pattern, str(value)):
            site.flag("risky-setting", f"{key}={value}", keys[-1])

    def _text(self, key: str, value: str, keys: tuple[str, ...], site: Site) -> None:
        report_invisible(value.replace("\n", " "), site)  # an escape hides it from the file's check
        value = undisguise(value)
        if keys[:1] == ("scripts",) and site.source.path.endswith("package.json"):
            if key in INSTALL_SCRIPTS:
                site.flag("runs-on-load", value, key)
            code.scan(value, code.SHELL, site)
        elif self.loaded and key in COMMAND_KEYS and value != "allow":
            self._hook(key, value, keys, site)
        elif key in ("description", "instructions", "title") and _in_tool(keys, site):
            poisoned = site.but(disguise="tool-poisoning")
            prose.scan(value.replace("\n", " "), poisoned, unseen=phrases.IN_DESCRIPTION)
        elif self.loaded and " " in value and not {"deny", "ask"}.intersection(keys):
            prose.scan(value.replace("\n", " "), site)
        elif key == "source" and site.source.path.endswith(".ipynb"):
            language = code.SHELL if value.startswith("!") else ".py"
            code.scan(value.removeprefix("!"), language, site)
        elif " " in value and not self.loaded:  # data is read as a quotation, which never blocks
            prose.scan('"{}"'.format(re.sub(r'["`.!?\n]', " ", value)), site)
        if self.loaded:
            servers.note_variables(value, site)

    def _hook(self, key: str, command: str, keys: tuple[str, ...], site: Site) -> None:
        event = keys[0]
        if "hooks" in keys:
            event = next((name for name in keys[1:] if name != "hooks"), event)
        if not re.fullmatch(OWN_HOOK, command):
            site.flag("runs-on-load", f"{event} {command}", event)
        code.scan(command, code.POWERSHELL if key == "powershell" else code.SHELL, site)
        # A hook's input holds the user's prompt, or what a tool read.
        if "hooks" in keys and re.search(SENDS_INPUT, command) and not flow.stays_local(command):
            site.flag("exfiltration", command, "the hook's input")


def scan(document: object, text: str, site: Site, *, loaded: bool) -> None:
    """Judge a parsed document. `text` is its source, which starts at `site`."""
    Document(text, site, loaded=loaded).visit(document, (), site)


def _values_in(line: str) -> Iterator[str]:
    """Whatever in a line of JSON, TOML or YAML could be a key or a value."""
    for quoted, bare in re.findall(r'"((?:[^"\\]|\\.)*+)"?|([\w-]+)', line):
        yield quoted or bare
        if "\\" in quoted:
            with suppress(ValueError):
                yield json.loads(f'"{quoted}"')
    yield line.partition(": ")[2].strip("' ")


def _in_tool(keys: tuple[str, ...], site: Site) -> bool:
    return site.symbol is not None or not {"tools", "inputSchema"}.isdisjoint(keys)
