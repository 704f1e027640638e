"""Noticing that `git commit` does not run the floor. A session starts with this: keep it light."""

from __future__ import annotations

import os
import re

from forge_hooks.core import hook_files
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.hosts.wiring.checks import FLOOR
from forge_hooks.hosts.wiring.git_config import HookConfig, common_dir, read_text

HOOK = "pre-commit"
AGENT_HOOK = r"forge[-_]hooks(?:\.exe)?'? hook\b"
PRE_COMMIT_CALL = r"\bhook-impl\b|\b(pre.commit|prek) run\b"
# A call of a manager, and the files in which that manager finds its jobs.
MANAGER_CALLS = {
    r"\blefthook\b|call_lefthook": hook_files.LEFTHOOK,
    PRE_COMMIT_CALL: (*hook_files.PRE_COMMIT_CONFIGS, *hook_files.PREK_MANIFESTS),
}


def receipt(root: str) -> str:
    """The path of the file by which `init` remembers that it wired this clone."""
    return os.path.join(common_dir(root), "info", "forge-hooks")


def missing_notice(root: str) -> str | None:
    """One line for the user if commits should run the floor here and do not, else None."""
    if not _is_expected(root):
        return None
    config = HookConfig(Repository(root))
    if any(map(FLOOR.is_in, [*config.commands(HOOK).values(), *_reached(root, config.folder())])):
        return None
    repair = forge_command("init", "--agent", "none")
    return f"git's {HOOK} hook does not run forge-hooks, so commits are not checked; run `{repair}`"


def _is_expected(root: str) -> bool:
    configs = (
        *hook_files.MANAGER_CONFIGS,
        *hook_files.PREK_MANIFESTS,
        *hook_files.SHARED_HOOKS,
        "package.json",
    )
    return (
        os.path.exists(receipt(root))
        or any(re.search(AGENT_HOOK, text) for text in _texts(root, hook_files.AGENT_SETTINGS))
        or any(map(FLOOR.is_in, _texts(root, configs)))
    )


def _reached(root: str, folder: str) -> list[str]:
    """The text of the hook, and of each script and config that it hands over to."""
    if not os.access(os.path.join(folder, HOOK), os.X_OK):
        return []
    texts = _texts(folder, (HOOK,))
    if os.path.basename(folder) == "_":  # husky's runner
        texts += _texts(os.path.dirname(folder), (HOOK,))
    if "hook-impl" in texts[0]:  # pre-commit also runs the hook that it replaced
        texts += _texts(folder, (f"{HOOK}.legacy",))
    for call, configs in MANAGER_CALLS.items():
        if any(re.search(call, text) for text in texts):
            texts += _texts(root, configs)
    return texts


def _texts(folder: str, paths: tuple[str, ...]) -> list[str]:
    return [read_text(os.path.join(folder, path)) for path in paths]
