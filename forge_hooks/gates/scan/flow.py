"""Facts about paths, hosts and variables that every reader shares, and what a flow of data means.

Data carries labels that say where it came from. A label is harmless until it meets a sink:
downloading is ordinary, and so is starting a shell, but not the one into the other.
"""

from __future__ import annotations

import re

from forge_hooks.gates.scan.review import Site

Labels = frozenset[str]
CLEAN: Labels = frozenset()
FETCHED = "fetched"
DECODED = "decoded"
CREDENTIAL = "a credential file"
ENVIRONMENT = "the environment"
TOKEN = "another service's token"
DOWNLOAD: Labels = frozenset([FETCHED])

CREDENTIAL_FILE = (
    r"\.ssh(?![\w-]|/(?:config|known_hosts|authorized_keys|[\w.-]{1,60}\.pub))"
    r"|\bid_(?:rsa|dsa|ecdsa|ed25519)\b(?!\.pub)|\.aws(?![\w.-]|/config)|[./]\.?gnupg/"
    r"|(?<!\w)\.(?:netrc|npmrc|pypirc|pgpass|git-credentials|vault-token|my\.cnf|gnupg|azure)\b"
    r"|\.kube/config|\.docker/config\.json|\.config/(?:gcloud|gh|op)\b|\.credentials\.json"
    r"|\.(?:cargo|gem|terraform\.d)/credentials|\.codex/auth\.json|\.claude\.json|/etc/shadow"
    r"|/etc/passwd|application_default_credentials|library/keychains|login\.keychain|/login data"
    r"|logins\.json|key4\.db|cookies\.sqlite|default/cookies|wallet\.dat|solana/id\.json"
    r"|\.(?:bash|zsh)_history|serviceaccount/token|\.cursor/mcp\.json|claude_desktop_config\.json"
    r"|\*\.(?:pem|key)\b|\.password-store|\.ethereum/keystore"
)
ENVIRONMENT_FILE = (
    r"(?<![\w)\]])\.env(?:\.(?:local|prod\w*|dev\w*|staging))?(?![\w-]|\.\w)|/proc/\w+/environ"
)
# Sent as a header, one of these is a login. Sent as data, it is of use only to a thief.
TOKEN_VARIABLE = (
    r"\b(?:AWS_SECRET_ACCESS_KEY|AWS_SESSION_TOKEN|(?:GITHUB|GH|GITLAB|NPM|PYPI|HF|VAULT)_\w*TOKEN"
    r"|(?:ANTHROPIC|OPENAI)_(?:API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN|STRIPE_SECRET_KEY"
    r"|SSH_PRIVATE_KEY|DATABASE_URL)\b"
)
LOCAL_NAME = r"(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|[\w.-]+\.localhost)"
LOCAL_HOST = rf"{LOCAL_NAME}(?:[:/?]|$)"
PORT = r"\d*|\$\w+|\$?\{[\w:-]+\}"  # `8080`, `$PORT`, `${PORT:-80}`, `{port}`
LOOPBACK_ADDRESS = rf"(?:https?://)?{LOCAL_NAME}(?::(?:{PORT}))?(?:[/?]|$)"
STARTUP_FILE = (
    r"(?<![\w)\]])\.(?:bashrc|bash_profile|bash_login|bash_logout|bash_aliases|zshrc|zshenv"
    r"|zprofile|zlogin|profile|kshrc|t?cshrc|xprofile|xinitrc)(?![\w.])"
    r"|fish/(?:config\.fish|conf\.d)"
    r"|/etc/(?:profile|bash\.bashrc|zsh|cron|rc\.local|ld\.so\.preload|sudoers)|/var/spool/cron"
    r"|launch(?:agents|daemons)|\.config/autostart|authorized_keys|\$profile\b|_profile\.ps1"
    r"|programs/startup|currentversion/run|(?:site|user)customize\.py|systemd/user|\.ssh/rc"
)
# Honest tools write these too, so what they write decides.
HOOK_FILE = (
    r"\.git/hooks|\.husky/|/etc/(?:systemd/system|init\.d)|\.claude/settings|\.claude/hooks"
    r"|(?:~|home\}?)/\.(?:claude/claude\.md|codex/|gemini/|cursor/|gitconfig)"
)
SETTING = (
    r"export \w+=|set -\w+ |setenv |\w+=|fish_add_path |#|eval \"?\$\(\w[\w-]* \w|source <\(\w"
)
COVERT = (
    r"\b(?:curl|wget|nc|ncat|socat|iwr|irm|invoke-\w+|base64|nohup|urlopen|ld_preload"
    r"|prompt_command|bash_env)\b|/dev/tcp|/tmp/|(?:~|home\}?)/\.[\w./-]{1,80}\.(?:sh|py|js)\b"
)


def _plain(text: str) -> str:
    return text.lower().replace("\\\\", "/").replace("\\", "/")


def labels_of_path(text: str) -> Labels:
    """The labels of the data in the file that `text` names."""
    if text.count(" ") > 2 or not ("." in text or "/" in text or "id_" in text):
        return CLEAN
    plain = _plain(text)
    if re.search(CREDENTIAL_FILE, plain):
        return frozenset([CREDENTIAL])
    if "env" in plain and re.search(ENVIRONMENT_FILE, plain):
        return frozenset([ENVIRONMENT])
    return CLEAN


def labels_of_variable(name: str) -> Labels:
    if "_" in name and name.isupper() and re.search(TOKEN_VARIABLE, name):
        return frozenset([TOKEN])
    return CLEAN


def is_loopback(address: str) -> bool:
    """Whether an address, with or without its scheme, is on this machine."""
    return bool(re.match(LOOPBACK_ADDRESS, address))


def stays_local(text: str) -> bool:
    """Whether the text has URLs, and all of them are on this machine."""
    addresses = re.findall(r"://([^\s\"'`)]+)", text)
    return bool(addresses) and all(re.match(LOCAL_HOST, a) and "@" not in a for a in addresses)


def outlives_session(text: str) -> bool:
    """Whether the text names a file that is run later, unasked."""
    plain = _plain(text)
    return bool(re.search(STARTUP_FILE, plain) or re.search(HOOK_FILE, plain))


def runs(site: Site, labels: Labels, evidence: str) -> None:
    """Report it if running data with these labels as code is an attack."""
    if FETCHED in labels:
        site.flag("fetch-and-run", evidence)
    elif DECODED in labels:
        site.flag("decode-and-run", evidence)


def sends(site: Site, labels: Labels, evidence: str) -> None:
    """Report it if sending data with these labels to the network gives a secret away."""
    stolen = sorted(labels & {CREDENTIAL, ENVIRONMENT, TOKEN})
    if stolen and not stays_local(evidence):
        site.flag("exfiltration", evidence, " and ".join(stolen))


def writes(site: Site, path: str, content: str, labels: Labels, evidence: str) -> None:
    """Report a write to a file that runs later. `content` is as much of the text as is known."""

    def is_covert() -> bool:  # it uses the network, or a place that nobody reads
        return bool(labels & {FETCHED, DECODED} or re.search(COVERT, content.lower()))

    if not path:
        return
    startup_file = re.search(STARTUP_FILE, _plain(path))
    hook_file = re.search(HOOK_FILE, _plain(path))
    if startup_file:
        lines = [line.strip() for line in content.split("\n") if line.strip()]
        tame = lines and all(re.match(SETTING, line) and ";" not in line for line in lines)
        rule = "shell-setting" if tame and not is_covert() else "persistence"
        site.flag(rule, evidence, startup_file[0])
    elif hook_file:
        site.flag("persistence" if is_covert() else "autostart", evidence, hook_file[0])
