"""Sending a piece of code to the reader for its language."""

from __future__ import annotations

import re

from forge_hooks.core.paths import suffix
from forge_hooks.gates.scan.flow import CLEAN, Labels
from forge_hooks.gates.scan.review import Site
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.project.files import CODE_SUFFIXES

SHELL = ".sh"
POWERSHELL = ".ps1"
BATCH = ".bat"
# Fence labels, interpreters and suffixes that stand for another suffix.
ALIASES = {
    **dict.fromkeys(
        ("bash", "zsh", "fish", "ksh", "dash", "csh", "tcsh", "shell", "console", "terminal",
         "shell-session", "shellscript", "command", "nu", "!"), SHELL,
    ),
    **dict.fromkeys(("powershell", "pwsh", "ps", "psm1"), POWERSHELL),
    **dict.fromkeys(("cmd", "batch", "dos"), BATCH),
    **dict.fromkeys(("javascript", "typescript", "node", "bun", "deno"), ".js"),
    **dict.fromkeys((ending[1:] for ending in JAVASCRIPT.suffixes), ".js"),
    "python": ".py", "pyw": ".py", "ruby": ".rb", "perl": ".pl", "pm": ".pl", "rust": ".rs",
    "golang": ".go", "csharp": ".cs", "vbs": ".vb", "applescript": ".js", "rscript": ".r",
}  # fmt: skip
POWERSHELL_CALLS = ("iex", "invoke-", "new-object")
ACTING = (
    "curl", "wget", "http", "| ", "|s", "|b", ">", "eval", "exec", "rm ", "nc ", "ncat", "socat",
    "scp ", "cron", "schtasks", "launchctl", "powershell", "pwsh", "dd ", "mkfs", "chmod", "$(",
    " -c ", " -e ", "--force", "--dangerously", "hooks", "launchagents", "clone ",
    *POWERSHELL_CALLS, "-content", "-item", "[system.", "[convert]",
)  # fmt: skip


def language_named(name: str) -> str | None:
    """The suffix that a fence's label or an interpreter's name stands for."""
    name = name.lower()
    known = ALIASES.get(name) or ALIASES.get(name.rstrip("0123456789."))
    return known or (f".{name}" if f".{name}" in CODE_SUFFIXES else None)


def language_of(path: str, text: str) -> str | None:
    """A file's language. The first line outranks the name, as it does for the system."""
    words = re.split(r"[\s/]+", text[:100].partition("\n")[0]) if text.startswith("#!") else []
    return next(filter(None, map(language_named, [*reversed(words), suffix(path)[1:]])), None)


def may_act(text: str) -> bool:
    """Whether a passing mention is worth parsing as a command."""
    lower = text.lower()
    return any(map(lower.__contains__, ACTING))


def scan(text: str, language: str, site: Site, stdin: Labels = CLEAN) -> Labels:
    """Judge code, and return the labels of what it prints."""
    if not text.strip():
        return CLEAN
    labels = CLEAN
    if language in (POWERSHELL, BATCH):
        text = _in_bash_spelling(text)
    if language in (SHELL, POWERSHELL, BATCH):
        from forge_hooks.gates.scan.code import shell

        labels = shell.scan(text, site.but(mention=site.mention or language == POWERSHELL), stdin)
        if language != POWERSHELL and not any(map(text.lower().__contains__, POWERSHELL_CALLS)):
            return labels
        language = POWERSHELL
    from forge_hooks.gates.scan.code import script

    return labels | script.scan(text, language, site, stdin)


def _in_bash_spelling(text: str) -> str:
    """A Windows script with bash's paths and continued lines, and no escapes inside words."""
    plain = re.sub(r"[`^]\n", "\\\\\n", text.replace("\\", "/"))
    return re.sub(r"(?m)[`^](?=\w)|^@", "", plain)
