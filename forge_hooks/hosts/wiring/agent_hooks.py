"""Our hooks in an agent's project settings. The home folder is never touched."""

from __future__ import annotations

import re
import shlex
import shutil
from contextlib import AbstractContextManager
from importlib.resources import files
from typing import Any

from forge_hooks.core import porcelain
from forge_hooks.core.documents import blank_comments, load_object
from forge_hooks.core.errors import BadInput
from forge_hooks.core.invocation import installed_command
from forge_hooks.hosts.wiring import blocks, json_settings
from forge_hooks.hosts.wiring.agents import Agent
from forge_hooks.hosts.wiring.plan import WiringPlan

# Copilot CLI and Gemini CLI deny the tool when a hook fails, as it does where forge-hooks is not
# installed. Unlike `command -v` or `||`, this ending means the same to sh and to any PowerShell.
NEVER_FAIL = "; exit 0"
OUR_COMMAND = re.compile(
    rf"(?:^|[/ ])forge(?:[-_]hooks)?(?:\.exe)?'? hook(?: --agent[ =]\w+)?(?:{NEVER_FAIL})?$"
)


def add(plan: WiringPlan, agent: Agent, *, personal: bool = False) -> None:
    path = _chosen_file(plan, agent, personal=personal)
    if agent.script:
        script = files(__package__).joinpath(agent.script).read_text(encoding="utf-8")
        plan.write(path, script, f"run the gates in {agent.title}")
        return
    personal = path == agent.personal
    program = installed_command() if personal else ["forge-hooks"]
    command = shlex.join([*program, *agent.arguments]) + NEVER_FAIL
    wired = wired_commands(plan, agent, path)
    if wired.keys() >= set(agent.dialect.NAMES.values()) and _has_comments(plan, agent, path):
        if not all(each.endswith(NEVER_FAIL) for each in wired.values()):
            plan.notes.append(f"{path} has older hooks; take its comments out to have them updated")
        return  # nothing to add, so its comments are not in the way
    with _editing(plan, agent, path, f"run the gates in {agent.title}") as settings:
        if agent.version:
            settings.setdefault("version", agent.version)
        events = json_settings.member(settings, "hooks", dict, path)
        for kind, event in agent.dialect.NAMES.items():
            entries = json_settings.member(events, event, list, path)
            if event not in wired:
                entries.append(agent.entry(kind, command))
            _widen_matchers(entries, agent.entry(kind, command).get("matcher"))
            for hook in _ours(entries):
                # A personal installation may have moved. A team's command may have a wrapper.
                kept = hook["command"].removesuffix(NEVER_FAIL) + NEVER_FAIL
                hook["command"] = command if personal else kept
                hook.setdefault("timeout", agent.timeout)
    if personal:
        _keep_untracked(plan, path)
    elif not shutil.which("forge-hooks"):
        plan.notes.append(f"{path} runs `forge-hooks`, which is not on your PATH yet")
    if agent.consent:
        plan.notes.append(f"{agent.title} runs these hooks only once {agent.consent}")


def remove(plan: WiringPlan, agent: Agent) -> None:
    for path in agent.files:
        wired = wired_commands(plan, agent, path)
        if wired and agent.script:
            plan.write(path, None, "take the gates out")
        elif wired:
            with _editing(plan, agent, path, "take the gates out") as settings:
                for event in wired:
                    _drop_ours(settings["hooks"], event)
                if not settings["hooks"]:
                    del settings["hooks"]
                if settings == {"version": agent.version}:
                    settings.clear()
    is_gone = agent.personal and plan.read(agent.personal) is None
    if is_gone and (rules := plan.read(path := _exclude_file(plan))):
        plan.write(path, blocks.remove(rules, "init"), "drop our ignore rule")


def settings_in(plan: WiringPlan, agent: Agent, path: str) -> dict[str, Any]:
    return load_object(plan.content(path), path, comments=agent.comments)


def wired_commands(plan: WiringPlan, agent: Agent, path: str) -> dict[str, str]:
    """Our command for each event of this file that has one."""
    if "forge" not in (plan.read(path) or ""):  # then a fault in the file is none of our business
        return {}
    if agent.script:
        return dict.fromkeys(
            agent.dialect.NAMES.values(), f"forge-hooks {' '.join(agent.arguments)}"
        )
    events = settings_in(plan, agent, path).get("hooks")
    pairs = events.items() if isinstance(events, dict) else ()
    return {event: hook["command"] for event, entries in pairs for hook in _ours(entries)}


def _chosen_file(plan: WiringPlan, agent: Agent, *, personal: bool) -> str:
    """The team's where `forge-hooks` is on PATH; else this checkout's, if the host has one."""
    if personal and not agent.personal:
        raise BadInput(f"{agent.title} has no settings file for one checkout; leave out --local")
    # The file that has them already: in both, every gate would run twice.
    for path in agent.files:
        if wired_commands(plan, agent, path):
            return path
    for_the_team = shutil.which("forge-hooks") and not personal
    return agent.shared if for_the_team else agent.personal or agent.shared


def _editing(
    plan: WiringPlan, agent: Agent, path: str, why: str
) -> AbstractContextManager[dict[str, Any]]:
    if _has_comments(plan, agent, path):
        raise BadInput(f"{path} has comments that an edit would lose; take them out, and try again")
    return json_settings.editing(plan, path, why)


def _has_comments(plan: WiringPlan, agent: Agent, path: str) -> bool:
    text = plan.read(path) or ""
    return agent.comments and blank_comments(text) != text


def _ours(entries: object) -> list[dict[str, Any]]:
    """An entry is a hook, or a group of hooks."""

    def objects(items: object) -> list[dict[str, Any]]:
        return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []

    hooks = (hook for entry in objects(entries) for hook in objects(entry.get("hooks", [entry])))
    return [hook for hook in hooks if OUR_COMMAND.search(str(hook.get("command")))]


def _widen_matchers(entries: list[Any], matcher: str | None) -> None:
    """Add the tools that we now look at to each entry that holds our hook alone."""
    for entry in entries:
        is_ours_alone = _ours([entry]) and len(entry.get("hooks", [entry])) == 1
        if matcher and is_ours_alone and entry.get("matcher") not in (None, "", "*"):
            tools = [*matcher.split("|"), *str(entry["matcher"]).split("|")]
            entry["matcher"] = "|".join(dict.fromkeys(tools))


def _drop_ours(events: dict[str, Any], event: str) -> None:
    for entry in list(events[event]):
        ours = _ours([entry])
        if ours:
            others = [hook for hook in entry.get("hooks", ()) if hook not in ours]
            if others:
                entry["hooks"] = others
            else:
                events[event].remove(entry)
    if not events[event]:
        del events[event]


def _keep_untracked(plan: WiringPlan, file: str) -> None:
    if not plan.repo.ignored([file]):
        path = _exclude_file(plan)
        rules = plan.read(path) or ""
        block = blocks.render("init", [f"/{file}"])
        plan.write(path, blocks.put(rules, "init", block, len(rules)), f"keep {file} untracked")


def _exclude_file(plan: WiringPlan) -> str:
    return porcelain.git_path(plan.repo, "info/exclude")
