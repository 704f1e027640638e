"""Our entry in `.pre-commit-config.yaml`, added as text so that comments and layout survive."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from importlib import metadata
from typing import Any, NotRequired, TypedDict

import yaml

from forge_hooks.core import hook_files
from forge_hooks.core.documents import load_yaml
from forge_hooks.core.errors import BadInput
from forge_hooks.hosts.wiring import blocks, yaml_edits
from forge_hooks.hosts.wiring.checks import shared_command
from forge_hooks.hosts.wiring.plan import WiringPlan

PATH = hook_files.PRE_COMMIT


class RepoEntry(TypedDict):
    repo: str
    rev: NotRequired[str]
    hooks: list[dict[str, Any]]


def is_used(plan: WiringPlan) -> bool:
    return plan.read(PATH) is not None


def hooks_in(config: Any) -> list[dict[str, Any]]:
    """Every hook that these settings list. Settings of another shape list none."""
    try:
        return [hook for repo in config["repos"] or () for hook in repo["hooks"] if hook["id"]]
    except (TypeError, KeyError):
        return []


def repo_entry(hook_id: str, command: str, stages: Sequence[str], *options: str) -> RepoEntry:
    """From the git URL that we were installed from; with none, as a local hook."""
    origin = json.loads(metadata.distribution("forge-hooks").read_text("direct_url.json") or "{}")
    # A URL that names this machine, or a login, has no place in a shared file.
    if "vcs_info" in origin and re.fullmatch(r"(https://|ssh://git@)[^@\s]+", origin["url"]):
        revision = origin["vcs_info"]["commit_id"]
        arguments = {"args": [*options, "--"]} if options else {}
        return {"repo": origin["url"], "rev": revision, "hooks": [{"id": hook_id, **arguments}]}
    is_message = hook_files.MESSAGE_HOOK in stages  # which gets one file, and no change to filter
    words = [command] if is_message else [command, "--filtered", *options, "--"]
    hook = {
        "id": hook_id,
        "name": hook_id,
        "entry": shared_command(" ".join(words)),
        "language": "system",
        "stages": list(stages),
        "always_run": True,
        "require_serial": True,
        "verbose": True,
    }
    return {"repo": "local", "hooks": [hook]}


def yaml_lines(repo: RepoEntry) -> list[str]:
    lines = [f"- repo: {repo['repo']}"]
    if "rev" in repo:
        lines.append(f"  rev: {repo['rev']}")
    lines.append("  hooks:")
    for key, value in repo["hooks"][0].items():
        spelled = yaml.safe_dump(value, default_flow_style=True, width=1000).splitlines()[0]
        lines.append(f"    {'-' if key == 'id' else ' '} {key}: {spelled}")
    return lines


def add(plan: WiringPlan, owner: str, lines: Sequence[str], why: str, path: str) -> None:
    """Append a block with these entries to `repos`."""
    text = plan.read(path) or ""
    plan.require_utf8(path)
    load_yaml(plan.content(path), path)  # a damaged file is named, and left alone
    text = re.sub(r"^repos:[ \t]*\[[ \t]*\]", "repos:", text, flags=re.M)
    top = yaml_edits.compose(text)
    pairs = top.value if isinstance(top, yaml.MappingNode) else []
    keys = [key.value for key, _ in pairs]
    repos = pairs[keys.index("repos")][1] if "repos" in keys else None
    if repos is None or getattr(repos, "flow_style", False):
        raise BadInput(f"{path} has no `repos:` list with an entry to a line; add the hook by hand")
    is_list = isinstance(repos, yaml.SequenceNode)
    indent = " " * repos.start_mark.column if is_list else ""
    end = repos.end_mark.index - repos.end_mark.column  # where the next key's line starts
    if not is_list or repos.end_mark.index == len(text):
        end = (text + "\n").index("\n", repos.end_mark.index) + 1
    plan.write(path, blocks.insert(text, blocks.render(owner, lines, indent), end), why)


def remove(plan: WiringPlan, owner: str, path: str) -> None:
    text = plan.read(path)
    if text and (rest := blocks.remove(text, owner)) != text:
        if not load_yaml(rest.encode(errors="replace"), path).get("repos"):
            rest = re.sub(r"^repos:", "repos: []", rest, flags=re.M)
        plan.write(path, rest, "take the gates out")
