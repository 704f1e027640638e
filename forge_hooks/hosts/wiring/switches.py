"""The project settings that make an agent skip our hooks without a word."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from forge_hooks.core.documents import load_toml
from forge_hooks.hosts.harden.setting_types import wrong_types
from forge_hooks.hosts.wiring.agent_hooks import OUR_COMMAND, settings_in
from forge_hooks.hosts.wiring.agents import Agent
from forge_hooks.hosts.wiring.plan import WiringPlan

CODEX_CONFIG = ".codex/config.toml"


def switched_off(plan: WiringPlan, agent: Agent) -> Iterator[tuple[str, str]]:
    """Each such setting, after the file that holds it."""
    if agent.name not in SWITCHES:
        return
    if agent.name == "codex":
        files = {CODEX_CONFIG: load_toml(plan.content(CODEX_CONFIG), CODEX_CONFIG)}
    else:
        files = {path: settings_in(plan, agent, path) for path in agent.files}
    for path, settings in files.items():
        yield from ((path, switch) for switch in SWITCHES[agent.name](settings))


def _claude(settings: dict[str, Any]) -> Iterator[str]:
    yield from wrong_types(settings)
    if settings.get("disableAllHooks"):
        yield "disableAllHooks"


def _codex(settings: dict[str, Any]) -> Iterator[str]:
    features = _member(settings, "features", dict)
    return (f"features.{key}" for key in ("hooks", "codex_hooks") if features.get(key) is False)


def _versioned(settings: dict[str, Any]) -> Iterator[str]:
    if "version" not in settings:
        yield "a missing version"
    if settings.get("disableAllHooks"):
        yield "disableAllHooks"


def _gemini(settings: dict[str, Any]) -> Iterator[str]:
    config = _member(settings, "hooksConfig", dict)
    if config.get("enabled") is False:
        yield "hooksConfig.enabled"
    if any(OUR_COMMAND.search(str(hook)) for hook in _member(config, "disabled", list)):
        yield "hooksConfig.disabled"


def _member(holder: dict[str, Any], key: str, kind: type) -> Any:
    return holder[key] if isinstance(holder.get(key), kind) else kind()


SWITCHES = {
    "claude": _claude,
    "codex": _codex,
    "copilot": _versioned,
    "cursor": _versioned,
    "gemini": _gemini,
}
