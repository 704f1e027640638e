"""Our entry in `.pre-commit-config.yaml`, added as text so that comments and layout survive."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from importlib import metadata

import yaml

from forge_hooks.core import wires
from forge_hooks.core.documents import load_yaml
from forge_hooks.core.errors import BadInput
from forge_hooks.hosts.wiring import blocks
from forge_hooks.hosts.wiring.plan import Plan

PATH = wires.PRE_COMMIT


def is_used(plan: Plan) -> bool:
    return plan.read(PATH) is not None


def hook_ids(plan: Plan) -> list[str]:
    config = load_yaml(plan.content(PATH), PATH)
    try:
        return [hook["id"] for repo in config["repos"] or () for hook in repo["hooks"]]
    except (TypeError, KeyError):
        return []


def entry(hook_id: str, command: str, stages: Sequence[str]) -> list[str]:
    """From the git URL that we were installed from; with none, as a local hook."""
    origin = json.loads(metadata.distribution("forge-hooks").read_text("direct_url.json") or "{}")
    # A URL that names this machine, or a login, has no place in a shared file.
    if "vcs_info" in origin and re.fullmatch(r"(https://|ssh://git@)[^@\s]+", origin["url"]):
        revision = origin["vcs_info"]["commit_id"]
        return [
            f"- repo: {origin['url']}",
            f"  rev: {revision}",
            "  hooks:",
            f"    - id: {hook_id}",
        ]
    fields = {
        "name": hook_id,
        "entry": f"forge-hooks {command} --filtered --",
        "language": "system",
        "stages": f"[{', '.join(stages)}]",
        "always_run": "true",
        "require_serial": "true",
        "verbose": "true",
    }
    head = ["- repo: local", "  hooks:", f"    - id: {hook_id}"]
    return head + [f"      {key}: {value}" for key, value in fields.items()]


def add(plan: Plan, owner: str, lines: Sequence[str], why: str) -> None:
    text = plan.read(PATH) or ""
    load_yaml(plan.content(PATH), PATH)  # a damaged file is named, and left alone
    text = re.sub(r"^repos:[ \t]*\[[ \t]*\]", "repos:", text, flags=re.M)
    top = yaml.compose(text)
    pairs = top.value if isinstance(top, yaml.MappingNode) else []
    keys = [key.value for key, _ in pairs]
    repos = pairs[keys.index("repos")][1] if "repos" in keys else None
    if repos is None or getattr(repos, "flow_style", False):
        raise BadInput(f"{PATH} has no `repos:` list with an entry to a line; add the hook by hand")
    is_list = isinstance(repos, yaml.SequenceNode)
    indent = " " * repos.start_mark.column if is_list else ""
    end = repos.end_mark.index - repos.end_mark.column  # where the next key's line starts
    if not is_list or repos.end_mark.index == len(text):
        end = (text + "\n").index("\n", repos.end_mark.index) + 1
    plan.write(PATH, blocks.put(text, owner, blocks.render(owner, lines, indent), end), why)


def remove(plan: Plan, owner: str) -> None:
    if (text := plan.read(PATH)) and (rest := blocks.remove(text, owner)) != text:
        if not load_yaml(rest.encode(errors="replace"), PATH).get("repos"):
            rest = re.sub(r"^repos:", "repos: []", rest, flags=re.M)
        plan.write(PATH, rest, "take the gates out")
