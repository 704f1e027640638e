"""Dividing the tests among machines, by how long each file took when it last ran."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import median

from forge_hooks.core import state
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.languages import PYTHON
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.project import evidence
from forge_hooks.project.evidence.database import NAME
from forge_hooks.project.evidence.expected import test_files
from forge_hooks.project.evidence.history import seconds_by_file
from forge_hooks.project.evidence.merging import merge
from forge_hooks.project.evidence.model import WHOLE
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.node.inputs import can_narrow
from forge_hooks.verify.workspace import Workspace

PLAN = "shards.json"
UNKNOWN_SUITE = 10.0  # seconds

Unit = tuple[str, str]  # a suite's key, and one of its files or WHOLE


@dataclass(frozen=True)
class Shard:
    number: int  # from 1
    count: int

    @classmethod
    def parse(cls, text: str) -> Shard:
        found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise BadInput(f"--shard takes K/N with K from 1 to N, such as 2/4, and not {text}")
        return cls(int(found[1]), int(found[2]))

    def share_of(self, space: Workspace) -> dict[Suite, set[str]]:
        """The suites in which it has work, each with the files that are left to the others."""
        owners = _plan(space, self.count)
        share = {}
        for suite in space.suites:
            files = {file: owner for key, file, owner in owners if key == suite.key}
            if self.number in files.values():
                share[suite] = {file for file, owner in files.items() if owner != self.number}
        return share


def start_from(repo: Repository, places: Iterable[str]) -> None:
    """Merge other stores into ours. Each place is a store, or a folder with any number in it."""
    own = f"{state.LOCAL}/{NAME}"
    if repo.tracked(own) and os.path.lexists(repo.path(own)):  # the branch itself brought it
        os.remove(repo.path(own))
    for place in places:
        pattern = os.path.join(glob.escape(place), "**", NAME)
        found = glob.glob(pattern, recursive=True, include_hidden=True)
        for path in sorted(found) if os.path.isdir(place) else [place]:
            if os.path.realpath(path) != os.path.realpath(repo.path(own)):
                merge(repo.root, path)


def _plan(space: Workspace, count: int) -> list[tuple[str, str, int]]:
    """Kept while the code is the same: one shard's new times must not move the next one's files."""
    purpose = [evidence.fingerprint(space.snapshot, space.config), count]
    purpose += sorted(suite.key for suite in space.suites)
    kept = state.load_record(space.origin, PLAN, 1) or {}
    if kept.get("for") == purpose:
        return [(key, file, owner) for key, file, owner in kept["owners"]]
    seconds = {unit: time for suite in space.suites for unit, time in _units(space, suite).items()}
    owners = [(*unit, owner) for unit, owner in divide(seconds, count).items()]
    state.save_record(space.origin, PLAN, 1, {"for": purpose, "owners": owners})
    return owners


def _units(space: Workspace, suite: Suite) -> dict[Unit, float]:
    snapshot = space.snapshot
    known = seconds_by_file(space.origin, suite.key)
    tree = FileTree(snapshot.entries, snapshot.read)
    files = set(test_files(snapshot, space.config, suite, snapshot.entries))
    files.update(known.keys() & snapshot.entries.keys())
    if not (files and (suite.runner.language is PYTHON or can_narrow(tree, suite))):
        return {(suite.key, WHOLE): sum(known.values()) or UNKNOWN_SUITE}
    usual = median(known.values()) if known else 1.0
    return {(suite.key, file): known.get(file, usual) for file in files}


def divide(seconds: Mapping[Unit, float], count: int) -> dict[Unit, int]:
    """The shard of each unit. The longest goes first, always to the shard with the least to do."""
    loads = dict.fromkeys(range(1, count + 1), 0.0)
    owners = {}
    for unit in sorted(seconds, key=lambda unit: (-seconds[unit], unit)):
        owners[unit] = min(loads, key=loads.__getitem__)
        loads[owners[unit]] += seconds[unit]
    return owners
