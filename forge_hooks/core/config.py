"""`.forge/config.json`: one file at the top of the repository, shared with the team."""

from __future__ import annotations

import os
from functools import cached_property

from forge_hooks.core import actor, state, trust
from forge_hooks.core.errors import BadInput
from forge_hooks.core.root import find_root
from forge_hooks.core.settings import SETTINGS
from forge_hooks.core.text import did_you_mean, require_lossless

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PATH = ".forge/config.json"
VERSION = 1


class Config:
    """`config["key"]` gives the value or its default. A bad value stops only what reads it."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    @classmethod
    def parse(cls, content: bytes | None) -> Config:
        if content is None:
            return cls({})
        from forge_hooks.core.documents import check_version, load_object

        values = load_object(content, PATH)
        check_version(values.get("version", VERSION), VERSION, PATH)
        return cls(values)

    @classmethod
    def load(cls, root: str) -> Config:
        """The file as it is on disk. A gate uses `Change.config`, which knows whose edit it is."""
        return cls.parse(state.read(root, PATH))

    def __getitem__(self, key: str) -> Any:
        setting = SETTINGS[key]
        value = self.values.get(key)
        if value is None:
            return setting.default
        fault = setting.check(value)
        if fault:
            raise BadInput(f"{PATH}: {key} {fault}")
        return setting.default | value if isinstance(setting.default, dict) else value

    @cached_property
    def paths(self) -> dict[str, list[str]]:
        return {kind: [g] if isinstance(g, str) else g for kind, g in self["paths"].items()}

    def gate_mode(self, gate: str) -> str:
        mode: str = self["gates"].get(gate, "on")
        return mode

    def faults(self) -> list[str]:
        """Every bad value, and every key that looks like a mistyped one of ours."""
        faults = []
        for key, value in self.values.items():
            if key not in SETTINGS:
                hint = did_you_mean(key, SETTINGS)
                if hint:
                    faults.append(f"{key} is not a setting{hint}")
            elif value is not None and (fault := SETTINGS[key].check(value)):
                faults.append(f"{key} {fault}")
        return faults


def find_home(start: str = ".") -> str:
    """The top of the work tree. Outside git, the nearest folder with `.forge/`, or `start`."""
    folder = os.path.realpath(start)
    root = find_root(folder)
    if root:
        return root
    while not os.path.isdir(os.path.join(folder, state.FOLDER)):
        parent = os.path.dirname(folder)
        if parent == folder:
            return os.path.realpath(start)
        folder = parent
    return folder


def check_key(key: str) -> None:
    if key not in SETTINGS:
        raise BadInput(f"{key} is not a setting" + did_you_mean(key, SETTINGS))


def store(root: str, name: str, value: object) -> None:
    """Set `key` or `key.inner`, or remove it with None. Every other key is kept."""
    from forge_hooks.core.documents import dump_json

    key, _, inner = name.partition(".")
    check_key(key)
    setting = SETTINGS[key]
    if setting.guarded:
        trust.require_person(f"change the {key} setting")
    if value is not None and (fault := setting.check({inner: value} if inner else value)):
        raise BadInput(f"{key} {fault}")
    with state.lock(root, "config"):
        before = state.read(root, PATH)
        require_lossless(before, PATH)
        values = {"version": VERSION} | Config.parse(before).values
        if inner and not isinstance(values.get(key), dict):
            values[key] = {}
        holder: Any = values[key] if inner else values
        holder[inner or key] = value
        if value is None:
            del holder[inner or key]
        content = dump_json(values, indent=2).encode() + b"\n"
        state.write(root, PATH, content)
        # An agent may only have changed an unguarded key, which costs no earlier approval.
        if not actor.is_agent() or trust.is_approved(root, PATH, before):
            trust.approve(root, PATH, content)
