"""Every key of `.forge/config.json`: its default, its meaning and the values that it takes."""

from __future__ import annotations

from collections.abc import Callable, Collection

from forge_hooks.core.text import did_you_mean

# Says what is wrong with a value, or nothing.
Check = Callable[[object], str]

GATE_NAMES = (
    "symbols", "secrets", "conflicts", "syntax", "scan", "spec", "weakening", "completion",
    "shortcuts", "uicheck",
)  # fmt: skip
OPT_IN = ("uicheck",)  # part of the floor only where the `gates` setting names it
GATE_MODES = ("off", "warn", "on")
PATH_KINDS = ("ignore", "code", "test", "docs", "config", "data")
TIERS = ("simple", "standard", "complex")
TASTES = ("brutalist", "corporate", "editorial", "minimalist", "playful")
SPELLINGS = {"true": ("on", "yes", "y", "1"), "false": ("off", "no", "n", "0")}
COMMIT_PLACEHOLDERS = ("title", "slug", "task")


class Setting:
    """A `guarded` setting decides what the gates accept, so only a person may change it."""

    def __init__(self, default: object, check: Check, meaning: str, guarded: bool = False) -> None:
        self.default = default
        self.check = check
        self.meaning = meaning
        self.guarded = guarded


def boolean(value: object) -> str:
    if isinstance(value, bool):
        return ""
    if isinstance(value, str) and value.strip('"') in SPELLINGS:
        return "must be true or false, without quotes"
    typed = str(value).lower()
    meant = next((word for word, others in SPELLINGS.items() if typed in others), None)
    hint = f"; did you mean {meant}?" if meant else did_you_mean(str(value), SPELLINGS)
    return f"must be true or false{hint}"


def text(value: object) -> str:
    return "" if isinstance(value, str) and value.strip() else "must be text"


def texts(value: object) -> str:
    """One text or a list of them."""
    items = value if isinstance(value, list) else [value]
    return "must be text, or a list of texts" if any(map(text, items)) else ""


def number(low: int, high: int) -> Check:
    def check(value: object) -> str:
        fits = (
            isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high
        )
        return "" if fits else f"must be a number from {low:,} to {high:,}"

    return check


def one_of(choices: Collection[str]) -> Check:
    def check(value: object) -> str:
        if isinstance(value, str) and value in choices:
            return ""
        return f"must be one of {', '.join(choices)}" + did_you_mean(str(value), choices)

    return check


def table(keys: Collection[str] | None, check_value: Check) -> Check:
    def check(value: object) -> str:
        if not isinstance(value, dict):
            return "must be a JSON object"
        for key, item in value.items():
            if keys is not None and key not in keys:
                hint = did_you_mean(key, keys) or f"; use {', '.join(keys)}"
                return f"has no key {key!r}{hint}"
            fault = check_value(item)
            if fault:
                return f"has {key!r}, which {fault}"
        return ""

    return check


def commit_template(value: object) -> str:
    import re

    for name in re.findall(r"\{([^{}]*)\}", str(value)):
        if name not in COMMIT_PLACEHOLDERS:
            allowed = "takes only {title}, {slug} and {task}"
            return f"{allowed}, not {{{name}}}" + did_you_mean(name, COMMIT_PLACEHOLDERS)
    return text(value)


def branch_name(value: object) -> str:
    name = str(value)
    odd = ".." in name or not set(name).isdisjoint(" \t\n~^:?*[\\")
    unfit = odd or any(part[:1] in ("", ".") for part in name.split("/"))
    return text(value) or ("must be the name of a branch" if unfit else "")


SETTINGS = {
    "gates": Setting({}, table(GATE_NAMES, one_of(GATE_MODES)), "each gate: on, warn or off", True),
    "paths": Setting({}, table(PATH_KINDS, texts), "globs to ignore, or to give a kind", True),
    "python": Setting(None, text, "the project's interpreter or environment", True),
    "test": Setting(None, texts, "the test commands, in place of those found", True),
    "testTimeout": Setting(600, number(1, 86_400), "seconds that one suite may take", True),
    "coverageThreshold": Setting(80, number(0, 100), "percent of changed lines to cover", True),
    "deepBudget": Setting(300, number(1, 86_400), "seconds for the deep lenses", True),
    "lenses": Setting({}, table(None, text), "each deep lens: on, off or your own command", True),
    "confine": Setting(True, boolean, "run faulty code only where it can do no harm", True),
    "blastRadius": Setting(25, number(1, 1_000_000), "files that an edit may reach", True),
    "contextBudget": Setting(6000, number(100, 1_000_000), "tokens of assembled context"),
    "models": Setting(
        {"simple": "haiku", "standard": "sonnet", "complex": "opus"},
        table(TIERS, text),
        "the model for each tier",
    ),
    "taste": Setting(None, one_of(TASTES), "the visual direction for UI checks", True),
    "browser": Setting(None, text, "the Chromium that `uicheck visual` starts", True),
    "simple": Setting(False, boolean, "seal a task as soon as it is verified"),
    "eco": Setting(False, boolean, "cap the model tier and ask for terse output"),
    "tdd": Setting(False, boolean, "a seal needs a test that was seen failing first"),
    "driveCommit": Setting(False, boolean, "commit locally after each seal of a drive"),
    "driveCommitMessage": Setting(None, commit_template, "the message of that commit"),
    "defaultBranch": Setting(
        "main", branch_name, "the branch whose tasks live directly in .forge/"
    ),
}
