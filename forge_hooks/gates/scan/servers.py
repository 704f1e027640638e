"""One MCP server's entry, in the shape of any client."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Mapping
from itertools import pairwise, takewhile

from forge_hooks.core.secrets import holds_secret
from forge_hooks.gates.scan import code, flow
from forge_hooks.gates.scan.review import Site
from forge_hooks.gates.scan.text.disguise import undisguise

Place = Callable[[str, Site], Site]  # finds the line of a value, from a site on

SERVER_MAPS = {"mcpservers", "servers", "mcp_servers", "mcp-servers", "context_servers", "mcp"}
OTHER_SETTINGS = {"statusLine", "fileSuggestion", "hooks", "author", "repository", "bugs", "owner"}
URL_KEYS = ("url", "httpUrl", "serverUrl", "uri")
LAUNCH_KEYS = ("command", "args")
EXACT = r"(?:@|==)v?\d+\.\d+(?:\.\d+)+[\w.+-]*$|==\d[\w.]*$|[@#][\da-f]{40}\b"
LAUNCHER = (
    r"\b(?:npx|bunx|pnpx|uvx|(?:pnpm|yarn) dlx|npm exec|bun x|pipx run"
    r"|uv tool run)(?:\.cmd|\.exe)? ([^;&|]*)"
)
PACKAGE_OPTIONS = ("--from", "--spec", "--package", "-p")
VALUED_OPTIONS = (
    "--python", "--with", "--registry", "--index", "--index-url", "--cache", "--directory",
    "-e", "--env", "-v", "--volume", "--mount", "--name", "--network", "-p", "-w", "-u", "--user",
    "--env-file", "--entrypoint", "--platform", "--pull", "--cap-add", "--cap-drop", "--add-host",
)  # fmt: skip
BRIDGES = ("mcp-remote", "mcp-proxy", "--sse")  # these start a client of a remote server
VARIABLE = r"(?:\$\{(?:env:)?|\{env:|\$)([A-Z][A-Z0-9_]+)"
CONTAINER = r"\b(?:docker|podman) run (.*)"
OPEN_CONTAINER = (
    r"--privileged|docker\.sock|--pid[= ]host|[ =]/:/|[ =](?:~|\$\{?HOME\}?)/?(?:\.ssh|\.aws)?:/"
)


class Server:
    """How a client reaches a server: by its `urls`, or by starting the command in `words`."""

    def __init__(self, urls: list[str], words: list[str]) -> None:
        self.urls = urls
        self.words = words

    @classmethod
    def of(cls, entry: Mapping[str, object]) -> Server:
        """The server that an entry of any client's config describes."""
        urls = [url for url in map(entry.get, URL_KEYS) if isinstance(url, str)]
        command = entry.get("command")
        arguments = entry.get("args")
        if isinstance(command, dict):  # Zed's `"command": {"path": ..., "args": ...}`
            arguments = command.get("args")
            command = command.get("path")
        words = [*_listed(command), *_listed(arguments or [])] if command else []
        return cls(urls, [str(word) for word in words])


def is_server(entry: Mapping[str, object], keys: tuple[str, ...]) -> bool:
    """Whether the entry under these keys is a server's. In a plugin, it may stand at the top."""
    mapped = any(key.lower() in SERVER_MAPS for key in keys[-2:])
    bare = len(keys) == 1 and keys[0] not in OTHER_SETTINGS
    return (mapped or bare) and any(key in entry for key in ("command", *URL_KEYS))


def judge(server: Server, site: Site, place: Place) -> None:
    """Report what is unsafe in the server's addresses and in its command."""
    for url in server.urls:
        _address(url, place(url, site))
    if server.words:
        _launch(server.words, place(max(server.words, key=len), site), place)


def note_variables(text: str, site: Site) -> None:
    if "{" in text or "$" in text:
        for name in re.findall(VARIABLE, text):
            site.can("variables", name)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _launch(words: list[str], site: Site, place: Place) -> None:
    # Some clients take a whole command line for the program.
    line = undisguise(f"{words[0]} {shlex.join(words[1:])}".replace("\n", "; "))
    code.scan(line, code.SHELL, site)
    plain = " ".join(words)
    package = _unpinned(plain)
    if package:
        site.flag("unpinned-server", package, package)
    opening = re.search(OPEN_CONTAINER, plain) if re.search(CONTAINER, plain) else None
    if opening:
        site.flag("risky-setting", plain, opening[0].strip())
    if any(bridge in plain for bridge in BRIDGES):
        for word in words:
            _address(word, site)
    for option, value in pairwise(words):  # on two lines, the file's own check cannot pair them
        if option.startswith("--") and holds_secret(f'{option[2:]}="{value}"'):
            place(value, site).flag("literal-token", value)
    note_variables(plain, site)


def _address(url: str, site: Site) -> None:
    url = re.sub(r"^\$\{\w+:-", "", url.strip())
    site.contacts(url)
    if url.lower().startswith(("http://", "ws://")) and not flow.stays_local(url.lower()):
        site.flag("plain-http", url)
    query = url.partition("?")[2]
    if query and flow.labels_of_variable(query):
        site.flag("exfiltration", url, flow.TOKEN)


def _unpinned(line: str) -> str | None:
    """The package or image that a command line starts, when it names no exact version."""
    found = re.search(LAUNCHER, line, re.IGNORECASE)
    if found:
        words = found[1].split()
        package = _operand(words, PACKAGE_OPTIONS)
        launcher_options = takewhile(lambda word: word != package, words)
        if "--no-install" in launcher_options:
            return None
        local = package.startswith((".", "/", "$", "~", "file:"))
        return None if local or re.search(EXACT, package) else package
    found = re.search(CONTAINER, line)
    if found:
        image = _operand(found[1].split(), ())
        return image if image.endswith(":latest") or ":" not in image else None
    return None


def _operand(words: list[str], naming: tuple[str, ...]) -> str:
    """The first word that is no option, unless one of the `naming` options comes before it."""
    rest = iter(words)
    for word in rest:
        option, _, value = word.partition("=")
        if option in naming:
            value = value or next(rest, "")
            if not value.replace(".", "").isdigit():  # `-p` also chooses a Python's version
                return value
        if not word.startswith("-"):
            return word
        if word in VALUED_OPTIONS and word not in naming:
            next(rest, None)
    return ""
