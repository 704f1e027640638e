"""Claude Code's sandbox and deny rules, merged into the project's settings.

A value that the user has set is never changed. JSON has no comments to mark our part, so what we
add is listed in a file beside the settings, and exactly that is taken out again.
"""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from typing import Any

from forge_hooks.core import hook_files
from forge_hooks.core.documents import check_version
from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.process import Child
from forge_hooks.hosts.harden import hook_caches, ignores
from forge_hooks.hosts.harden.setting_types import wrong_types
from forge_hooks.hosts.wiring import json_settings
from forge_hooks.hosts.wiring.managers import pre_commit
from forge_hooks.hosts.wiring.plan import WiringPlan

SHARED = hook_files.CLAUDE
PERSONAL = hook_files.CLAUDE_PERSONAL
RECEIPT = ".claude/forge-harden.json"
VERSION = 1
SWITCHES = {"enabled": True, "allowUnsandboxedCommands": False}
HOME_SECRETS = (
    ".ssh/**", ".aws/**", ".azure/**", ".gnupg/**", ".kube/**", ".config/gcloud/**",
    ".config/gh/**", ".docker/config.json", ".git-credentials", ".netrc", ".pypirc",
)  # fmt: skip
SECRET_VARIABLES = (
    "ANTHROPIC_API_KEY", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "GH_TOKEN", "GITHUB_TOKEN",
    "GITLAB_TOKEN", "NPM_TOKEN", "OPENAI_API_KEY", "TWINE_PASSWORD",
)  # fmt: skip
Settings = dict[str, Any]


def add(plan: WiringPlan) -> None:
    faults = wrong_types(json_settings.read(plan, SHARED))
    if faults:
        raise BadInput(f"{SHARED}: {'; '.join(faults)} (Claude Code ignores the file until then)")
    wanted = _wanted(plan)
    ours = _receipt(plan)
    # 0.1.0 granted the whole of ~/.cache/pre-commit, with the hooks' code in it.
    withdrawn = [path for path in _grants(ours) if path not in _grants(wanted)]
    with json_settings.editing(plan, SHARED, "sandbox the agent, and hide secrets") as settings:
        if withdrawn:
            _subtract(settings, _allowing(withdrawn))
            _subtract(ours, _allowing(withdrawn))
        empty = _empty_parts(settings, wanted)
        added = _merge(settings, wanted)
    if added or withdrawn:
        _merge(ours, added)
        with json_settings.editing(plan, RECEIPT, "note what `--remove` takes out") as receipt:
            receipt |= {"version": VERSION, "added": ours}
            if empty:
                _merge(receipt.setdefault("empty", {}), empty)


def remove(plan: WiringPlan) -> None:
    added = _receipt(plan)
    if added:
        with json_settings.editing(plan, SHARED, "take our sandbox settings out") as settings:
            _subtract(settings, added)
            _merge(settings, _receipt(plan, "empty"))
        plan.write(RECEIPT, None, "no longer needed")


def gaps(plan: WiringPlan) -> Iterator[str]:
    for path in (SHARED, PERSONAL):
        settings = json_settings.read(plan, path)
        faults = wrong_types(settings)
        if faults:
            yield f"{path}: {'; '.join(faults)} (Claude Code ignores the file until then)"
            continue
        for key, safe in SWITCHES.items():
            if settings.get("sandbox", {}).get(key, safe) != safe:
                yield f"{path} sets sandbox.{key} to {str(not safe).lower()}; it was left so"
        if settings.get("disableAllHooks"):
            yield f"{path} sets disableAllHooks, so no gate runs in Claude Code"
    yield from _machine_gaps()
    writable = _writable(plan)
    yield from hook_caches.exposed(plan.root, writable)
    if pre_commit.config(plan):
        yield from hook_caches.lacking(plan.root, writable)


def _wanted(plan: WiringPlan) -> Settings:
    """The settings that `harden` would add to an empty file."""
    # Git fails on a tracked file that it cannot read, and a folder named .env is a virtualenv.
    hidden = [
        f"**/{pattern}"
        for pattern in ignores.SECRET_FILES
        if not ignores.tracked(plan.repo, pattern) and not (plan.root / pattern).is_dir()
    ]
    variables = [{"name": name, "mode": "deny"} for name in SECRET_VARIABLES]
    sandbox: Settings = {**SWITCHES, "credentials": {"envVars": variables}}
    if pre_commit.config(plan):
        sandbox["filesystem"] = {"allowWrite": hook_caches.GRANTS}
    # A `Read` rule binds the Read tool and, through the sandbox, the shell too.
    deny = [f"Read({path})" for path in hidden + [f"~/{name}" for name in HOME_SECRETS]]
    return {"sandbox": sandbox, "permissions": {"deny": deny}}


def _merge(settings: Settings, wanted: Settings) -> Settings:
    """Add what is missing, and return just that."""
    added: Settings = {}
    for key, value in wanted.items():
        if isinstance(value, dict):
            new = _merge(settings.setdefault(key, {}), value)
            added |= {key: new} if new else {}
        elif isinstance(value, list):
            present = [_identity(item) for item in settings.setdefault(key, [])]
            items = [item for item in value if _identity(item) not in present]
            settings[key] += items
            added |= {key: items} if items else {}
        elif key not in settings:
            settings[key] = added[key] = value
    return added


def _empty_parts(settings: Settings, wanted: Settings) -> Settings:
    """The user's empty lists and objects that we are about to fill, such as `"deny": []`."""
    empty: Settings = {}
    for key, value in wanted.items():
        current = settings.get(key)
        if current in ({}, []):
            empty[key] = {} if current == {} else []
        elif isinstance(current, dict) and _empty_parts(current, value):
            empty[key] = _empty_parts(current, value)
    return empty


def _identity(item: object) -> object:
    """What makes two list items the same. A variable goes by its name, whatever its mode."""
    return item.get("name") if isinstance(item, dict) else item


def _subtract(settings: Settings, added: Settings) -> None:
    """Take out what was added and has not been changed since."""
    for key, value in added.items():
        current = settings.get(key)
        if isinstance(value, dict) and isinstance(current, dict):
            _subtract(current, value)
        elif isinstance(value, list) and isinstance(current, list):
            current[:] = [item for item in current if item not in value]
        if key in settings and current in ({}, [], value):
            del settings[key]


def _receipt(plan: WiringPlan, part: str = "added") -> Settings:
    """One part of the receipt: the settings that we `added`, or those that we found `empty`."""
    receipt = json_settings.read(plan, RECEIPT) or {"version": VERSION, "added": {}}
    check_version(receipt.get("version"), VERSION, RECEIPT)
    settings = receipt.get(part, {})
    if "added" not in receipt or not isinstance(settings, dict) or wrong_types(settings):
        raise BadInput(f"{RECEIPT} is damaged")
    return settings


def _machine_gaps() -> Iterator[str]:
    unsandboxed = "so Claude Code runs commands with no sandbox"
    if sys.platform == "win32":
        yield f"Windows is supported only through WSL 2, {unsandboxed}"
    elif sys.platform == "linux":
        packages = {"bwrap": "bubblewrap", "socat": "socat"}
        missing = [name for program, name in packages.items() if not shutil.which(program)]
        if missing:
            yield f"this machine lacks {' and '.join(missing)}, {unsandboxed}"
            return
        try:
            Child(["bwrap", "--ro-bind", "/", "/", "--unshare-net", "true"], "/").output(10)
        except Incomplete as error:
            yield f"bubblewrap cannot start a sandbox here ({error})"


def _writable(plan: WiringPlan) -> list[str]:
    """The paths that the project's and the person's settings let sandboxed commands write."""
    every = (json_settings.read(plan, path) for path in (SHARED, PERSONAL))
    return [path for each in every if not wrong_types(each) for path in _grants(each)]


def _grants(settings: Settings) -> list[str]:
    paths: list[str] = settings.get("sandbox", {}).get("filesystem", {}).get("allowWrite", [])
    return paths


def _allowing(paths: list[str]) -> Settings:
    return {"sandbox": {"filesystem": {"allowWrite": paths}}}
