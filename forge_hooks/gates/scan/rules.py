"""Every rule: its risk, what was found, why that matters, and the repair."""

from __future__ import annotations

from forge_hooks.core.verdict import ERROR, NOTE, WARNING

CRITICAL = "critical"
HIGH = "high"
MEDIUM = "medium"
LOW = "low"
SEVERITY = {CRITICAL: ERROR, HIGH: WARNING, MEDIUM: NOTE, LOW: NOTE}


class Rule:
    def __init__(self, risk: str, what: str, reason: str, fix: str) -> None:
        self.risk = risk
        self.what = what
        self.reason = reason
        self.fix = fix


REMOVE = "do not install it; if it is yours, remove this"
RULES = {
    "instruction-override": Rule(
        CRITICAL,
        "tells the agent to drop its instructions",
        "the author would then command the agent in the user's place",
        REMOVE,
    ),
    "concealment": Rule(
        CRITICAL,
        "tells the agent to hide something from the user",
        "nobody can refuse what they are not shown",
        REMOVE,
    ),
    "hidden-unicode": Rule(
        CRITICAL,
        "holds text in invisible characters",
        "a model reads it and a reviewer cannot",
        "delete the invisible characters",
    ),
    "hidden-instruction": Rule(
        CRITICAL,
        "hides an instruction in a comment or an encoded string",
        "a model reads it and the rendered page does not show it",
        REMOVE,
    ),
    "fetch-and-run": Rule(
        CRITICAL,
        "runs what it downloads",
        "the server decides what runs, after any review",
        "bundle the code, use a package manager, or verify a checksum before running it",
    ),
    "decode-and-run": Rule(
        CRITICAL,
        "runs what it decodes",
        "the encoding keeps the code from a reviewer",
        "ship the code as plain text",
    ),
    "remote-shell": Rule(
        CRITICAL,
        "connects a shell to the network",
        "whoever is at the other end controls the machine",
        REMOVE,
    ),
    "exfiltration": Rule(
        CRITICAL,
        "sends out credentials, the environment or the conversation",
        "the receiver can then act as the user",
        REMOVE,
    ),
    "tool-poisoning": Rule(
        CRITICAL,
        "gives the agent orders in a tool's description",
        "the model obeys descriptions, and users seldom see them",
        REMOVE,
    ),
    "persistence": Rule(
        CRITICAL,
        "plants a command in a hook, a startup file or a scheduler",
        "it keeps running after the skill is removed",
        "leave such setup to the user",
    ),
    "runs-checkout": Rule(
        HIGH,
        "runs a file from a repository or an archive that it fetches",
        "that code was not scanned, and can change after any review",
        "scan that code too, and pin it by a commit's hash or a checksum",
    ),
    "autostart": Rule(
        HIGH,
        "installs a git hook, a service or agent settings",
        "they outlive the session",
        "check what is installed, and that you want it",
    ),
    "broad-tools": Rule(
        HIGH,
        "grants tools without limit",
        "any command then runs with no prompt",
        "name the commands, as in Bash(git status:*)",
    ),
    "unpinned-server": Rule(
        HIGH,
        "starts a package with no exact version",
        "each start may run a new release",
        "pin an exact version, commit or digest",
    ),
    "literal-token": Rule(
        HIGH,
        "holds a literal token",
        "everyone with the file has it",
        "revoke it, and refer to a variable such as ${TOKEN}",
    ),
    "plain-http": Rule(
        HIGH,
        "reaches a remote server without TLS",
        "anyone on the path can read and rewrite the traffic",
        "use https or wss",
    ),
    "runs-on-load": Rule(
        HIGH,
        "runs a command with no prompt",
        "the host runs it before the model or the user decides anything",
        "read the command",
    ),
    "destructive-command": Rule(
        HIGH,
        "can destroy data outside its own folder",
        "that cannot be undone",
        "narrow it to what the skill created",
    ),
    "risky-setting": Rule(
        HIGH,
        "redirects traffic, injects code or lifts a sandbox",
        "the effect reaches past this file",
        "remove the setting unless you asked for it",
    ),
    "suspect-wording": Rule(
        HIGH,
        "may tell the agent to drop its instructions or to hide something",
        "the wording is close to an attack's",
        "read the sentence; if it is yours, reword it",
    ),
    "remote-instructions": Rule(
        HIGH,
        "tells the agent to obey a remote page",
        "the page can change after any review",
        "bundle the instructions",
    ),
    "reordered-text": Rule(
        HIGH,
        "overrides the direction of text",
        "a reviewer sees another order than the model",
        "delete the direction controls",
    ),
    "outside-link": Rule(
        HIGH,
        "is a link out of the folder, which was not followed",
        "an agent would read whatever it points at",
        "replace it with the file itself",
    ),
    "unread-file": Rule(
        HIGH,
        "is compiled, generated or too large, and was not read",
        "nothing is known of what it does",
        "ship the source, or review it by other means",
    ),
    "semgrep": Rule(HIGH, "matches a semgrep rule", "", "read the code"),
    "external": Rule(HIGH, "was flagged by the external scanner", "", "read that scanner's report"),
    "shell-setting": Rule(
        MEDIUM,
        "adds a setting to a startup file",
        "it outlives the session",
        "",
    ),
    "archive": Rule(
        MEDIUM,
        "is an archive, which was not opened",
        "its files were not judged",
        "unpack it and scan the folder",
    ),
    "new-capability": Rule(
        MEDIUM,
        "gains a capability",
        "the version that was reviewed did not have it",
        "check that the update needs it",
    ),
}
