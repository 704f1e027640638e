"""Whether a command such as `curl` downloads anything, judged by the addresses that it is given."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.shell import Command
from forge_hooks.gates.scan import flow

WEB_CLIENTS = {"curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod"}
# Their values are no addresses. Any other option's value may be one, as `--proxy`'s is.
NEUTRAL_OPTION = (
    r"-[fksSL]*[HdXo]|-[mu]|--(?:header|data[\w-]*|json|request|output[\w-]*|max-time|user[\w-]*"
    r"|retry|(?:connect-)?timeout)|(?i:-outfile|-method)"
)
WGET_NEUTRAL_OPTION = r"-q?O|--(?:header|output-document|post-data|timeout|tries)"
FLAG = r"-[\w#-]*"
# With one of these, the address comes from a file, or another host answers for it.
REDIRECTING_OPTION = {"curl": r"-[a-zA-Z]*[Kx].*", "wget": r"-[a-zA-Z]*[ie].*"}
# A shell takes `<host>` for redirections, so `https://<host>/a` leaves only `https://`.
PLACEHOLDER = (
    r"https?://|(?:https?://)?(?:\.\.\.|…|\*|<[\w -]+>|\[[\w -]+\]|[A-Z_]*URL|url)(?:/.*)?"
)


def downloads(name: str, command: Command, *, is_literal: bool) -> bool:
    """Whether any address is neither this machine's nor a placeholder, as in `curl ... | sh`.

    Unless the command `is_literal`, a program built it, and may have filled the placeholder in.
    """
    arguments = command.words[1:]
    if name not in WEB_CLIENTS or "xargs" in command.wrappers:
        return True
    redirecting = REDIRECTING_OPTION.get(name)
    if redirecting and any(re.fullmatch(redirecting, word) for word in arguments):
        return True
    addresses = list(
        _addresses(arguments, WGET_NEUTRAL_OPTION if name == "wget" else NEUTRAL_OPTION)
    )
    remote = [address for address in addresses if not flow.is_loopback(address)]
    if is_literal:
        return not all(re.fullmatch(PLACEHOLDER, address) for address in remote)
    return bool(remote) or not addresses


def _addresses(arguments: list[str], neutral: str) -> Iterator[str]:
    """Every word that may name where to fetch from."""
    words = iter(arguments)
    for word in words:
        if re.fullmatch(neutral, word):
            next(words, None)
        elif not (re.fullmatch(FLAG, word) or re.fullmatch(neutral, word.partition("=")[0])):
            yield word
