"""Our command in lefthook's config, which may be YAML, JSON or TOML."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from forge_hooks.core import hook_files
from forge_hooks.core.documents import Malformed, load_object, load_toml, load_yaml
from forge_hooks.core.errors import BadInput
from forge_hooks.hosts.wiring import blocks, checks, git_hooks, object_edits, yaml_edits
from forge_hooks.hosts.wiring.plan import WiringPlan

NAME = "lefthook"
MESSAGE_FILE = '"{1}"'  # how a job names the first argument of its hook
# For each owner, its name among a hook's `commands`, which every lefthook version reads.
COMMANDS = {git_hooks.INIT: "forge-hooks", git_hooks.HARDEN: "forge-secrets"}


def config(plan: WiringPlan) -> str | None:
    return next(iter(_files(plan)), None)


def is_installed(plan: WiringPlan, hook: str) -> bool:
    return "call_lefthook" in (plan.read(git_hooks.folder(plan.repo) / hook) or "")


def runs_ours(plan: WiringPlan, hook: str) -> bool:
    return bool(our_jobs(plan, hook))


def our_jobs(plan: WiringPlan, hook: str) -> list[dict[str, Any]]:
    """The jobs and commands of this git hook that run our check."""
    check = checks.BY_HOOK[hook]
    sections = [_load(plan.content(path), path).get(hook) for path in _files(plan)]
    return [job for job in _jobs(sections) if check.is_in(str(job["run"]))]


def add(plan: WiringPlan, hooks: Sequence[str]) -> None:
    plan.require_utf8(_files(plan)[0])
    for hook in hooks:
        if not runs_ours(plan, hook):
            add_job(plan, git_hooks.INIT, hook, {"run": checks.shared_line(hook, MESSAGE_FILE)})


def remove(plan: WiringPlan) -> None:
    remove_jobs(plan, git_hooks.INIT)


def add_job(plan: WiringPlan, owner: str, hook: str, job: Mapping[str, object]) -> bool:
    """Give this hook the owner's job, unless it has one. Returns whether it has one now."""
    path = _files(plan)[0]
    plan.require_utf8(path)
    settings = _load(plan.content(path), path)
    # Once the config names a hook, lefthook renames the user's own (Gerrit's commit-msg).
    is_users = git_hooks.is_foreign(plan, git_hooks.folder(plan.repo) / hook)
    if is_users and hook not in settings and not is_installed(plan, hook):
        return False
    if not _has_command(settings.get(hook), COMMANDS[owner]):
        _write(
            plan, path, _with_job(plan.read(path) or "", path, owner, hook, job), "run the gates"
        )
    return True


def remove_jobs(plan: WiringPlan, owner: str) -> None:
    for path in _files(plan):
        text = plan.read(path) or ""
        if COMMANDS[owner] in text:
            plan.require_utf8(path)
            _load(plan.content(path), path)  # a damaged file is named, and left alone
            _write(plan, path, _without_jobs(text, path, owner), "take the gates out")


def _files(plan: WiringPlan) -> list[str]:
    """The team's config and the personal one, where they exist."""
    present = [path for path in hook_files.LEFTHOOK if plan.read(path) is not None]
    personal = [path for path in present if "-local." in path]
    return [path for path in present if path not in personal][:1] + personal[:1]


def _load(content: bytes, path: str) -> dict[str, Any]:
    if path.endswith(".toml"):
        return load_toml(content, path)
    if path.endswith((".json", ".jsonc")):
        return load_object(content, path, comments=True)
    settings = load_yaml(content, path) or {}
    if not isinstance(settings, dict):
        raise Malformed(path, 1, "expected a mapping of hooks")
    return settings


def _jobs(node: object) -> list[dict[str, Any]]:
    if isinstance(node, dict):
        return [node] if isinstance(node.get("run"), str) else _jobs(list(node.values()))
    return [job for child in node for job in _jobs(child)] if isinstance(node, list) else []


def _has_command(section: object, name: str) -> bool:
    return isinstance(section, dict) and name in (section.get("commands") or ())


def _with_job(text: str, path: str, owner: str, hook: str, job: Mapping[str, object]) -> str:
    keys = (hook, "commands", COMMANDS[owner])
    if path.endswith(".toml"):
        table = [f"[{'.'.join(keys)}]", *(f"{key} = {json.dumps(job[key])}" for key in job)]
        return blocks.insert(text, blocks.render(owner, table), len(text))
    if path.endswith((".json", ".jsonc")):
        source = object_edits.ObjectText(text, path)
        source.add(keys, job)
        return source.text
    return yaml_edits.add(text, keys, job)


def _without_jobs(text: str, path: str, owner: str) -> str:
    if path.endswith(".toml"):
        return blocks.remove(text, owner)
    for hook in hook_files.ALL_GIT_HOOKS:
        keys = (hook, "commands", COMMANDS[owner])
        if path.endswith((".json", ".jsonc")):
            source = object_edits.ObjectText(text, path)
            source.drop(keys)
            text = source.text
        else:
            text = yaml_edits.drop(text, keys)
    return text


def _write(plan: WiringPlan, path: str, text: str, why: str) -> None:
    """Plan the edit, unless it changes the meaning of anything that is the user's."""
    before = _users_part(_load(plan.content(path), path))
    plan.write(path, text, why)
    try:
        is_kept = _users_part(_load(plan.content(path), path)) == before
    except Malformed:
        is_kept = False
    if not is_kept:  # 'pre-commit: {<<: *base}', whose `commands` ours would replace
        raise BadInput(
            f"{path} shares or inlines its hooks' settings, so an edit would alter them; "
            "add or remove the `forge-hooks` commands there by hand"
        )


def _users_part(node: object) -> object:
    """The settings without our commands, and without empty sections."""
    if not isinstance(node, dict):
        return node
    parts = {key: _users_part(node[key]) for key in node if key not in COMMANDS.values()}
    return {key: part for key, part in parts.items() if part not in (None, {})}
