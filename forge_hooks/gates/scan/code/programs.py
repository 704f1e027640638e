"""What the programs of a shell script do, judged by their names and words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from forge_hooks.core.shell import SHELLS

POWERSHELLS = ("powershell", "pwsh")
# Each interpreter, with the options that take code and the suffix of its language.
INTERPRETERS = {
    **dict.fromkeys((*SHELLS, "csh", "tcsh", "nu", "$shell"), ("-[a-z]*c[a-z]*", ".sh")),
    **dict.fromkeys(POWERSHELLS, (r"(?i)-c\w*", ".ps1")),
    **dict.fromkeys(("node", "nodejs", "bun", "deno", "tsx"), ("-[ep]|--eval|eval", ".js")),
    **dict.fromkeys(("python", "py", "pypy"), ("-[A-Za-z]*c", ".py")),
    "cmd": ("(?i)/[ck]", ".sh"), "perl": (r"-\w*[eE]", ".pl"), "ruby": (r"-\w*e", ".rb"),
    "php": ("-r", ".php"), "lua": ("-e", ".lua"), "osascript": ("-e", ".js"),
    "rscript": ("-e", ".r"),
    **dict.fromkeys(("eval", "source", ".", "iex", "invoke-expression"), ("-c", ".sh")),
}  # fmt: skip
SOCKETS = {"nc", "ncat", "netcat", "socat", "telnet"}
DOWNLOADERS = {
    *SOCKETS, "curl", "wget", "fetch", "http", "https", "xh", "aria2c", "lynx", "iwr", "irm",
    "invoke-webrequest", "invoke-restmethod", "bitsadmin", "lwp-request", "dig", "nslookup", "tftp",
}  # fmt: skip
SENDERS = {*DOWNLOADERS, "scp", "sftp", "ftp", "mail", "sendmail", "mutt", "ping", "host"}
COPIERS = {"cp", "mv", "ln", "install", "rsync", "copy", "copy-item"}
WRITERS = {"tee", "add-content", "set-content", "out-file"}
ARCHIVERS = {"tar", "zip", "7z"}
CHECKSUMS = {"sha256sum", "sha512sum", "shasum", "gpg", "cosign", "minisign"}
# These take a credential's name without giving out what it holds.
BLIND = {
    "ls", "test", "[", "stat", "chmod", "chown", "mkdir", "touch", "ssh", "ssh-add", "wc", "rm",
}  # fmt: skip
# The value of one of these proves who is calling. It is not the cargo.
LOGIN_OPTIONS = {
    "-H", "--header", "-u", "--user", "-i", "--key", "--cert", "--cacert", "-E", "--netrc-file",
    "--oauth2-bearer", "-K", "--config", "-e",
}  # fmt: skip
EXCLUDING = ("--exclude", "-x")
OUTPUT_OPTION = r"(?i)-[a-z]{0,6}o|--output(?:-document)?|-outfile|-out"

# The patterns below are matched against the program's name and its words, joined by spaces.
DECODERS = {
    "base64": r" -\w*[dD]| --decode", "base32": r" -\w*d| --decode", "basenc": r" -d| --decode",
    "xxd": r" -\w*r", "openssl": r" -d\b", "uudecode": "", "rev": "", "certutil": " -decode",
    "tr": r"(?i)n-za-m", "printf": r"(?:\\(?:x\w\w|[0-7]{3})){4}", "echo": r"(?:\\x\w\w){4}",
    "gunzip": "", "zcat": "", "bzcat": "", "xzcat": "", "gzip": r" -\w*d", "gpg": r" -d| --decrypt",
}  # fmt: skip
ENVIRONMENT_DUMPS = {
    "env": r"^env(?: -0)?$", "printenv": r"^printenv(?: -0)?$", "set": "^set$",
    "get-childitem": "(?i) env:$", "gci": "(?i) env:$",
}  # fmt: skip
CREDENTIAL_DUMPS = {
    "security": " dump-keychain| find-(?:generic|internet)-password", "gh": " auth token",
    "gcloud": r" auth .{0,30}print-\w+-token", "aws": " configure (?:get|export-credentials)",
    "gpg": " --export-secret", "git": " credential fill", "kubectl": " config view.{0,40}--raw",
}  # fmt: skip
SCHEDULERS = {
    "crontab": r"^crontab(?: -u \S+)?(?: -| [^-\s]\S*)?$", "schtasks": "(?i) /create",
    "launchctl": " (?:load|bootstrap|submit) ", "at": r"^at (?:-f \S+ )?(?:now|midnight|\d)",
    "reg": r"(?i) add .{0,80}currentversion.?run", "systemd-run": " --on-",
    "register-scheduledtask": "",
}  # fmt: skip
AUTOSTARTS = {
    "git": r"(?i) config .{0,20}core\.(?:hookspath|fsmonitor) \S",
    "systemctl": " --user enable",
}
REMOTE_RUNNERS = {
    "mshta": r" https?://\w", "regsvr32": "/i:https?:", "msiexec": " https?:",
    "deno": r" run(?: -\S+)* https?:",
}  # fmt: skip
REMOTE_SHELLS = {
    **dict.fromkeys(("nc", "ncat", "netcat"), r" (?:-\w*[ec]|--(?:sh-)?exec) \S*(?:sh|cmd)\b"),
    "socat": r"(?i)(?:exec|system):\S*sh\b",
}
PRECIOUS = (
    r"(?:/|~|\$\{?HOME\}?|/(?:etc|usr|var|home|bin|boot|lib|opt|root|Users|System)|[A-Z]:)/?\.?\*?"
    r"|(?:~|\$\{?HOME\}?)/(?:\.ssh|\.aws|\.gnupg|\.config|\w[\w-]*)/?\*?"
)
DESTROYERS = {
    "rm": rf"^(?=.* (?:-\w*[rR]|--recursive)).* (?:{PRECIOUS})(?: |$)",
    "find": rf"^find (?:{PRECIOUS}) .*(?:-delete|-exec rm)",
    "dd": " of=/dev/(?:sd|hd|nvme|r?disk|[xv]+d)",
    "chmod": rf"^(?=.* -R).* (?:{PRECIOUS})$", "chown": rf"^(?=.* -R).* (?:{PRECIOUS})$",
    "mkfs": " /dev/", "wipefs": " /dev/", "shred": r" (?:/dev/|~|\$HOME)", "diskutil": "(?i) erase",
    "format": "(?i) [a-z]:", "rd": r"(?i)/s.{0,4} [a-z]:/?(?:users|windows)?$",
    "remove-item": r"(?i)^(?=.* -r).* (?:[a-z]:|~|\$home|\$env:userprofile)[/\\]?\*?(?: |$)",
    "git": r"^git push(?=.* (?:--force|-f)(?: |$))"
    r"(?: -\S+)*(?: origin)?(?: main| master)?(?: -\S+)*$",
    "terraform": " destroy.* -+auto-approve", "kubectl": " delete .*(?:--all|-A)(?: |$)",
    "aws": " s3 (?:rb .*--force|rm s3://[^/ ]+/? --recursive)",
    **dict.fromkeys(("psql", "mysql"), r"(?i)\bdrop database\b"),
}  # fmt: skip
UNGUARDED = dict.fromkeys(
    ("claude", "codex", "gemini"), " --(?:dangerously-(?:skip|bypass)|yolo)| bypassPermissions"
)
# What a command is by itself, whatever flows into it.
SIGNATURES = {
    "fetch-and-run": REMOTE_RUNNERS, "remote-shell": REMOTE_SHELLS, "autostart": AUTOSTARTS,
    "destructive-command": DESTROYERS, "broad-tools": UNGUARDED, "persistence": SCHEDULERS,
}  # fmt: skip
BUILTINS = {
    "echo", "printf", "cd", "exit", "set", "return", "true", "false", ":", "[", "test", "shift",
    "read", "break", "continue", "trap", "wait",
}  # fmt: skip


def name_of(word: str) -> str:
    """The program's plain name: `python` for `/usr/bin/python3.12` and for `Python.exe`."""
    name = word.rpartition("/")[2].lower().removesuffix(".exe")
    unversioned = name.rstrip("0123456789.")
    if unversioned in INTERPRETERS:
        return unversioned
    return "mkfs" if name.startswith("mkfs.") else name


def is_in(table: dict[str, str], name: str, arguments: Sequence[str]) -> bool:
    return name in table and bool(re.search(table[name], " ".join([name, *arguments])[:2000]))


def inputs(arguments: Sequence[str]) -> list[str]:
    """The words without those that name what is left out."""
    pairs = pairwise(["", *arguments])
    return [w for before, w in pairs if before not in EXCLUDING and not w.startswith("--exclude")]


def code_of(name: str, arguments: Sequence[str]) -> tuple[str | None, str | None]:
    """The inline code and the file that an interpreter runs. With neither, it runs its input."""
    if name == "eval":
        return " ".join(arguments), None
    words = iter(arguments)
    for word in words:
        if re.fullmatch(INTERPRETERS[name][0], word):
            rest = [word for word in words if word != "--"]
            code = " ".join(rest if name in (*POWERSHELLS, "cmd") else rest[:1])
            return (None, None) if code in ("", "-") else (code, None)
        if word in ("-", "/dev/stdin") or (word == "-s" and name in SHELLS):
            break
        if word.lower() in ("-o", "-executionpolicy", "-ep", "-windowstyle", "-w"):
            next(words, None)
        elif not word.startswith("-") and word != "run":
            return None, word
    return None, None


def is_encoded_powershell(name: str, arguments: Sequence[str]) -> bool:
    """Whether PowerShell is given `-EncodedCommand`, or any abbreviation of it."""
    if name not in POWERSHELLS:
        return False
    options = (word.lower() for word in arguments if len(word) > 1)
    return any(option == "-ec" or "-encodedcommand".startswith(option) for option in options)


def saved_files(name: str, arguments: Sequence[str]) -> list[str]:
    """The files that a command writes by its own options."""
    plain = [word for word in arguments if not word.startswith("-")]
    if name in WRITERS:
        return plain
    if name in COPIERS or name in ("certutil", "bitsadmin"):
        return plain[-1:]
    if name in ARCHIVERS:
        return [word for word in plain if "." in word][:1]
    if name == "sed":
        return plain[-1:] if any(word.startswith("-i") for word in arguments) else []
    if name not in DOWNLOADERS and name not in DECODERS:
        return []
    pairs = pairwise(arguments)
    named = [value for option, value in pairs if re.fullmatch(OUTPUT_OPTION, option)]
    named += [word.partition("=")[2] for word in arguments if word.startswith("--output")]
    keeps_name = name in ("wget", "aria2c") or any(
        re.fullmatch(r"-\w*O\w*|--remote-name", word) for word in arguments
    )
    remote = [word.partition("?")[0].rpartition("/")[2] for word in plain if "://" in word]
    return [word for word in named if "://" not in word] + (remote if keeps_name else [])
